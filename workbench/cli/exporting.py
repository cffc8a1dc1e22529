"""Chooses the format that a command writes, and the files that it goes to."""

from __future__ import annotations

import os
from collections import Counter
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

import typer

from workbench.cli.overwriting import check_replaceable, identity
from workbench.cli.printing import print_error, refuse_if
from workbench.errors import input_error, result_or_error
from workbench.views.records import json_line
from workbench.views.writers import sheet_header

if TYPE_CHECKING:
    from workbench.cli.jobs import FileOutput
    from workbench.cli.running import Run
    from workbench.pipeline.batch import Job
    from workbench.pipeline.runner import Runner

_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".bmp", ".webp", ".eps", ".emf")
_OFFICE_FILES = (".xls", ".xlsm", ".ods", ".odt", ".rtf", ".ppt", ".pptx")
_NOT_TEXT = {
    ".xlsx": "xlsx",
    ".svg": "svg",
    ".pdf": "PDF",
    **dict.fromkeys([".docx", ".doc"], "Word"),
    **{suffix: suffix[1:].upper() for suffix in (*_PICTURES, *_OFFICE_FILES)},
}
"""The suffixes under which plain text would be a file that its program can't open."""

IMPLIED = {
    ".json": "json",
    ".jsonl": "json",
    ".csv": "csv",
    ".tsv": "tsv",
    ".conllu": "conllu",
    ".ann": "brat",
    ".md": "markdown",
    ".vtt": "vtt",
    ".html": "html",
    ".htm": "html",
    ".srt": "SRT",
    **_NOT_TEXT,
}
"""The format that each suffix of `--output` implies, whether or not a command writes it."""

ONE_FILE_EACH = {
    "markdown": ".outline.md",
    "corpus": ".md",
    "youtube": ".chapters.txt",
    "vtt": ".chapters.vtt",
    "html": ".html",
    "brat": ".ann",
}
"""The formats that hold one text, and how their files' names end in a folder."""

ReportFormat = Literal["text", "json"]


def choose_output(
    form: str | None, output: str | Path | None, offered: Any, strict: bool
) -> tuple[str, Path | None, bool]:
    """Return the format that `--format` and `--output` ask for, the path, and whether that is a folder.

    `offered` is a `Literal`. Unless `strict`, a name that implies another format, as .md does, gets text.
    """
    path, choices = None if output is None or str(output) == "-" else Path(output), get_args(offered)
    suffix = path.suffix.lower() if path else ""
    is_implied = strict or suffix in _NOT_TEXT or IMPLIED.get(suffix) in choices
    form = form or (IMPLIED.get(suffix, "text") if is_implied else "text")
    refuse_if(
        form not in choices,
        "--output",
        f"its name asks for {form}, but this command writes {', '.join(choices)}",
    )
    refuse_if(form == "xlsx" and path is None, "--format", "xlsx needs a file: -o NAME.xlsx")
    is_folder = path is not None and (path.is_dir() or str(output).endswith(("/", os.sep)))
    if is_folder and form not in ONE_FILE_EACH:
        raise input_error(f"--format {form} writes one file, and this is a folder", "Name the file.", output)
    return form, path, is_folder


def write_each(run: Run, runner: Runner, job: Job[Any], effort: float, sheet: str) -> None:
    """Write a job's output for each file, and exit with 1 if any was bad. In JSON, that gets a line too.

    `sheet` names the header in `views.sheets` that CSV and TSV get.
    """
    from workbench.pipeline.inputs import split_address

    results = runner.checked(runner.run(job, effort))
    if run.form not in ONE_FILE_EACH:
        with run.destination() as out:
            out.write(sheet_header(sheet, run.form))
            for result in results:
                out.write(json_line(run.errors[-1]) if result.error and run.as_json else result.value or "")
        return
    is_folder, inputs, failed = (
        _goes_to_folder(run, runner),
        {identity(split_address(str(name))[0]): name for name in run.inputs},
        False,
    )
    targets = _targets(run, runner.files.names or ["-"]) if is_folder else [run.output]
    for result, target in zip(results, targets, strict=True):
        if result.value is not None and (
            error := result_or_error(_save, run, result.value, target, is_folder, inputs)
        ):
            print_error(error)
            failed = True
    if failed or run.errors:
        raise typer.Exit(1)


def _save(
    run: Run, result: FileOutput, target: Path | None, is_folder: bool, inputs: dict[object, str | Path]
) -> None:
    content, source = (result, None) if isinstance(result, str) else result
    if target and is_folder:
        target.parent.mkdir(parents=True, exist_ok=True)
    same = inputs.get(identity(target)) if target else None
    copy = target.with_suffix(".txt") if target and source is not None else None
    if copy and copy.is_file() and copy.read_bytes() == str(source).encode(errors="replace"):
        copy = None  # it may be the input itself
    if copy:
        check_replaceable(copy, b"", force=None)
    run.save(target, content, [same] if same else [])
    if copy:
        run.save(copy, str(source))


def _goes_to_folder(run: Run, runner: Runner) -> bool:
    """Tell whether the output is a folder. A new name without a suffix is, if several are written."""
    output, names = run.output, runner.files.names
    is_new_name = output is not None and not output.suffix and not output.exists()
    if run.to_folder or (is_new_name and (run.form == "brat" or names != runner.paths or names[1:])):
        return True
    refuse_if(
        names[1:],
        "--output",
        f"--format {run.form} holds one text, so {len(names):,} files need a folder: -o DIR/",
    )
    is_misnamed = run.form == "brat" and output and output.suffix.lower() != ".ann"
    refuse_if(is_misnamed, "--output", "brat needs a name that ends in .ann, or a folder")
    return False


def _targets(run: Run, names: list[str]) -> list[Path | None]:
    """Return each input's output path, mirroring their subfolders. Namesakes keep their suffixes."""
    paths = [Path.cwd() / "text" if name == "-" else Path(os.path.abspath(name)) for name in names]  # noqa: PTH100
    levels = zip(*(path.parent.parts for path in paths), strict=False)
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, levels)))
    relative_paths = [Path(*(part.rstrip(":\\/") for part in path.parts[shared:])) for path in paths]
    stems = {
        relative: str(relative.with_name(relative.stem)) if relative.name else "text"
        for relative in relative_paths
    }
    while clashes := {stem for stem, n in Counter(map(str.casefold, stems.values())).items() if n > 1}:
        for number, (relative, stem) in enumerate(stems.items(), 1):
            if stem.casefold() in clashes:
                stems[relative] = f"{stem}-{number}" if stem.startswith(str(relative)) else str(relative)
    ending = ONE_FILE_EACH[run.form]
    return [run.output and run.output / (stems[relative] + ending) for relative in relative_paths]
