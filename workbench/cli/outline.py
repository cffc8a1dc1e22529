"""The `outline` command."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from workbench.cli import exporting, options
from workbench.cli.running import Run
from workbench.errors import WorkbenchError, result_or_error
from workbench.views.console import Screen
from workbench.views.writers import OutlineFormat, OutlineWriter

if TYPE_CHECKING:
    from workbench.corpus.corpus import Corpus
    from workbench.corpus.outline import Outline
    from workbench.pipeline.batch import FileResult
    from workbench.pipeline.workspace import Workspace

EXAMPLE = "workbench outline lecture.txt --count 5"

_MOST_NAMED = 5


def outline(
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
    form: Annotated[OutlineFormat | None, options.FORMAT] = None,
    output: exporting.Output = None,
    folder: options.Folder = None,
    encoding: options.Encoding = None,
    column: options.Column = None,
    input_format: options.InputFormat = None,
    labelled: options.Labelled = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Divide texts into topic segments with headings, and find topic phrases and their passages."""
    export = exporting.Export.of(form, output, OutlineFormat)
    if phrase and export.form != "text":
        raise typer.BadParameter("it prints a passage, so it takes no --format", param_hint="--phrase")
    from workbench.pipeline.workspace import Workspace
    from workbench.tasks.outline.methods import method_tasks
    from workbench.tasks.task import require_labels

    workspace = Workspace.find(folder)
    reading = workspace.reading(encoding, column, input_format, labelled)
    run = Run.of(workspace, files, export.output, reading, jobs, scheduler)
    require_labels(method_tasks(method), workspace.ruleset)
    writer = OutlineWriter(method, count, detail, full_tree)
    job = partial(_write_outlines, writer, phrase, export.form, run.screen)
    export.write(run, job, 2, "outline")


def _write_outlines(
    writer: OutlineWriter,
    phrase: int | None,
    form: str,
    screen: Screen,
    corpus: "Corpus",
    workspace: "Workspace",
) -> "list[FileResult[exporting.FileOutput] | WorkbenchError]":
    from workbench.pipeline.batch import FileResult

    def write(file: "Corpus", outlines: Sequence["Outline"]) -> exporting.FileOutput:
        if not phrase:
            return exporting.file_output(writer.write(file, outlines, workspace, form, screen), file, form)
        from workbench.pipeline.tracing import only_document
        from workbench.views.lines import draw_lines
        from workbench.views.outline import passage_lines

        return draw_lines(passage_lines(only_document(file), outlines[0], phrase, screen), screen)

    corpus = workspace.annotate(corpus)
    notes = _unweighted_notes(corpus, workspace) if writer.method == "best" else []
    results = [
        (file.info[0].source.name, result_or_error(write, file, outlines))
        for file, outlines in writer.predict(corpus, workspace)
    ]
    return [
        output if isinstance(output, WorkbenchError) else FileResult(name, output, notes=notes)
        for name, output in results
    ]


def _unweighted_notes(corpus: "Corpus", workspace: "Workspace") -> list[str]:
    """Return a note if the texts have likely cues of classes that the models have never seen."""
    from workbench.pipeline.trained import unweighted_cues

    names = unweighted_cues(corpus, workspace.models)
    more = f" and {len(names) - _MOST_NAMED} more" * (len(names) > _MOST_NAMED)
    return [f"No weight yet for {', '.join(names[:_MOST_NAMED])}{more}: run `workbench train`."] * bool(names)
