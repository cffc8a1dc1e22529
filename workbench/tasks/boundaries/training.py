"""Fitting the boundary model from scratch, and refitting its cues."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.arrays import Bools, Floats
from workbench.corpus.outline import gold_outline
from workbench.features import ngrams
from workbench.features.cues import NEARBY, SentenceCues, gap_cues
from workbench.features.sliding import sliding_sums
from workbench.features.vectors import WordVectors
from workbench.models.archive import ModelState
from workbench.models.features import SparseFeatures
from workbench.models.fitting import fit_linear, subsampled
from workbench.models.network_training import NetworkInputs, calibrate, ensemble, fit_network
from workbench.models.scorer import Linear, Scorer
from workbench.models.store import Models
from workbench.tasks.boundaries import layout, segmenter
from workbench.tasks.boundaries.decoder_training import fit_decoder
from workbench.tasks.boundaries.features import gap_features
from workbench.tasks.boundaries.genres import GENRE
from workbench.tasks.boundaries.ngram_training import NgramExamples
from workbench.tasks.boundaries.segmenter import BoundaryModel, GapScores
from workbench.tasks.training_set import TrainingSet

_CUE_SHARE = 0.3  # cues that are fitted alone also take the credit for what the network sees
_NEW_CUE_PENALTY, _BIAS_PENALTY = 0.2, 2.0
_AUXILIARY_EMPHASIS, _PASSAGE_EMPHASIS = 0.4, 0.6
_MIN_CUE_COUNT = 30  # sentences with a class, below which it is no input of the network
_DECODER_SHARE = 0.5  # the network also sees the gaps around, and knows segments too long to decode


@dataclass(frozen=True, eq=False)
class FittedBoundaries:
    """The fitted models by name, and their cross-validated scores on the training documents."""

    parts: Mapping[str, ModelState]
    held_out: list[GapScores]
    """Each document as scored by a model that was fitted on the other folds, without its layout."""
    held_out_with_layout: list[GapScores]


def fit_boundaries(
    training_set: TrainingSet,
    vectors: WordVectors,
    unlabelled: Mapping[str, Floats],
    report: Callable[[str], object],
) -> FittedBoundaries:
    """Fit the n-gram models, cue weights, network, decoder and layout weights from scratch.

    Each stage learns from the cross-validated scores of the one before, and the networks of the folds
    together are the final one. `unlabelled` has the n-gram weights of `fit_edges`.
    """
    corpus, opens, weights = training_set.units.corpus, training_set.opens, training_set.weights
    folds = [training_set.fold_of == fold for fold in sorted(set(training_set.folds))]

    report("Learning cues and wording")
    ngram_model, ngram_scores = _fit_ngrams(training_set, folds, unlabelled)
    cues, cue_scores = gap_cues(corpus), np.zeros(len(corpus))
    for fold in folds:
        cue_scores[fold] = _fit_cues(training_set, cues, ~fold).scores(cues)[fold]

    report("Learning the network")
    dense = {
        name: column
        for name, column in gap_features(corpus, vectors, ngram_scores).items()
        if column.dtype != bool or column.sum() >= _MIN_CUE_COUNT
    }
    inputs, held_out, members = NetworkInputs.of(dense), cue_scores.copy(), []
    targets, emphases = _network_targets(training_set)
    for seed, fold in enumerate(folds):
        # A network would memorise the rows of a small dataset if they were drawn more than once an epoch.
        members.append(fit_network(inputs, targets, emphases, weights.clip(max=1) * ~fold, cue_scores, seed))
        held_out[fold] += members[-1].scores({name: dense[name][fold] for name in dense}, int(fold.sum()))
    genres = [name for name in dense if name.startswith(GENRE)]
    network, scores = calibrate(ensemble(members), inputs, genres, opens, held_out, weights)
    scorer = Scorer(network, _fit_cues(training_set, cues, np.ones(len(corpus), bool)))

    report("Learning the lengths of segments")
    document_weights = np.array(training_set.document_weights)
    sampled = subsampled(np.zeros(len(document_weights), bool), document_weights)
    decoder = fit_decoder(scores, opens, sampled[corpus.document_of], corpus.document_bounds)
    layout_cues = layout.layout_cues(training_set.corpus).take(np.flatnonzero(training_set.units.opens))
    model = BoundaryModel(
        scorer, _fit_layout(training_set, layout_cues, scores), replace(decoder, share=_DECODER_SHARE)
    )
    return FittedBoundaries(
        {segmenter.MODEL_NAME: model.to_state(), ngrams.MODEL_NAME: ngram_model.to_state()},
        segmenter.decode_gaps(training_set.units, scores, model.decoder),
        segmenter.decode_gaps(training_set.units, scores + model.layout.scores(layout_cues), model.decoder),
    )


def _network_targets(training_set: TrainingSet) -> tuple[Bools, Floats]:
    """Return a column of labels and one of emphases for each task: boundaries, then auxiliary ones.

    Paragraph breaks are many, and teach what a fresh start looks like. Being near a boundary teaches
    what a change of topic looks like apart from its exact place. The passages of topic phrases are
    minor topics, which speech has several times as many of as segments.
    """
    corpus, opens = training_set.units.corpus, training_set.opens
    opens_passage, closes_passage = training_set.passage_edges
    targets, emphases = zip(
        (opens, np.ones(len(opens))),
        (corpus.paragraphs, _AUXILIARY_EMPHASIS * training_set.has_paragraphs),
        (sliding_sums(corpus, opens, -2, 3) > 0, np.full(len(opens), _AUXILIARY_EMPHASIS)),
        (opens_passage, _PASSAGE_EMPHASIS * training_set.has_phrases),
        (np.roll(closes_passage, 1), _PASSAGE_EMPHASIS * training_set.has_phrases),
        strict=True,
    )
    return np.column_stack(targets), np.column_stack(emphases)


def _fit_ngrams(
    training_set: TrainingSet, folds: Sequence[Bools], unlabelled: Mapping[str, Floats]
) -> tuple[ngrams.HashedNgramModel, dict[str, Floats]]:
    """Return the n-gram models, and each unit's scores under those that were fitted on the other folds."""
    examples = NgramExamples.of(training_set, unlabelled)
    pretrained = {name: column[examples.slots] for name, column in unlabelled.items()}
    weights = examples.fit(np.ones_like(folds[0])) | pretrained
    scores = np.zeros((len(weights), len(folds[0])), np.float32)
    for fold in folds:
        table = np.column_stack(list((examples.fit(~fold) | pretrained).values()))
        scores[:, fold] = (examples.matrix[fold] @ table).T
    return ngrams.HashedNgramModel.of(examples.slots, weights), dict(zip(weights, scores, strict=True))


def refit_boundaries(training_set: TrainingSet, models: Models, hold: float) -> dict[str, ModelState]:
    """Refit the cue weights alone. `hold` scales the penalty on moving a weight that the model has.

    Where a house cue marks most boundaries, the lesson that other gaps are none goes to a weight for
    having that cue nearby. What is left goes to a bias that is dropped, and not to the known cues.
    """
    if not training_set.opens.any():
        return {}
    model = models.load(segmenter.MODEL_NAME, BoundaryModel.from_state)
    corpus = training_set.units.corpus
    cues = gap_cues(corpus, _house_cues(training_set, model.scorer.linear))
    dense = segmenter.dense_features(corpus, models)
    known = np.array([name in model.scorer.linear.weights for name in cues.names], bool)
    linear = fit_linear(
        cues,
        training_set.opens,
        offsets=model.scorer.base_scores(dense, cues.size),
        weights=training_set.weights,
        prior=model.scorer.linear,
        penalty=_penalties(cues) * np.where(known, hold, _NEW_CUE_PENALTY),
        bias_penalty=_BIAS_PENALTY,
    )
    linear = replace(linear, bias=model.scorer.linear.bias)
    return {segmenter.MODEL_NAME: replace(model, scorer=replace(model.scorer, linear=linear)).to_state()}


def _house_cues(training_set: TrainingSet, known: Linear) -> list[str]:
    """Name, as cues nearby, the new classes that start most segments and seldom another sentence."""
    opens, counted = training_set.opens, training_set.weights > 0
    return [
        f"{NEARBY} {cue}"
        for cue, fired in SentenceCues(training_set.units.corpus).class_columns().items()
        if cue.startswith("starts with") and f"next sentence {cue}" not in known.weights
        if 2 * (fired & opens).sum() > max(opens.sum(), (fired & counted).sum())
    ]


def _penalties(cues: SparseFeatures) -> Floats:
    """Return each cue's L2 penalty: higher for an entry than its class, and highest in mid-sentence."""
    penalties = [10.0 if name.endswith(")") else 30.0 if " has: " in name else 5.0 for name in cues.names]
    return np.where([name.startswith(NEARBY) for name in cues.names], 1.0, penalties)


def _fit_cues(training_set: TrainingSet, cues: SparseFeatures, included: Bools) -> Linear:
    weights = subsampled(training_set.opens, training_set.weights * included)
    rows = np.flatnonzero(weights)
    opens, prior_odds = training_set.opens[rows], training_set.usual_odds(training_set.opens)[rows]
    fitted = fit_linear(
        cues.take(rows), opens, offsets=prior_odds, weights=weights[rows], penalty=_penalties(cues)
    )
    return Linear({name: _CUE_SHARE * weight for name, weight in fitted.weights.items() if weight})


def _fit_layout(training_set: TrainingSet, cues: SparseFeatures, scores: Floats) -> Linear:
    """Fit layout weights on texts with paragraphs inside their segments; in others, breaks are the labels."""
    has_paragraphs = training_set.each(
        [
            document.paragraphs.sum() > 1.5 * len(gold_outline(document).segments)
            for document in training_set.corpus.documents
        ]
    )
    weights = training_set.weights * has_paragraphs
    fitted = fit_linear(
        cues,
        training_set.opens,
        offsets=scores,
        weights=weights,
        prior=layout.PRIOR,
        penalty=20,
        bias_penalty=1e9,
    )
    return replace(fitted, bias=0.0)
