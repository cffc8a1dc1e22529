"""Fitting the model of topic phrases, passages and headings."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.arrays import Floats, Ints
from workbench.corpus.corpus import Corpus
from workbench.corpus.outline import gold_outline, has_gold_phrases
from workbench.models.archive import ModelState
from workbench.models.features import DenseFeatures, SparseFeatures
from workbench.models.fitting import fit_forest, fit_linear
from workbench.models.forest import Forest
from workbench.models.scorer import Linear, Scorer
from workbench.models.store import Models
from workbench.tasks.boundaries.segmenter import GapScores, score_gaps
from workbench.tasks.headings.keywords import fit_keywords
from workbench.tasks.headings.plausibility import KnownCompounds
from workbench.tasks.phrases.cues import EDGE_WORDS, NEARBY_WORDS, SENTENCES, cue_matrix
from workbench.tasks.phrases.examples import PhraseExamples
from workbench.tasks.phrases.model import MODEL_NAME, PhraseModel
from workbench.tasks.phrases.passages import PassageOptions
from workbench.tasks.phrases.scoring import best_by_sentence, dense_scores, ranks
from workbench.tasks.training_set import TrainingSet

_LAYOUT_WEIGHT = 0.3  # the share of a document's weight that its copy with paragraphs gets
_FOLDS = 3
_LINEAR_SHARE, _TREE_SHARE = 0.8, 0.3
_LEAST_WORD_WEIGHT = 0.025  # most words have less, and would double the size of the model
_NEGATIVE_STEP = 3  # the trees see every third candidate that is no phrase, which loses nothing
_TREES = {
    "n_estimators": 64,
    "learning_rate": 0.13,
    "max_leaf_nodes": 8,
    "max_depth": None,
    "max_features": 0.3,
    "subsample": 0.5,
    "min_samples_leaf": 40,
}
_PASSAGE_TREES = _TREES | {"n_estimators": 128, "learning_rate": 0.08}


def fit_phrases(
    training_set: TrainingSet,
    held_out: Sequence[GapScores],
    held_out_with_layout: Sequence[GapScores],
    models: Models,
) -> dict[str, ModelState]:
    """Fit the phrase model from scratch, given each document's cross-validated gap scores."""
    examples = training_examples(training_set, held_out, held_out_with_layout, models)
    if not examples or not examples.labels.any():
        return {}
    return {
        MODEL_NAME: replace(fit_model(examples), compounds=KnownCompounds.of(training_set.corpus)).to_state()
    }


def refit_phrases(training_set: TrainingSet, models: Models, hold: float) -> dict[str, ModelState]:
    """Refit the cue weights alone, if any phrase is labelled. `hold` scales the penalty on moving one.

    The bias that is fitted is dropped, so that a sparingly labelled corpus doesn't thin out all outlines.
    """
    labelled = training_set.corpus.documents
    indices = [
        index for index, gold in enumerate(labelled) if has_gold_phrases(gold) and gold_outline(gold).phrases
    ]
    if not indices:
        return {}
    corpus, model = training_set.corpus.select(indices), models.load(MODEL_NAME, PhraseModel.from_state)
    examples = PhraseExamples.of(
        [labelled[index] for index in indices],
        corpus,
        score_gaps(corpus, models),
        models,
        np.ones(len(indices)),
    )
    rows, prior = np.arange(len(examples.candidates)), model.scorer.linear
    if not examples.labels.any():
        return {}
    dense, cues = examples.features.dense(rows), cue_matrix(examples.features.cue_ranges, rows)
    # A word that the model lacks was most likely pruned for its small weight, so it is no new cue.
    known = np.array([name in prior.weights or _is_word_cue(name) for name in cues.names])
    linear = fit_linear(
        cues,
        examples.labels,
        offsets=model.scorer.base_scores(dense, len(rows)) + dense_scores(prior, dense) - prior.bias,
        weights=examples.weights,
        prior=prior,
        penalty=penalties(cues, dense) * np.where(known, hold, 1),
    )
    return {
        MODEL_NAME: replace(
            model, scorer=Scorer(model.scorer.base, replace(linear, bias=prior.bias))
        ).to_state()
    }


def training_examples(
    training_set: TrainingSet,
    held_out: Sequence[GapScores],
    held_out_with_layout: Sequence[GapScores],
    models: Models,
) -> PhraseExamples | None:
    """Return each text with labelled phrases: without its paragraphs, and with them if it has real ones."""
    plain, with_layout = [], []
    for document, plain_gaps, layout_gaps in zip(
        training_set.corpus.documents, held_out, held_out_with_layout, strict=True
    ):
        if has_gold_phrases(document):
            has_paragraphs = document.paragraphs.sum() > 1.5 * len(gold_outline(document).segments)
            plain.append(
                (document, document.without_paragraphs(), plain_gaps, 1 - _LAYOUT_WEIGHT * has_paragraphs)
            )
            with_layout += [(document, document, layout_gaps, _LAYOUT_WEIGHT)] * bool(has_paragraphs)
    if not plain:
        return None
    labelled, documents, gaps, weights = zip(*plain, *with_layout, strict=True)
    return PhraseExamples.of(labelled, Corpus.concatenate(documents), gaps, models, np.array(weights))


def fit_model(examples: PhraseExamples) -> PhraseModel:
    """Fit the scorer, and then the passage and keyword models on its cross-validated scores."""
    features, rows = examples.features, np.arange(len(examples.candidates))
    dense, cues = features.dense(rows), features.cues(rows)
    numbers = {document: number for number, document in enumerate(dict.fromkeys(examples.labelled))}
    folds = np.array([numbers[document] % _FOLDS for document in examples.labelled])[
        examples.candidates.documents
    ]
    scorer = fit_scorer(examples, dense, cues, examples.weights)
    scores = np.zeros(len(rows))
    for fold in np.unique(folds):
        others = examples.weights * (folds != fold)
        fold_scorer = fit_scorer(examples, dense, cues, others) if others @ examples.labels else scorer
        in_fold = folds == fold
        scores[in_fold] = fold_scorer.scores(dense, cues)[in_fold]
    return PhraseModel(
        scorer,
        fit_passages(examples, scores),
        fit_keywords(features.context, scores, examples.labelled, examples.document_weights),
    )


def fit_scorer(
    examples: PhraseExamples, dense: DenseFeatures, cues: SparseFeatures, weights: Floats
) -> Scorer:
    """Fit a linear model and boosted trees apart, and blend them: with few labels that beats stacking."""
    linear = fit_linear(cues, examples.labels, weights=weights, penalty=penalties(cues, dense))
    used = (weights > 0) & (examples.labels | (np.arange(len(weights)) % _NEGATIVE_STEP == 0))
    weights = np.where(examples.labels, weights, weights * _NEGATIVE_STEP)
    used_dense = {name: column[used] for name, column in dense.items()}
    trees = fit_forest(used_dense, examples.labels[used], weights[used], **_TREES)
    shared = {
        name: _LINEAR_SHARE * weight
        for name, weight in linear.weights.items()
        if abs(weight) >= _LEAST_WORD_WEIGHT or not _is_word_cue(name)
    }
    return Scorer(
        replace(trees, values=trees.values * _TREE_SHARE), Linear(shared, _LINEAR_SHARE * linear.bias)
    )


def _is_word_cue(name: str) -> bool:
    return name.startswith((*NEARBY_WORDS, *EDGE_WORDS))


def penalties(cues: SparseFeatures, dense: DenseFeatures) -> Floats:
    """Return each feature's L2 penalty. It is high for a sentence's cues, which its candidates all share."""

    def penalty(name: str) -> float:
        if name in dense:
            return 0.1 + 60 * float(dense[name].var())
        if name.startswith(tuple(SENTENCES)):
            return 45.0 if name.startswith("sentence") else 90.0
        return 30.0 if name.startswith(NEARBY_WORDS) else 10.0

    return np.array([penalty(name) for name in cues.names])


def fit_passages(examples: PhraseExamples, scores: Floats) -> Forest:
    """Fit trees that predict how much each possible passage overlaps the labelled one (Jaccard)."""
    matches, context = examples.matches, examples.features.context
    closest = ranks(matches.phrases, matches.dice) == 0
    rows, documents = matches.rows[closest], examples.candidates.documents[matches.rows[closest]]
    spans = [
        (phrase.passage.start, phrase.passage.stop)
        for document in examples.labelled
        for phrase in gold_outline(document).phrases
    ]
    starts, stops = np.array(spans)[matches.phrases[closest]].T + context.corpus.document_bounds[documents]
    passages = PassageOptions(context, best_by_sentence(context, scores), rows)
    phrases, stop = passages.options
    start, true_start, true_stop = passages.starts[phrases], starts[phrases], stops[phrases]
    shared = np.maximum(np.minimum(stop, true_stop) - np.maximum(start, true_start), 0)
    overlap = shared / (np.maximum(stop, true_stop) - np.minimum(start, true_start))
    weights = examples.document_weights[documents[phrases]]
    return fit_forest(passages.dense(), _centred(overlap, phrases), weights, **_PASSAGE_TREES)


def _centred(values: Floats, groups: Ints) -> Floats:
    """Subtract its group's mean from each value, as only differences within a group decide anything."""
    centred: Floats = values - np.bincount(groups, values)[groups] / np.bincount(groups)[groups]
    return centred
