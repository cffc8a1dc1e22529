"""Captions (SRT, WebVTT, SBV), and transcripts whose lines or paragraphs have time stamps."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from workbench.analysis.sentences.break_words import BreakWords
from workbench.corpus.mapped_text import MappedText
from workbench.errors import input_error
from workbench.readers.input_file import InputFile
from workbench.readers.speech.csj_tags import without_tags
from workbench.readers.speech.speakers import LONGEST_HEADER
from workbench.readers.speech.timed_text import TimedBlock, read_blocks
from workbench.readers.speech.timestamps import TIME, TIME_CODE, seconds
from workbench.readers.tables.headers import SPEAKER

_OTHER_FORMATS = {
    r"\s*+\[Script Info\]": "ASS or SSA",
    r"\s*+(?:<\?xml[^>]*+>\s*+)?<(?:timedtext|transcript)\b": "YouTube's XML (srv1 to srv3)",
    r"\s*+(?:<\?xml[^>]*+>\s*+)?<(?:tt:)?tt\b": "TTML",
    r"(?i)\s*+<sami>": "SAMI",
}
_INDENT = r"^[ \t\u3000\ufeff]*+"
_RANGE = re.compile(
    rf"{_INDENT}(?:({TIME}) *+-{{1,2}}> *+({TIME})(?![\d:])(?:[\t -~]*+$)?"  # SRT, WebVTT, older Teams
    rf"|\[({TIME}) *+-{{0,2}}[->] *+({TIME})\]"  # what Whisper prints
    r"|\[ *+(\d++\.\d++)s? *+-{1,2}> *+(\d++\.\d++)s?\]"  # what faster-whisper prints
    r"|(\d++:\d\d:\d\d\.\d++),(\d++:\d\d:\d\d\.\d++) *+$"  # SBV
    r"|(\d++\.\d{6})\t(\d++\.\d{6})(?:\t|$)"  # Audacity's labels
    rf"|({TIME_CODE}) - ({TIME_CODE}) *+$)",
    re.M,
)
_CLOCK = r"(?:\d\d?:)?\d{1,3}:\d\d(?:[.,]\d{1,3})?"
_SPELLED_OUT = r"(?:\n?(?:\d++ (?:時間|分|秒|hours?|minutes?|seconds?)[, ]*+)++)"  # for screen readers
_SPOKEN_STAMP = re.compile(rf"{_INDENT}({_CLOCK}){_SPELLED_OUT}", re.M)
_BRACKETED_STAMP = re.compile(rf"{_INDENT}[\[(（【]({_CLOCK})[\])）】]", re.M)
_LONE_STAMP = re.compile(rf"{_INDENT}({_CLOCK})[ \t\u3000]*+$", re.M)
_BARE_STAMP = re.compile(rf"{_INDENT}({_CLOCK})[ \t\u3000](?![-~〜～])", re.M)
_STAMPS = (_SPOKEN_STAMP, _BRACKETED_STAMP, _LONE_STAMP, _BARE_STAMP)
_BROKEN_RANGE = re.compile(r"^[ \t]*+(?:\d[\d:., ]*+-->|\d\d:[\d:., -]*+\s*+\Z)", re.M)
_NUMBER = re.compile(r"^[ \t\ufeff]*+\d++(?=\s*+^[ \t]*+\d++:[\d:.,]++ *+-{1,2}>)|(?<=\n\n)\d++\s*+\Z", re.M)
_IDENTIFIER = re.compile(r"(?<=\n\n)(?!.*-->).++(?=\n.*-->)")
_COMMENT = re.compile(r"(?:\A\s*+|(?<=\n\n))(?:NOTE|STYLE|REGION|WEBVTT)(?!\S).*+(?:\n(?!.*-->).++)*+")
_BLOCK_END = re.compile("[\u2028\u2029]")


def read(file: InputFile) -> MappedText:
    """Return the speech of a file that is named or headed as captions, and refuse it if it is damaged."""
    for signature, name in _OTHER_FORMATS.items():
        if re.match(signature, file.source):
            message = f"the file is captions in {name}, which can't be read"
            raise input_error(message, "Download or export them as .vtt or .srt.", file.name)
    mapped = without_tags(file.mapped)
    if is_vtt := mapped.text.lstrip().startswith("WEBVTT"):
        mapped = mapped.sub(_COMMENT, reason="WebVTT header or note").sub(
            _IDENTIFIER, reason="cue identifier"
        )
    if "-->" in mapped.text:
        _check_timings(file.name, mapped)
    if _RANGE.search(mapped.text):
        return _read_ranges(mapped, file.words)
    if (stamped := read_if_timed(mapped, file.words)) or is_vtt:
        return stamped or mapped
    raise input_error("the file has no timed cues", "If it is plain text, name it .txt.", file.name)


def read_if_timed(mapped: MappedText, words: BreakWords) -> MappedText | None:
    """Return the speech of a text that has timings all the way through, or None if it hasn't."""
    text = _BLOCK_END.sub("\n", mapped.text)
    line_count = _count_lines(text)
    ranges = list(_RANGE.finditer(text))
    header_lines = min(_count_lines(text[: ranges[0].start()]), LONGEST_HEADER) if ranges else 0
    starts = [seconds(next(filter(None, timing.groups()))) for timing in ranges]
    if ranges and line_count <= header_lines + 6 * len(ranges) and _mostly_rise(starts):
        return _read_ranges(mapped.sub(_BLOCK_END, "\n"), words)
    stamps = max((list(pattern.finditer(text)) for pattern in _STAMPS), key=len)
    times = [seconds(stamp[1]) for stamp in stamps]
    if not stamps or not _mostly_rise(times):
        return None
    speech = _read_timings(mapped, stamps, words)
    # Programmes and diaries have times too: of the day, without seconds or brackets, and mostly round.
    has_seconds, form = stamps[0][1].count(":") > 1, stamps[0].re
    is_elapsed = has_seconds or times[0] < 60 or form is _BRACKETED_STAMP
    is_elapsed |= form is not _BARE_STAMP and any(time % 5 for time in times)
    if SPEAKER in speech.columns:
        return speech if is_elapsed or 3 * len(stamps) >= line_count else None
    header_lines = _count_lines(text[: stamps[0].start()])
    below = line_count - header_lines
    if len(stamps) < 3:
        fits = (has_seconds or times[0] < 60) and below <= len(stamps) * (1 if form is _BARE_STAMP else 3)
        fits &= len(stamps) == 2 or (form is _BRACKETED_STAMP and has_seconds)
    elif form is _BARE_STAMP and not has_seconds:  # or else it is a list of chapters
        fits = below <= 1.2 * len(stamps) and ("。" in text or times[-1] - times[0] <= 30 * len(stamps))
    else:
        fits = below <= 4 * len(stamps) or times[0] < 60
    return speech if fits and is_elapsed and header_lines <= LONGEST_HEADER else None


def _mostly_rise(times: Sequence[float]) -> bool:
    return 5 * sum(later < earlier for earlier, later in pairwise(times)) <= len(times)


def _count_lines(text: str) -> int:
    return sum(map(bool, text.split("\n")))


def _check_timings(name: str, mapped: MappedText) -> None:
    for timing in _BROKEN_RANGE.finditer(mapped.text):
        if not _RANGE.match(mapped.text, timing.start()):
            line = mapped.source.count("\n", 0, int(mapped.origins[timing.end() - 1])) + 1
            remedy = "Write it as 00:01:02,000 --> 00:01:05,000."
            raise input_error("the cue's timing is truncated or damaged", remedy, name, line)


def _read_ranges(mapped: MappedText, words: BreakWords) -> MappedText:
    if re.search(r"(?:\A|\n\n)[\s\ufeff]*+\d++\s*+\d++:[\d:.,]++ *+-", mapped.text[:2000]):
        mapped = mapped.sub(_NUMBER, reason="cue number")
    return _read_timings(mapped, list(_RANGE.finditer(mapped.text)), words)


def _read_timings(mapped: MappedText, timings: Sequence[re.Match[str]], words: BreakWords) -> MappedText:
    """Return the speech under these timings. One without an end lasts until the next."""
    times = [[seconds(time) for time in timing.groups() if time] for timing in timings]
    first = times[0][0]
    # Google Meet writes its first stamp minutes into the talk. A time of day has no such zero to count from.
    blocks = [TimedBlock(0, (0 if first < 3600 else first, first), is_header=True)]
    for timing, (current, following) in zip(timings, pairwise([*times, times[-1]]), strict=True):
        offset = int(mapped.origins[timing.end() - 1])
        blocks.append(TimedBlock(offset, (current[0], max([*current, *following][:2]))))
    mapped = mapped.edited(((*timing.span(), "\n\n") for timing in timings), "timing")
    is_teams = re.fullmatch(r"\d++:\d:[\d.]++", timings[0][1] or "")
    return read_blocks(mapped, blocks, words, are_stamps=len(times[0]) == 1, are_named=bool(is_teams))
