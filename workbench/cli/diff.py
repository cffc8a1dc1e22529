"""`workbench diff`: what the edits of a workspace did to a corpus."""

from itertools import chain
from typing import Annotated

import typer

from workbench.cli import options
from workbench.cli.running import Run

EXAMPLE = "workbench diff corpora --against HEAD"

SHOWN = 3


@options.command(options.FILE_OPTIONS, watchable=True)
def diff(
    run: Run,
    files: options.CorpusFiles = None,
    against: Annotated[
        str | None,
        typer.Option(
            "--against",
            "-a",
            metavar="DIR|REVISION",
            help="Another workspace, or a git revision. Default: the last trained state.",
        ),
    ] = None,
    label: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="This classifier's classes and scores, in place of outlines."),
    ] = None,
    firings: Annotated[
        bool, typer.Option("--firings", help="Leave out outlines and scores, which are slower.")
    ] = False,
    limit: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help=f"Show this many of each kind. Default: {SHOWN}, and all in JSON."
        ),
    ] = None,
) -> None:
    """Show what your edits did to a corpus: firings gained, lost and changed, outlines and scores."""
    from workbench.authoring.diff.report import WorkspaceDiff, diff_workspace
    from workbench.views.diff import diff_record, edit_lines, outline_lines

    runner, screen = run.runner(run.corpus_files(files)).changed(join_articles=True), run.screen
    kept = limit if run.as_json else limit or SHOWN
    with run.destination() as out:
        if label is not None:
            from workbench.authoring.classifiers.changes import diff_classifier
            from workbench.views.classifiers import classifier_diff_lines

            result, classes = diff_classifier(runner, label, against, kept, firings)
            record = diff_record(result) | {"classifier": classes, "errors": run.errors}
            out.write(
                run.render(record, chain(edit_lines(result, screen), classifier_diff_lines(classes, screen)))
            )
            return

        def preview(result: WorkspaceDiff) -> None:
            out.write(run.render(None, edit_lines(result, screen)))
            out.flush()

        result = diff_workspace(runner, against, not firings, kept, None if run.as_json else preview)
        lines = outline_lines(result.outlines, limit or SHOWN, screen) if result.outlines else ()
        out.write(run.render(diff_record(result) | {"errors": run.errors}, lines))
