"""What `train` and `evaluate` do with `--label`, which names a column of the user's own."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import typer

from workbench.authoring.classifiers.examples import LabelExamples, read_examples
from workbench.authoring.classifiers.reports import evaluate_classifier, train_classifier
from workbench.authoring.judgements.report import evaluate_judgements
from workbench.cli.printing import print_error, print_note
from workbench.cli.running import Run
from workbench.errors import WorkbenchError, result_or_error
from workbench.views.classifiers import classifier_lines
from workbench.views.judgements import judgement_lines, score_table
from workbench.views.spreadsheets import write_table


def train_label(run: Run, tables: Sequence[Path] | None, label: str) -> None:
    """Train and save a label's classifier, and write its cross-validated scores."""
    examples = _examples(run, tables, label)
    with run.destination() as out:
        report = train_classifier(run.workspace, examples)
        out.write(
            run.render({"file": examples.files[0], **vars(report)}, classifier_lines(report, run.screen))
        )


def evaluate_refitted(
    run: Run,
    tables: Sequence[Path] | None,
    label: str,
    folds: int | None,
    without: Sequence[str],
    train: Sequence[Path] | None,
    errors: int,
) -> None:
    """Write the scores of classifiers that are trained anew for the purpose."""
    examples, training = _examples(run, tables, label), _examples(run, train, label) if train else None
    with run.destination() as out:
        report = evaluate_classifier(run.workspace, examples, folds, without, training, errors)
        record = {"file": examples.files[0], "label": label, "classifier": report}
        out.write(run.render(record, classifier_lines(report, run.screen)))


def evaluate_columns(
    run: Run, files: list[str], labels: list[str], rules: Sequence[str], positive: str | None, errors: int
) -> None:
    """Write for each file the rules' scores on one column, or the agreement among several."""
    options = labels, rules, positive, run.encoding, run.column, errors
    results = [result_or_error(evaluate_judgements, run.workspace, file, *options) for file in files]
    reports = [result for result in results if not isinstance(result, WorkbenchError)]
    run.inputs += [*files, *(name for report in reports for name in report.texts)]
    with run.destination() as out:
        for file, result in zip(files, results, strict=True):
            if isinstance(result, WorkbenchError):
                print_error(result)
                run.errors.append({"file": file, "error": str(result)})
                out.write(run.render(run.errors[-1], ()))
                continue
            print_note(*result.notes * (run.form != "text"))
            if run.form in ("text", "json"):
                out.write(run.render(result.record(), judgement_lines(result, errors, run.screen)))
        if not (reports or run.as_json):
            raise typer.Exit(1)  # an earlier output file is worth more than an empty one
        if run.form not in ("text", "json"):
            tables = list(map(score_table, reports))
            write_table(out, run.form, tables[0][0], [row for _, rows in tables for row in rows])


def _examples(run: Run, tables: Sequence[Path] | None, label: str) -> LabelExamples:
    examples = read_examples(run.workspace, tables, label, run.encoding, run.column)
    print_note(*examples.notes)
    run.inputs += examples.files
    return examples
