"""Fits a method's segments to the headings that the author of a Markdown, HTML or Word file wrote."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass, replace

import numpy as np

from workbench.arrays import Floats
from workbench.corpus.corpus import Corpus, Document
from workbench.corpus.outline import AUTHOR_HEADINGS, AuthorHeading, author_headings
from workbench.models.store import Models
from workbench.tasks.outline import layers
from workbench.tasks.scoring import Counts
from workbench.tasks.task import Task

_NEAR = 2  # sentences from a heading, within which a predicted boundary stands for the same change of topic


@dataclass(frozen=True)
class AuthorHeadingTask(Task):
    """Opens a segment at each of the author's headings, and labels it with the heading's wording."""

    granularity: layers.Granularity

    def predict(self, corpus: Corpus, models: Models) -> Corpus:
        if not len(corpus.spans(AUTHOR_HEADINGS)):
            return corpus
        columns = {
            name: np.concatenate(cells) for name, cells in corpus.spans(layers.SEGMENTS).columns.items()
        }
        scores = corpus.by_document(columns.get(layers.PROBABILITIES, columns[layers.LOG_ODDS]))
        boundaries, titles = [], []
        for document, segments, gaps in zip(
            corpus.documents, layers.segmentations(corpus), scores, strict=True
        ):
            headings, starts = author_headings(document), [segment.start for segment in segments[1:]]
            starts = self._boundaries(headings, starts, gaps) if headings else starts
            boundaries.append(np.array(starts, np.intp))
            titles += _titles(headings, starts, len(document))
        corpus = layers.with_segments(corpus, layers.segment_starts(corpus, boundaries), columns)
        return corpus.with_predictions(
            {layers.SEGMENTS: replace(corpus.spans(layers.SEGMENTS), labels=titles)}
        )

    def score(self, document: Document) -> Counts:
        return {}

    def _boundaries(self, headings: list[AuthorHeading], predicted: list[int], scores: Floats) -> list[int]:
        """Take the headings, the highest level first, and then the predicted boundaries away from them."""
        lowest_first = sorted(headings, key=lambda heading: -heading.level)
        levels = {heading.opens: heading.level for heading in lowest_first if heading.opens}
        gaps, edges = np.arange(len(scores)), np.unique([heading.sentences.stop for heading in headings])
        edges = np.concatenate([[-len(scores)], np.union1d(edges, [0, *levels]), [2 * len(scores)]])
        following = edges.searchsorted(gaps)
        distances = np.minimum(edges[following] - gaps, gaps - edges[following - 1]).tolist()
        apart = {gap for gap in predicted if distances[gap] > _NEAR}
        after_heading = {sentence + 1 for heading in headings for sentence in heading.sentences}

        def rank(gap: int) -> tuple[float, ...]:
            is_near = gap not in levels and distances[gap] <= _NEAR
            cuts_heading = gap not in levels and gap in after_heading
            return (
                levels.get(gap, np.inf),
                cuts_heading,
                is_near,
                gap not in apart,
                -scores[gap],
                -distances[gap],
            )

        count = len(levels) + len(apart - after_heading - levels.keys())
        if self.granularity.count:
            count = self.granularity.count - 1
        elif self.granularity.detail < 0:
            count = min(count, len(predicted))
        return sorted(sorted(range(1, len(scores)), key=rank)[:count])


def _titles(headings: list[AuthorHeading], boundaries: list[int], length: int) -> list[str | None]:
    """Return for each segment the lowest of the headings at its start whose section holds all of it."""
    edges, titles = [0, *boundaries, length], dict[int, str]()
    if boundaries and not any(heading.opens for heading in headings):
        headings = []  # the title of the whole text does not tell its first topic
    for heading in headings:
        segment = bisect_right(boundaries, heading.sentences.start)
        start, stop = edges[segment : segment + 2]
        if heading.opens <= start and heading.closes >= stop:
            titles[start] = heading.text
    return [titles.get(start) for start in edges[:-1]]
