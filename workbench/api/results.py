"""What the API returns: values that print as the commands' output does, and export in its formats."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, ClassVar, get_args

from workbench.errors import input_error
from workbench.pipeline.results import FiringRecord, LostFiringRecord, PhraseRecord, SegmentRecord, SourceSpan
from workbench.pipeline.runner import Runner
from workbench.views.console import Screen
from workbench.views.explanations import Explain
from workbench.views.lines import Line, draw_lines
from workbench.views.records import json_line
from workbench.views.writers import OutlineFormat, TokensFormat, TraceFormat, sheet_header

Rows = list[dict[str, Any]]
"""A table, as `pandas.DataFrame` takes it."""


class _Printable:
    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


@dataclass(frozen=True)
class _FileResult(_Printable):
    file: str
    source: str = field(repr=False, kw_only=True)
    """The text that all offsets index."""
    _write: Callable[[str], str] = field(repr=False, compare=False, kw_only=True)
    _formats: ClassVar[object]
    _sheet: ClassVar[str]

    def wording(self, span: SourceSpan) -> str:
        """Return the source of a segment, phrase, passage or firing."""
        return self.source[span.start : span.end]

    def export(self, format: str) -> str:
        """Return what the command writes with `--format`. brat's .txt file is `source`."""
        if format not in (formats := get_args(self._formats)):
            raise input_error(f"this result has no format {format}", f"Choose one of {', '.join(formats)}.")
        return sheet_header(self._sheet, format) + self._write(format)

    def __str__(self) -> str:
        return self._write("text")


@dataclass(frozen=True)
class FileOutline(_FileResult):
    """The outline of a file, with the fields of `workbench outline --format json`. It prints as the tree."""

    segments: list[SegmentRecord]
    phrases: list[PhraseRecord]
    _formats, _sheet = OutlineFormat, "outline"


@dataclass(frozen=True)
class Trace(_FileResult):
    """What fired on a file, with the fields of `workbench trace --format json`. It prints as the chart."""

    firings: list[FiringRecord]
    lost: list[LostFiringRecord]
    corrections: Rows = field(default_factory=list, kw_only=True)
    _formats, _sheet = TraceFormat, "firings"


@dataclass(frozen=True)
class Tokens(_FileResult):
    """The analysis of a file, as three tables. It prints as `workbench tokens` does."""

    sentences: Rows = field(repr=False)
    morphemes: Rows = field(repr=False)
    left_out: Rows = field(repr=False)
    """What the reader did not analyse, and why."""
    _formats, _sheet = TokensFormat, "tokens"


class Report(_Printable, dict[str, Any]):
    """A command's JSON object, whose lists of objects are tables. It prints as the command's text does."""

    def __init__(self, record: object, text: str | Iterable[Line]) -> None:
        super().__init__(json.loads(json_line(record)))
        self._text = text if isinstance(text, str) else draw_lines(text, Screen())

    @classmethod
    def of_reply(cls, runner: Runner, explain: Explain) -> Report:
        """Return the answer to a question about a runner's one file."""
        return cls(*next(runner.values(partial(explain, Screen()))))

    def __str__(self) -> str:
        return self._text
