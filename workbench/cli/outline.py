"""The `outline` command."""

from functools import partial
from typing import Annotated

import typer

from workbench.cli import options
from workbench.cli.exporting import write_each
from workbench.cli.printing import refuse_if
from workbench.cli.running import Run
from workbench.views.writers import OutlineFormat, OutlineWriter

EXAMPLE = "workbench outline lecture.txt --count 5"


@options.command(options.FILE_OPTIONS, OutlineFormat)
def outline(
    run: Run,
    files: options.Files,
    count: Annotated[int | None, typer.Option(min=1, metavar="N", help="Exactly this many segments.")] = None,
    detail: Annotated[
        int, typer.Option(min=-3, max=3, metavar="N", help="From -3 (coarser) to 3 (finer).")
    ] = 0,
    method: options.Method = "best",
    phrase: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Print the passage of this phrase.")
    ] = None,
    full_tree: Annotated[
        bool, typer.Option("--full-tree", help="Nest every phrase under its parent, however deep.")
    ] = False,
) -> None:
    """Divide texts into topic segments with headings, and find topic phrases and their passages."""
    refuse_if(phrase and run.form != "text", "--phrase", "it prints a passage, so it takes no --format")
    from workbench.cli import jobs
    from workbench.tasks.outline.methods import method_tasks
    from workbench.tasks.task import require_labels

    runner, writer = run.runner(files), OutlineWriter(method, count, detail, full_tree)
    require_labels(method_tasks(method), run.workspace.ruleset)
    write_each(run, runner, partial(jobs.outlines, writer, phrase, run.form, run.screen), 2, "outline")
