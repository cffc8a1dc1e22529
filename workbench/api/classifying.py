"""The calls for classifiers of the user's own labels: learn, evaluate_label, classify and explain."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from workbench.api.base import File, InputOptions, Names, OpenWorkspace, as_tuple, warn
from workbench.api.results import Report, Rows
from workbench.pipeline.tracing import TraceFilter
from workbench.views.console import Screen
from workbench.views.explanations import why_classified

if TYPE_CHECKING:
    from workbench.authoring.classifiers.examples import LabelExamples
    from workbench.authoring.classifiers.sheets import Classification


class ClassifierCalls(OpenWorkspace):
    """The methods of `Workbench` that do what the commands do with `--label`."""

    def learn(
        self, *tables: File, label: str, encoding: str | None = None, column: str | None = None
    ) -> Report:
        """Learn a column of some tables or sheets of hits, as `train --label` does, and save the classifier.

        Return its cross-validated `figures`, `baselines`, `classes` and `confusions`.

        >>> from pathlib import Path
        >>> _ = Path("asks.csv").write_text("text,ask\\n" + "雨ですか。,yes\\n雨です。,no\\n" * 9, "utf-8")
        >>> bench.learn("asks.csv", label="ask")["items"]
        18
        >>> bench.classify(text="雪ですか。", label="ask")[0]["class"]
        'yes'
        """
        from workbench.authoring.classifiers.reports import train_classifier
        from workbench.views.classifiers import classifier_lines

        report = train_classifier(self._workspace(), self._examples(tables, label, encoding, column))
        return Report(report, classifier_lines(report, Screen()))

    def evaluate_label(
        self,
        *tables: File,
        label: str,
        folds: int | None = None,
        without: Names = (),
        train: File | Sequence[File] = (),
        errors: int = 10,
        encoding: str | None = None,
        column: str | None = None,
    ) -> Report:
        """Score a label's classifier on the items that are new to it, or else cross-validate a new one.

        Args:
            folds: Cross-validate in this many folds.
            without: Classes, rules or entries, to compare the scores with and without them.
            train: Tables to train on, in place of the other folds.
            errors: How many of the surest errors to list.

        >>> from pathlib import Path
        >>> _ = Path("asks.csv").write_text("text,ask\\n" + "雨ですか。,yes\\n雨です。,no\\n" * 9, "utf-8")
        >>> bench.evaluate_label("asks.csv", label="ask", folds=3)["figures"]["accuracy"]["value"]
        100.0
        """
        from workbench.authoring.classifiers.reports import evaluate_classifier
        from workbench.views.classifiers import classifier_lines

        if folds is not None and (train or folds < 2):
            raise TypeError("folds= is at least 2, and train= takes its place")
        examples = self._examples(tables, label, encoding, column)
        training = self._examples(as_tuple(train), label, encoding, column) if train else None
        report = evaluate_classifier(self._workspace(), examples, folds, as_tuple(without), training, errors)
        return Report(report, classifier_lines(report, Screen()))

    def classify(
        self, *files: File, label: str, text: str | None = None, **options: Unpack[InputOptions]
    ) -> Rows:
        """Return each row, sentence or hit of some files, with its `class` and `probability`. See `learn`."""
        classification = self._classification(files, label, text, options)
        return [{"file": file.file, **item} for file in classification.files() for item in file.records()]

    def classified_table(
        self, *files: File, label: str, least_sure: int | None = None, **options: Unpack[InputOptions]
    ) -> Rows:
        """Return the table that `classify` writes: the files' own with two new columns, or a sheet of hits.

        With `least_sure`, it is a sheet of so many items to judge next.
        """
        table = self._classification(files, label, None, options).table(least_sure=least_sure)
        warn(*table.notes)
        return table.records()

    def explain(
        self,
        file: File | None = None,
        *,
        label: str,
        text: str | None = None,
        sentence: int | Sequence[int] = (),
        everything: bool = False,
        **options: Unpack[InputOptions],
    ) -> Report:
        """Return the `decisions` of a label's classifier with their reasons, as `trace --label` does.

        Args:
            sentence: Only the items in these sentences of each document, counted from 1.
            everything: Whether to give every feature, and not only the heaviest.
        """
        shown = TraceFilter(sentence_numbers=as_tuple(sentence), show_quiet=everything)
        runner, explain, notes = why_classified(self._runner_of_one(file, text, options), shown, label)
        warn(*notes)
        return Report.of_reply(runner, explain)

    def _examples(
        self, tables: Sequence[File], label: str, encoding: str | None, column: str | None
    ) -> LabelExamples:
        from workbench.authoring.classifiers.examples import read_examples

        examples = read_examples(self._workspace(), list(map(Path, tables)), label, encoding, column)
        warn(*examples.notes)
        return examples

    def _classification(
        self, files: Sequence[File], label: str, text: str | None, options: InputOptions
    ) -> Classification:
        from workbench.authoring.classifiers.sheets import Classification
        from workbench.authoring.classifiers.store import load_classifier

        runner = self._runner(files, text, options)
        classification = Classification.of(load_classifier(runner.workspace, label), runner)
        warn(*classification.notes)
        return classification
