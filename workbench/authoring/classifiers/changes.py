"""`diff --label`: what the edits since a classifier was trained do to its classes and its scores."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace

from workbench.authoring.classifiers.applying import EFFORT, ClassifyFiles, runner_for
from workbench.authoring.classifiers.examples import read_examples
from workbench.authoring.classifiers.reports import cross_validate
from workbench.authoring.classifiers.store import load_classifier
from workbench.authoring.diff.baseline import find_baseline
from workbench.authoring.diff.report import WorkspaceDiff, diff_workspace
from workbench.authoring.label_columns import NoLabelsError
from workbench.pipeline.hit_sheets import read_hit_sheet
from workbench.pipeline.runner import Runner
from workbench.readers.validation import TABLES
from workbench.tasks.scoring import Estimate, estimates
from workbench.tasks.splits import FOLDS


@dataclass(frozen=True)
class ClassChange:
    """An item whose class differs. A class of None means that it is no item on that side."""

    document: str
    sentence: int
    start: int
    end: int
    text: str
    before: str | None
    after: str | None


@dataclass(frozen=True)
class RetrainedScores:
    """The scores of classifiers that were trained anew with the earlier rules and with the present ones."""

    split: str
    groups: int
    before: dict[str, Estimate]
    after: dict[str, Estimate]
    gains: dict[str, Estimate]


@dataclass(frozen=True)
class ClassifierDiff:
    """What some edits do to a trained classifier as it stands, and would do once it is trained again."""

    label: str
    items: int
    changed: int
    changes: list[ClassChange]
    scores: RetrainedScores | None
    """None if the files have no labels."""


def diff_classifier(
    runner: Runner, label: str, against: str | None = None, limit: int | None = None, firings: bool = False
) -> tuple[WorkspaceDiff, ClassifierDiff | None]:
    """Compare a workspace with an earlier state, by default that in which a label was trained.

    The second result is None if nothing was edited, or if only the `firings` are asked for.
    """
    new, options, names = runner.workspace, runner.options, runner.files.names
    stored = load_classifier(new, label)
    sheets = {name: read_hit_sheet(new, name, options.encoding) for name in names}
    if any(sheets.values()):
        texts = (file for name, sheet in sheets.items() for file in (sheet.files if sheet else [name]))
        runner = replace(runner, paths=list(dict.fromkeys(texts)))
    runner = runner_for(stored, runner).changed(join_articles=False)
    diff = diff_workspace(runner, against, False, limit, trained=stored.models)
    if firings or not diff.edits:
        return diff, None
    old = find_baseline(new, against, stored.models).workspace
    old_runner = runner.changed(workspace=old, options=replace(runner.options, words=old.reading().words))
    changes, total = list[ClassChange](), 0
    columns = ["document", "sentence", "start", "end", "text", "class"]
    for files in zip(
        *(side.values(ClassifyFiles(stored), EFFORT) for side in (old_runner, runner)), strict=True
    ):
        before, after = ({row[2:4]: row for row in file.items.rows(columns)} for file in files)
        total += len(after)
        for span, row in sorted((before | after).items()):
            classes = [side[span][-1] if span in side else None for side in (before, after)]
            if classes[0] != classes[1]:
                changes.append(ClassChange(*row[:-1], *classes))
    scores = None
    if tables := [name for name in names if name.partition("#")[0].lower().endswith(TABLES)]:
        with suppress(NoLabelsError):
            examples = read_examples(
                new, tables, label, options.encoding, runner.options.column, required=False
            )
            runs = [cross_validate(side, examples, FOLDS, baselines=False) for side in (old, new)]
            earlier, present = (run.tallies() for run in runs)
            figures = estimates(earlier), estimates(present), estimates(present, earlier)
            scores = RetrainedScores(runs[1].split, len(present), *figures)
    return diff, ClassifierDiff(stored.info.name, total, len(changes), changes[:limit], scores)
