"""The span layers that the outline's tasks add to a corpus, and the outlines that they make up."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import cast

import numpy as np

from workbench.arrays import Floats, Ints
from workbench.corpus.corpus import Corpus
from workbench.corpus.layers import Spans
from workbench.corpus.outline import Outline, Phrase, Segment, gold_outline, has_gold_segments

SEGMENTS, HEADINGS, PHRASES = "segments", "headings", "phrases"
LOG_ODDS, PROBABILITIES = "log odds", "probabilities"
"""Columns of `SEGMENTS`. Each cell is an array, with a value for the gap before each of its sentences."""


@dataclass(frozen=True)
class Granularity:
    """How finely to outline: with a given number of segments, or else coarser or finer by `detail`."""

    count: int | None = None
    detail: int = 0
    as_labelled: bool = False
    """Whether each document is to have as many segments as its gold outline."""

    def counts(self, corpus: Corpus) -> list[int | None]:
        """Return the number of segments that each document is to have, or None where that is open."""
        if not self.as_labelled:
            return [self.count] * len(corpus.info)
        return [
            len(gold_outline(document).segments) if has_gold_segments(document) else None
            for document in corpus.documents
        ]


def segment_starts(corpus: Corpus, boundaries: Sequence[Ints]) -> Ints:
    """Return the sentences of a corpus that open a segment, given the boundaries within each document."""
    firsts = corpus.document_bounds.tolist()
    return np.concatenate(
        [np.append(0, gaps) + first for gaps, first in zip(boundaries, firsts, strict=False)]
    )


def with_segments(corpus: Corpus, starts: Ints, gap_columns: dict[str, Floats]) -> Corpus:
    """Return the corpus with a segment at each of `starts`. The columns have a value for each sentence."""
    edges = np.append(starts, len(corpus))
    cells = [slice(*pair) for pair in pairwise(edges.tolist())]
    columns = {name: [column[cell] for cell in cells] for name, column in gap_columns.items()}
    spans = Spans(corpus.bounds[edges[:-1]], corpus.bounds[edges[1:]], [None] * len(starts), columns)
    return corpus.with_predictions({SEGMENTS: spans})


def with_headings(corpus: Corpus, outlines: Sequence[Outline]) -> Corpus:
    """Return the corpus with its segments titled as in each document's outline, unless they have labels."""
    segments = corpus.spans(SEGMENTS)
    titles = [segment.title for outline in outlines for segment in outline.segments]
    titles = [label or title for label, title in zip(segments.labels, titles, strict=True)]
    return corpus.with_predictions({HEADINGS: Spans(segments.starts, segments.ends, titles)})


def with_phrases(corpus: Corpus, outlines: Sequence[Outline]) -> Corpus:
    """Return the corpus with the phrases of each document's outline. Passages and parents are relative."""
    phrases = [phrase for outline in outlines for phrase in outline.phrases]
    offsets = np.repeat(
        corpus.bounds[corpus.document_bounds[:-1]], [len(outline.phrases) for outline in outlines]
    )
    starts, ends = (
        np.array([(phrase.start, phrase.end) for phrase in phrases], np.intp).reshape(-1, 2).T + offsets
    )
    columns: dict[str, Sequence[object]] = {
        "passage": [
            (phrase.passage.start - phrase.sentence, phrase.passage.stop - phrase.sentence)
            for phrase in phrases
        ],
        "score": [phrase.score for phrase in phrases],
        "parent": [
            None if phrase.parent is None else phrase.parent - index
            for outline in outlines
            for index, phrase in enumerate(outline.phrases)
        ],
    }
    return corpus.with_predictions(
        {PHRASES: Spans(starts, ends, [phrase.text for phrase in phrases], columns)}
    )


def segmentations(corpus: Corpus) -> list[list[range]]:
    """Return the sentences of each predicted segment of each document, counted within the document."""
    starts = corpus.sentence_at(corpus.spans(SEGMENTS).starts)
    rows = pairwise(starts.searchsorted(corpus.document_bounds).tolist())
    positions, lengths = corpus.positions[starts].tolist(), np.diff(corpus.document_bounds).tolist()
    return [
        [range(*edges) for edges in pairwise([*positions[first:stop], length])]
        for (first, stop), length in zip(rows, lengths, strict=True)
    ]


def gap_column(corpus: Corpus, name: str) -> list[Floats]:
    """Return, for each document, `LOG_ODDS` or `PROBABILITIES` of a boundary before each sentence."""
    return corpus.by_document(np.concatenate(corpus.spans(SEGMENTS).columns.get(name) or [np.zeros(0)]))


def predicted_outlines(corpus: Corpus) -> list[Outline]:
    """Return each document's outline, from whichever of the three layers the corpus has."""
    key = (
        predicted_outlines,
        *(cast(Spans, corpus.layers.get(name)) for name in (SEGMENTS, HEADINGS, PHRASES)),
    )
    return corpus.derived(key, lambda: _outlines(corpus))


def _outlines(corpus: Corpus) -> list[Outline]:
    titles, spans = iter(corpus.spans(HEADINGS).labels), corpus.spans(PHRASES)
    sentences = corpus.sentence_at(spans.starts)
    owners = corpus.document_of[sentences]
    offsets = corpus.bounds[corpus.document_bounds[owners]]
    places = np.column_stack(
        [owners, corpus.positions[sentences], spans.starts - offsets, spans.ends - offsets]
    )
    columns = (spans.columns.get(name, ()) for name in ("passage", "score", "parent"))
    phrases: list[list[Phrase]] = [[] for _ in corpus.info]
    for (owner, sentence, start, end), text, (first, stop), score, parent in zip(
        places.tolist(), spans.labels, *columns, strict=True
    ):
        passage, index = range(sentence + first, sentence + stop), len(phrases[owner])
        phrases[owner].append(
            Phrase(
                sentence, start, end, text or "", passage, score, None if parent is None else index + parent
            )
        )
    return [
        Outline(tuple(Segment(segment, next(titles, None)) for segment in segments), tuple(found))
        for segments, found in zip(segmentations(corpus), phrases, strict=True)
    ]
