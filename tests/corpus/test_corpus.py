"""Cutting and joining a corpus changes nothing that its documents say."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.corpus.corpus import Corpus
from workbench.corpus.morphemes import Vocabulary
from workbench.corpus.outline import gold_outline
from workbench.pipeline.results import tokens_record, trace_record
from workbench.readers.reading import read_documents

FILES = {
    "plain.txt": "なぜ空は\n青いのでしょうか。光が散るからです。",
    "empty.txt": "",
    "timed.vtt": "WEBVTT\n\n00:01.000 --> 00:03.000\n<v 司会>さて、なぜ雨は降るのですか。</v>\n",
    "labelled.md": "---\ngenre: talk\n---\n## 港\n[港の話]{+1}です。\n昔は漁村でした。\n## 船\n船が出ます。",
}


def described(document):
    firings = trace_record(document, np.arange(len(document.firings)))
    return tokens_record([document]), firings, gold_outline(document)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(list(FILES)), min_size=1, max_size=5), st.randoms(use_true_random=False))
def test_a_document_is_the_same_alone_in_a_corpus_and_in_a_selection(shipped, names, random):
    documents = [read_documents(name, FILES[name].encode(), shipped.reading())[0] for name in names]
    alone = [shipped.annotate(document) for document in documents]
    expected = list(map(described, alone))
    corpus = shipped.annotate(Corpus.concatenate(documents))
    order = random.sample(range(len(names)), len(names))
    assert list(map(described, corpus.documents)) == expected
    assert list(map(described, Corpus.concatenate(alone).documents)) == expected
    assert list(map(described, corpus.select(order).documents)) == [expected[index] for index in order]


def test_a_value_is_told_from_others_of_the_same_length_and_ends():
    vocabulary = Vocabulary(6, {"surf": "あいう\nあえう\n\n𠮷\nあいう\nあ"})
    assert sorted(vocabulary.having("surf", ["あいう", "𠮷", "あおう", "う"])) == [0, 3, 4]
    assert vocabulary.having("deprel", ["root"]) == []
