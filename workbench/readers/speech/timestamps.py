"""Times as captions and transcripts write them."""

from __future__ import annotations

TIME = r"(?:\d{1,4}:)?\d{1,3}:\d\d?(?:[.,]\d{1,6})?"
"""A regular expression for 1:05, 00:01:05,250 and 0:1:5.25."""

TIME_CODE = r"\d\d[:;]\d\d[:;]\d\d[:;]\d\d"
"""A regular expression for a video editor's hours, minutes, seconds and frames."""


def seconds(time: str) -> float:
    """Return the seconds of a `TIME`, a plain number or a `TIME_CODE`, less frames, whose rate is unknown."""
    parts = reversed(time.replace(",", ".").replace(";", ":").split(":")[:3])
    return float(round(sum(float(part) * 60**place for place, part in enumerate(parts)), 3))
