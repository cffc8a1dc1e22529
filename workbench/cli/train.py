"""`workbench train`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from workbench.cli import options
from workbench.cli.printing import print_note, refuse_if
from workbench.cli.running import Run

EXAMPLE = "workbench train corpora/lectures"

_for_scratch = partial(Option, rich_help_panel="From scratch")


@options.command(options.TABLE_OPTIONS)
def train(
    run: Run,
    corpora: options.LabelledCorpora = None,
    label: Annotated[
        str | None,
        Option(metavar="NAME", help="Learn this column of a table or a sheet of hits, for `classify`."),
    ] = None,
    restore: Annotated[
        bool, Option("--restore", help="Go back to the models before the last training.")
    ] = False,
    scratch: Annotated[
        bool, _for_scratch("--from-scratch", help="Fit everything, not only the weights of cues.")
    ] = False,
    raw: Annotated[
        list[Path] | None,
        _for_scratch(metavar="FILE", help="Unlabelled text, for word vectors. May be repeated."),
    ] = None,
    into: Annotated[
        Path | None,
        _for_scratch(metavar="DIR", help="Write a file for each model here, as they are shipped."),
    ] = None,
    method: Annotated[
        Literal["best", "paper"],
        Option(help="paper fits the papers' classifiers, always from scratch.", rich_help_panel="The papers"),
    ] = "best",
    variant: options.Variant = None,
) -> None:
    """Give the rules and lexicons their weights, from labelled texts, or learn a column of your own."""
    if label is not None:
        is_for_outlines = restore or scratch or raw or into or variant or method != "best"
        refuse_if(is_for_outlines, "--label", "it takes none of the options for outlines")
        from workbench.cli.labels import train_label

        train_label(run, corpora, label)
        return
    refuse_if(
        restore and (corpora or scratch),
        "--restore",
        "it trains nothing, so it takes no corpus and no --from-scratch",
    )
    refuse_if(variant and method != "paper", "--variant", "it needs --method paper")
    refuse_if(method == "paper" and (raw or restore), "--method", "paper takes no --raw and no --restore")
    refuse_if(
        (raw or into) and not scratch and method != "paper",
        "--raw" if raw else "--into",
        "it needs --from-scratch",
    )
    from workbench.pipeline import checkpoints, training
    from workbench.views.training import training_lines, training_record

    workspace, labelled = run.workspace, None if restore else run.labelled_documents(corpora)
    run.inputs += raw or ()
    with run.destination() as out:
        if labelled is None:
            models = "shipped" if checkpoints.restore(workspace) else "previous"
            message = f"The {models} models are in use. Run this again to undo it."
            out.write(run.render({"restored": models}, [[(message, "")]]))
            return
        asked = training.TrainingOptions(
            method, scratch and method != "paper", raw or (), variant or (), into
        )
        report = training.train(workspace, labelled, asked, lambda step: print_note(f"{step}..."))
        out.write(run.render(training_record(report), training_lines(report, run.screen)))
