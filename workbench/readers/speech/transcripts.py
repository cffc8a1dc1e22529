"""Transcripts and minutes in plain text, Markdown or Word: who speaks, and when."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress, pairwise

from workbench.analysis.sentences.break_words import BreakWords
from workbench.corpus.mapped_text import BREAK, LINE, PARAGRAPH, Edit, MappedText, Track
from workbench.readers.speech.labels import Label, unbracketed
from workbench.readers.speech.speakers import LONGEST_HEADER, find_speakers, has_role, is_spoken
from workbench.readers.speech.timestamps import TIME, seconds
from workbench.readers.tables.headers import SPEAKER, role_of

_NAME = r"(?P<name>[^。\s\d][^。]{0,79}?|\d[^。:]{0,79}?)"
_TEAMS = rf"{_NAME}[ \xa0]{{2,3}}(?P<time>{TIME})$"
_NAME_FIRST = (
    rf"{_NAME}(?:\s++|(?=[\[(（]))(?P<bracket>[\[(（])?(?P<time>{TIME})(?(bracket)[\])）][：:]?\s*+|$)"
)
_TIME_FIRST = rf"[\[(（]?(?P<time>{TIME})[\])）]?\s++(?P<name>[^。：:]{{1,40}}?)(?: ?[：:]\s*+|$)"
_NOTICE = (
    r"(?m)(?:^|(?<=[\u2028\u2029]))(?:[^\n\u2028\u2029。]{0,80} (?:(?:started|stopped) transcription"
    r"|(?:さん)?が?文字起こしを(?:開始|停止)しました) *+(?![^\n\u2028\u2029])"
    r"|(?:(?:Meeting|Transcription) ended after [\d:]++"
    r"|[\d:]++ ?(?:より)?後に(?:会議|文字起こし)が終了しました"
    r"|This editable transcript was computer generated|この編集可能な文字起こしは)[^\n\u2028\u2029]*+)"
)
"""The lines that Teams and Meet add to a transcript."""
_STAGE_DIRECTION = (
    r"(?m)(?:^|(?<=[\u2028\u2029]))[ \u3000]*+(?:〔[^〔〕]{1,200}+〕|[―─━◇]{5,}+) *+(?![^\n\u2028\u2029])"
)
"""〔山川花君登壇〕 and the rules between the items of minutes."""
_SIGN_OF_TIMING = re.compile(r"[:;]\d|->|\t\d++\.\d{6}")

Turns = dict[int, tuple[Label, float | None]]
"""The label and the time of each turn, by the index of its first line."""


def without_speakers(mapped: MappedText, words: BreakWords) -> MappedText:
    """Return a transcript with its names and times moved out of the text, and any other text as it is."""
    whole, mapped = mapped, _without_notices(mapped)
    lines = mapped.text.replace(BREAK, LINE).replace(PARAGRAPH, LINE).split(LINE)
    if _SIGN_OF_TIMING.search(mapped.text, 0, 20_000) and not _in_table(lines):
        from workbench.readers.speech.captions import read_if_timed

        if timed := read_if_timed(mapped, words):
            return timed
    if not (turns := turns_in(lines, words, are_expected=mapped is not whole)):
        return whole
    starts = [0, *(match.end() for match in re.finditer(f"[{LINE}{BREAK}{PARAGRAPH}]", mapped.text))]
    offsets = [0, *mapped.origins[[starts[index] for index in turns]].tolist()]
    names = ["", *(label.name for label, _ in turns.values())]
    mapped = replace(mapped, columns={**mapped.columns, SPEAKER: Track(offsets, names)})
    if times := [time for _, time in turns.values() if time is not None]:
        spans = [(start, max(start, end)) for start, end in pairwise([times[0], *times, times[-1]])]
        mapped = replace(mapped, times=Track(offsets, spans))
    mapped = mapped.edited(_removals(turns, lines, starts), "speaker's name")
    is_minutes = lines[next(iter(turns))].lstrip()[0] in "○◯〇●◎◆◇"
    return without_stage_directions(mapped) if is_minutes else mapped


def without_stage_directions(mapped: MappedText) -> MappedText:
    """Return minutes without the lines that the stenographer added."""
    return mapped.sub(re.compile(_STAGE_DIRECTION), reason="stage direction")


def turns_in(lines: Sequence[str], words: BreakWords, are_expected: bool = False) -> Turns:
    """Return the turns in these lines, or none if they are no transcript. See `find_speakers`."""
    stripped = list(map(str.strip, lines))
    indexes = list(compress(range(len(lines)), stripped))
    filled = list(filter(None, stripped))
    turns = _under_names_and_times(filled, words) or _in_table(list(compress(lines, stripped)))
    if not turns:
        labels = find_speakers(filled, words, are_expected=are_expected)
        turns = {position: (label, None) for position, label in labels.items()}

    def in_line(label: Label, line: str) -> Label:
        indent = len(line) - len(line.lstrip())
        return Label(label.name, label.start + indent, label.end + indent)

    return {indexes[key]: (in_line(label, lines[indexes[key]]), time) for key, (label, time) in turns.items()}


def _without_notices(mapped: MappedText) -> MappedText:
    edges = mapped.text[:2000] + mapped.text[-200:]
    if not any(word in edges for word in ("文字起こし", "ranscript", "ended after", "会議が終了")):
        return mapped
    return mapped.sub(re.compile(_NOTICE), reason="notice of the meeting software")


def _removals(turns: Turns, lines: Sequence[str], starts: Sequence[int]) -> Iterator[Edit]:
    previous = ""
    for index, (label, _) in turns.items():
        start = starts[index]
        yield start, start + label.start, PARAGRAPH * (label.name != previous)
        if lines[index][label.end :].strip():
            yield start + label.end, start + label.end + 1, BREAK
        previous = label.name


def _under_names_and_times(lines: Sequence[str], words: BreakWords) -> Turns:
    """Return the turns headed by a name and a time, as in `海野 一郎   0:03` and `[海野] 14:00:05`."""
    timed = [index for index, line in enumerate(lines) if ":" in line]
    for form in (_TEAMS, _NAME_FIRST, _TIME_FIRST) if timed else ():
        matches = [(index, match) for index in timed if (match := re.match(form, lines[index]))]
        counts = Counter(match["name"] for _, match in matches)
        times = [0, *(seconds(match["time"]) for _, match in matches), math.inf]
        turns: Turns = {}
        for (index, match), before, time, after in zip(matches, times, times[1:], times[2:], strict=False):
            is_date = re.search(r"\d{4}[-/年]|, \d{4}", match["name"])
            if not is_date and (form == _TEAMS or counts[match["name"]] > 1 or before <= time <= after):
                name = unbracketed(match["name"].rstrip("：:"))
                turns[index] = Label(name, match.end(), len(lines[index])), time
        if turns and _head_speech(lines, turns, form, words):
            return turns
    return {}


def _head_speech(lines: Sequence[str], turns: Turns, form: str, words: BreakWords) -> bool:
    """Return whether names with times head the turns of a talk, and not the items of a programme."""
    speech = [
        lines[index][label.start :] or "".join(lines[index + 1 : index + 2])
        for index, (label, _) in turns.items()
    ]
    times = [time or 0 for _, time in turns.values()]
    names = {label.name for label, _ in turns.values()}
    are_spoken = 2 * sum(map(is_spoken, speech)) > len(turns)
    if are_spoken and len(names) <= 0.8 * len(turns) and len(turns) * 20 >= len(lines):
        return True
    if min(turns) > LONGEST_HEADER or times != sorted(times) or form == _TIME_FIRST:
        return False
    if form == _TEAMS:  # a programme's times are round times of day
        return times[0] < 60 or (are_spoken and any(time % 5 for time in times))
    is_zoom = all(lines[index][0] == "[" for index in turns)
    are_people = is_zoom or len(names) < len(turns) or all(has_role(name, words) for name in names)
    return are_spoken and are_people and len(turns) > 1 and (times[0] < 60 or is_zoom)


def _in_table(lines: Sequence[str]) -> Turns:
    """Return the rows of a table, its cells parted by tabs, whose header names a column of speakers."""
    rows = {index: line.split("\t") for index, line in enumerate(lines) if "\t" in line}
    columns = (
        (index, column)
        for index, cells in rows.items()
        for column, cell in enumerate(cells[:-1])
        if len(cell) < 20 and role_of(cell) == SPEAKER
    )
    if not (found := next(columns, None)):
        return {}
    first, column = found
    header, name, time = rows[first], "", None
    turns: Turns = {}
    for index, cells in rows.items():
        if index >= first and len(cells) > column + 1:
            line = lines[index].strip()
            head = len(line) - len("\t".join(cells[column + 1 :]).strip())
            if cells == header:
                turns[index] = Label("", len(line), len(line)), time
                continue
            if stamp := re.match(rf"(?:^|.*\t)({TIME})\t", "\t".join(cells[:-1]) + "\t"):
                time, head = seconds(stamp[1]), max(head, stamp.end())
            name = cells[column].strip() or name
            turns[index] = Label(name, head, len(line)), time
    earliest = next((time for _, time in turns.values() if time is not None), None)
    return {index: (label, earliest if time is None else time) for index, (label, time) in turns.items()}
