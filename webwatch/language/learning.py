"""Makes the subjects' model from lessons and from text that nobody has labelled.

Two sets of weights are added together. The first says how much likelier each feature is in a subject's
texts than in all texts; it starts from the texts that use a subject's own words, and labels the rest
in a few rounds. Text on no subject is no likelier in any, so it gets none. The second is a
support-vector machine fitted to the lessons alone.
"""

from array import array
from collections.abc import Iterable, Sequence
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

    def by_text(self, weights: Floats) -> Floats:
        return self._product(self.texts, self.features, weights, self.shape[0])

    def by_feature(self, labels: Floats) -> Floats:
        return self._product(self.features, self.texts, labels, self.shape[1])

    def _product(self, into: NDArray[np.int32], of: NDArray[np.int32], dense: Floats, size: int) -> Floats:
        columns = [np.bincount(into, self.values * column[of], size) for column in dense.T]
        return np.stack(columns, axis=1).astype(np.float32)


def train(examples: Iterable[Example], subjects: int) -> SubjectModel:
    vocabulary: dict[str, int] = {}
    features, values, lengths = array("i"), array("f"), []
    mentioned, given, taught = [], [], []
    for evidence, columns, is_taught in examples:
        features.extend(vocabulary.setdefault(feature, len(vocabulary)) for feature in evidence.features)
        values.extend(evidence.features.values())
        lengths.append(len(evidence.features))
        mentioned.append(evidence.mentions)
        given.append(columns)
        taught.append(is_taught)
    texts = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    counted = _Matrix(texts, np.array(features), np.array(values), (len(lengths), len(vocabulary)))
    matrix, kept, rarity = _weighted(counted, min(MAX_FEATURES, MAX_WEIGHTS // subjects))

    labels = np.zeros((len(given), subjects), np.float32)
    for row, columns in enumerate(given):
        labels[row, list(columns or ())] = 1
    lessons, unknown = np.flatnonzero(taught), np.array([columns is None for columns in given], bool)
    trust = 1 / (1 + labels[lessons].sum(axis=0) / 200)
    mentions = np.array(mentioned, np.float32).reshape(-1, subjects) * trust
    weights, threshold = _spread(matrix, labels.copy(), unknown, lessons, mentions)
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
    bounds = np.searchsorted(matrix.texts, np.arange(len(labels) + 1)).tolist()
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
