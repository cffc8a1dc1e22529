"""The `tokens` command."""

from functools import partial
from typing import Annotated

from typer import Option

from workbench.cli import options
from workbench.cli.exporting import write_each
from workbench.cli.printing import refuse_if
from workbench.cli.running import Run
from workbench.views.writers import TokensFormat

EXAMPLE = "workbench tokens talk.txt"


@options.command(options.FILE_OPTIONS, TokensFormat)
def tokens(
    run: Run,
    files: options.OptionalFiles = None,
    text: options.Text = None,
    left_out: Annotated[bool, Option("--left-out", help="List what was not analysed, and why.")] = False,
) -> None:
    """Show the sentences and morphemes of texts, with the fields that rules test."""
    refuse_if(left_out and run.form not in ("text", "json"), "--left-out", "it is written as text or json")
    from workbench.cli import jobs

    write_each(
        run, run.runner(files, text), partial(jobs.tokens, left_out, run.form, run.screen), 5, "tokens"
    )
