"""Read the start and end times of a table's rows."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from workbench.readers.speech.timestamps import TIME_CODE, seconds
from workbench.readers.tables.headers import normalize

_NUMBER = r"\d{1,9}(?:[.,]\d+)?(?:e[-+]?\d\d?)?"
_TIME = re.compile(rf"({TIME_CODE}|(?:\d{{1,4}}:){{0,2}}{_NUMBER}) ?(?:s|秒)?")
_MILLISECONDS = re.compile("(?<![a-z])m(?:illi)?s|ミリ秒")
_SECONDS = re.compile(r"\bs\b|sec|秒")
_SLOWEST_SPEECH = 10
"""Seconds for a character. Speech takes about 0.15, so numbers beyond this count milliseconds."""


def read_times(
    header: str, starts: Sequence[str], ends: Sequence[str] | None, texts: Sequence[str]
) -> list[tuple[float, float]] | None:
    """Return the start and end of each row in seconds, or None if the cells are not times.

    `header` names the column of starts. A row with no start continues the one above, and one with no
    end lasts until the next starts.
    """
    written = sum(map(bool, [*starts, *(ends or ())]))
    starts, ends = [_time_in(cell) for cell in starts], [_time_in(cell) for cell in ends or ()]
    filled = list(filter(None, starts + ends))
    if not any(starts) or len(filled) * 3 < written * 2:
        return None
    is_clock = all(":" in cell or ";" in cell for cell in filled)
    start = 0.0
    firsts = [start := seconds(cell) if cell else start for cell in starts]
    lasts = [
        seconds(end) if end else max(first, following)
        for first, following, end in zip(firsts, [*firsts[1:], 0], ends or [""] * len(starts), strict=True)
    ]
    times = list(zip(firsts, lasts, strict=True))
    is_in_order = sum(first > following for first, following in pairwise(firsts)) * 5 < len(firsts)
    # The start and end of a sheet of hits count characters.
    offsets = sum(last - first == len(text) for (first, last), text in zip(times, texts, strict=True))
    if not (is_clock and (ends or is_in_order)) and (not ends or offsets * 2 > len(times)):
        return None
    if is_clock or not _counts_milliseconds(normalize(header), times, texts):
        return times
    return [(first / 1000, last / 1000) for first, last in times]


def _time_in(cell: str) -> str:
    """Return the time that a cell holds, or nothing for a stray value such as #N/A."""
    match = _TIME.fullmatch(normalize(cell))
    return match[1] if match else ""


def _counts_milliseconds(header: str, times: list[tuple[float, float]], texts: Sequence[str]) -> bool:
    if _MILLISECONDS.search(header):
        return True
    duration = sum(last - first for first, last in times)
    return not _SECONDS.search(header) and duration > _SLOWEST_SPEECH * sum(map(len, texts))
