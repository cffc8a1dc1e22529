"""`workbench draft`: rules and lexicon entries from examples."""

from typing import Annotated

import typer

from workbench.cli import options
from workbench.cli.printing import print_note, refuse_if
from workbench.cli.running import Run

EXAMPLE = "workbench draft --text 雨が降る【かもしれない】。 --text 雨が降る。 --name hedge"

_FILES = "A table or sheet, lines with 【spans】, or texts with labelled boundaries. Default: corpora/."
_TEXT = "A sentence with 【spans】, or a counter-example without. Repeat it for each."


@options.command(options.TABLE_OPTIONS)
def draft(
    run: Run,
    files: Annotated[list[str] | None, typer.Argument(metavar="[FILE...]", help=_FILES)] = None,
    text: Annotated[list[str] | None, typer.Option("--text", "-t", metavar="TEXT", help=_TEXT)] = None,
    label: Annotated[str | None, typer.Option(metavar="NAME", help="The column to draft from.")] = None,
    only: Annotated[
        str | None, typer.Option("--class", metavar="NAME", help="Only this class of it.")
    ] = None,
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="The rules' label.")] = None,
    lexicon: Annotated[
        bool, typer.Option("--lexicon", help="Draft lexicon entries. An --output in .yaml implies it.")
    ] = False,
    try_on: Annotated[
        list[str] | None, typer.Option("--try", metavar="FILE", help="Show what the draft finds here.")
    ] = None,
) -> None:
    """Draft rules or lexicon entries from a labelled column, marked spans or labelled boundaries."""
    from workbench.authoring.drafting.report import draft_from, try_draft
    from workbench.pipeline.runner import Runner
    from workbench.rules.loading import is_lexicon
    from workbench.views.drafts import draft_record
    from workbench.views.records import json_line

    suffix = run.output.suffix.lower() if run.output else ""
    refuse_if(lexicon and suffix == ".rules", "--output", "the name of a lexicon ends in .yaml")
    workspace, lexicon = run.workspace, lexicon or is_lexicon(suffix)
    paths = files or ([] if text or label else run.corpus_files(None))
    runner = Runner(workspace, paths, workspace.reading(run.encoding, run.column), join_articles=True)
    trial = Runner(workspace, try_on or (), workspace.reading())
    drafted = draft_from(runner, text or (), label, only, name, lexicon)
    drafted = try_draft(drafted, trial) if try_on else drafted
    print_note(runner.files.note, trial.files.note, *drafted.items.notes)
    if name and drafted.label != name:
        print_note(f"The label is {drafted.label}, since {name} is in use or can't be a name.")
    record = draft_record(drafted, lexicon)
    run.inputs += [*runner.files.names, *trial.files.names, *drafted.items.files]
    run.save(run.output, json_line(record) if run.as_json else record["source"], run.inputs)
