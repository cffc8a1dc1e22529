"""The calls that use labelled corpora: train, restore, evaluate and experiments."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from workbench.api.base import File, Names, OpenWorkspace, as_tuple, warn
from workbench.api.results import Report
from workbench.api.texts import Method
from workbench.views.console import Screen

if TYPE_CHECKING:
    from workbench.pipeline.corpora import LabelledDocuments
    from workbench.pipeline.training import TrainingReport


class TrainingCalls(OpenWorkspace):
    """The methods of `Workbench` that fit and score models. With no corpus, they read corpora/."""

    def train(
        self,
        *corpora: File,
        from_scratch: bool = False,
        raw: File | Sequence[File] = (),
        into: File | None = None,
        method: Literal["best", "paper"] = "best",
        variant: Names = (),
        encoding: str | None = None,
        column: str | None = None,
    ) -> TrainingReport:
        """Fit and save the workspace's models. Return the scores before and after, and the cues that moved.

        Args:
            corpora: Labelled files and folders.
            from_scratch: Whether to fit everything, not only the weights of rules and lexicons.
            raw: Unlabelled files for the word vectors, when fitting from scratch.
            into: A folder that gets a file for each model, in place of the workspace.
            method: "paper" fits the papers' classifiers, always from scratch.
            variant: Their settings, such as "classifier=tree".

        >>> bench.train("corpora/samples").documents > 0
        True
        """
        from workbench.pipeline.training import TrainingOptions, train

        is_paper = method == "paper"
        if (
            (variant and not is_paper)
            or (raw and is_paper)
            or ((raw or into) and not (from_scratch or is_paper))
        ):
            raise TypeError(
                'raw= needs from_scratch=True, variant= needs method="paper", and into= needs either'
            )
        files, folder = list(map(Path, as_tuple(raw))), None if into is None else Path(into)
        options = TrainingOptions(method, from_scratch and not is_paper, files, as_tuple(variant), folder)
        return train(self._workspace(), self._labelled(corpora, encoding, column), options)

    def restore(self) -> Literal["shipped", "previous"]:
        """Go back to the models before the last training, and return which they are. Again undoes it."""
        from workbench.pipeline.checkpoints import restore

        return "shipped" if restore(self._workspace()) else "previous"

    def evaluate(
        self,
        *corpora: File,
        method: Method = "best",
        count: bool = False,
        paragraphs: bool = False,
        errors: int = 3,
        without: Names = (),
        folds: int | None = None,
        train: File | Sequence[File] = (),
        variant: Names = (),
        encoding: str | None = None,
        column: str | None = None,
    ) -> list[Report]:
        """Score a method on labelled files and folders, and return a report for each data set.

        Args:
            count: Whether to tell the method the true number of segments.
            paragraphs: Whether to let it see paragraph breaks.
            errors: How many of the worst errors of each kind to list.
            without: Classes, rules or entries, to compare the scores with and without them.
            folds: Cross-validate in this many folds.
            train: Corpora to train on, in place of the other folds.
            variant: Settings of the papers' methods, such as "window=100".

        >>> [report["corpus"] for report in bench.evaluate("corpora/samples", method="cohesion")]
        ['samples']
        """
        from workbench.pipeline.corpora import numbering_note
        from workbench.pipeline.evaluation import EvaluationOptions, evaluate
        from workbench.views.evaluation import score_lines

        if (variant and method == "best") or (folds and train):
            raise TypeError("variant= needs another method, and train= takes the place of folds=")
        documents = self._labelled(corpora, encoding, column).documents
        training = self._labelled(as_tuple(train), encoding, column).documents if train else []
        options = EvaluationOptions(
            method, count, paragraphs, as_tuple(variant), as_tuple(without), folds, training, errors
        )
        warn(numbering_note(documents, self._workspace()))
        reports = evaluate(self._workspace(), documents, options)
        return [Report(report, score_lines(report, Screen())) for report in reports]

    def score(
        self,
        file: File,
        *,
        label: Names,
        rule: Names = (),
        positive: str | None = None,
        encoding: str | None = None,
        column: str | None = None,
    ) -> Report:
        """Score the rules on a judged sheet of hits or a labelled table, as `evaluate --label` does.

        The report has `rules` and `errors`, or for several columns the `agreements` of each pair.

        Args:
            label: The column of judgements, or the columns of several coders.
            rule: The rules, entries, classes or labels to score. By default, those that a sheet is of.
            positive: The class that makes a hit right. By default, yes or the one that fits each rule.

        >>> from pathlib import Path
        >>> _ = Path("acts.csv").write_text("text,ask\\n雨ですか。,1\\n雨です。,0\\n", "utf-8")
        >>> bench.score("acts.csv", label="ask", rule="sentence-final/question")["rules"][0]["recall"]
        1.0
        """
        from workbench.authoring.judgements.report import LISTED_ERRORS, evaluate_judgements
        from workbench.views.judgements import judgement_lines

        if not (labels := list(dict.fromkeys(as_tuple(label)))) or (labels[1:] and (rule or positive)):
            raise TypeError("give one column as label=, or several without rule= and positive=")
        arguments = str(file), labels, as_tuple(rule), positive, encoding, column
        report = evaluate_judgements(self._workspace(), *arguments)
        return Report(report.record(), judgement_lines(report, LISTED_ERRORS, Screen()))

    def experiments(
        self,
        *corpora: File,
        folds: int | None = None,
        train: File | Sequence[File] = (),
        variant: Names = (),
        encoding: str | None = None,
        column: str | None = None,
    ) -> list[Report]:
        """Run both papers' experiments, and return their tables and `svg` figures for each data set.

        The arguments are as for `evaluate`.
        """
        from workbench.pipeline.evaluation import experiments
        from workbench.views.evaluation import experiment_lines
        from workbench.views.figures import figure_svgs

        documents = self._labelled(corpora, encoding, column).documents
        training = self._labelled(as_tuple(train), encoding, column).documents if train else []
        reports = experiments(self._workspace(), documents, training, folds, as_tuple(variant))
        return [
            Report(vars(report) | {"svg": figure_svgs(report)}, experiment_lines(report, Screen()))
            for report in reports
        ]

    def _labelled(
        self, corpora: Sequence[File], encoding: str | None, column: str | None
    ) -> LabelledDocuments:
        from workbench.pipeline.corpora import LabelledDocuments

        labelled = LabelledDocuments.find(self._workspace(), corpora, encoding, column)
        warn(*labelled.notes)
        return labelled
