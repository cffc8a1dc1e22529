"""The questions that `trace` answers about a file: why a rule missed, and why a model decided as it did."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from workbench.corpus.corpus import Corpus
from workbench.errors import WorkbenchError, result_or_error
from workbench.pipeline.runner import Runner
from workbench.pipeline.tracing import TraceFilter, only_document
from workbench.pipeline.workspace import Workspace
from workbench.views.console import Screen
from workbench.views.lines import Line

if TYPE_CHECKING:
    from workbench.authoring.classifiers.store import StoredClassifier

Reply = tuple[object, Iterable[Line]]
"""An answer as its JSON object, and as lines for a terminal."""
Explain = Callable[[Screen, Corpus, Workspace], list[Reply | WorkbenchError]]
"""Gives the reply for each file of a corpus. It pickles, so that it can run in a worker."""


def why_not(runner: Runner, shown: TraceFilter, name: str) -> tuple[Runner, Explain]:
    """Ask why a rule, entry, class or label did not fire. The runner's text loses any 【】 marks."""
    from workbench.authoring.why.question import Question, strip_marks

    Question(name, runner.workspace, shown.rule_file).subject  # noqa: B018 - an unknown name is refused
    unmarked, marked = (None, None) if runner.text is None else strip_marks(runner.text)
    return runner.changed(text=unmarked) if marked else runner, partial(_misses, shown, name, marked)


def _misses(
    shown: TraceFilter,
    name: str,
    marked: tuple[int, int] | None,
    screen: Screen,
    corpus: Corpus,
    workspace: Workspace,
) -> list[Reply | WorkbenchError]:
    from workbench.authoring.why.question import Question
    from workbench.views.why import why_lines, why_record

    question = Question(name, workspace, shown.rule_file)

    def reply(file: Corpus) -> Reply:
        answer = question.answer(file, shown.sentences(file), marked)
        return why_record(answer), why_lines(answer, screen)

    return [result_or_error(reply, file) for file in workspace.annotate(corpus, question.subject[0]).files]


def why_classified(runner: Runner, shown: TraceFilter, label: str) -> tuple[Runner, Explain, list[str]]:
    """Ask why a label's classifier gave each item its class. Also return its runner, and any notes."""
    from workbench.authoring.classifiers.applying import runner_for
    from workbench.authoring.classifiers.store import load_classifier

    stored = load_classifier(runner.workspace, label)
    return runner_for(stored, runner), partial(_classes, stored, shown), stored.notes(runner.workspace)


def _classes(
    stored: StoredClassifier, shown: TraceFilter, screen: Screen, corpus: Corpus, workspace: Workspace
) -> list[Reply | WorkbenchError]:
    from workbench.authoring.classifiers.applying import annotated, explain_file
    from workbench.views.classifiers import decision_lines

    def reply(file: Corpus) -> Reply:
        name, decisions = file.info[0].source.name, explain_file(stored, file, shown)
        record = {"file": name, "label": stored.info.name, "decisions": decisions, "scope": stored.scope}
        return record, decision_lines(name, decisions, stored.scope, screen)

    return [result_or_error(reply, file) for file in annotated(stored, corpus, workspace).files]


@dataclass(frozen=True)
class WhyDecided:
    """Asks why the models chose or rejected some boundaries, phrases and candidates of one document."""

    trace_filter: TraceFilter
    boundaries: Sequence[int]
    """The numbers, from 1, of the sentences after the gaps."""
    phrases: Sequence[int]
    candidates: Sequence[str]
    count: int | None
    detail: int

    def __call__(self, screen: Screen, corpus: Corpus, workspace: Workspace) -> list[Reply | WorkbenchError]:
        """Break each decision down into the contributions of its features, for each file."""
        files = workspace.annotate(corpus).files
        return [result_or_error(self._reply, file, workspace, screen) for file in files]

    def _reply(self, file: Corpus, workspace: Workspace, screen: Screen) -> Reply:
        from workbench.authoring.why.decisions import OutlineDecisions
        from workbench.tasks.outline.layers import Granularity
        from workbench.tasks.outline.methods import method_tasks
        from workbench.tasks.task import require_labels
        from workbench.views.decisions import gap_lines, gap_record, phrase_lines, phrase_record

        document, show_all = only_document(file), self.trace_filter.show_quiet
        require_labels(method_tasks(), workspace.ruleset)
        decisions = OutlineDecisions(document, workspace.models, Granularity(self.count, self.detail))
        gaps = list(map(decisions.boundary, self.boundaries))
        phrases = list(map(decisions.phrase, self.phrases))
        for wording in self.candidates:
            phrases += decisions.candidates(wording, self.trace_filter.sentences(document))
        blocks = [gap_lines(gap, decisions, show_all, screen) for gap in gaps]
        blocks += [phrase_lines(phrase, document, show_all, screen) for phrase in phrases]
        record = {
            "file": document.file,
            "boundaries": [gap_record(gap, document) for gap in gaps],
            "candidates": [phrase_record(phrase, document) for phrase in phrases],
        }
        return record, chain.from_iterable(blocks)
