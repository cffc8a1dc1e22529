"""The `fmt` command."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from workbench.cli import options
from workbench.cli.printing import print_error
from workbench.cli.running import Run
from workbench.errors import WorkbenchError, input_error

EXAMPLE = "workbench fmt rules/questions"


@options.command()
def fmt(
    run: Run,
    files: Annotated[
        list[Path] | None,
        options.file_argument(
            "[FILE...]", "Rule files or folders. Default: the workspace's. - is standard input."
        ),
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; exit with 1 if a file would change.")
    ] = False,
) -> None:
    """Lay out rule files in the standard way, keeping their comments and their meaning."""
    from workbench.authoring.source import named_files, reformat
    from workbench.views.check import draw_formatting, format_records
    from workbench.views.records import json_line

    if files == [Path("-")]:
        _format_stdin(run, check)
        return
    workspace = run.workspace
    run.inputs += named_files(files or [])
    with run.destination() as out:
        results = reformat(workspace, files or [], write=not check)
        failed = [result for result in results.values() if isinstance(result, WorkbenchError)]
        for error in failed:
            print_error(error)
        if run.as_json:
            out.writelines(map(json_line, format_records(results)))
        else:
            out.write(draw_formatting(results, written=not check))
    if failed or (check and True in results.values()):
        raise typer.Exit(1)


def _format_stdin(run: Run, check: bool) -> None:
    from workbench.rules.loading import LARGEST_FILE, source_text
    from workbench.rules.syntax.formatting import format_rules

    data = sys.stdin.buffer.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise input_error(f"this input is over {LARGEST_FILE // 10**6} MB", "Split it.")
    source = source_text(data, "-")
    result = format_rules(source, "-")
    if check:
        raise typer.Exit(result != source)
    run.save(run.output, result)
