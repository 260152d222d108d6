"""Subjects: the evidence of each subject's own words, added to that of a learnt linear model."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from webwatch.config.schema import Language
from webwatch.language.document import OPENING, Document, content, key, keys
from webwatch.language.text import normalise
from webwatch.language.wordlists import COMMONPLACE, SHORTHAND
from webwatch.model.language import SubjectModel

HEADLINE = 120
"""Without a title, this much of the first line stands in for one."""
MOST = 3

Floats = NDArray[np.float32]


class Evidence(NamedTuple):
    features: dict[str, float]
    mentions: Floats
    """How strongly the text uses each subject's own words."""


class Subjects:
    """Names, each with its words. A name is also one of its own words."""

    def __init__(self, words: Mapping[str, Sequence[str]], language: Language) -> None:
        self.names, self.language = list(words), language
        self._owners: dict[str, set[int]] = {}
        for column, name in enumerate(self.names):
            for word in (name, *words[name]):
                spelt = "".join(piece for _, piece in _pieces(Document(word, "", language)))
                self._owners.setdefault(spelt, set()).add(column)
        self._beginnings = {word[:end] for word in self._owners for end in range(1, len(word) + 1)}

    def named_by(self, category: str) -> str | None:
        """The one subject that a site's category plainly names: 채용공고, 입찰/계약, 세미나."""
        category = key(normalise(category))
        named = [name for name in self.names if key(name) == category]
        named = named or [name for name in self.names if not name.isascii() and key(name) in category]
        named = named or [self.names[column] for column in self._owners.get(category, ())]
        return named[0] if category and len(named) == 1 else None

    def evidence(self, document: Document) -> Evidence:
        text = document.text
        head = len(document.title) or len(text[:HEADLINE].lstrip().partition("\n")[0]) + 1
        end = len(document.title) + 1 + OPENING
        features = dict.fromkeys(_features(document, head, end), 0.5)
        features.update(dict.fromkeys(_features(document, 0, head), 1.0))
        return Evidence(features, self._mentions(_pieces(document, end), head))

    def _mentions(self, pieces: list[tuple[int, str]], head: int) -> Floats:
        titled, used = set(), Counter[str]()
        last = ""
        for first, (start, word) in enumerate(pieces):
            following = first + 1
            while word in self._beginnings:
                if word in self._owners and start < head:
                    titled.add(word)
                    last = last if word in keys(COMMONPLACE) else word
                elif word in self._owners:
                    used[word] += 1
                if following == len(pieces):
                    break
                word, following = word + pieces[following][1], following + 1
        in_title, in_body = np.zeros((2, len(self.names)), np.float32)
        for word in titled:
            # A Korean title ends with what it is: a 지원사업 설명회 is an event.
            in_title[list(self._owners[word])] += 1.5 if word == last else 1
        for word, count in used.items():
            in_body[list(self._owners[word])] += 0.15 * min(count, 3)
        mentions: Floats = np.sqrt(in_title) + np.minimum(in_body, 0.75)
        return mentions


class Classifier:
    def __init__(self, subjects: Subjects, model: SubjectModel) -> None:
        self.subjects, self.model = subjects, model
        self._rows = {feature: row for row, feature in enumerate(model.features)}
        self._rarity = np.frombuffer(model.rarity, "<f2").astype(np.float32)
        weights = np.frombuffer(model.weights, "<f2").reshape(-1, len(subjects.names))
        self._weights = np.vstack([weights, np.zeros(len(subjects.names))], dtype=np.float32)

    def classify(self, document: Document) -> list[str]:
        """Its subjects, best first: none unless one stands out, and more only if they come close."""
        features, mentions = self.subjects.evidence(document)
        rows = [self._rows.get(feature, -1) for feature in features]
        values = self._rarity[rows] * np.array(list(features.values()))
        scores = values @ self._weights[rows] / (np.linalg.norm(values) or 1) + mentions * self.model.trust
        best, *others = np.argsort(-scores, kind="stable")[:MOST]
        if scores[best] <= self.model.threshold:
            return []
        close = [column for column in others if scores[column] >= max(1, 0.6 * scores[best])]
        return [self.subjects.names[column] for column in (best, *close)]


def _pieces(document: Document, end: int = OPENING) -> list[tuple[int, str]]:
    """The smallest units of the text, so that a word is found within a compound but not across syllables."""
    return [
        (morpheme.start, SHORTHAND.get(piece) or key(piece))
        for morpheme in document.between(0, end)
        for piece in morpheme.parts or (morpheme.text,)
    ]


def _features(document: Document, start: int, end: int) -> list[str]:
    """Words, and pairs of Korean characters, which carry over to words never seen."""
    words = [f"_{word[:20]}" for word in content(document.between(start, end))]
    text = f" {re.sub('[A-Za-z ]+|$', ' ', re.sub('[0-9]+', '0', document.text[start:end]))}"
    return [*words, *map(str.__add__, text, text[1:])]
