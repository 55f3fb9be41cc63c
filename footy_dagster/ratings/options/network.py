"""A small neural network that picks one of each scene's players, by a softmax over them.

LightGBM does this a little worse in four times as long, and scikit-learn's networks have no loss over groups of rows.
With one row to a scene, which may be left unpicked, it is an ordinary classifier.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from footy_dagster.ratings.arrays import Flags, Floats, Integers
from footy_dagster.ratings.features import Features
from footy_dagster.ratings.options.linear import shares

SCENES_A_STEP, FEWEST_STEPS = 128, 400
# Inputs that are never negative and reach past this are lengths and counts, whose logarithms serve better.
LONG_TAIL = 3


class Training(NamedTuple):
    hidden: tuple[int, ...]
    epochs: int
    rate: float
    decay: float


def _clipped(matrix: Floats, low: Floats, high: Floats) -> Floats:
    """Nothing is stranger to the network than what it has seen."""
    np.fmin(np.fmax(matrix, low, out=matrix), high, out=matrix)
    for row in np.flatnonzero((low >= 0) & (high > LONG_TAIL)):
        np.log1p(matrix[row], out=matrix[row])
    return matrix


def _layers(flat: Floats, sizes: Integers) -> list[Floats]:
    """Views of one array: each layer's weights, with its biases as the last row."""
    shapes = [(inputs + 1, outputs) for inputs, outputs in pairwise(sizes)]
    parts = np.split(flat, np.cumsum([np.prod(shape) for shape in shapes])[:-1])
    return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]


def _forward(layers: list[Floats], inputs: Floats) -> list[Floats]:
    values = [inputs]
    for layer in layers:
        sums = values[-1] @ layer[:-1]
        sums += layer[-1]
        values.append(sums if layer is layers[-1] else np.maximum(sums, 0, out=sums))
    return values


def _batches(scene: Integers, epochs: int, random: np.random.Generator) -> Iterator[tuple[Integers, Integers]]:
    """The rows of some whole scenes, and their scenes numbered from zero."""
    _, first, size = np.unique(scene, return_index=True, return_counts=True)
    for _ in range(epochs):
        order = random.permutation(len(first))
        ends = size[order].cumsum()
        rows = np.repeat(first[order] + size[order] - ends, size[order]) + np.arange(ends[-1])
        group = np.repeat(np.arange(len(order)) % SCENES_A_STEP, size[order])
        cuts = ends[SCENES_A_STEP - 1 : -1 : SCENES_A_STEP]
        yield from zip(np.split(rows, cuts), np.split(group, cuts), strict=True)


@dataclass(frozen=True)
class Network:
    """`scale` has each input's least, greatest, mean and spread. `nobody` is 1 if a scene may have no row picked."""

    names: np.ndarray
    scale: Floats
    sizes: Integers
    weights: Floats
    nobody: float

    @classmethod
    def fit(cls, features: Features, scene: Integers, picked: Flags, training: Training) -> "Network":
        """By AdamW. A scene's rows stand together."""
        sample = np.array([values[:: len(scene) // 30_000 + 1] for values in features.values()], np.float32)
        low, high = np.percentile(np.nan_to_num(sample), [0.1, 99.9], axis=1, keepdims=True).astype(np.float32)
        sample = _clipped(sample, low, high)
        scale = np.array([low, high, sample.mean(axis=1)[:, None], sample.std(axis=1)[:, None].clip(0.2)])
        sizes, scenes = np.array([len(features), *training.hidden, 1]), len(np.unique(scene))
        weights, gradient, mean, square = np.zeros((4, (sizes[:-1] + 1) @ sizes[1:]), np.float32)
        network = cls(np.array(list(features)), scale, sizes, weights, float(picked.sum() < scenes))
        layers, gradients, random = _layers(weights, sizes), _layers(gradient, sizes), np.random.default_rng(0)
        for layer in layers:
            layer[:-1] = random.normal(0, 0.7 / np.sqrt(len(layer)), layer[:-1].shape)

        inputs, an_epoch = np.ascontiguousarray(network._inputs(features)), -(-scenes // SCENES_A_STEP)
        epochs = max(training.epochs, FEWEST_STEPS // an_epoch)
        for step, (rows, group) in enumerate(_batches(scene, epochs, random), 1):
            *values, odds = _forward(layers, inputs[rows])
            error = ((shares(odds[:, 0], group, network.nobody) - picked[rows]) / SCENES_A_STEP)[:, None]
            error = error.astype(np.float32)
            for layer, own, below in zip(layers[::-1], gradients[::-1], values[::-1], strict=True):
                own[:-1], own[-1] = below.T @ error, np.ones(len(rows), np.float32) @ error
                if layer is not layers[0]:
                    error = np.dot(error, layer[:-1].T)
                    error *= below > 0
            done = step / (epochs * an_epoch)
            rate = training.rate * min(10 * done, 1.01 - done)
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            weights -= rate * ((1 - 0.99**step) ** 0.5 * mean / (np.sqrt(square) + 1e-7) + training.decay * weights)
        return network

    def _inputs(self, features: Features) -> Floats:
        low, high, mean, spread = self.scale
        matrix = _clipped(np.array([features[name] for name in self.names], np.float32), low, high)
        matrix -= mean
        matrix /= spread
        return matrix.T

    def predict(self, features: Features, scene: Integers) -> Floats:
        """Each row's chance of being the one that is picked in its scene."""
        odds = _forward(_layers(self.weights, self.sizes), self._inputs(features))[-1]
        return shares(odds[:, 0], scene, self.nobody)

    def save(self, file: Path) -> None:
        np.savez(file, **vars(self))

    @classmethod
    def load(cls, file: Path) -> "Network":
        with np.load(file) as saved:
            return cls(**saved)
