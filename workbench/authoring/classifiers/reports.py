"""Training a label's classifier, and scoring it on items that it has not seen."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from workbench.arrays import Ints
from workbench.authoring.classifiers.examples import LabelExamples, without_labels
from workbench.authoring.classifiers.seen import seen_items, wording_hashes
from workbench.authoring.classifiers.store import StoredClassifier, has_classifier, load_classifier
from workbench.corpus.corpus import Corpus
from workbench.errors import input_error
from workbench.models.archive import Provenance
from workbench.pipeline.checkpoints import models_folder
from workbench.pipeline.workspace import Workspace
from workbench.rules.ruleset import RuleSet
from workbench.tasks.datasets import fingerprint
from workbench.tasks.labels.classes import class_key
from workbench.tasks.labels.folds import deal_items
from workbench.tasks.labels.items import HITS, Items
from workbench.tasks.labels.task import (
    CLASSIFIER,
    FULL,
    GOLD_CLASSES,
    NO_RULES,
    LabelTask,
    labelled_items,
    predictions_for_gold,
)
from workbench.tasks.scoring import Estimate, Tally, estimates
from workbench.tasks.splits import FOLDS
from workbench.tasks.task import Fit, fit, require_labels
from workbench.tasks.training_set import TrainingSet

_FEWEST_TO_LEARN = 5
_SORTED = "The rows are sorted by class, so their neighbours would give it away, and are not used."


@dataclass(frozen=True)
class ClassFigures:
    """One class: how many items have it, and percentages."""

    name: str
    items: int
    precision: float | None
    recall: float | None
    f1: float


@dataclass(frozen=True)
class Misclassification:
    """A labelled item that was given another class. `place` is its row, as `file:line`."""

    place: str
    text: str
    label: str
    predicted: str
    probability: float


@dataclass(frozen=True)
class LabelAblation:
    """The figures without some rules, and what those rules add, paired by document."""

    names: Sequence[str]
    firings: int
    figures: dict[str, Estimate]
    gains: dict[str, Estimate]


@dataclass(frozen=True)
class ClassifierReport:
    """A classifier's scores on unseen items. The fields are the keys of the commands' JSON."""

    label: str
    unit: str
    """What an item is: a "row" or a "hit"."""
    items: int
    documents: int
    groups: int
    """How many documents, or stretches of one, the intervals were resampled from."""
    split: str
    figures: dict[str, Estimate]
    baselines: dict[str, dict[str, Estimate]]
    rule_gains: dict[str, Estimate]
    """The figures less those with no rules, paired by document. Empty without baselines."""
    classes: list[ClassFigures]
    confusions: dict[str, dict[str, int]]
    """For each true class, how often each class was predicted."""
    errors: list[Misclassification]
    """The surest first."""
    notes: list[str] = field(default_factory=list)
    ablation: LabelAblation | None = None
    saved: str | None = None


@dataclass(frozen=True, eq=False)
class HeldOutRun:
    """Labelled items with predictions from models that had not seen them, under each named condition."""

    predicted: Mapping[str, Corpus]
    split: str
    notes: Sequence[str] = ()
    folds: int = FOLDS

    @cached_property
    def classes(self) -> list[str]:
        """The classes of the labels, the most common first, and then any others that were predicted."""
        corpus = self.predicted[FULL]
        counts = Counter(corpus.spans(GOLD_CLASSES).labels).most_common()
        predicted = (
            label for corpus in self.predicted.values() for label in predictions_for_gold(corpus).labels
        )
        return list(dict.fromkeys(map(str, [*dict(counts), *predicted])))

    @cached_property
    def groups(self) -> Ints:
        """The document of each labelled item, or its stretch if one document has most of the labels."""
        items = Items(self.predicted[FULL])
        return deal_items(items, labelled_items(items), self.folds).groups

    def tallies(self, condition: str = FULL) -> list[Tally]:
        """Return the counts of each of the `groups` under a condition."""
        groups, counts = self.groups, LabelTask(self.classes).score(self.predicted[condition])
        order = np.argsort(groups, kind="stable")
        firsts = np.flatnonzero(np.diff(groups[order], prepend=-1))
        sums = {name: np.add.reduceat(terms[order], firsts) for name, terms in counts.items()}
        return [{name: terms[group] for name, terms in sums.items()} for group in range(len(firsts))]


def train_classifier(workspace: Workspace, examples: LabelExamples) -> ClassifierReport:
    """Fit and save the classifier of a label, and return its cross-validated scores."""
    models_folder(workspace)
    fitted = _fit(workspace, examples)
    saved = _stored(workspace, examples, fitted).save(workspace)
    return replace(_report(examples, _cross_validated(fitted), 0), saved=str(saved))


def evaluate_classifier(
    workspace: Workspace,
    examples: LabelExamples,
    folds: int | None = None,
    without: Sequence[str] = (),
    training: LabelExamples | None = None,
    errors: int = 3,
) -> ClassifierReport:
    """Score the trained classifier on the examples that are new to it, or else cross-validate a new one.

    `folds` and `without` always ask for a new one. With `training`, that is fitted there instead.
    """
    removed = {rule for name in without for rule in workspace.ruleset.named(name)}

    def refitted(ruleset: RuleSet | None = None) -> HeldOutRun:
        if not training:
            return cross_validate(workspace, examples, folds or FOLDS, ruleset, baselines=not removed)
        stored = _stored(workspace, training, _fit(workspace, training, FOLDS, ruleset, baselines=False))
        split = f"fitted on {sum(training.counts.values()):,} other items"
        if run := predict_unseen(workspace, stored, examples, split, ruleset):
            return run
        raise input_error(
            "every item to score is also one to train on", "Leave out --train to cross-validate."
        )

    if not (folds or removed or training) and has_classifier(workspace, examples.info.name):
        stored = load_classifier(workspace, examples.info.name)
        if run := predict_unseen(
            workspace, stored, examples, "the trained classifier, on items that are new to it"
        ):
            return _report(examples, replace(run, notes=[*run.notes, *stored.notes(workspace)]), errors)
        run = refitted()
        note = "The trained classifier has seen these items, so a new one was cross-validated."
        return _report(examples, replace(run, notes=[note, *run.notes]), errors)
    report = _report(examples, run := refitted(), errors)
    if not removed:
        return report
    remaining = tuple(rule for rule in workspace.ruleset.rules if rule not in removed)
    ablated = refitted(replace(workspace.ruleset, rules=remaining)).tallies()
    fired = len(run.predicted[FULL].firings.winners_of(removed))
    ablation = LabelAblation(without, fired, estimates(ablated), estimates(run.tallies(), ablated))
    return replace(report, ablation=ablation)


def cross_validate(
    workspace: Workspace,
    examples: LabelExamples,
    folds: int,
    ruleset: RuleSet | None = None,
    baselines: bool = True,
) -> HeldOutRun:
    """Return the predictions for each fold of a classifier that was fitted on the others."""
    return _cross_validated(_fit(workspace, examples, folds, ruleset, baselines), folds)


def predict_unseen(
    workspace: Workspace,
    stored: StoredClassifier,
    examples: LabelExamples,
    split: str,
    ruleset: RuleSet | None = None,
) -> HeldOutRun | None:
    """Return a classifier's predictions for the examples that it did not learn from, if there are any."""
    if bool(stored.info.queries) != bool(examples.info.queries):
        unit = "hits" if stored.info.queries else "rows"
        message = f"the classifier for {stored.info.name} labels {unit}, unlike this table"
        raise input_error(message, "Cross-validate a new one with --folds 5.", examples.files[0])
    corpus = without_labels(without_labels(examples.corpus, examples.info), stored.info)
    gold = corpus.spans(GOLD_CLASSES)
    is_seen = seen_items(stored, corpus, gold)
    if is_seen.all():
        return None
    spellings = {class_key(name): name for name in stored.classifier.classes}
    gold = replace(gold, labels=[spellings.get(class_key(str(label)), label) for label in gold.labels])
    gold = gold.take(np.flatnonzero(~is_seen))
    corpus = corpus.with_layers({GOLD_CLASSES: gold} | ({HITS: gold} if stored.info.queries else {}))
    notes = [f"Left out {is_seen.sum():,} items from text that it was trained on."] * bool(is_seen.any())
    if unknown := sorted(set(map(str, gold.labels)) - set(stored.classifier.classes)):
        notes.append(f"It has not learned {', '.join(unknown)}, so it gets all of those wrong.")
    return HeldOutRun(
        {FULL: LabelTask().predict(workspace.annotate(corpus, ruleset), stored.models)}, split, notes
    )


def _fit(
    workspace: Workspace,
    examples: LabelExamples,
    folds: int = FOLDS,
    ruleset: RuleSet | None = None,
    baselines: bool = True,
) -> Fit:
    examples.require_learnable()
    task = LabelTask(list(examples.counts), folds, baselines)
    require_labels([task], workspace.ruleset)
    corpus = workspace.annotate(without_labels(examples.corpus, examples.info), ruleset)
    return fit([task], TrainingSet(corpus, [0] * len(corpus.info)), workspace.models)


def _stored(workspace: Workspace, examples: LabelExamples, fitted: Fit) -> StoredClassifier:
    corpus = examples.corpus
    provenance = Provenance(documents=tuple(map(fingerprint, corpus.documents)))
    state = replace(fitted.states[CLASSIFIER], provenance=provenance)
    return StoredClassifier.of(
        workspace, examples.info, state, wording_hashes(corpus, corpus.spans(GOLD_CLASSES))
    )


def _cross_validated(fitted: Fit, folds: int = FOLDS) -> HeldOutRun:
    facts = fitted.states[CLASSIFIER].metadata
    counts = Counter(fitted.cross_validated[FULL].spans(GOLD_CLASSES).labels)
    notes = [_SORTED] * facts["is_sorted"]
    if rare := [str(name) for name, count in counts.items() if count < _FEWEST_TO_LEARN]:
        notes.append(f"Fewer than {_FEWEST_TO_LEARN} items are too few to learn {', '.join(rare)} from.")
    return HeldOutRun(fitted.cross_validated, facts["split"], notes, folds)


def _report(examples: LabelExamples, run: HeldOutRun, errors: int) -> ClassifierReport:
    corpus, tallies = run.predicted[FULL], {name: run.tallies(name) for name in run.predicted}
    gold, predicted = corpus.spans(GOLD_CLASSES), predictions_for_gold(corpus)
    pairs, classes = Counter(zip(gold.labels, predicted.labels, strict=True)), run.classes
    truths, choices = Counter(gold.labels), Counter(predicted.labels)
    probabilities = predicted.columns["probability"]
    wrong = [index for index in range(len(gold)) if gold.labels[index] != predicted.labels[index]]
    return ClassifierReport(
        examples.info.name,
        "hit" if examples.info.queries else "row",
        len(gold),
        len(np.unique(corpus.document_at(gold.starts))),
        len(tallies[FULL]),
        run.split,
        estimates(tallies[FULL]),
        {name: estimates(counts) for name, counts in tallies.items() if name != FULL},
        estimates(tallies[FULL], tallies[NO_RULES]) if NO_RULES in tallies else {},
        [
            ClassFigures(
                name,
                truths[name],
                100 * pairs[name, name] / choices[name] if choices[name] else None,
                100 * pairs[name, name] / truths[name] if truths[name] else None,
                200 * pairs[name, name] / (truths[name] + choices[name]),
            )
            for name in classes
            if truths[name] or choices[name]
        ],
        {
            true: {other: pairs[true, other] for other in classes if pairs[true, other]}
            for true in classes
            if truths[true]
        },
        [
            Misclassification(
                gold.columns["place"][index],
                _marked_text(corpus, gold.starts[index], gold.ends[index]),
                str(gold.labels[index]),
                str(predicted.labels[index]),
                probabilities[index],
            )
            for index in sorted(wrong, key=lambda index: -probabilities[index])[:errors]
        ],
        list(run.notes),
    )


def _marked_text(corpus: Corpus, start: int, end: int) -> str:
    """Return a span of the body, and if it is only part of its sentences, in 【】 amid some of the rest."""
    first, last = corpus.sentence_at(np.array([start, end - 1]))
    left, right = corpus.body[corpus.bounds[first] : start], corpus.body[end : corpus.bounds[last + 1]]
    return (
        f"{left[-15:]}【{corpus.body[start:end]}】{right[:15]}" if left or right else corpus.body[start:end]
    )
