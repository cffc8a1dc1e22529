"""`workbench evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from workbench.cli import exporting, options
from workbench.cli.printing import destination, errors_as_json, print_note, save_output, screen_for

if TYPE_CHECKING:
    from workbench.tasks.papers.experiments import ExperimentReport

EXAMPLE = "workbench evaluate corpora --without conjunction/contrast"

_LABEL, _REFIT, _PAPERS = "A column of your own", "Training anew", "The papers"


def evaluate(
    corpora: options.LabelledCorpora = None,
    method: options.Method = "best",
    count: Annotated[
        bool, typer.Option("--count", help="Tell the method the true number of segments.")
    ] = False,
    paragraphs: Annotated[
        bool, typer.Option("--paragraphs", help="Let the method see paragraph breaks.")
    ] = False,
    errors: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="List N errors of each kind. Default: 3, or 10 with --label."),
    ] = None,
    label: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Score the rules, and any classifier, on this column. Twice: the agreement of two coders.",
            rich_help_panel=_LABEL,
        ),
    ] = None,
    rule: Annotated[
        list[str] | None,
        typer.Option(
            "--rule",
            "-r",
            metavar="NAME",
            help="The rule, entry, class or label to score.",
            rich_help_panel=_LABEL,
        ),
    ] = None,
    positive: Annotated[
        str | None,
        typer.Option(metavar="CLASS", help="The class that makes a hit right.", rich_help_panel=_LABEL),
    ] = None,
    without: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="Compare with and without a class, rule or entry.", rich_help_panel=_REFIT
        ),
    ] = None,
    folds: Annotated[
        int | None,
        typer.Option(
            min=2,
            max=100,
            metavar="K",
            help="Cross-validate in K folds. Default where it is needed: 5.",
            rich_help_panel=_REFIT,
        ),
    ] = None,
    train: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="CORPUS", help="Train on this in place of the other folds.", rich_help_panel=_REFIT
        ),
    ] = None,
    variant: options.Variant = None,
    tables: Annotated[
        bool, typer.Option("--tables", help="Run both papers' experiments.", rich_help_panel=_PAPERS)
    ] = False,
    figures: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="As --tables, and write Figures 1 and 2 there as SVG.",
            rich_help_panel=_PAPERS,
        ),
    ] = None,
    form: Annotated[Literal["text", "json", "csv", "tsv", "xlsx"] | None, options.FORMAT] = None,
    output: options.Output = None,
    folder: options.Folder = None,
    encoding: options.Encoding = None,
    column: options.Column = None,
) -> None:
    """Score a method or your rules on labels, ask whether a cue helps, or rerun the papers' experiments."""
    from workbench.pipeline.workspace import Workspace

    tables = tables or figures is not None
    if (rule or positive) and len(label or ()) != 1:
        raise typer.BadParameter("they need one --label", param_hint="--rule, --positive")
    if folds and train:
        raise typer.BadParameter("it takes the place of --folds", param_hint="--train")
    if label:
        if count or paragraphs or variant or tables or method != "best":
            raise typer.BadParameter("it takes none of the options for outlines", param_hint="--label")
        is_refitted = without or folds or train
        if is_refitted and (label[1:] or rule or positive):
            hint = "--without, --folds, --train"
            raise typer.BadParameter("they take one --label, and no --rule or --positive", param_hint=hint)
        if not is_refitted and (not corpora or len(set(label)) < len(label)):
            raise typer.BadParameter("give a sheet or a table, and each column once", param_hint="--label")

        from workbench.authoring.judgements.report import LISTED_ERRORS, JudgementReport, evaluate_judgements
        from workbench.cli.classifiers import evaluate_label
        from workbench.cli.judgements import print_judgement_reports

        listed = LISTED_ERRORS if errors is None else errors

        def report_on(file: str) -> JudgementReport:
            return evaluate_judgements(workspace, file, label, rule or (), positive, encoding, column, listed)

        workspace = Workspace.find(folder)
        if is_refitted:
            as_json = exporting.Export.of(form, output, Literal["text", "json"]).form == "json"
            refitting = folds, without or (), train, listed
            evaluate_label(corpora, label[0], *refitting, as_json, output, workspace, encoding, column)
        else:
            print_judgement_reports(workspace, list(map(str, corpora or ())), report_on, listed, form, output)
        return
    if form not in (None, "text", "json"):
        raise typer.BadParameter(f"{form} needs --label", param_hint="--format")
    errors = 3 if errors is None else errors
    if tables and (without or paragraphs or method == "cohesion"):
        raise typer.BadParameter(
            "it takes no --without, --paragraphs or --method cohesion", param_hint="--tables"
        )
    if variant and method == "best" and not tables:
        raise typer.BadParameter("it needs --method paper or cohesion, or --tables", param_hint="--variant")

    from workbench.pipeline import evaluation
    from workbench.pipeline.corpora import LabelledDocuments, numbering_note
    from workbench.views.evaluation import experiment_lines, score_lines
    from workbench.views.lines import draw_lines
    from workbench.views.records import json_line

    workspace, screen = Workspace.find(folder), screen_for(output)
    as_json = exporting.is_json(form, output)
    with errors_as_json(as_json and not output):
        sides = [
            LabelledDocuments.find(workspace, paths, encoding, column)
            for paths in ([corpora, train] if train else [corpora])
        ]
    labelled, training = sides[0].documents, sides[1].documents if train else []
    print_note(*(note for side in sides for note in side.notes), numbering_note(labelled, workspace))
    inputs = [*(name for side in sides for name in side.files.names), *map(str, workspace.files)]
    with errors_as_json(as_json and not output), destination(output, inputs) as out:
        if tables:
            for result in evaluation.experiments(workspace, labelled, training, folds, variant or ()):
                out.write(
                    json_line(result) if as_json else draw_lines(experiment_lines(result, screen), screen)
                )
                if figures:
                    _write_figures(result, figures)
        else:
            asked = evaluation.EvaluationOptions(
                method, count, paragraphs, tuple(variant or ()), tuple(without or ()), folds, training, errors
            )
            for report in evaluation.evaluate(workspace, labelled, asked):
                out.write(json_line(report) if as_json else draw_lines(score_lines(report, screen), screen))


def _write_figures(result: "ExperimentReport", folder: Path) -> None:
    from workbench.views.figures import figure_svgs

    for name, svg in figure_svgs(result).items():
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / f"{result.corpus}-{name}.svg"
        save_output(path, svg)
        print_note(f"Wrote {path}")
