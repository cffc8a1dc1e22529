"""A small convolutional network over the dense features of a sequence, scored with NumPy alone."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.arrays import Floats, Ints, weighted_sums
from workbench.models.archive import ModelState, require
from workbench.models.features import Contribution, DenseFeatures

POSITION = "position in the sequence"
"""The column that numbers the rows of each sequence from 0. No convolution reaches into another sequence."""
MAX_Z_SCORE = 5
"""Standardised inputs are clipped to this many standard deviations from the mean."""
_CHUNK_ROWS = 768
_MAX_LAYERS = 6
_KEYS = ("means", "spreads", "direct", "inner", "thresholds", "outer", "kernels")  # in the model file


@dataclass(frozen=True, eq=False)
class Network:
    """An ensemble of networks: a layer of ReLU units on each row, then residual dilated convolutions."""

    names: Sequence[str]
    means: Floats
    deviations: Floats
    skip_weights: Floats
    hidden_weights: Floats
    """A row for each feature, and a column for each hidden unit of each member in turn."""
    hidden_biases: Floats
    output_weights: Floats
    kernels: Floats
    """By layer, member, input (the units of an earlier row, this row and a later one) and unit."""
    bias: float

    @classmethod
    def from_state(cls, state: ModelState) -> Network:
        """Return the network stored in `state`. Raises ValueError if it is unsound."""
        names, output_weights = state.names("names"), state.array("outer", "f", None)
        means, deviations, skip = (state.array(key, "f", len(names)) for key in _KEYS[:3])
        require(names and (deviations > 0).all(), "a standard deviation is not positive")
        units = len(output_weights)
        hidden = state.array("inner", "f", len(names), units), state.array("thresholds", "f", units)
        kernels = np.zeros((0, 1, 3 * units, units), np.float32)
        if "kernels" in state.arrays:
            kernels = state.array("kernels", "f", None, None, None, None)
        layers, members, inputs, width = kernels.shape
        fits = layers <= _MAX_LAYERS and inputs == 3 * width and members * width == units > 0
        require(fits, "kernels has the wrong shape")
        return cls(names, means, deviations, skip, *hidden, output_weights, kernels, state.number("bias"))

    def to_state(self) -> ModelState:
        """Return the network in the form in which it is stored."""
        per_feature = self.means, self.deviations, self.skip_weights
        layers = self.hidden_weights, self.hidden_biases, self.output_weights, self.kernels
        arrays = dict(zip(_KEYS, per_feature + layers, strict=True))
        return ModelState(arrays, {"names": list(self.names), "bias": self.bias})

    def scores(self, features: DenseFeatures, size: int) -> Floats:
        """Return the log odds of each of `size` rows."""
        scores, project = np.empty(size), self._projection(features)
        for start in range(0, size, _CHUNK_ROWS):
            rows = self._with_context(start, start + _CHUNK_ROWS, size)
            sums = project(rows)
            hidden = self._by_member(np.maximum(sums[:, :-1] + self.hidden_biases, 0))
            hidden, _ = convolve(hidden, self.kernels, features[POSITION][rows])
            outputs = (hidden @ self._by_member(self.output_weights[None]).mT).sum(axis=(0, 2)) + sums[:, -1]
            scores[start : start + _CHUNK_ROWS] = outputs[start - rows.start :][:_CHUNK_ROWS]
        return scores + self.bias

    def _projection(self, features: DenseFeatures) -> Callable[[slice], Floats]:
        """Return a function that gives some rows' inputs to each hidden unit and, last, to the output.

        Most features are flags that few rows have, so those are summed as a sparse matrix.
        """
        weights = np.column_stack([self.hidden_weights, self.skip_weights])
        is_flag = np.array([name in features and features[name].dtype == bool for name in self.names])
        is_flag &= self.means == 0
        flags, measures = np.flatnonzero(is_flag), np.flatnonzero(~is_flag)
        table = np.array([features[self.names[index]] for index in flags.tolist()], bool)
        table = table.reshape(len(flags), len(features[POSITION]))
        z_scores, measure_weights = np.minimum(1 / self.deviations, MAX_Z_SCORE), weights[measures]

        def project(rows: slice) -> Floats:
            owners, raised = np.divmod(np.flatnonzero(table[:, rows].T), max(len(flags), 1))
            bounds = owners.searchsorted(np.arange(rows.stop - rows.start + 1))
            sums = weighted_sums(weights, flags[raised], z_scores[flags[raised]], bounds)
            return sums + self._standardised(features, rows, measures) @ measure_weights

        return project

    def contributions(self, features: DenseFeatures, row: int) -> tuple[float, list[Contribution]]:
        """Return the score of an average row, and what each feature of this row and those near it added.

        The convolutions have no biases, so gradient times input sums to their output. A first-layer
        unit's change is shared in proportion to the features' input to it (DeepLIFT's rescale rule).
        """
        rows = self._with_context(row, row + 1, len(features[POSITION]))
        inputs = self._standardised(features, rows, np.arange(len(self.names)))
        positions = features[POSITION][rows]
        changes, resting = inputs @ self.hidden_weights, np.maximum(self.hidden_biases, 0)
        activations = np.maximum(changes + self.hidden_biases, 0)
        _, layers = convolve(self._by_member(activations), self.kernels, positions)
        is_row = (np.arange(rows.start, rows.stop) == row)[:, None]
        at_output = self._by_member(is_row * self.output_weights)
        gradient = np.hstack(list(backpropagate(at_output, self.kernels, positions, layers)[0]))
        multipliers = gradient * (activations - resting) / np.where(changes == 0, 1, changes)
        amounts = inputs * (multipliers @ self.hidden_weights.T + is_row * self.skip_weights)
        contributions = [
            Contribution(name, float(features[name][index]), amount, index - row)
            for index, row_amounts in enumerate(amounts.tolist(), rows.start)
            for name, amount in zip(self.names, row_amounts, strict=True)
            if amount
        ]
        return float(gradient.sum(axis=0) @ resting) + self.bias, contributions

    @property
    def reach(self) -> int:
        """How many rows on either side bear on a row's score."""
        return (1 << len(self.kernels)) - 1

    def _with_context(self, start: int, stop: int, size: int) -> slice:
        return slice(max(start - self.reach, 0), min(stop + self.reach, size))

    def _by_member(self, hidden: Floats) -> Floats:
        return hidden.reshape(len(hidden), self.kernels.shape[1], -1).swapaxes(0, 1)

    def _standardised(self, features: DenseFeatures, rows: slice, columns: Ints) -> Floats:
        """Return the clipped z-scores of some rows and columns. A missing feature counts as average."""
        inputs = np.empty((len(columns), rows.stop - rows.start), np.float32)
        for values, column in zip(inputs, columns.tolist(), strict=True):
            values[:] = (
                features[name][rows] if (name := self.names[column]) in features else self.means[column]
            )
        inputs -= self.means[columns, None]
        inputs /= self.deviations[columns, None]
        return inputs.clip(-MAX_Z_SCORE, MAX_Z_SCORE, out=inputs).T


def convolve(
    hidden: Floats, kernels: Floats, positions: Floats | Ints, dropout: Callable[[], Floats] | None = None
) -> tuple[Floats, list[tuple[Floats, Floats]]]:
    """Apply residual convolutions to `hidden` (by member, row and unit), where layer i looks 2**i rows away.

    Return the result, and each layer's inputs and the slopes of its units, which `backpropagate` needs.
    """
    width, layers = hidden.shape[2], []
    for layer, kernel in enumerate(kernels):
        step = 1 << layer
        inputs = np.zeros((*hidden.shape[:2], 3 * width), hidden.dtype)
        inputs[:, step:, :width], inputs[:, :-step, -width:] = hidden[:, :-step], hidden[:, step:]
        inputs[:, :, width:-width] = hidden
        apart = np.flatnonzero(positions[step:] < step)
        inputs[:, apart + step, :width] = inputs[:, apart, -width:] = 0
        sums = inputs @ kernel
        slopes = (sums > 0) * dropout() if dropout else sums > 0
        sums *= slopes
        hidden = np.add(sums, hidden, out=sums)
        layers.append((inputs, slopes))
    return hidden, layers


def backpropagate(
    gradient: Floats, kernels: Floats, positions: Floats | Ints, layers: Sequence[tuple[Floats, Floats]]
) -> tuple[Floats, Floats]:
    """Return the gradients at the input of `convolve` and at its kernels, given that at its result."""
    width, at_kernels = gradient.shape[2], np.empty_like(kernels)
    for layer, (inputs, slopes) in reversed(list(enumerate(layers))):
        step, at_sums = 1 << layer, gradient * slopes
        at_kernels[layer], at_inputs = inputs.mT @ at_sums, at_sums @ kernels[layer].mT
        apart = np.flatnonzero(positions[step:] < step)
        at_inputs[:, apart + step, :width] = at_inputs[:, apart, -width:] = 0
        gradient = gradient + at_inputs[:, :, width:-width]
        gradient[:, :-step] += at_inputs[:, step:, :width]
        gradient[:, step:] += at_inputs[:, :-step, -width:]
    return gradient, at_kernels
