"""Which offsets of a text are inside a quotation or brackets."""

from __future__ import annotations

import numpy as np

from workbench.analysis.characters import CLOSERS, OPENERS
from workbench.arrays import Bools, Ints

LONGEST_QUOTATION = 600
"""Characters. What is longer is a speech of its own, or a bracket that was never closed."""

_STRAIGHT = len(OPENERS) + 1
_KINDS = np.zeros(0x10000, np.int8)
_KINDS[list(map(ord, OPENERS))] = np.arange(len(OPENERS)) + 1
_KINDS[list(map(ord, CLOSERS))] = -_KINDS[list(map(ord, OPENERS))]
for _narrow, _wide in zip("()[]｢｣", "（）［］「」", strict=True):  # people mix widths within a pair
    _KINDS[ord(_narrow)] = _KINDS[ord(_wide)]


class Brackets:
    """The bracket pairs that open and close within one line. An unpaired bracket encloses nothing."""

    def __init__(self, codes: Ints, line_ends: Ints) -> None:
        signs = _KINDS.take(codes, mode="clip")
        quotes = (codes == ord('"')).nonzero()[0]
        if len(quotes):  # they open and close by turns, from the start of each line
            line_numbers = line_ends.searchsorted(quotes, "right")
            signs[quotes] = np.where(
                (np.arange(len(line_numbers)) - line_numbers.searchsorted(line_numbers)) % 2,
                -_STRAIGHT,
                _STRAIGHT,
            )
        self._openers = self._closers = offsets = (signs != 0).nonzero()[0]
        if not len(offsets):  # as in most short texts, which are spared the sorting
            return
        offsets = offsets[np.argsort(np.abs(signs[offsets]), kind="stable")]
        opens, kinds = signs[offsets] > 0, np.abs(signs[offsets])
        # Among the brackets of one kind and depth, an opener's partner is the next in order.
        depths = np.cumsum(np.where(opens, 1, -1)) + ~opens
        order = np.lexsort((depths, kinds))
        offsets, opens, kinds, depths = offsets[order], opens[order], kinds[order], depths[order]
        lines = np.searchsorted(line_ends, offsets, "right")
        paired = opens[:-1] & ~opens[1:] & (offsets[1:] - offsets[:-1] <= LONGEST_QUOTATION)
        for shared in (kinds, depths, lines):
            paired &= shared[:-1] == shared[1:]
        self._openers, self._closers = np.sort(offsets[:-1][paired]), np.sort(offsets[1:][paired])

    def enclose(self, cuts: Ints) -> Bools:
        """Return whether each of the offsets lies inside a pair."""
        return np.searchsorted(self._openers, cuts) > np.searchsorted(self._closers, cuts)
