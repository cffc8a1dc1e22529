"""An ensemble of decision trees whose leaf values are summed, scored with NumPy alone."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.arrays import Floats, Ints
from workbench.models.archive import ModelState, require
from workbench.models.features import Contribution, DenseFeatures

LEAF = -1
MAX_LEAVES = 64
_CHUNK_CELLS = 1 << 17  # rows times trees at a time: what stays in a processor's cache


@dataclass(frozen=True, eq=False)
class Forest:
    """The nodes of all trees, each tree in pre-order, so that a node's left child is the next node.

    A row goes left where its `names[features[node]]` is at most `thresholds[node]`.
    """

    names: Sequence[str]
    roots: Ints
    features: Ints
    """`LEAF` for a leaf."""
    thresholds: Floats
    rights: Ints
    values: Floats
    """A leaf's score, and for any other node the mean score of the training rows that reached it."""

    @classmethod
    def from_state(cls, state: ModelState) -> Forest:
        """Return the forest stored in `state`. Raises ValueError if it is unsound."""
        names, features = state.names("names"), state.array("features", "i", None)
        size = len(features)
        roots, rights = state.array("roots", "i", None), state.array("rights", "i", size)
        require(((features >= LEAF) & (features < len(names))).all(), "a tree tests an unknown feature")
        require(len(roots) and roots[0] == 0 and (np.diff(roots, append=size) > 0).all(), "a tree is empty")
        splits = np.flatnonzero(features != LEAF)
        ends = np.append(roots[1:], size)[np.searchsorted(roots, splits, "right") - 1]
        require(((rights[splits] > splits + 1) & (rights[splits] < ends)).all(), "a tree is not a tree")
        require(np.add.reduceat(features == LEAF, roots).max() <= MAX_LEAVES, "a tree is too large")
        thresholds, values = state.array("thresholds", "f", size), state.array("values", "f", size)
        return cls(names, roots, features, thresholds, rights, values)

    def to_state(self) -> ModelState:
        """Return the forest in the form in which it is stored."""
        arrays = ("roots", "features", "thresholds", "rights", "values")
        return ModelState({name: getattr(self, name) for name in arrays}, {"names": list(self.names)})

    def scores(self, inputs: DenseFeatures, size: int) -> Floats:
        """Return the score of each of `size` rows. A feature that `inputs` lacks counts as 0."""
        tests, leaves = self._leaf_masks
        bins = [  # a feature has few thresholds, and comparing with all is faster than a binary search
            (masks, (np.broadcast_to(inputs.get(name, 0), size) > thresholds[:, None]).sum(0, np.uint16))
            for name, thresholds, masks in tests
        ]
        trees, width = leaves.shape
        leaf_offsets = np.arange(trees) * width - 1
        scores = np.empty(size)
        step = max(_CHUNK_CELLS // trees, 1)
        for start in range(0, size, step):
            rows = slice(start, min(start + step, size))
            reachable = np.full((rows.stop - start, trees), (1 << width) - 1, f"u{width // 8}")
            for masks, binned in bins:
                reachable &= masks.take(binned[rows], axis=0)
            reached = np.bitwise_count(reachable ^ (reachable - 1))  # the place of the lowest bit, from 1
            scores[rows] = leaves.take(reached + leaf_offsets).sum(axis=1)
        return scores

    def contributions(self, inputs: DenseFeatures, row: int) -> tuple[float, list[Contribution]]:
        """Return the mean score, and how far the splits on each feature moved this row's score from it."""
        values = np.array([inputs[name][row] if name in inputs else 0 for name in self.names], float)
        amounts = np.zeros(len(self.names))
        nodes = self.roots
        while len(nodes := nodes[self.features[nodes] != LEAF]):
            tested = self.features[nodes]
            children = np.where(values[tested] <= self.thresholds[nodes], nodes + 1, self.rights[nodes])
            np.add.at(amounts, tested, self.values[children] - self.values[nodes])
            nodes = children
        contributions = [
            Contribution(self.names[index], float(values[index]), float(amounts[index]))
            for index in np.flatnonzero(amounts).tolist()
        ]
        return float(self.values[self.roots].sum()), contributions

    @cached_property
    def _leaf_masks(self) -> tuple[list[tuple[str, Floats, Ints]], Floats]:
        """Return each feature's thresholds with a bit mask of reachable leaves for each bin, and the leaves.

        A failed test rules out the leaves to its left, and a row ends in the leftmost leaf that no test
        ruled out (QuickScorer, Lucchese et al.). benchmarks/trees.py compares this with a plain walk.
        """
        is_leaf = self.features == LEAF
        tree = np.searchsorted(self.roots, np.arange(len(is_leaf)), "right") - 1
        leaves_before = np.cumsum(is_leaf) - is_leaf
        leaf_rank = (leaves_before - leaves_before[self.roots][tree]).astype(np.uint64)
        width = max(8, 1 << int(leaf_rank.max()).bit_length())
        leaves = np.zeros((len(self.roots), width))
        leaves[tree[is_leaf], leaf_rank[is_leaf]] = self.values[is_leaf]
        tests = []
        for feature, name in enumerate(self.names):
            if len(splits := np.flatnonzero(self.features == feature)):
                thresholds, ranks = np.unique(self.thresholds[splits], return_inverse=True)
                masks = np.full((len(thresholds) + 1, len(self.roots)), (1 << width) - 1, f"u{width // 8}")
                left = (np.uint64(1) << leaf_rank[self.rights[splits]]) - (np.uint64(1) << leaf_rank[splits])
                np.bitwise_and.at(masks, (ranks + 1, tree[splits]), ~left.astype(masks.dtype))
                tests.append((name, thresholds, np.bitwise_and.accumulate(masks)))
        return tests, leaves
