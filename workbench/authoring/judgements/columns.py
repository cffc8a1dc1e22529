"""A file's labels as judgements of rules or coders: yes and no in any spelling, and each hit once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np

from workbench.authoring.label_columns import LabelColumns
from workbench.errors import input_error
from workbench.pipeline.workspace import Workspace
from workbench.readers.reading import ReadingOptions
from workbench.readers.tables.labels import NO, YES, normalized_mark
from workbench.tasks.labels.classes import class_key, likely_typos, unify

_YES = YES | {"o", "ok", "t", "correct", "正", "正解", "該当", "+"}
_NO = NO | {"x", "ng", "f", "wrong", "incorrect", "誤", "誤り", "不正解", "非該当", "✗", "✘"}
_REST = _NO | {"other", "others", "none", "その他", "他", "該当なし", "対象外"}
_UNSURE = frozenset({"△", "▲", "?", "保留", "不明", "maybe", "unsure"})
_YES_NO_SHARE = 0.8
"""A column is one of yes and no if so many of its judgements are, since a few may be typos."""
_CONTEXT = 30


@dataclass(frozen=True)
class JudgedItem:
    """Where an item is, and how it reads. `start` and `end` are offsets into `file`."""

    row: int
    """The line of the sheet or table, or the sentence's number in any other file."""
    file: str
    start: int
    end: int
    left: str
    text: str
    right: str


class Judgements(LabelColumns):
    """Items that each have a class in one or more columns, or None where they were not judged."""

    @classmethod
    def read(cls, workspace: Workspace, name: str, labels: Sequence[str], options: ReadingOptions) -> Self:
        """Read the columns `labels` of a file, with one name for each class and one item for each hit."""
        items = super().read(workspace, name, labels, options)
        for label, cells in items.columns.items():
            if not any(class_key(cell or "") for cell in cells):
                raise input_error(f"the column {label} is empty", "Judge some rows, and save the file.", name)
        classes, size = _classes(list(chain.from_iterable(items.columns.values()))), len(items.rows)
        columns = {label: classes[n * size : (n + 1) * size] for n, label in enumerate(items.columns)}
        items = replace(items, columns=columns)
        return replace(items, notes=[*items.notes, *items._typos()])._without_repeats()

    @cached_property
    def yes(self) -> str | None:
        """The class that means yes, if the judgements are yes or no."""
        classes = [name for column in self.columns.values() for name in column]
        if not _is_yes_no(classes):
            return None
        return next((name for name in classes if name and _mark(name) in _YES), "yes")

    def item(self, index: int, span: tuple[int, int] | None = None) -> JudgedItem:
        """Return the place and wording of an item, or of a span in it."""
        corpus, edges = self.corpus, (int(self.starts[index]), int(self.ends[index]))
        start, end = span or edges
        document = int(corpus.document_at(self.starts[index : index + 1])[0])
        low, high = corpus.document_offsets[document : document + 2].tolist()
        low, high = (max(low, start - _CONTEXT), min(high, end + _CONTEXT)) if self.sheet else edges
        wording = corpus.body[low:start], corpus.body[start:end], corpus.body[end:high]
        file = corpus.info[document].source.name
        return JudgedItem(self.rows[index], file, *corpus.source_span(start, end), *wording)

    def _typos(self) -> list[str]:
        typos = likely_typos([name for column in self.columns.values() for name in column])
        return [
            f"{self.name}:{min(rows)}: {typo} in the column {label} may be a typo for {meant}. "
            "It counts as a class of its own."
            for label, column in self.columns.items()
            for typo, meant in typos.items()
            if (rows := [row for row, name in zip(self.rows, column, strict=True) if name == typo])
        ]

    def _without_repeats(self) -> Self:
        """Count a hit once where overlapping samples were pasted together. A conflict is not judged."""
        is_new = (np.diff(self.starts, prepend=-1) != 0) | (np.diff(self.ends, prepend=-1) != 0)
        if is_new.all():
            return self
        firsts = np.flatnonzero(is_new)
        repeats = np.split(np.arange(len(is_new)), firsts[1:])
        notes = [f"{len(is_new) - len(firsts):,} rows repeat the hit of another row. Each hit counts once."]
        columns: dict[str, list[str | None]] = {label: [] for label in self.columns}
        for label, column in self.columns.items():
            for indices in repeats:
                classes = {column[index] for index in indices} - {None}
                columns[label].append(next(iter(classes)) if len(classes) == 1 else None)
                if len(classes) > 1:
                    rows = ", ".join(str(self.rows[index]) for index in indices)
                    notes.append(f"Rows {rows} are one hit but differ in {label}, so it is left out.")
        return replace(self.take(firsts.tolist()), columns=columns, notes=[*self.notes, *notes])


def is_no(name: str) -> bool:
    """Tell whether a class is a way to write no."""
    return _mark(name) in _NO


def is_rest(name: str) -> bool:
    """Tell whether a class stands for "none of these", which no rule is written to find."""
    return _mark(name) in _REST or _mark(name) in _UNSURE


def _classes(cells: Sequence[str | None]) -> list[str | None]:
    """Return each cell's class. In a column of yes and no, all the ways to write either are one class."""
    classes = unify(cells)
    if not _is_yes_no(classes):
        return classes
    names = [name for name, _ in Counter(filter(None, classes)).most_common()]
    groups = [[name for name in names if _mark(name) in marks] for marks in (_YES, _NO)]
    merged: dict[str | None, str] = {name: group[0] for group in groups for name in group}
    return [merged.get(name, name) for name in classes]


def _is_yes_no(classes: Sequence[str | None]) -> bool:
    counts = Counter(filter(None, classes))
    others = [name for name in counts if _mark(name) not in _YES | _NO | _UNSURE]
    if any(_mark(name).isdigit() for name in others):  # a scale, or numbered classes
        return False
    is_rest_only = others and not any(_mark(name) in _YES for name in counts)
    return not is_rest_only and sum(map(counts.__getitem__, others)) <= (1 - _YES_NO_SHARE) * counts.total()


def _mark(name: str) -> str:
    """Return a class as the lists of marks spell it. A sheet may guard + and - with an apostrophe."""
    return normalized_mark(class_key(name).removeprefix("'"))
