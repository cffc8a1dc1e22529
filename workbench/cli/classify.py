"""`workbench classify`."""

from typing import Annotated, Literal

import typer

from workbench.cli import options
from workbench.cli.printing import errors_as_json, print_note
from workbench.cli.running import Run

EXAMPLE = "workbench classify new.xlsx --label act -o classified.xlsx"


@options.command(options.FILE_OPTIONS, Literal["text", "json", "csv", "tsv", "xlsx"])
def classify(
    run: Run,
    label: Annotated[str, typer.Option(metavar="NAME", help="A column that `train --label` has learned.")],
    files: options.OptionalFiles = None,
    text: options.Text = None,
    least_sure: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Only the N least sure items, as the next sheet to judge."),
    ] = None,
) -> None:
    """Give each row, sentence or hit a class of your own, and write a table back with its new columns."""
    from workbench.authoring.classifiers.sheets import Classification
    from workbench.authoring.classifiers.store import load_classifier
    from workbench.views.classifiers import classified_lines, sheet_lines
    from workbench.views.records import json_line
    from workbench.views.spreadsheets import write_table

    runner = run.runner(files, text)
    with errors_as_json(run.as_json and not run.output):
        stored = load_classifier(run.workspace, label)
    run.workspace.ruleset  # noqa: B018 - a mistake in the rules is reported once, before any text is read
    classification = Classification.of(stored, runner)
    print_note(*classification.notes)
    run.inputs += classification.texts_of_sheets
    with run.destination() as out:
        if least_sure or run.form not in ("text", "json"):
            table = classification.table(run.output, least_sure)
            print_note(*table.notes)
            if run.form in ("text", "json"):
                record = {"items": table.records(), "errors": run.errors}
                out.write(run.render(record, sheet_lines(table.header, table.rows, run.screen)))
            else:
                write_table(out, run.form, table.header, table.rows)
        elif run.as_json:
            for result in runner.checked(classification.results()):
                file = result.value
                out.write(
                    json_line({"file": result.name, "items": file.records()} if file else run.errors[-1])
                )
        else:
            for file in classification.files(for_judging=bool(stored.info.queries)):  # hits need context
                out.write(run.render(None, classified_lines(file, stored.scope, run.screen)))
