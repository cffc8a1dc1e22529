"""The `check` command."""

from pathlib import Path
from typing import Annotated

import typer

from workbench.cli import options
from workbench.cli.running import Run

EXAMPLE = "workbench check"


@options.command(watchable=True)
def check(
    run: Run,
    files: Annotated[
        list[Path] | None, options.file_argument("[FILE...]", "Report only on these files or folders.")
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit with 1 on a warning too.")] = False,
) -> None:
    """Run the examples of all rules and lexicons, and look for what can never match or never win."""
    from workbench.authoring.check.report import check_files
    from workbench.views.check import draw_report
    from workbench.views.problems import problem_records
    from workbench.views.records import json_line

    report, problems, names = check_files(run.workspace, files or [])
    run.inputs += files or []
    with run.destination() as out:
        if run.as_json:
            out.writelines(map(json_line, problem_records(names, problems)))
        else:
            out.write(draw_report(report, problems, run.screen))
    if any(strict or problem.severity == "error" for problem in problems):
        raise typer.Exit(1)
