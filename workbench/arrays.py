"""Array types, and the few array idioms that every layer uses."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, cast

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

Ints: TypeAlias = "NDArray[np.integer[Any]]"
Floats: TypeAlias = "NDArray[np.floating[Any]]"
Bools: TypeAlias = "NDArray[np.bool_]"


T = TypeVar("T")


def memoized(memory: dict[Hashable, Any], key: Hashable, compute: Callable[[], T]) -> T:
    """Return `memory[key]`, calling `compute` to fill it on first use."""
    if key not in memory:
        memory[key] = compute()
    return cast(T, memory[key])


def bounds_of(lengths: Ints | list[int]) -> Ints:
    """Return the start offset of each of some consecutive spans, followed by the end of the last."""
    bounds = np.zeros(len(lengths) + 1, np.intp)
    np.add.accumulate(lengths, dtype=np.intp, out=bounds[1:])
    return bounds


def expand_ranges(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Return all indices in the ranges from `starts` to `ends`, and for each the number of its range."""
    lengths = ends - starts
    range_numbers = np.arange(len(lengths)).repeat(lengths)
    return np.arange(len(range_numbers)) + (starts - bounds_of(lengths)[:-1])[range_numbers], range_numbers


def distinct(numbers: Ints) -> Ints:
    """Return the distinct numbers in order. This is quicker than `np.unique`."""
    numbers = np.sort(numbers)
    is_new = np.ones(len(numbers), bool)
    np.not_equal(numbers[1:], numbers[:-1], out=is_new[1:])
    return numbers[is_new]


def group_sums(groups: Ints, values: Floats, size: int = 0) -> Floats:
    """Return the sum of `values` for each group number in `groups`, padded with zeros to `size`."""
    return np.bincount(groups, values, size).astype(float, copy=False)


def split_evenly(bounds: Ints, longest: int) -> list[range]:
    """Group the spans between `bounds` into one or more ranges of similar length, at most about `longest`."""
    count = int(bounds[-1] // longest) + 1
    cuts = np.linspace(0, bounds[-1], count + 1 + (count > 1 and count % 2))[1:-1]  # cores come in pairs
    edges = [0, *dict.fromkeys(np.searchsorted(bounds, cuts).tolist()), len(bounds) - 1]
    return [range(low, high) for low, high in pairwise(edges)]


def code_points(text: str) -> Ints:
    """Return the code points of `text` as a read-only array."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def weighted_sums(table: Ints | Floats, rows: Ints, weights: Floats, bounds: Ints) -> Floats:
    """Return, for each i, the weighted sum of the table's `rows[bounds[i]:bounds[i + 1]]`."""
    weights, lengths = weights.astype(np.float32, copy=False), np.diff(bounds)
    sums = np.zeros((len(lengths), table.shape[1]), np.float32)
    for length in (np.flatnonzero(np.bincount(lengths)[1:]) + 1).tolist():
        same_length = np.flatnonzero(lengths == length)
        chunks = min(len(same_length), len(same_length) * length * table.shape[1] // 300_000 + 1)
        for groups in np.array_split(same_length, chunks):
            positions = bounds[groups, None] + np.arange(length)
            terms = table.take(rows[positions], axis=0).astype(np.float32, copy=False)
            sums[groups] = (weights[positions][:, None] @ terms)[:, 0]
    return sums
