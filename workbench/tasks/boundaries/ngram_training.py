"""Fitting the n-gram models: of the first and last sentences of segments and the like, and of genres."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from workbench.arrays import Bools, Floats, Ints
from workbench.corpus.corpus import Corpus
from workbench.features.ngrams import BITS, hashed_ngrams
from workbench.models.fitting import logistic, subsampled
from workbench.tasks.boundaries.features import CLOSES, OPENS
from workbench.tasks.boundaries.genres import GENRE, SHARED_WEIGHT, in_genre
from workbench.tasks.training_set import TrainingSet

_SIDES = {OPENS: 0, CLOSES: -1}
_MAX_SLOTS, _MAX_GENRES = 170_000, 16  # they bound the size of the model
_GENRE_SLOTS, _GENRE_BLOCK = 2000, 24  # a genre is told by the commonest n-grams, in blocks of sentences
_MIN_SENTENCES = 2  # sentences that have an n-gram, below which it gets no weight
_STEPS = 15


def ngram_matrix(corpus: Corpus) -> Any:
    """Return a sparse matrix of hashed n-grams, with a row for each sentence and a column for each slot."""
    from scipy.sparse import csr_array

    shape = len(corpus), 1 << BITS
    return sum(
        csr_array(
            (
                np.repeat(ngrams.values, np.diff(ngrams.bounds)),
                ngrams.slots.astype(np.int32),
                ngrams.bounds.astype(np.int32),
            ),
            shape,
        )
        for ngrams in hashed_ngrams(corpus)
    )


@dataclass(frozen=True, eq=False)
class NgramExamples:
    """The n-grams of a training set's units."""

    training_set: TrainingSet
    slots: Ints
    """Those that get weights, the commonest first."""
    matrix: Any
    """A row for each unit, and a column for each of `slots`."""

    @classmethod
    def of(cls, training_set: TrainingSet, pretrained: Mapping[str, Floats]) -> NgramExamples:
        """Keep the slots that are commonest in the training set, or weigh most in the pretrained models."""
        matrix = ngram_matrix(training_set.units.corpus)
        importance = matrix.sign().T @ training_set.weights + sum(map(np.abs, pretrained.values()))
        slots = np.argsort(-importance, kind="stable")[: min(np.count_nonzero(importance), _MAX_SLOTS)]
        return cls(training_set, slots, matrix[:, slots])

    def fit(self, included: Bools) -> dict[str, Floats]:
        """Fit the models of segments, paragraphs, passages and genres on the `included` units."""
        training_set, corpus = self.training_set, self.training_set.units.corpus
        opens, weights = training_set.opens, training_set.weights * included
        has_paragraphs = training_set.has_paragraphs
        models = self._fit_genres(weights) if self._genres else {}
        for (side, offset), passage_edges in zip(_SIDES.items(), training_set.passage_edges, strict=True):
            odds = training_set.usual_odds(passage_edges)
            models[f"{side} a passage"] = _fit(
                self.matrix, passage_edges, weights * training_set.has_phrases, odds, 6
            )
            counted, labels = np.roll(weights, offset), np.roll(corpus.paragraphs, offset)
            odds = np.roll(training_set.usual_odds(corpus.paragraphs), offset)
            models[f"{side} a paragraph"] = _fit(self.matrix, labels, counted * has_paragraphs, odds, 6)
            labels, odds = np.roll(opens, offset), np.roll(training_set.usual_odds(opens), offset)
            shared = models[f"{side} a segment"] = _fit(self.matrix, labels, counted, odds, 5)
            odds = odds + SHARED_WEIGHT * (self.matrix @ shared)
            for genre, is_member in self._genres.items():
                name = in_genre(f"{side} a segment", genre)
                models[name] = _fit(self.matrix, labels, counted * is_member, odds, 2.5)
        return models

    @cached_property
    def _genres(self) -> dict[str, Bools]:
        """The units of each of the largest datasets, if there are several."""
        datasets = [document.dataset for document in self.training_set.corpus.documents]
        names, numbers = np.unique(datasets, return_inverse=True)
        of_unit = self.training_set.each(numbers.tolist())
        largest = np.sort(np.argsort(-np.bincount(of_unit), kind="stable")[:_MAX_GENRES])
        return {f"{GENRE}{names[number]}": of_unit == number for number in largest if len(names) > 1}

    def _fit_genres(self, weights: Floats) -> dict[str, Floats]:
        """Fit a softmax regression on blocks' mean n-grams. The commonest tell style more than subject."""
        from scipy.sparse import csr_array
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LogisticRegression

        starts_block = self.training_set.units.corpus.positions % _GENRE_BLOCK == 0
        blocks, members = np.cumsum(starts_block) - 1, np.stack(list(self._genres.values()))
        sizes = np.bincount(blocks, weights * members.any(axis=0))
        block_weights = subsampled(np.zeros(len(sizes), bool), sizes / _GENRE_BLOCK)
        used = np.flatnonzero(block_weights)
        genres = members[:, starts_block].argmax(axis=0)[used]
        coefficients = np.zeros((len(members), len(self.slots)), np.float32)
        if len(set(genres)) > 1:
            shares = (1 / np.bincount(blocks))[blocks].astype(np.float32)
            means = (
                csr_array((shares, (blocks, np.arange(len(blocks)))))[used] @ self.matrix[:, :_GENRE_SLOTS]
            )
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # it stops early
                model = LogisticRegression(C=2, max_iter=40, fit_intercept=False)
                model.fit(means.toarray(), genres, block_weights[used])
            # Of two classes, scikit-learn gives only the second's weights.
            coefficients[model.classes_[-len(model.coef_) :], :_GENRE_SLOTS] = model.coef_
        return dict(zip(self._genres, coefficients, strict=True))


def fit_edges(name: str, chunks: Sequence[tuple[Any, Bools]]) -> dict[str, Floats]:
    """Fit n-gram weights for opening and closing what `name` says, such as `a document of news`.

    Each chunk is the n-gram matrix of some whole documents, with a mask of the sentences that open one.
    """
    from scipy.sparse import vstack

    matrices, masks = zip(*chunks, strict=True)
    matrix, opens = vstack(matrices, "csr"), np.concatenate(masks)
    prior_odds = np.full(len(opens), np.log((opens.sum() + 1) / ((~opens).sum() + 1)))
    return {
        f"{side} {name}": _fit(matrix, np.roll(opens, offset), np.ones(len(opens)), prior_odds, 4)
        for side, offset in _SIDES.items()
    }


def _fit(matrix: Any, labels: Bools, weights: Floats, offsets: Floats, penalty: float) -> Floats:
    weights = subsampled(labels, weights)
    rows = np.flatnonzero(weights)
    matrix = matrix[rows]
    columns = np.flatnonzero(np.bincount(matrix.indices, minlength=matrix.shape[1]) >= _MIN_SENTENCES)
    fitted, penalties = np.zeros(matrix.shape[1], np.float32), np.full(len(columns) + 1, penalty)
    fitted[columns] = logistic(
        matrix[:, columns], labels[rows], offsets[rows], weights[rows], penalties, _STEPS
    )[:-1]
    return fitted
