"""The layers of a corpus as tables."""

from __future__ import annotations

from typing import Any

from workbench.api.results import Rows
from workbench.corpus.corpus import ANALYSIS, FIRINGS, MORPHEMES, Corpus
from workbench.corpus.outline import GOLD_PHRASES, GOLD_SEGMENTS
from workbench.errors import input_error
from workbench.pipeline.results import sentence_spans
from workbench.views.sheets import COLUMNS, firing_rows, sentence_places, token_rows

_PLACE = ("file", "document", "sentence")


def rows(corpus: Corpus, layer: str) -> Rows:
    """Return a layer of a corpus, or of one of its documents, as a dictionary for each item.

    Args:
        corpus: What `Workbench.corpus` gave, or one of its `documents`.
        layer: "sentences", "left out", or a key of `corpus.layers`: "morphemes", "firings" (the winners),
            "segments", "headings", "phrases", "author headings", "gold segments" or "gold phrases".

    >>> corpus = workbench.load().corpus(text="雨が降る。傘を買う。")
    >>> [row["surf"] for row in workbench.rows(corpus, "morphemes") if row["sentence"] == 2]
    ['傘', 'を', '買う', '。']
    """
    if not len(corpus) and layer != "left out":  # tasks add no layer to an empty text
        return []
    names = dict.fromkeys(["sentences", "left out", *corpus.layers, GOLD_SEGMENTS, GOLD_PHRASES])
    names.pop(ANALYSIS, None)
    if layer not in names:
        raise input_error(f"the corpus has no layer {layer}", f"Choose one of {', '.join(names)}.")
    if layer == MORPHEMES:
        return _morpheme_rows(corpus)
    if layer == FIRINGS:
        firings = firing_rows(corpus, corpus.firings.winners())
        return [dict(zip(COLUMNS["firings"], row, strict=True)) for row in firings]
    if layer == "left out":
        sources = dict.fromkeys(info.source for info in corpus.info)
        return [
            {"file": source.name, **omission._asdict()}
            for source in sources
            for omission in sorted(source.omissions)
        ]
    return _sentence_rows(corpus) if layer == "sentences" else _span_rows(corpus, layer)


def _morpheme_rows(corpus: Corpus) -> Rows:
    """Return the rows of the `tokens` sheet, with the heads and further fields of an analysed corpus."""
    morphemes = corpus.morphemes
    table: Rows = [dict(zip(COLUMNS["tokens"], row, strict=True)) for row in token_rows(corpus)]
    for key in morphemes.vocabulary.optional_fields + ["head"] * (morphemes.heads is not None):
        for index, row in enumerate(table):
            value = morphemes.field(key, index)
            row[key] = value if key != "head" else int(value) if value else None
    return table


def _sentence_rows(corpus: Corpus) -> Rows:
    starts, ends = corpus.sentences_in_source()
    columns = {"start": starts.tolist(), "end": ends.tolist(), "text": corpus.sentences()}
    columns["paragraph"] = corpus.paragraphs.tolist()
    if corpus.times is not None:
        columns["seconds"] = corpus.times[:, 0].tolist()
    for name, cells in corpus.columns.items():
        columns[f"column {name}" if name in columns or name in _PLACE else name] = cells
    return _table(sentence_places(corpus), columns)


def _span_rows(corpus: Corpus, layer: str) -> Rows:
    spans, places = corpus.spans(layer), sentence_places(corpus)
    sentences = corpus.sentence_at(spans.starts)
    starts, ends = corpus.source_spans(spans.starts, spans.ends)
    texts = [corpus.body[start:end] for start, end in zip(spans.starts, spans.ends, strict=True)]
    columns = {"start": starts.tolist(), "end": ends.tolist(), "text": texts, "label": spans.labels}
    columns |= spans.columns
    if parents := columns.get("parent"):  # stored relative to the phrase's own row
        columns["parent"] = [None if step is None else row + step for row, step in enumerate(parents)]
    if passages := columns.pop("passage", None):  # stored relative to the phrase's sentence
        first, stop = (sentences + edge for edge in zip(*passages, strict=True))
        columns["passage_start"], columns["passage_end"] = zip(
            *sentence_spans(corpus, first, stop), strict=True
        )
    return _table([places[sentence] for sentence in sentences], columns)


def _table(places: list[tuple[str, str, int]], columns: dict[str, Any]) -> Rows:
    return [
        dict(zip((*_PLACE, *columns), (*place, *cells), strict=True))
        for place, *cells in zip(places, *columns.values(), strict=True)
    ]
