"""One run of a command: the options that all commands share, the files that it reads, and its output."""

from __future__ import annotations

import hashlib
import io
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, TextIO, TypeVar

import typer

from workbench.cli.overwriting import check_destination, check_replaceable
from workbench.cli.printing import print_error, print_note, refuse_if
from workbench.files import file_digest, record_output, replacing
from workbench.views.console import Screen
from workbench.views.writers import render

if TYPE_CHECKING:
    from workbench.pipeline.batch import FileResult
    from workbench.pipeline.corpora import LabelledDocuments
    from workbench.pipeline.runner import Runner
    from workbench.pipeline.workspace import Workspace
    from workbench.views.lines import Line

T = TypeVar("T")


@dataclass
class Run:
    """A command's shared options. It remembers what the command reads, which no output may replace."""

    form: str
    """The format of the results."""
    output: Path | None
    """The file or folder for them, or None for standard output."""
    to_folder: bool
    folder: Path | None
    force: bool
    encoding: str | None = None
    column: str | None = None
    input_format: str | None = None
    labelled: bool | None = None
    jobs: int | None = None
    scheduler: str | None = None
    inputs: list[str | Path] = field(default_factory=list)
    """The paths or addresses of all that is read."""
    errors: list[dict[str, str]] = field(default_factory=list)
    """The file and the error of each input that was bad, as JSON gives them."""

    @property
    def as_json(self) -> bool:
        """Whether the results are written as JSON."""
        return self.form == "json"

    @property
    def screen(self) -> Screen:
        """The width and colour setting of the results."""
        return Screen() if self.output else Screen.of(sys.stdout)

    @cached_property
    def workspace(self) -> Workspace:
        """The workspace, which is opened when first needed."""
        from workbench.pipeline.workspace import Workspace

        workspace = Workspace.find(self.folder)
        self.inputs += workspace.files
        return workspace

    def runner(self, files: Sequence[str] | None, text: str | None = None) -> Runner:
        """Return a runner on files or a text. It shows progress, and names a bad file and goes on."""
        from workbench.pipeline.runner import Runner

        options = self.workspace.reading(self.encoding, self.column, self.input_format, self.labelled)
        refuse_if(bool(files) == (text is not None), "FILE", "give either files or --text")
        runner = Runner(self.workspace, files or (), options, text, self.jobs, self.scheduler)
        print_note(runner.files.note)
        self.inputs += runner.files.names
        return runner.changed(checked=partial(self._reported, len(runner.files.names)))

    def corpus_files(self, files: list[str] | None) -> list[str]:
        """Return some files, or else those in the workspace's corpora/, with a note on any passed over."""
        if files:
            return files
        from workbench.pipeline.corpora import default_texts

        defaults = default_texts(self.workspace.folder)
        print_note(defaults.note)
        return defaults.names

    def labelled_documents(self, corpora: list[Path] | None) -> LabelledDocuments:
        """Read the labelled documents of some corpora, or else the workspace's, and say what is left out."""
        from workbench.pipeline.corpora import LabelledDocuments

        labelled = LabelledDocuments.find(self.workspace, corpora, self.encoding, self.column)
        print_note(*labelled.notes)
        self.inputs += labelled.files.names
        return labelled

    def _reported(self, total: int, results: Iterator[FileResult[T]]) -> Iterator[FileResult[T]]:
        """Yield the results. Each note and each bad file is printed once, however many jobs are run."""
        progress, reported = _Progress(total), {error["file"] for error in self.errors}
        for result in results:
            progress.hide()
            print_note(*(note for note in result.notes if note not in reported))
            reported.update(result.notes)
            if result.error and result.name not in reported:
                print_error(result.error)
                self.errors.append({"file": result.name, "error": str(result.error)})
            yield result
            progress.advance()
        progress.hide()
        if len(self.errors) == max(total, 1) and not self.as_json:
            raise typer.Exit(1)  # an earlier output file is worth more than an empty one

    def render(self, record: object, lines: Iterable[Line]) -> str:
        """Return a result as a line of JSON if that was asked for, and else as text."""
        return render(record, lines, self.form, self.screen)

    @contextmanager
    def destination(self) -> Iterator[TextIO]:
        """Open the output, and exit with 1 once it is written if any file was bad."""
        with self._opened(self.output, self.inputs) as out:
            yield out
        if self.errors:
            raise typer.Exit(1)

    def save(self, path: Path | None, content: str, inputs: Iterable[str | Path] = ()) -> None:
        """Write one whole result to a file that is none of `inputs`, or to standard output."""
        with self._opened(path, inputs, hashlib.sha256(content.encode(errors="replace")).digest()) as out:
            out.write(content)

    @contextmanager
    def _opened(
        self, path: Path | None, inputs: Iterable[str | Path], digest: bytes | None = None
    ) -> Iterator[TextIO]:
        """Open a file that is written atomically. `digest` is the SHA-256 of its content, if known."""
        if path is None:
            yield sys.stdout
            return
        check_destination(path, inputs)
        if path.exists() and not path.is_file():  # a device or a pipe
            with path.open("w", encoding="utf-8", errors="replace", newline="") as stream:
                yield stream
            return
        check_replaceable(path, digest, self.force)
        with replacing(path) as file, io.TextIOWrapper(file, "utf-8", "replace", newline="") as stream:
            yield stream
            stream.flush()
            check_replaceable(path, file_digest(Path(file.name)), self.force)
        record_output(path)


class _Progress:
    """A line on standard error, once a run has taken a while. A log gets one every ten seconds."""

    def __init__(self, total: int) -> None:
        self.total, self.done, self.line = total, 0, ""
        self.terminal = sys.stderr.isatty()
        self.due = time.monotonic() + (0.5 if self.terminal else 10)

    def advance(self) -> None:
        self.done += 1
        if self.done < self.total and time.monotonic() > self.due:
            self.line = f"{self.done:,} of {self.total:,} files"
            print(self.line, end="\r" if self.terminal else "\n", file=sys.stderr, flush=True)
            self.due += 0 if self.terminal else 10

    def hide(self) -> None:
        if self.line and self.terminal:
            print(" " * len(self.line), end="\r", file=sys.stderr, flush=True)
