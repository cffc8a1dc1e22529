"""The words of a file without its markup, each character with its place in the source."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from workbench.arrays import Ints, code_points, expand_ranges

LINE = "\n"
"""A line end, which may turn out to be a wrap."""
JOINT = "\x1f"
"""Where cues or soft lines meet: it ends a sentence only where the words say so."""
BREAK = "\u2028"
"""Ends a sentence."""
PARAGRAPH = "\u2029"
"""Ends a sentence, and makes the next one open a paragraph."""

T = TypeVar("T")
Edit = tuple[int, int, str]
"""A span, and what takes its place."""
Heading = tuple[int, int, int]
"""A span that the format marks as a heading, and its level, which is 1 for the highest."""
Removal = tuple[int, int, str, str]
"""A span, what takes its place, and why it is left out."""


class Omission(NamedTuple):
    """Something in a file that is not analysed, and why."""

    start: int
    end: int
    """Offsets into the source. They are equal where the source is extracted text that lacks `text`."""
    text: str
    reason: str
    """What the format calls it, such as "ruby" or "speaker's name"."""


@dataclass(frozen=True, eq=False)
class Track(Generic[T]):
    """A value, such as the speaker, for each cue, turn or row of a source. It holds until the next starts."""

    starts: Sequence[int]
    values: Sequence[T]

    def at(self, offsets: Ints) -> list[T]:
        """Return the value that holds at each offset of the source."""
        return [self.values[index] for index in (np.searchsorted(self.starts, offsets, "right") - 1).tolist()]


@dataclass(frozen=True, eq=False)
class MappedText:
    """The text to analyse, in which `text[i]` is, or stands for, `source[origins[i]]`.

    Readers mark structure in `text` with `LINE`, `JOINT`, `BREAK` and `PARAGRAPH`.
    """

    source: str
    text: str
    origins: Ints
    times: Track[tuple[float, float]] | None = None
    columns: Mapping[str, Track[str]] = field(default_factory=dict)
    omissions: tuple[Omission, ...] = ()
    headings: Sequence[Heading] = ()

    @classmethod
    def of(cls, source: str) -> MappedText:
        """Return the whole source, with one kind of line end."""
        whole = cls(source, source, np.arange(len(source), dtype=np.int32))
        return whole.sub(_ODD_LINE_END, LINE) if "\r" in source or "\x85" in source else whole

    @classmethod
    def of_blocks(cls, blocks: Sequence[str]) -> MappedText:
        """Join paragraphs or cells, which no sentence runs across. The source has one on each line."""
        source = LINE.join(blocks)
        whole = cls(source, BREAK.join(blocks), np.arange(len(source), dtype=np.int32))
        return whole.sub(_ODD_LINE_END, LINE)

    @cached_property
    def codes(self) -> Ints:
        """The code points of `text`."""
        return code_points(self.text)

    def with_omission(self, text: str, reason: str, offset: int = 0) -> MappedText:
        """Record that `text`, which is not in the source, was left out at `offset` of the source."""
        return replace(self, omissions=(*self.omissions, Omission(offset, offset, text, reason)))

    def with_headings(self, headings: Iterable[Heading]) -> MappedText:
        """Record non-empty spans of `text` as headings. They are kept as spans of the source."""
        origin = self.origins.item
        return replace(self, headings=[(origin(a), origin(b - 1) + 1, level) for a, b, level in headings])

    def edited(self, edits: Iterable[Edit], reason: str = "") -> MappedText:
        """Apply ordered, non-overlapping edits. With a `reason`, what they remove is recorded as left out."""
        return self.without((start, end, new, reason) for start, end, new in edits)

    def without(self, removals: Iterable[Removal]) -> MappedText:
        """Apply ordered edits that each have their own reason. One that starts inside another is skipped."""
        starts, ends, pieces, omissions, position = [], [], [], [], 0
        origin = self.origins.item
        for start, end, new, reason in removals:
            if start < position:
                continue
            if reason and self.text[start:end].strip():
                first, last = origin(start), origin(end - 1) + 1
                omissions.append(Omission(first, last, self.source[first:last], reason))
            starts += [position, start]
            ends += [start, start + len(new)]
            pieces += [self.text[position:start], new]
            position = end
        if not pieces:
            return self
        indices, owners = expand_ranges(np.array([*starts, position]), np.array([*ends, len(self.text)]))
        inserted = np.flatnonzero(owners & 1)
        indices[inserted] = np.array(starts)[owners[inserted]]
        origins = np.append(self.origins, np.int32(len(self.source) - 1))[indices]
        text = "".join(pieces) + self.text[position:]
        return replace(self, text=text, origins=origins, omissions=(*self.omissions, *omissions))

    def sub(
        self, pattern: re.Pattern[str], new: str | Callable[[re.Match[str]], str] = "", reason: str = ""
    ) -> MappedText:
        """Replace each match, as `re.sub` does."""
        return self.without(
            (*match.span(), new if isinstance(new, str) else new(match), reason)
            for match in pattern.finditer(self.text)
        )

    def unwrapped(self, pattern: re.Pattern[str], reason: str = "") -> MappedText:
        """Cut each match down to the last of its groups that took part, or to nothing."""

        def edits() -> Iterable[Edit]:
            for match in pattern.finditer(self.text):
                start, end = match.span(match.lastindex) if match.lastindex else (match.end(), match.end())
                yield match.start(), start, ""
                yield end, match.end(), ""

        return self.edited(edits(), reason)

    def extracted(self) -> MappedText:
        """Make the text its own source, with a block on each line, for formats whose offsets index that."""
        offsets = self.origins.searchsorted([omission.start for omission in self.omissions]).tolist()
        omissions = tuple(
            Omission(offset, offset, omission.text, omission.reason)
            for offset, omission in zip(offsets, self.omissions, strict=True)
        )
        source = self.text.replace(BREAK, LINE).replace(PARAGRAPH, LINE)
        edges = self.origins.searchsorted(np.array([heading[:2] for heading in self.headings], np.int32))
        headings = [(a, b, heading[2]) for (a, b), heading in zip(edges.tolist(), self.headings, strict=True)]
        origins = np.arange(len(source), dtype=np.int32)
        return MappedText(source, self.text, origins, omissions=omissions, headings=headings)

    def with_cells_apart(self) -> MappedText:
        """End a sentence at each tab that stands for a line end of the source: the edge of a table's cell."""
        tabs = (match.start() for match in re.finditer("\t", self.text))
        return self.edited((tab, tab + 1, BREAK) for tab in tabs if self.source[self.origins[tab]] == LINE)


_ODD_LINE_END = re.compile("\r\r?\n|[\r\x85]")
