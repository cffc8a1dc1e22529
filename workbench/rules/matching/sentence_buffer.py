"""The array layout in which the matcher works: sentences end to end, with an empty slot around each.

A slot holds one morpheme or nothing, and no pattern crosses an empty one. Position i is the edge before slot
i. A mask has one boolean for each position, and a bit set is the same packed into one integer.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal

import numpy as np

from workbench.arrays import Bools, Ints, bounds_of, expand_ranges
from workbench.rules.matching.context import MatchContext, SpanArrays

_LEADING_ZEROS = np.array([8 - octet.bit_length() for octet in range(256)])
_ABSENT = 1 << 62
"""The shift of a sentence that is not in the buffer."""


def batches(sizes: Ints, capacity: int) -> Iterator[slice]:
    """Cut a row of items into slices whose sizes, the first item's apart, add up to at most `capacity`."""
    if 0 < sizes.sum() <= capacity:
        return iter([slice(None)])
    bounds = bounds_of(sizes)
    cuts = np.searchsorted(bounds[:-1], np.arange(0, bounds[-1], capacity), "right") - 1
    return (slice(low, high) for low, high in pairwise([*dict.fromkeys(cuts.tolist()), len(sizes)]))


class SentenceBuffer:
    """Some sentences laid out for matching. A sentence may be copied, with other `values` in each copy."""

    def __init__(
        self, context: MatchContext, sentences: Ints, values: Mapping[str, Ints] | None = None
    ) -> None:
        bounds = context.morphemes.bounds
        self.context = context
        self.sentences = sentences
        self.values = values or {}
        """For each agreeing variable, the code of its value in each of `sentences`."""
        self.first_morphemes, self.end_morphemes = bounds[sentences], bounds[sentences + 1]
        self.lengths = self.end_morphemes - self.first_morphemes + 1
        edges = bounds_of(self.lengths) + 1
        self.starts, self.ends = edges[:-1], edges[1:] - 1
        """The positions at which each sentence starts and ends."""
        self.size = int(edges[-1])
        self.cache: dict[Any, Any] = {}

    def per_position(self, values: Ints) -> Ints:
        """Expand one value for each sentence to one for each position."""
        lengths = self.lengths.copy()
        lengths[0] += 1
        return np.repeat(values, lengths)

    @cached_property
    def morpheme_edges(self) -> Ints:
        """For each position, the index of the morpheme that it precedes."""
        steps = np.ones(self.size, np.intp)
        steps[0] = self.first_morphemes[0] - 1
        steps[self.starts[1:]] = self.first_morphemes[1:] - self.end_morphemes[:-1]
        return steps.cumsum(out=steps)

    @cached_property
    def shifts(self) -> Ints:
        """For each sentence of the context, what to add to a morpheme's index to get its position."""
        shifts = np.full(self.context.sentence_count, _ABSENT)
        shifts[self.sentences] = self.starts - self.first_morphemes
        return shifts

    @cached_property
    def true_sentences(self) -> Ints:
        """The sentence of the corpus that holds each of `sentences`, which may stand for bunsetsu."""
        return self.context.true_sentences(self.sentences)

    @property
    def places(self) -> Ints:
        """For each position, how many morphemes of its true sentence precede it."""
        return self.morpheme_edges - self.per_position(
            self.context.whole.morphemes.bounds[self.true_sentences]
        )

    @cached_property
    def types(self) -> Ints:
        """The type of the morpheme in each slot; arbitrary in an empty slot."""
        return self.context.morphemes.types.take(self.morpheme_edges, mode="wrap")

    @cached_property
    def has_morpheme(self) -> Bools:
        """The mask of the slots that hold a morpheme."""
        mask = ~self.mask_at(self.ends)
        mask[0] = False
        return mask

    def mask_at(self, positions: Ints) -> Bools:
        """Return a mask that is true at the given positions."""
        mask = np.zeros(self.size, bool)
        mask[positions] = True
        return mask

    def pack(self, mask: Bools, leftward: bool = False) -> int:
        """Return a mask as a bit set, in which positions further in the reading direction are lower bits."""
        order: Literal["little", "big"] = "little" if leftward else "big"
        return int.from_bytes(np.packbits(mask, bitorder=order).tobytes(), order)

    def unpack(self, bits: int, leftward: bool = False) -> Bools:
        """Return a bit set as a mask."""
        order: Literal["little", "big"] = "little" if leftward else "big"
        octets = np.frombuffer(bits.to_bytes((self.size + 7) // 8, order), np.uint8)
        return np.unpackbits(octets, count=self.size, bitorder=order).view(bool)

    def to_positions(self, spans: SpanArrays) -> SpanArrays:
        """Convert sorted spans of morphemes to spans of positions, in every copy of their sentences."""
        has_all = len(self.sentences) == self.context.sentence_count
        if not self.values and (has_all or len(spans.starts) < len(self.sentences) * 4):
            shifts = self.shifts[self.context.morphemes.sentence_of[spans.starts]]
            inside = slice(None) if has_all else (shifts != _ABSENT).nonzero()[0]
            return SpanArrays((spans.starts + shifts)[inside], (spans.ends + shifts)[inside])
        indices, owners = expand_ranges(
            spans.starts.searchsorted(self.first_morphemes), spans.starts.searchsorted(self.end_morphemes)
        )
        shifts = (self.starts - self.first_morphemes)[owners]
        return SpanArrays(spans.starts[indices] + shifts, spans.ends[indices] + shifts)


class PositionSet:
    """A rightward bit set of a buffer's positions, in which to find the next member from many places."""

    def __init__(self, buffer: SentenceBuffer, bits: int) -> None:
        self._buffer, self._bits = buffer, bits
        self._octets = np.frombuffer(bits.to_bytes((buffer.size + 7) // 8) + bytes(1), np.uint8)

    def distances_from(self, positions: Ints) -> Ints:
        """Return how far the first member at or after each position is. There must be one."""
        # Most members are within the next eight positions, where a table finds them without a search.
        pairs = self._octets[:-1].astype(np.uint16) << 8 | self._octets[1:]
        distances: Ints = _LEADING_ZEROS[pairs[positions >> 3] << (positions & 7) >> 8 & 255]
        if len(far := np.flatnonzero(distances == 8)):
            distances[far] = self._members[self._members.searchsorted(positions[far])] - positions[far]
        return distances

    @cached_property
    def _members(self) -> Ints:
        return np.flatnonzero(self._buffer.unpack(self._bits))
