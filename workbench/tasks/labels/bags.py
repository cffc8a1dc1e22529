"""Bags: sets of hashed binary features, each of which can still be named and traced to its firings."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from workbench.arrays import Bools, Floats, Ints, bounds_of, expand_ranges
from workbench.tasks.labels.items import Context


@dataclass(frozen=True)
class FeatureName:
    """A feature as a linguist would say it, and the numbers of the firings that gave it."""

    text: str
    firings: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class Bag:
    """Row `rows[i]` has the feature whose 32-bit hash is `keys[i]`. The rows are in order."""

    size: int
    rows: Ints
    keys: Ints
    name: Callable[[int], FeatureName]
    """Names entry i. That is slow, so it is done only for the entries that are shown."""

    @classmethod
    def of(cls, size: int, rows: Ints, keys: Ints, name: Callable[[int], FeatureName]) -> Bag:
        """Return a bag from entries in any order, which may repeat. `name` counts them as they are given."""
        given = rows.astype(np.int64) << 32 | keys
        cells = np.sort(given)
        cells = cells[np.diff(cells, prepend=-1) > 0]
        order: list[Ints] = []

        def name_entry(entry: int) -> FeatureName:
            if not order:
                order.append(np.unique(given, return_index=True)[1])
            return name(int(order[0][entry]))

        return cls(size, cells >> 32, cells.astype(np.uint32), name_entry)

    @classmethod
    def of_flags(cls, flags: Mapping[str, Bools]) -> Bag:
        """Return a bag from a column of truth values for each feature's name."""
        names, table = list(flags), np.column_stack(list(flags.values()))
        rows, columns = np.nonzero(table)
        return cls.of(len(table), rows, hashes(names)[columns], lambda i: FeatureName(names[columns[i]]))

    @classmethod
    def union(cls, *bags: Bag) -> Bag:
        """Return the features of several bags over the same rows."""
        firsts = bounds_of([len(bag.rows) for bag in bags])

        def name(entry: int) -> FeatureName:
            index = int(np.searchsorted(firsts, entry, "right")) - 1
            return bags[index].name(entry - int(firsts[index]))

        rows, keys = np.concatenate([bag.rows for bag in bags]), np.concatenate([bag.keys for bag in bags])
        return cls.of(bags[0].size, rows, keys, name)

    @cached_property
    def bounds(self) -> Ints:
        """Row i has the entries from `bounds[i]` up to `bounds[i + 1]`."""
        return bounds_of(np.bincount(self.rows, minlength=self.size))

    @cached_property
    def values(self) -> Floats:
        """The value of each feature of each row, which is lower where a row has many."""
        return (np.maximum(np.diff(self.bounds), 1) ** -0.25).astype(np.float32)

    def entries(self, rows: Ints) -> tuple[Ints, Ints]:
        """Return the entries of some rows, and for each the index of its row among them."""
        return expand_ranges(self.bounds[rows], self.bounds[rows + 1])

    def gathered(self, context: Context, size: int, prefix: str = "") -> Bag:
        """Return a bag with a row for each of `size` items, which has all the features of its context."""
        entries, pairs = self.entries(context.rows)
        keys = combined(self.keys[entries], hashes([prefix]))
        return Bag.of(size, context.items[pairs], keys, lambda i: self.prefixed(prefix, entries[i]))

    def prefixed(self, prefix: str, entry: int) -> FeatureName:
        """Return the name of an entry, with some words before it."""
        name = self.name(entry)
        return FeatureName(prefix + name.text, name.firings)

    def crossed(self, other: Bag) -> Bag:
        """Return the conjunction of each feature of a row with each that the row has in another bag."""
        seconds, firsts = other.entries(self.rows)

        def name(entry: int) -> FeatureName:
            first, second = self.name(firsts[entry]), other.name(seconds[entry])
            return FeatureName(f"{first.text}, and {second.text}", first.firings + second.firings)

        return Bag(self.size, self.rows[firsts], combined(self.keys[firsts], other.keys[seconds]), name)


@dataclass(frozen=True, eq=False)
class TokenRows:
    """A sequence of hashed tokens for each of `size` rows. `text` writes one."""

    size: int
    rows: Ints
    keys: Ints
    text: Callable[[int], str]

    def ngrams(self, length: int, kind: str, wanted: Bools | None = None) -> Bag:
        """Return the n-grams within each row, or only those whose first token is `wanted`."""
        count = max(len(self.rows) - length + 1, 0)
        is_whole = self.rows[:count] == self.rows[length - 1 :]
        firsts = np.flatnonzero(is_whole if wanted is None else is_whole & wanted[:count])
        keys = hashes([kind])
        for step in range(length):
            keys = combined(keys, self.keys[firsts + step])

        def name(entry: int) -> FeatureName:
            words = map(self.text, range(firsts[entry], firsts[entry] + length))
            return FeatureName(f"{kind}: {' '.join(words)}")

        return Bag(self.size, self.rows[firsts], keys, name)


def bag_of_values(values: list[Any], name: Callable[[Any], str]) -> Bag:
    """Return a bag with one feature for each row, which is named after the row's value."""
    distinct = list(dict.fromkeys(values))
    keys = dict(zip(distinct, hashes(map(name, distinct)).tolist(), strict=True))
    return Bag(
        len(values),
        np.arange(len(values)),
        np.fromiter(map(keys.__getitem__, values), np.uint32, len(values)),
        lambda row: FeatureName(name(values[row])),
    )


def hashes(names: Iterable[str]) -> Ints:
    """Return the CRC-32 of each name."""
    return np.fromiter((zlib.crc32(name.encode("utf-8", "surrogatepass")) for name in names), np.uint32)


def combined(first: Ints, second: Ints) -> Ints:
    """Return a hash of each ordered pair of hashes."""
    keys: Ints = (first ^ (first >> np.uint32(15))) * np.uint32(0x9E3779B1) + second + np.uint32(1)
    return keys
