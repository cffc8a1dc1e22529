"""A label of the user's own, as a task: fitting with baselines, predicting, explaining and scoring."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import ClassVar

import numpy as np

from workbench.arrays import Floats, Ints
from workbench.corpus.corpus import Corpus, Document
from workbench.corpus.layers import Spans
from workbench.features import vectors
from workbench.features.words import CONTENT_WORD, FUNCTION_WORD
from workbench.models.store import Models
from workbench.tasks.labels.blocks import HIT_BLOCKS, ROW_BLOCKS
from workbench.tasks.labels.explanation import ItemDecision, explain_items
from workbench.tasks.labels.features import ItemFeatures
from workbench.tasks.labels.folds import deal_items
from workbench.tasks.labels.items import Items
from workbench.tasks.labels.model import Classifier
from workbench.tasks.scoring import Counts, ratio
from workbench.tasks.splits import FOLDS
from workbench.tasks.task import Fit, Task
from workbench.tasks.training_set import TrainingSet

CLASSIFIER = "classifier"
GOLD_CLASSES, CLASSIFIED = "gold classes", "classified"
"""The span layers of the items that the user labelled, and of those that a classifier did."""
FULL, RULES_ALONE, NO_RULES, MAJORITY = "classifier", "rules alone", "no rules", "majority class"
"""The conditions under which `fit` cross-validates."""


@dataclass(frozen=True)
class LabelTask(Task):
    """Gives each item of a corpus one of `classes`. Predicting needs none of the options."""

    classes: Sequence[str] = ()
    folds: int = FOLDS
    baselines: bool = True
    """Whether `fit` also cross-validates the rules alone, no rules and the majority class."""
    sentences: Sequence[int] = ()
    """If given, `explain` takes only the items in these sentences, counted from 1."""
    everything: bool = False
    """Whether it gives every feature as a reason, and not only the heaviest."""
    requires: ClassVar[tuple[str, ...]] = (CONTENT_WORD, FUNCTION_WORD)
    model_name = CLASSIFIER

    @property
    def from_scratch(self) -> bool:
        return True

    def fit(self, examples: TrainingSet, models: Models, earlier: Fit) -> Fit:
        from workbench.tasks.labels.training import DesignMatrix, Trainer

        corpus, items = examples.corpus, Items(examples.corpus)
        gold = corpus.spans(GOLD_CLASSES)
        labelled, targets = labelled_items(items), self._numbers(gold)
        is_sorted = _is_sorted_by_class(items, labelled, targets)
        blocks = [
            block
            for block in (*ROW_BLOCKS, *HIT_BLOCKS * items.are_hits)
            if not (is_sorted and block.needs_neighbours)
        ]
        features = ItemFeatures(items, models.load(vectors.MODEL_NAME, vectors.WordVectors.from_state))
        design, split = DesignMatrix.of(features, blocks, labelled), deal_items(items, labelled, self.folds)
        from_rules = design.by_column([block.from_rules for block in blocks], False)
        trainer = Trainer(design, targets, split.folds, np.ones(len(from_rules), bool))
        tried = trainer.search()
        settings, calibration = trainer.choose(tried, np.ones(len(targets), bool))
        held_out = {FULL: trainer.held_out_probabilities(tried)}
        if self.baselines:
            for name, used in ((RULES_ALONE, from_rules), (NO_RULES, ~from_rules)):
                baseline = Trainer(design, targets, split.folds, used)
                held_out[name] = baseline.held_out_probabilities(
                    {settings: baseline.held_out_scores(settings)}
                )
            held_out[MAJORITY] = np.tile(trainer.shares, (len(targets), 1))
        state = trainer.classifier(self.classes, settings, calibration).to_state(
            settings=asdict(settings), split=split.description, is_sorted=is_sorted
        )
        return Fit(
            {CLASSIFIER: state},
            {
                name: corpus.with_predictions(
                    {CLASSIFIED: _with_best_classes(gold, self.classes, probabilities)}
                )
                for name, probabilities in held_out.items()
            },
        )

    def predict(self, corpus: Corpus, models: Models) -> Corpus:
        classifier, items = models.load(CLASSIFIER, Classifier.from_state), Items(corpus)
        by_window: list[Floats] = [np.zeros((0, len(classifier.classes)), np.float32)]
        for window, core in items.windows() if len(items) else ():
            features = ItemFeatures(window, classifier.vectors)
            by_window.append(classifier.probabilities(features)[core])
            vars(features).clear()  # its bags refer back to it, and would wait for the garbage collector
        probabilities = np.vstack(by_window)
        return corpus.with_predictions(
            {CLASSIFIED: _with_best_classes(items.spans, classifier.classes, probabilities)}
        )

    def explain(self, document: Document, models: Models) -> list[ItemDecision]:
        classifier = models.load(CLASSIFIER, Classifier.from_state)
        return explain_items(classifier, Items(document), self.sentences, self.everything)

    def score(self, document: Corpus) -> Counts:
        """Return the counts of accuracy and macro F1, with a row for each labelled item."""
        one_hot = np.eye(len(self.classes))
        gold = one_hot[self._numbers(document.spans(GOLD_CLASSES))]
        predicted = one_hot[self._numbers(predictions_for_gold(document))]
        correct, ones = gold * predicted, np.ones(len(gold))
        return {
            "accuracy": ratio(correct.sum(axis=1), ones, ones),
            "macro_f1": ratio(2 * correct, gold + predicted, gold),
        }

    def _numbers(self, spans: Spans) -> Ints:
        numbers: dict[str | None, int] = {name: number for number, name in enumerate(self.classes)}
        return np.fromiter(map(numbers.__getitem__, spans.labels), np.intp, len(spans))


def labelled_items(items: Items) -> Ints:
    """Return the item of each span in the gold layer. Hits must be the labelled ones, and no others."""
    gold = items.corpus.spans(GOLD_CLASSES)
    return (
        np.arange(len(gold))
        if items.are_hits
        else items.row_of_sentence[items.corpus.sentence_at(gold.starts)]
    )


def predictions_for_gold(corpus: Corpus) -> Spans:
    """Return the predicted span for each span in the gold layer."""
    gold, predicted = corpus.spans(GOLD_CLASSES), corpus.spans(CLASSIFIED)
    return predicted if np.array_equal(gold.starts, predicted.starts) else predicted.holding(gold.starts)


def _with_best_classes(spans: Spans, classes: Sequence[str], probabilities: Floats) -> Spans:
    """Return the spans with their most probable class, its probability, and its lead over the next."""
    ordered = np.sort(probabilities, axis=1).astype(float)
    return Spans(
        spans.starts,
        spans.ends,
        [classes[number] for number in probabilities.argmax(axis=1).tolist()],
        {
            "probability": ordered[:, -1].round(4).tolist(),
            "margin": (ordered[:, -1] - ordered[:, -2]).tolist(),
        },
    )


def _is_sorted_by_class(items: Items, labelled: Ints, targets: Ints) -> bool:
    """Tell whether a table of one document has its rows grouped by class, so that neighbours give it away."""
    documents = np.unique(items.row_documents[items.rows[labelled]])
    runs = np.count_nonzero(np.diff(targets, prepend=-1))
    return not items.are_hits and len(documents) == 1 and bool(runs == targets.max() + 1)
