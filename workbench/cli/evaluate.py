"""`workbench evaluate`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from workbench.cli import options
from workbench.cli.printing import print_note, refuse_if
from workbench.cli.running import Run

EXAMPLE = "workbench evaluate corpora --without conjunction/contrast"

_for_label = partial(typer.Option, rich_help_panel="A column of your own")
_for_refit = partial(typer.Option, rich_help_panel="Training anew")
_for_papers = partial(typer.Option, rich_help_panel="The papers")


@options.command(options.TABLE_OPTIONS, Literal["text", "json", "csv", "tsv", "xlsx"])
def evaluate(
    run: Run,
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
        _for_label(
            metavar="NAME",
            help="Score the rules, and any classifier, on this column. Twice: the agreement of two coders.",
        ),
    ] = None,
    rule: Annotated[
        list[str] | None,
        _for_label("--rule", "-r", metavar="NAME", help="The rule, entry, class or label to score."),
    ] = None,
    positive: Annotated[
        str | None, _for_label(metavar="CLASS", help="The class that makes a hit right.")
    ] = None,
    without: Annotated[
        list[str] | None, _for_refit(metavar="NAME", help="Compare with and without a class, rule or entry.")
    ] = None,
    folds: Annotated[
        int | None,
        _for_refit(
            min=2, max=100, metavar="K", help="Cross-validate in K folds. Default where it is needed: 5."
        ),
    ] = None,
    train: Annotated[
        list[Path] | None, _for_refit(metavar="CORPUS", help="Train on this in place of the other folds.")
    ] = None,
    variant: options.Variant = None,
    tables: Annotated[bool, _for_papers("--tables", help="Run both papers' experiments.")] = False,
    figures: Annotated[
        Path | None, _for_papers(metavar="DIR", help="As --tables, and write Figures 1 and 2 there as SVG.")
    ] = None,
) -> None:
    """Score a method or your rules on labels, ask whether a cue helps, or rerun the papers' experiments."""
    tables, is_refitted = tables or figures is not None, without or folds or train
    refuse_if((rule or positive) and len(label or ()) != 1, "--rule, --positive", "they need one --label")
    refuse_if(folds and train, "--train", "it takes the place of --folds")
    if label:
        is_for_outlines = count or paragraphs or variant or tables or method != "best"
        refuse_if(is_for_outlines, "--label", "it takes none of the options for outlines")
        from workbench.authoring.judgements.report import LISTED_ERRORS
        from workbench.cli import labels

        errors = LISTED_ERRORS if errors is None else errors
        if is_refitted:
            hint = "--without, --folds, --train"
            refuse_if(
                label[1:] or rule or positive, hint, "they take one --label, and no --rule or --positive"
            )
            refuse_if(run.form not in ("text", "json"), hint, "their results are written as text or json")
            labels.evaluate_refitted(run, corpora, label[0], folds, without or (), train, errors)
        else:
            refuse_if(
                not corpora or len(set(label)) < len(label),
                "--label",
                "give a sheet or a table, and each column once",
            )
            labels.evaluate_columns(run, list(map(str, corpora or ())), label, rule or (), positive, errors)
        return
    refuse_if(run.form not in ("text", "json"), "--format", f"{run.form} needs --label")
    refuse_if(
        tables and (without or paragraphs or method == "cohesion"),
        "--tables",
        "it takes no --without, --paragraphs or --method cohesion",
    )
    refuse_if(
        variant and method == "best" and not tables,
        "--variant",
        "it needs --method paper or cohesion, or --tables",
    )

    from workbench.pipeline import evaluation
    from workbench.pipeline.corpora import numbering_note
    from workbench.views.evaluation import experiment_lines, score_lines
    from workbench.views.figures import figure_svgs

    labelled = run.labelled_documents(corpora).documents
    training = run.labelled_documents(train).documents if train else []
    print_note(numbering_note(labelled, run.workspace))
    with run.destination() as out:
        if not tables:
            asked = evaluation.EvaluationOptions(
                method,
                count,
                paragraphs,
                tuple(variant or ()),
                tuple(without or ()),
                folds,
                training,
                3 if errors is None else errors,
            )
            for report in evaluation.evaluate(run.workspace, labelled, asked):
                out.write(run.render(report, score_lines(report, run.screen)))
            return
        for result in evaluation.experiments(run.workspace, labelled, training, folds, variant or ()):
            out.write(run.render(result, experiment_lines(result, run.screen)))
            if figures:
                for name, svg in figure_svgs(result).items():
                    figures.mkdir(parents=True, exist_ok=True)
                    run.save(path := figures / f"{result.corpus}-{name}.svg", svg)
                    print_note(f"Wrote {path}")
