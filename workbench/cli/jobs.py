"""The jobs of `outline`, `tokens` and `trace`, which give each file's output and may run in a worker."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from workbench.corpus.corpus import Corpus
from workbench.errors import WorkbenchError, result_or_error
from workbench.pipeline.batch import FileResult
from workbench.pipeline.workspace import Workspace
from workbench.views.console import Screen
from workbench.views.writers import OutlineWriter, render, write_tokens, write_trace

if TYPE_CHECKING:
    from workbench.corpus.outline import Outline
    from workbench.pipeline.tracing import TraceFilter
    from workbench.views.explanations import Explain

FileOutput = str | tuple[str, str]
"""What is written for one input. For brat, it is the annotations and the text to save beside them."""
Results = Sequence[FileResult[FileOutput] | FileOutput | WorkbenchError]

_MOST_NAMED = 5


def outlines(
    writer: OutlineWriter, phrase: int | None, form: str, screen: Screen, corpus: Corpus, workspace: Workspace
) -> Results:
    """Return each file's outline, or the passage of one of its phrases."""

    def write(file: Corpus, outlines: Sequence[Outline]) -> str:
        if not phrase:
            return writer.write(file, outlines, workspace, form, screen)
        from workbench.pipeline.tracing import only_document
        from workbench.views.outline import passage_lines

        return render(None, passage_lines(only_document(file), outlines[0], phrase, screen), form, screen)

    from workbench.pipeline.trained import unweighted_cues

    corpus = workspace.annotate(corpus)
    names = unweighted_cues(corpus, workspace.models) if writer.method == "best" else []
    more = f" and {len(names) - _MOST_NAMED} more" * (len(names) > _MOST_NAMED)
    notes = [f"No weight yet for {', '.join(names[:_MOST_NAMED])}{more}: run `workbench train`."] * bool(
        names
    )
    return [_result(form, notes, write, *prediction) for prediction in writer.predict(corpus, workspace)]


def tokens(left_out: bool, form: str, screen: Screen, corpus: Corpus, _: Workspace) -> Results:
    """Return each file's morphemes, or what its reader left out."""
    return [write_tokens(file, form, screen, left_out) for file in corpus.files]


def traces(shown: TraceFilter, form: str, screen: Screen, corpus: Corpus, workspace: Workspace) -> Results:
    """Return each file's firings, with notes on the rules that could not run."""
    files = workspace.annotate(corpus, shown.needed_rules(workspace)).files
    return [_result(form, shown.not_run(file), write_trace, file, shown, form, screen) for file in files]


def explanations(
    explain: Explain, form: str, screen: Screen, corpus: Corpus, workspace: Workspace
) -> Results:
    """Return the answer to a question about each file."""
    replies = explain(screen, corpus, workspace)
    return [reply if isinstance(reply, WorkbenchError) else render(*reply, form, screen) for reply in replies]


def _result(
    form: str, notes: list[str], write: Callable[..., str], file: Corpus, *arguments: object
) -> FileResult[FileOutput] | WorkbenchError:
    if isinstance(content := result_or_error(write, file, *arguments), WorkbenchError):
        return content
    source = file.info[0].source
    return FileResult(source.name, (content, source.text) if form == "brat" else content, notes=notes)
