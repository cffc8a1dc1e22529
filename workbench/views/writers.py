"""Writes one file's outline, morphemes or firings in any format, for commands and the API.

Each function takes the corpus of one file. Views are imported on use, since a run needs only one.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Literal

from workbench.errors import input_error
from workbench.views.console import Screen, sanitize
from workbench.views.records import json_line, merged_json_line

if TYPE_CHECKING:
    from workbench.corpus.corpus import Corpus, Document
    from workbench.corpus.outline import Outline
    from workbench.pipeline.tracing import TraceFilter
    from workbench.pipeline.workspace import Workspace
    from workbench.views.lines import Line

OutlineFormat = Literal["text", "json", "html", "markdown", "corpus", "youtube", "vtt", "csv", "tsv", "brat"]
TokensFormat = Literal["text", "json", "csv", "tsv", "conllu"]
TraceFormat = Literal["text", "json", "csv", "tsv", "brat"]

SHEETS = ("csv", "tsv")


@dataclass(frozen=True)
class OutlineWriter:
    """Outlines files as `workbench outline` does with these options, and writes the results."""

    method: str = "best"
    count: int | None = None
    detail: int = 0
    full_tree: bool = False

    def predict(self, corpus: Corpus, workspace: Workspace) -> list[tuple[Corpus, Sequence[Outline]]]:
        """Return each file of a corpus that has firings, with an outline for each document."""
        from workbench.tasks.outline import methods

        outlines = methods.outline(corpus, workspace.models, self.method, self.count, self.detail)
        return list(zip(corpus.files, corpus.by_file(outlines), strict=True))

    def write(
        self, file: Corpus, outlines: Sequence[Outline], workspace: Workspace, form: str, screen: Screen
    ) -> str:
        """Return the outlines of one file's documents in an `OutlineFormat`. A sheet gets no header."""
        from workbench.corpus.outline import Outline
        from workbench.pipeline.results import outline_record

        pairs = list(zip(file.documents, outlines, strict=True))
        if form == "json":
            return json_line(outline_record(file.documents, outlines))
        if form == "text":
            from workbench.views.outline import outline_lines

            trees = (outline_lines(*pair, screen, self.full_tree) for pair in pairs)
            return _text(chain.from_iterable(trees), screen)
        if form in SHEETS:
            from workbench.views import delimited, sheets

            return "".join(delimited.delimited_rows(sheets.outline_rows(*pair), form) for pair in pairs)
        document, outline = file.as_document(), Outline.concatenate(outlines, file.documents)
        if form in ("youtube", "vtt"):
            return self._chapters(file, document, outline, workspace, form)
        if form == "html":
            from workbench.views.page import html_page

            return html_page(file, outline, self.full_tree)
        if form == "markdown":
            from workbench.views.markdown import markdown_text

            return markdown_text(file, outline, self.full_tree)
        if form == "brat":
            from workbench.views.brat import outline_standoff

            return outline_standoff(document, outline)
        from workbench.readers.labelled_markdown.writer import write_markdown

        return "\n".join(map(sanitize, write_markdown(document, outline).split("\n")))

    def _chapters(
        self, file: Corpus, document: Document, outline: Outline, workspace: Workspace, form: str
    ) -> str:
        from workbench.tasks.outline import methods
        from workbench.views import chapters

        if file.times is not None and len(file.info) > 1:
            message = f"chapters are for one recording, and the file holds {len(file.info):,} documents"
            raise input_error(message, f"Name one, as in {file.documents[0].address}.", document.file)
        if form == "vtt":
            return chapters.vtt_chapters(document, outline)

        def resegment(count: int) -> Outline:
            return methods.outline(document, workspace.models, self.method, count, self.detail)[0]

        if not self.count:
            outline = chapters.with_enough_chapters(document, outline, resegment)
        return chapters.youtube_chapters(document, outline)


def write_tokens(file: Corpus, form: str, screen: Screen, left_out: bool = False) -> str:
    """Return one file's morphemes in a `TokensFormat`, or with `left_out` what its reader left out."""
    if form == "json":
        from workbench.pipeline.results import tokens_record

        return json_line(tokens_record(file.documents, left_out))
    if form in SHEETS:
        from workbench.views import delimited, sheets

        return delimited.delimited_rows(sheets.token_rows(file), form)
    if form == "conllu":
        from workbench.views.conllu import conllu_text

        return "".join(map(conllu_text, file.documents))
    from workbench.views.tokens import omission_lines, token_lines

    if left_out:
        return _text(omission_lines(file.info[0].source), screen)
    return _text(chain.from_iterable(map(token_lines, file.documents)), screen)


def write_trace(file: Corpus, trace_filter: TraceFilter, form: str, screen: Screen) -> str:
    """Return the firings of one file that pass a filter, in a `TraceFormat`."""
    shown, sentences = trace_filter.select(file)
    if form == "json":
        from workbench.pipeline.results import trace_record_parts

        return merged_json_line(trace_record_parts(file, shown))
    if form in SHEETS:
        from workbench.views import delimited, sheets

        return delimited.delimited_rows(sheets.firing_rows(file, shown), form)
    if form == "brat":
        from workbench.views.brat import trace_standoff

        return trace_standoff(file.as_document(), shown)
    from workbench.views.trace import trace_lines

    return _text(trace_lines(file, shown, sentences, screen), screen)


def sheet_header(sheet: str, form: str) -> str:
    """Return the header of the "outline", "tokens" or "firings" sheet, or "" if `form` is no sheet."""
    if form not in SHEETS:
        return ""
    from workbench.views import delimited, sheets

    return delimited.delimited_header(sheets.COLUMNS[sheet], form)


def render(record: object, lines: Iterable[Line], form: str, screen: Screen) -> str:
    """Return a result's record as a line of JSON if that is the `form`, and else its lines as text."""
    return json_line(record) if form == "json" else _text(lines, screen)


def _text(lines: Iterable[Line], screen: Screen) -> str:
    from workbench.views.lines import draw_lines

    return draw_lines(lines, screen)
