import pickle
import random
from dataclasses import replace

import numpy as np
import pytest

from workbench.corpus.corpus import Corpus, Document
from workbench.corpus.layers import Spans
from workbench.models.archive import ModelState
from workbench.models.store import Models
from workbench.readers.tables.headers import SPEAKER
from workbench.tasks.labels.blocks import ROW_BLOCKS
from workbench.tasks.labels.features import ItemFeatures
from workbench.tasks.labels.folds import deal_items
from workbench.tasks.labels.items import HITS, Items
from workbench.tasks.labels.model import Classifier, look_up, softmax
from workbench.tasks.labels.task import CLASSIFIED, CLASSIFIER, FULL, GOLD_CLASSES, LabelTask
from workbench.tasks.labels.training import DesignMatrix
from workbench.tasks.task import Fit
from workbench.tasks.training_set import TrainingSet

CLAUSES = ["雨が降った", "店が閉まった", "電車が遅れた", "友達が来た", "風が止んだ", "客が増えた"]
RELATIONS = {"。": "none", "ので、": "cause", "けれど、": "contrast"}


@pytest.fixture(scope="module")
def corpus(shipped):
    """Each clause's class is its relation to the one before, and is mostly none."""
    chance, documents, labels = random.Random(0), [], []
    for number in range(20):
        endings = chance.choices(list(RELATIONS), [20, 2, 1], k=10)
        documents.append(
            Document.from_sentences(str(number), [chance.choice(CLAUSES) + end for end in endings])
        )
        labels += ["none", *(RELATIONS[ending] for ending in endings[:-1])]
    joined = shipped.annotate(Corpus.concatenate(documents))
    return joined.with_layers({GOLD_CLASSES: Spans(joined.bounds[:-1], joined.bounds[1:], labels)})


@pytest.fixture(scope="module")
def fitted(corpus, shipped):
    return LabelTask(list(RELATIONS.values())).fit(TrainingSet(corpus, []), shipped.models, Fit())


def test_rare_classes_that_depend_on_the_row_before_are_learned(corpus, fitted):
    gold, predicted = corpus.spans(GOLD_CLASSES).labels, fitted.cross_validated[FULL].spans(CLASSIFIED).labels
    rare = [label == guess for label, guess in zip(gold, predicted, strict=True) if label != "none"]
    assert len(rare) < len(gold) / 5 and np.mean(rare) > 0.9


def test_inference_training_and_explanations_compute_the_same_scores(corpus, fitted):
    classifier = Classifier.from_state(fitted.states[CLASSIFIER])
    features = ItemFeatures(Items(corpus), classifier.vectors)
    design = DesignMatrix.of(features, ROW_BLOCKS, np.arange(len(corpus)))
    scores = design.matrix @ np.vstack([*classifier.weights.values(), classifier.vector_weights])
    assert np.allclose(classifier.probabilities(features), softmax(scores + classifier.intercepts), atol=1e-4)
    for item in range(12):
        weighted = classifier.weighted_features(features, item)
        assert np.allclose(sum(feature.amounts for feature in weighted), scores[item], atol=1e-4)
        assert all(feature.name().text for feature in weighted)


def test_a_document_gets_its_classes_whatever_is_read_with_it_or_shipped_later(corpus, fitted):
    models = pickle.loads(pickle.dumps(Models(None, {**fitted.states, "vectors": ModelState()})))
    together = LabelTask().predict(corpus, models).spans(CLASSIFIED).columns["probability"]
    alone = [LabelTask().predict(document, models).spans(CLASSIFIED) for document in corpus.documents]
    assert together == pytest.approx([p for spans in alone for p in spans.columns["probability"]], abs=2e-4)


def test_folds_keep_documents_and_their_copies_together():
    texts = [[f"{number}番です。"] * 4 for number in (0, 1, 2, 0, 3)]
    items = Items(Corpus.concatenate([Document.from_sentences("", sentences) for sentences in texts]))
    folds = deal_items(items, np.arange(20), 5).folds.reshape(5, 4)
    assert (folds == folds[:, :1]).all() and folds[0, 0] == folds[3, 0] and len(np.unique(folds)) == 4


def test_a_single_document_is_dealt_in_stretches():
    folds = deal_items(Items(Document.from_sentences("", ["はい。"] * 100)), np.arange(100), 5).folds
    assert np.bincount(folds).tolist() == [20] * 5 and np.count_nonzero(np.diff(folds)) == 19


@pytest.mark.parametrize("count", [0, 5, 5000])
def test_hashes_are_found_also_where_their_low_bits_clash(count):
    generator = np.random.default_rng(0)
    pool = (generator.integers(40, size=600) << 24 | generator.integers(20, size=600)).astype(np.uint32)
    known, keys = np.unique(pool[:200]), generator.choice(pool, count)
    found, places = look_up(known, keys)
    assert found.tolist() == np.flatnonzero(np.isin(keys, known)).tolist()
    assert (known[places] == keys[found]).all()


@pytest.mark.parametrize("hits", [False, True])
def test_a_long_text_is_classified_in_windows_as_it_would_be_whole(corpus, fitted, monkeypatch, hits):
    speakers = [speaker for turn in range(20) for speaker in ["甲", "乙"][turn % 2] * (1 + turn)]
    corpus = replace(corpus, columns={SPEAKER: speakers[: len(corpus)]})
    if hits:
        corpus = corpus.with_layers({HITS: Spans(corpus.bounds[:-1:9], corpus.bounds[1::9], [None] * 23)})
    models = Models().with_states(fitted.states)
    whole = LabelTask().predict(corpus, models).spans(CLASSIFIED)
    monkeypatch.setattr("workbench.tasks.labels.items.WINDOW_ROWS", 7)
    in_windows = LabelTask().predict(corpus, models).spans(CLASSIFIED)
    assert in_windows.labels == whole.labels
    assert np.allclose(in_windows.columns["margin"], whole.columns["margin"], atol=1e-6)
