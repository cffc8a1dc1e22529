"""Fitting a `Network`. scikit-learn's MLP has no convolutions, dropout or offsets."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.arrays import Bools, Floats, Ints
from workbench.models.features import DenseFeatures
from workbench.models.fitting import logistic
from workbench.models.network import MAX_Z_SCORE, POSITION, Network, backpropagate, convolve
from workbench.models.scorer import probability

_UNITS, _LAYERS = 64, 4
_RUN_LENGTH, _MAX_RUNS = 64, 12  # a minibatch holds runs of consecutive rows
_EPOCHS, _MIN_STEPS = 10, 150  # an epoch draws a row as often as its weight says
_LEARNING_RATE, _WARM_UP_STEPS, _WEIGHT_DECAY = 0.005, 50, 0.5
_INPUT_DROPOUT, _HIDDEN_DROPOUT = 0.15, 0.2
_INPUT_NOISE = 0.2  # standard deviations, added to each input that is not boolean
_TRUE_VALUE = 0.32  # at 1, the many rare boolean inputs let a network memorise a small dataset
_SKIP_PENALTY = 10
_LEVELS = 25  # to a standard deviation, so that an input takes one byte


@dataclass(frozen=True, eq=False)
class NetworkInputs:
    """Dense features, standardised once for any number of networks. Boolean ones are not centred."""

    names: Sequence[str]
    is_numeric: Bools
    means: Floats
    deviations: Floats
    quantised: Ints
    positions: Ints

    @classmethod
    def of(cls, features: DenseFeatures) -> NetworkInputs:
        """Return all columns but `POSITION` as inputs."""
        names = [name for name in features if name != POSITION]
        means, deviations = np.zeros(len(names), np.float32), np.full(len(names), 1 / _TRUE_VALUE, np.float32)
        is_numeric = np.array([features[name].dtype != bool for name in names])
        quantised = np.empty((len(names), len(features[POSITION])), np.int8)
        for index, column in enumerate(map(features.__getitem__, names)):
            if is_numeric[index]:
                means[index], deviations[index] = column.mean(dtype=float), column.std(dtype=float) + 1e-3
            z_scores = ((column - means[index]) / deviations[index]).clip(-MAX_Z_SCORE, MAX_Z_SCORE)
            quantised[index] = np.rint(_LEVELS * z_scores)
        return cls(
            names, is_numeric, means, deviations, quantised.T.copy(), features[POSITION].astype(np.intp)
        )


def fit_network(
    inputs: NetworkInputs, targets: Bools, emphases: Floats, weights: Floats, offsets: Floats, seed: int
) -> Network:
    """Fit one network by AdamW. It gives the log odds of the first column of `targets`, less `offsets`.

    The other columns are auxiliary tasks, which only shape the hidden units. Runs of rows are drawn
    by `weights`, and each cell of `targets` then counts as much as its cell of `emphases`.
    """
    random, width = np.random.default_rng(seed), len(inputs.names)
    base_rates, is_main = (weights @ targets + 1) / (weights.sum() + 2), np.arange(targets.shape[1]) == 0
    initial = (
        random.normal(0, 0.7 / width**0.5, (width, _UNITS)),
        random.normal(0, 0.5 / (3 * _UNITS) ** 0.5, (_LAYERS, 1, 3 * _UNITS, _UNITS)),
        random.normal(0, 0.3 / _UNITS**0.5, (_UNITS, len(is_main))),
        np.log(base_rates / (1 - base_rates)) - offsets.mean() * is_main,
    )
    parameters = [array.astype(np.float32) for array in initial]
    hidden_weights, kernels, output_weights, bias = parameters
    moments = [np.zeros((2, *array.shape), np.float32) for array in initial]

    total_runs = int(_EPOCHS * weights.sum()) // _RUN_LENGTH
    runs = min(total_runs // (2 * _MIN_STEPS) + 2, _MAX_RUNS)
    steps, size = max(total_runs // runs, _MIN_STEPS), runs * _RUN_LENGTH
    middles = random.choice(len(targets), (steps, runs), p=weights / weights.sum()).repeat(
        _RUN_LENGTH, axis=1
    )
    in_run, sequences = np.arange(size) % _RUN_LENGTH, np.cumsum(inputs.positions == 0)
    noise = _slices(
        random, random.normal(0, _INPUT_NOISE * _LEVELS, (9 * size, width)) * inputs.is_numeric, size
    )
    drop_inputs = _dropout(random, size, width, _INPUT_DROPOUT, 1 / _LEVELS)
    drop_hidden = _dropout(random, size, _UNITS, _HIDDEN_DROPOUT, 1)
    for step, middle in enumerate(middles, 1):
        rows = (middle + in_run - _RUN_LENGTH // 2) % len(targets)
        minibatch = (inputs.quantised[rows] + noise()) * drop_inputs()
        positions = np.minimum(inputs.positions[rows], in_run)
        first = np.maximum(minibatch @ hidden_weights, 0)
        (last,), layers = convolve(first[None], kernels, positions, drop_hidden)
        is_counted = (weights[rows] > 0) & (sequences[rows] == sequences[middle])
        errors = probability(last @ output_weights + bias + offsets[rows, None] * is_main) - targets[rows]
        errors = (errors * emphases[rows] * is_counted[:, None] / size).astype(np.float32)
        (at_first,), at_kernels = backpropagate(errors[None] @ output_weights.T, kernels, positions, layers)
        gradients = minibatch.T @ (at_first * (first > 0)), at_kernels, last.T @ errors, errors.sum(axis=0)
        learning_rate = _LEARNING_RATE * min(step / _WARM_UP_STEPS, 1 - step / steps)
        for parameter, gradient, (mean, square) in zip(parameters, gradients, moments, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            parameter *= 1 - learning_rate * _WEIGHT_DECAY * (parameter is not bias)
            parameter -= learning_rate * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-7)
    per_feature = inputs.means, inputs.deviations, np.zeros(width, np.float32)
    hidden = hidden_weights, np.zeros(_UNITS, np.float32)
    return Network(inputs.names, *per_feature, *hidden, output_weights[:, 0], kernels, float(bias[0]))


def ensemble(members: Sequence[Network]) -> Network:
    """Return one network that gives the mean score of several, which were fitted on the same inputs."""
    return replace(
        members[0],
        hidden_weights=np.hstack([member.hidden_weights for member in members]),
        hidden_biases=np.hstack([member.hidden_biases for member in members]),
        output_weights=np.hstack([member.output_weights for member in members]) / len(members),
        kernels=np.hstack([member.kernels for member in members]),
        bias=float(np.mean([member.bias for member in members])),
    )


def calibrate(
    network: Network,
    inputs: NetworkInputs,
    names: Sequence[str],
    labels: Bools,
    scores: Floats,
    weights: Floats,
) -> tuple[Network, Floats]:
    """Add a linear term over the named inputs, fitted to the errors of cross-validated `scores`.

    Return the network with that term as its skip weights, and the scores with it.
    """
    from scipy.sparse import csr_array

    columns = [inputs.names.index(name) for name in names]
    z_scores = inputs.quantised[:, columns] / _LEVELS
    penalties = _SKIP_PENALTY / np.append(inputs.deviations[columns], 1) ** 2
    fitted, skip_weights = (
        logistic(csr_array(z_scores), labels, scores, weights, penalties),
        network.skip_weights.copy(),
    )
    skip_weights[columns] = fitted[:-1]
    calibrated = replace(network, skip_weights=skip_weights, bias=network.bias + float(fitted[-1]))
    return calibrated, scores + z_scores @ fitted[:-1] + fitted[-1]


def _dropout(
    random: np.random.Generator, rows: int, width: int, rate: float, scale: float
) -> Callable[[], Floats]:
    """Return a source of dropout masks, which also multiply by `scale`."""
    return _slices(random, (random.random((9 * rows, width), np.float32) > rate) * (scale / (1 - rate)), rows)


def _slices(random: np.random.Generator, pool: Floats, rows: int) -> Callable[[], Floats]:
    """Return a source of random slices of a pool of random numbers, which is cheaper than a new draw."""
    pool = pool.astype(np.float32)
    return lambda: pool[random.integers(len(pool) - rows) :][:rows]
