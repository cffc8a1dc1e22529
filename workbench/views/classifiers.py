"""A classifier's scores, the classes that it gave, and its reasons."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from rich.cells import cell_len

from workbench.views.console import Screen, clipped
from workbench.views.evaluation import estimate_cells, verdict
from workbench.views.grid import grid_lines
from workbench.views.lines import Line, counted, hanging, justified, paragraph, wrapped

if TYPE_CHECKING:
    from workbench.authoring.classifiers.applying import ClassifiedFile
    from workbench.authoring.classifiers.changes import ClassifierDiff
    from workbench.authoring.classifiers.reports import ClassifierReport
    from workbench.tasks.labels.explanation import ItemDecision
    from workbench.tasks.scoring import Estimate

FIGURES = {"accuracy": "accuracy", "macro_f1": "macro F1"}
_MOST_IN_MATRIX = 12
_WIDEST_CLASS = 20
_CONTEXT = 10  # characters on each side of a hit


def classifier_lines(report: ClassifierReport, screen: Screen) -> Iterator[Line]:
    """Draw the scores beside the baselines, each class's figures, the confusions and the surest errors."""
    size = f"{counted(report.items, report.unit)} in {counted(report.documents, 'document')}"
    yield from wrapped([(report.label, "bold"), (f"  {size}", "")], 0, screen)
    yield from paragraph(report.split, screen, "dim")
    for note in report.notes:
        yield from paragraph(note, screen, "yellow")
    yield []
    conditions = {"classifier": report.figures, **report.baselines}
    if ablation := report.ablation:
        conditions[f"without {', '.join(ablation.names)}"] = ablation.figures
    header = ["", "accuracy", "95% interval", "macro F1", "95% interval"]
    rows = [
        [name, *(cell for key in FIGURES for cell in estimate_cells(figures[key]))]
        for name, figures in conditions.items()
    ]
    yield from grid_lines(header, rows, 1, screen)
    if ablation:
        yield []
        yield from paragraph(
            f"{', '.join(ablation.names)} fired {counted(ablation.firings, 'time')}.", screen
        )
        yield from _gain_lines("With it", ablation.gains, report.groups, screen)
    elif report.rule_gains:
        yield []
        yield from _gain_lines("With the rules", report.rule_gains, report.groups, screen)
    yield []
    rows = [
        [f"{number} {scores.name}", f"{scores.items:,}", *("-" if x is None else f"{x:.1f}" for x in figures)]
        for number, scores in enumerate(report.classes, 1)
        for figures in [(scores.precision, scores.recall, scores.f1)]
    ]
    yield from grid_lines(["class", f"{report.unit}s", "precision", "recall", "F1"], rows, 1, screen)
    yield []
    yield from _confusion_lines(report, screen)
    if report.errors:
        yield []
        yield [("The surest errors", "bold")]
    for error in report.errors:
        said = f"labelled {error.label}, predicted {error.predicted} ({error.probability:.2f})"
        yield from justified([(error.place, "dim")], [(said, "")], screen)
        yield [("  " + clipped(error.text, screen.width - 2), "")]
    if report.saved:
        yield []
        yield from wrapped([(f"Saved in {report.saved}", "")], 0, screen)


def _gain_lines(lead: str, gains: Mapping[str, Estimate], groups: int, screen: Screen) -> Iterator[Line]:
    """Draw the change in each figure, and whether it is more than chance."""
    for key, name in FIGURES.items():
        value, interval = estimate_cells(gains[key], "+")
        change = (
            " ".join(f"{value} ({interval})".split()).replace("( ", "(") if gains[key].interval else value
        )
        yield from paragraph(f"{lead}, {name} {change}: {verdict(gains[key], groups)}", screen)


def _confusion_lines(report: ClassifierReport, screen: Screen) -> Iterator[Line]:
    names, confusions = [scores.name for scores in report.classes], report.confusions
    if len(names) <= _MOST_IN_MATRIX:
        rows = [
            [f"{number} {true}", *(str(confusions[true].get(other, ".")) for other in names)]
            for number, true in enumerate(names, 1)
            if true in confusions
        ]
        yield from grid_lines(
            ["labelled \\ predicted", *(str(n + 1) for n in range(len(names)))], rows, 1, screen
        )
        return
    wrong = Counter({(a, b): count for a, row in confusions.items() for b, count in row.items() if a != b})
    rows = [[*pair, f"{count:,}"] for pair, count in wrong.most_common(_MOST_IN_MATRIX)]
    yield from grid_lines(["labelled", "most often taken for", f"{report.unit}s"], rows, 2, screen)


def classified_lines(file: ClassifiedFile, scope: str, screen: Screen) -> Iterator[Line]:
    """Draw each document's items, with the sentence numbers that `trace` takes and any rows of a table.

    `scope` says what the classifier classifies, for a file that has none of it.
    """
    if not len(file.items):
        yield from paragraph(f"{file.file} has nothing to classify. {scope}", screen)
    widest = min(max(map(cell_len, set(file.items.columns["class"])), default=0), _WIDEST_CLASS)
    padded = {name: clipped(name, max(widest, 4)) for name in set(file.items.columns["class"])}
    padded = {name: text + " " * (widest - cell_len(text)) for name, text in padded.items()}
    columns = file.items.columns
    if "left" in columns:
        sides = file.items.rows(["left", "text", "right"])
        texts = [f"{left[-_CONTEXT:]}【{text}】{right[:_CONTEXT]}" for left, text, right in sides]
    else:
        texts = list(columns.get("text", ()))
    digits = len(str(max(columns["row"], default=0)))
    documents = defaultdict[str, list[Line]](list)
    rows = file.items.rows(["document", "row", "sentence", "class", "probability"])
    for (document, row, sentence, name, probability), text in zip(rows, texts, strict=True):
        place = f"{sentence:>5}  " + (f"row {row:<{digits}}  " if row else "")
        documents[document].append(
            [(place, "dim"), (padded[name], "cyan"), (f"  {probability:.2f}  ", "dim"), (text, "")]
        )
    for document, lines in documents.items():
        yield from wrapped([(document, "bold")], 0, screen)
        yield from lines
    yield []


def sheet_lines(header: Sequence[str], rows: Sequence[Sequence[object]], screen: Screen) -> Iterator[Line]:
    """Draw the items of a sheet to judge."""
    shown = [header.index("document"), header.index("text"), len(header) - 3]
    cells = [
        [*(str(row[index]) for index in shown), str(row[header.index("sentence")]), f"{row[-2]:.2f}"]
        for row in rows
    ]
    return grid_lines(["document", "text", "class", "sentence", "probability"], cells, 3, screen)


def decision_lines(
    file: str, decisions: Sequence[ItemDecision], scope: str, screen: Screen
) -> Iterator[Line]:
    """Draw each item's class, and what each feature added to its log odds over the runner-up."""
    for decision in decisions:
        yield from _decision_lines(decision, screen)
    if not decisions:
        yield from paragraph(f"{file} has nothing there to classify. {scope}", screen)


def classifier_diff_lines(diff: ClassifierDiff | None, screen: Screen) -> Iterator[Line]:
    """Draw the items whose class changed, and the scores before and after."""
    if diff is None:
        return
    yield []
    changed = f"  {diff.changed:,} of {counted(diff.items, 'item')} changed class, before any training"
    yield from wrapped([(diff.label, "bold"), (changed, "")], 0, screen)
    for change in diff.changes:
        moved = f"{change.before or 'no item'} -> {change.after or 'no item'}"
        yield from justified(
            [(f"  {change.document}, sentence {change.sentence}", "dim")], [(moved, "")], screen
        )
        yield [("    " + clipped(change.text, screen.width - 4), "")]
    if scores := diff.scores:
        yield []
        yield from paragraph(f"Trained anew on each side, in {scores.split}", screen, "bold")
        rows = [
            [name, *(f"{side[key].value:.1f}" for side in (scores.before, scores.after))]
            for key, name in FIGURES.items()
        ]
        yield from grid_lines(["", "before", "after"], rows, 1, screen)
        yield from _gain_lines("With the edits", scores.gains, scores.groups, screen)


def _decision_lines(decision: ItemDecision, screen: Screen) -> Iterator[Line]:
    yield from wrapped([(f"{decision.document}, sentence {decision.sentence}", "bold")], 0, screen)
    yield from wrapped([(decision.text, "")], 0, screen)
    first, second = (
        f"{name} ({decision.probabilities[name]:.2f})" for name in (decision.chosen, decision.runner_up)
    )
    yield from wrapped([(first, "bold cyan"), (f" rather than {second}, in log odds:", "")], 0, screen)
    for reason in decision.reasons:
        yield from hanging(
            [(f"{reason.amount:+7.2f}  ", "green" if reason.amount > 0 else "red")],
            [(reason.feature, "")],
            screen,
        )
        for firing in reason.firings:
            yield from wrapped(
                [(f"{clipped(firing.text, 24)}  {firing.file}:{firing.line}", "dim")], 11, screen
            )
    yield [(f"{decision.others:+z7.2f}  all other features", "")]
    yield [(f"{decision.base:+z7.2f}  base", "")]
    yield []
