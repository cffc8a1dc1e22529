"""What a classifier labels: sentences, a table's rows or a query's hits, and the text around each."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.arrays import Bools, Floats, Ints, expand_ranges
from workbench.corpus.corpus import Corpus
from workbench.corpus.layers import Spans
from workbench.features.windows import excerpt
from workbench.readers.tables.headers import SPEAKER

HITS = "hits to classify"
"""The span layer that holds the items, where they are hits."""
TURN_LENGTH = 3
"""How many rows of a neighbouring turn count: the nearest."""
WINDOW_ROWS = 10_000


@dataclass(frozen=True, eq=False)
class Context:
    """A relation such as "previous turn": item `items[i]` has the row `rows[i]`. Both are in order."""

    items: Ints
    rows: Ints

    @cached_property
    def shares(self) -> Floats:
        """The weight of each pair, such that a context of several rows counts about as much as one."""
        return (np.bincount(self.items)[self.items] ** -0.5).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Items:
    """The items of a corpus. A row is all the sentences from one row of a table, or any other sentence."""

    corpus: Corpus
    given_fifths: Ints | None = None
    """The `row_fifths`, if the corpus is a window of a longer one."""

    def __len__(self) -> int:
        return len(self.spans)

    @property
    def are_hits(self) -> bool:
        """Whether the items are the spans of the layer `HITS`, and not the rows."""
        return HITS in self.corpus.layers

    @cached_property
    def row_bounds(self) -> Ints:
        """Row i has the sentences from `row_bounds[i]` up to `row_bounds[i + 1]`."""
        corpus = self.corpus
        if corpus.rows is None or self.are_hits:
            return np.arange(len(corpus) + 1)
        opens = (corpus.positions == 0) | (corpus.rows == 0) | (np.diff(corpus.rows, prepend=0) != 0)
        return np.append(np.flatnonzero(opens), len(corpus))

    @cached_property
    def row_of_sentence(self) -> Ints:
        """The row that each sentence is in."""
        return np.repeat(np.arange(len(self.row_bounds) - 1), np.diff(self.row_bounds))

    @cached_property
    def row_documents(self) -> Ints:
        """The document that each row is in."""
        return self.corpus.document_of[self.row_bounds[:-1]]

    @cached_property
    def row_fifths(self) -> Ints:
        """The fifth of its document that each row is in, from 0."""
        if self.given_fifths is not None:
            return self.given_fifths
        documents = self.row_documents
        starts, ends = documents.searchsorted(documents), documents.searchsorted(documents, "right")
        fifths: Ints = 5 * (np.arange(len(documents)) - starts) // (ends - starts)
        return fifths

    @cached_property
    def spans(self) -> Spans:
        """Where each item is in the body."""
        if self.are_hits:
            return self.corpus.spans(HITS)
        edges = self.corpus.bounds[self.row_bounds]
        return Spans(edges[:-1], edges[1:], [None] * (len(edges) - 1))

    @cached_property
    def rows(self) -> Ints:
        """The row that each item is, or starts in."""
        return self.row_of_sentence[self.corpus.sentence_at(self.spans.starts)]

    @cached_property
    def morpheme_spans(self) -> tuple[Ints, Ints]:
        """The morphemes at which each item starts and ends."""
        return self.corpus.morphemes.covering(self.spans.starts, self.spans.ends)

    @cached_property
    def speakers(self) -> list[str]:
        """The speaker of each row, or an empty string."""
        column = self.corpus.columns.get(SPEAKER)
        return [(column[first] or "") if column else "" for first in self.row_bounds[:-1].tolist()]

    @cached_property
    def opens_turn(self) -> Bools:
        """Whether each row is the first of its document, or has another speaker than the row before."""
        speakers = np.array(self.speakers, object)
        opens: Bools = (speakers != np.roll(speakers, 1)) | (np.diff(self.row_documents, prepend=-1) != 0)
        return opens

    def neighbour(self, distance: int) -> Context:
        """Return the row so far after each item's own, or before it if negative, within the document."""
        return self._within_documents(np.arange(len(self)), self.rows + distance)

    def turn(self, distance: int) -> Context:
        """Return the nearest rows of the next turn (1) or the previous one (-1)."""
        bounds = np.append(np.flatnonzero(self.opens_turn), len(self.opens_turn))
        turns = np.searchsorted(bounds, self.rows, "right") - 1 + distance
        starts, ends = bounds.take(turns, mode="clip"), bounds.take(turns + 1, mode="clip")
        if distance < 0:
            starts = np.maximum(starts, ends - TURN_LENGTH)
        rows, items = expand_ranges(starts, np.minimum(ends, starts + TURN_LENGTH))
        return self._within_documents(items, rows)

    @cached_property
    def antecedent(self) -> Context:
        """What each item responds to: the previous turn, or the previous row where there is no such turn."""
        turn, row = self.turn(-1), self.neighbour(-1)
        lacking = ~np.isin(row.items, turn.items)
        items, rows = np.append(turn.items, row.items[lacking]), np.append(turn.rows, row.rows[lacking])
        order = np.argsort(items, kind="stable")
        return Context(items[order], rows[order])

    def windows(self) -> Iterator[tuple[Items, slice]]:
        """Yield overlapping windows, which bound the memory of features, and the items that each stands for.

        A window holds the neighbouring rows and turns of those items, so they get the same features.
        """
        corpus, size = self.corpus, len(self.row_bounds) - 1
        if size <= WINDOW_ROWS:
            yield self, slice(None)
            return
        changes = np.flatnonzero(self.opens_turn[1:]) + 1
        for low in range(0, size, WINDOW_ROWS):
            high = min(low + WINDOW_ROWS, size)
            first = max(min([low, *changes[changes <= low][-1:]]) - TURN_LENGTH, 0)
            stop = min(max([high, *changes[changes >= high][:1]]) + TURN_LENGTH, size)
            sentences = slice(*self.row_bounds[[first, stop]].tolist())
            part = replace(
                excerpt(corpus, sentences.start, sentences.stop),
                columns={name: cells[sentences] for name, cells in corpus.columns.items()},
                rows=None if corpus.rows is None else corpus.rows[sentences],
            )
            window = Items(part, self.row_fifths[first:stop])
            if (core := slice(*window.rows.searchsorted([low - first, high - first]))).start < core.stop:
                yield window, core

    def _within_documents(self, items: Ints, rows: Ints) -> Context:
        documents = np.append(self.row_documents, -1)
        inside = documents[rows.clip(-1, len(documents) - 1)] == documents[self.rows[items]]
        return Context(items[inside], rows[inside])
