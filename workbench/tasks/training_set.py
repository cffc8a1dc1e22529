"""An annotated corpus to learn from, with the fold and the weight of each document."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.arrays import Bools, Floats, Ints, bounds_of
from workbench.corpus.corpus import Corpus
from workbench.corpus.outline import gold_outline, has_gold_phrases, has_gold_segments
from workbench.features.sliding import sliding_means
from workbench.tasks.boundaries.units import SegmentationUnits
from workbench.tasks.datasets import fingerprints

_PRIOR_STRENGTH = 8.0
_LEAST_NEW_SHARE = 0.1


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """A corpus with gold layers and firings. Arrays have a value for each of its segmentation units."""

    corpus: Corpus
    folds: Sequence[int]
    """The fold of each document, for tasks that cross-validate as they fit."""

    @cached_property
    def document_weights(self) -> list[float]:
        """The weights by which a dataset counts as the root of its size, so that none drowns the others."""
        sizes = Counter[str]()
        for document in self.corpus.documents:
            sizes[document.dataset] += len(document)
        return [min((10_000 / sizes[document.dataset]) ** 0.5, 3.0) for document in self.corpus.documents]

    def prior_strength(self, seen: Collection[str]) -> float:
        """Return by how much to multiply the penalty on changing a weight that was fitted on `seen`.

        Documents that the weight was fitted on would count twice, so they move it far less than new ones.
        """
        is_new = [key not in seen for document in self.corpus.documents for key in fingerprints(document)]
        return _PRIOR_STRENGTH / max(sum(is_new) / len(is_new), _LEAST_NEW_SHARE)

    @cached_property
    def units(self) -> SegmentationUnits:
        """The units between which a boundary can fall."""
        return SegmentationUnits.of(self.corpus)

    def each(self, values: Sequence[object]) -> np.ndarray:
        """Return a value for each unit, from one for each document."""
        return np.array(values)[self.units.corpus.document_of]

    @cached_property
    def fold_of(self) -> Ints:
        """The fold of each unit."""
        return self.each(self.folds)

    @cached_property
    def opens(self) -> Bools:
        """Whether each unit opens a gold segment. A boundary inside a unit counts for the next."""
        units, units_before = self.units.corpus, bounds_of(self.units.opens.view(np.uint8))
        opens = np.zeros(len(units) + 1, bool)
        for first, document in zip(self.corpus.document_bounds, self.corpus.documents, strict=False):
            opens[units_before[first + np.array(gold_outline(document).boundaries, np.intp)]] = True
        return opens[:-1] & (units.positions > 0)

    @cached_property
    def passage_edges(self) -> tuple[Bools, Bools]:
        """Whether each unit has a gold topic phrase, and whether it ends the passage of one."""
        unit_of, edges = np.cumsum(self.units.opens) - 1, np.zeros((2, len(self.units.corpus)), bool)
        for first, document in zip(self.corpus.document_bounds, self.corpus.documents, strict=False):
            for phrase in gold_outline(document).phrases:
                edges[[0, 1], unit_of[[first + phrase.sentence, first + phrase.passage[-1]]]] = True
        return edges[0], edges[1]

    @cached_property
    def has_phrases(self) -> Bools:
        """Whether each unit's document is labelled with topic phrases."""
        return self.each(list(map(has_gold_phrases, self.corpus.documents)))

    @cached_property
    def weights(self) -> Floats:
        """The weight of the gap before each unit: 0 at a document's start, or if no sections are labelled."""
        weights: Floats = self.each(self.document_weights) * (self.units.corpus.positions > 0)
        return weights * self._is_sectioned

    @cached_property
    def has_paragraphs(self) -> Bools:
        """Whether the text around each unit has paragraph breaks other than at its boundaries."""
        units = self.units.corpus
        return sliding_means(units, units.paragraphs & ~self.opens & (units.positions > 0), 100) > 0.02

    def usual_odds(self, labels: Bools) -> Floats:
        """Return the log odds of a label in each unit's dataset, which no feature should be learned from."""
        names = [document.dataset for document in self.corpus.documents]
        datasets = self.each(np.unique(names, return_inverse=True)[1].tolist())
        positive, negative = (np.bincount(datasets, side & self._is_sectioned) for side in (labels, ~labels))
        odds: Floats = np.log((positive + 1) / (negative + 1))[datasets]
        return odds

    @cached_property
    def _is_sectioned(self) -> Bools:
        return self.each(list(map(has_gold_segments, self.corpus.documents)))
