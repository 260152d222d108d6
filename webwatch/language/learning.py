"""Makes the subjects' model from lessons and from text that nobody has labelled.

Two sets of weights are added together. The first says how much likelier each feature is in a subject's
texts than in all texts; it starts from the texts that use a subject's own words, and labels the rest
in a few rounds. Text on no subject is no likelier in any, so it gets none. The second is a
support-vector machine fitted to the lessons alone.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from webwatch.language.subjects import Evidence, Floats
from webwatch.model.language import SubjectModel

VERSION = 1
"""Raise it when features or weights change their meaning, so that stored models are made again."""
MAX_FEATURES = 100_000
MAX_WEIGHTS = 3_000_000
"""The rarest features are dropped past either limit, which keeps a model under 10 MB."""
ROUNDS, EPOCHS = 7, 4
TEXTS_AT_ONCE = 100
SMOOTHING = 1.5
"""How much use of a feature it takes before its share among subjects is believed."""
LESSON_WEIGHT = 5.0
"""Of the support-vector machine against the likelihood ratios."""
COST = 0.3
"""Of a missed margin. At this cost one lesson moves the texts like it, but not all that share a word."""


class Example(NamedTuple):
    evidence: Evidence
    labels: Sequence[int] | None = None
    """Its subjects' columns, if they are known."""
    taught: bool = False


class _Matrix(NamedTuple):
    """Sparse: the text, the feature and the value of each entry, in order of text."""

    texts: NDArray[np.int32]
    features: NDArray[np.int32]
    values: Floats
    shape: tuple[int, int]

    def bounds(self) -> NDArray[np.intp]:
        """Where each text's entries start, and then where the last end."""
        return np.searchsorted(self.texts, np.arange(self.shape[0] + 1, dtype=np.int32))

    def by_text(self, weights: Floats) -> Floats:
        """Each text's sum of its values times their features' weights, for each column."""
        sums, bounds = np.zeros((self.shape[0], weights.shape[1]), np.float32), self.bounds()
        filled = np.flatnonzero(np.diff(bounds))
        for first in range(0, len(filled), TEXTS_AT_ONCE):
            rows = filled[first : first + TEXTS_AT_ONCE]
            entries = slice(bounds[rows[0]], bounds[rows[-1] + 1])
            products = weights.take(self.features[entries], axis=0) * self.values[entries, None]
            sums[rows] = np.add.reduceat(products, bounds[rows] - entries.start)
        return sums

    def by_feature(self, labels: Floats) -> Floats:
        """Each feature's sum of its values times their texts' labels, for each column. Most labels are 0."""
        sums, lengths = np.zeros((self.shape[1], labels.shape[1]), np.float32), np.diff(self.bounds())
        for column, label in enumerate(labels.T):
            entries = np.flatnonzero(np.repeat(label > 0, lengths))
            products = self.values[entries] * label[self.texts[entries]]
            sums[:, column] = np.bincount(self.features[entries], products, self.shape[1])
        return sums


def train(examples: Iterable[Example], subjects: int) -> SubjectModel:
    vocabulary: defaultdict[str, int] = defaultdict(count().__next__)
    features, values, lengths = array("i"), array("f"), []
    mentioned, given, taught = [], [], []
    for evidence, columns, is_taught in examples:
        features.extend(map(vocabulary.__getitem__, evidence.features))
        values.extend(evidence.features.values())
        lengths.append(len(evidence.features))
        mentioned.append(evidence.mentions)
        given.append(columns)
        taught.append(is_taught)
    texts = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    counted = _Matrix(texts, np.asarray(features), np.asarray(values), (len(lengths), len(vocabulary)))
    matrix, kept, rarity = _weighted(counted, min(MAX_FEATURES, MAX_WEIGHTS // subjects))

    labels, mentions = np.zeros((2, len(given), subjects), np.float32)
    for row, (columns, strengths) in enumerate(zip(given, mentioned, strict=True)):
        for column in columns or ():
            labels[row, column] = 1
        for column, strength in strengths.items():
            mentions[row, column] = strength
    lessons, unknown = np.flatnonzero(taught), np.array([columns is None for columns in given], bool)
    trust = 1 / (1 + labels[lessons].sum(axis=0) / 200)
    weights, threshold = _spread(matrix, labels.copy(), unknown, lessons, mentions * trust)
    if len(lessons):
        weights += LESSON_WEIGHT * _margins(matrix, labels, lessons)

    names = list(vocabulary)
    return SubjectModel(
        id="",
        features=[names[feature] for feature in kept],
        rarity=rarity.astype("<f2").tobytes(),
        weights=weights.astype("<f2").tobytes(),
        trust=trust.tolist(),
        threshold=threshold,
    )


def _weighted(counted: _Matrix, most: int) -> tuple[_Matrix, NDArray[np.intp], Floats]:
    """Rows of unit length, weighted by rarity, over the commonest features; those features; their rarity."""
    texts, features, values, (rows, width) = counted
    uses = np.bincount(features, minlength=width + 1)  # the last is any unknown feature
    rarity = (1 + np.log((rows + 1) / (uses + 1))).astype(np.float32)
    values = values * rarity[features]
    values /= np.sqrt(np.bincount(texts, values**2))[texts]
    kept = np.argsort(-uses[:-1], kind="stable")[:most]
    renumbered = np.full(width, -1, np.int32)
    renumbered[kept] = np.arange(len(kept))
    stays = renumbered[features] >= 0
    matrix = _Matrix(texts[stays], renumbered[features[stays]], values[stays], (rows, len(kept)))
    return matrix, kept, rarity[[*kept, width]]


def _spread(
    matrix: _Matrix, labels: Floats, unknown: NDArray[np.bool_], lessons: NDArray[np.intp], mentions: Floats
) -> tuple[Floats, float]:
    """Log likelihood ratios for each feature and subject, and the score that earns a subject."""
    everywhere = matrix.by_feature(np.ones((len(labels), 1), np.float32))
    standing = np.ones((len(labels), 1), np.float32)
    standing[lessons] = 10
    present = matrix._replace(values=np.ones_like(matrix.values))
    weights = np.zeros((matrix.shape[1], labels.shape[1]), np.float32)
    threshold = _threshold(0, 0)
    for _ in range(ROUNDS if unknown.any() else 1):
        scores = (mentions + matrix.by_text(weights))[unknown]
        labels[unknown] = (scores == scores.max(axis=1, keepdims=True)) & (scores > threshold)
        within = matrix.by_feature(labels)
        # A subject with few texts is smoothed as if it had more, or any of their words would decide.
        share = (within.sum(axis=0) + 50) / (everywhere.sum() + 50)
        ratio = (within + SMOOTHING * share) / (share * (everywhere + SMOOTHING))
        weights = np.log(0.3 + 0.7 * ratio) * labels.any(axis=0)
        # One untaught text is no witness: its rare words would confirm its label, and draw strangers in.
        witnesses = present.by_feature(labels * standing)
        weights *= np.where(weights > 0, 1 - 1 / np.maximum(witnesses, 1), 1)
        threshold = _threshold(int(np.count_nonzero(~labels.any(axis=1))), len(labels))
    return weights, threshold


def _threshold(unplaced: int, texts: int) -> float:
    """The more texts fit no subject, the more evidence it takes to give one."""
    return 0.05 + 0.7 * (unplaced + 150) / (texts + 300)


def _margins(matrix: _Matrix, labels: Floats, lessons: NDArray[np.intp]) -> Floats:
    """One squared-hinge machine for each subject, all fitted at once by dual coordinate descent."""
    subjects = labels.shape[1]
    weights = np.zeros((matrix.shape[1], subjects), np.float32)
    signs, labelled = 2 * labels - 1, labels.max(axis=1, keepdims=True) > 0
    # A lesson's targets sum to nothing, so what all lessons share speaks for no subject.
    targets = np.where((labels == 0) & labelled, 1 / max(1, subjects - 1), 1).astype(np.float32)
    sizes = labels[lessons].sum(axis=0)
    usual = sizes.sum() / max(1, np.count_nonzero(sizes))
    balance = np.maximum((labels * usual / np.maximum(sizes, 1)).sum(axis=1), ~labelled[:, 0])
    softness = 0.5 / (COST * np.clip(balance, 0.3, 3))
    bounds = matrix.bounds().tolist()
    duals, random = np.zeros_like(labels), np.random.default_rng(0)
    for _ in range(EPOCHS):
        for row in random.permutation(lessons).tolist():
            entries = slice(bounds[row], bounds[row + 1])
            features, values = matrix.features[entries], matrix.values[entries]
            short = targets[row] - signs[row] * (values @ weights[features]) - softness[row] * duals[row]
            step = np.maximum(short / (1 + softness[row]), -duals[row])
            duals[row] += step
            weights[features] += values[:, None] * (step * signs[row])
    return weights
