"""Subjects: the evidence of each subject's own words, added to that of a learnt linear model."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from operator import add
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from webwatch.config.schema import Language
from webwatch.language.document import ADDRESS, OPENING, Document
from webwatch.language.memo import remembered
from webwatch.language.morphemes import Morpheme
from webwatch.language.text import key, keys, normalise
from webwatch.language.wordlists import COMMONPLACE, SHORTHAND
from webwatch.model.language import SubjectModel

HEADLINE = 120
"""Without a title, this much of the first line stands in for one."""
MOST = 3

_DIGITS, _LATIN = re.compile("[0-9]+"), re.compile("[A-Za-z ]+")
_KOREAN = re.compile("[가-힣 ]+")

Floats = NDArray[np.float32]


class Evidence(NamedTuple):
    features: dict[str, float]
    mentions: dict[int, float]
    """How strongly the text uses a subject's own words, by its column."""


class Subjects:
    """Names, each with its words. A name is also one of its own words."""

    def __init__(self, words: Mapping[str, Sequence[str]], language: Language) -> None:
        self.names = list(words)
        self._owners: dict[str, set[int]] = {}
        for column, name in enumerate(self.names):
            for word in (name, *words[name]):
                self._owners.setdefault(_spelt(word, language), set()).add(column)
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
        return Evidence(features, self._mentions(_pieces(document, 0, head), _pieces(document, head, end)))

    def _mentions(self, title: list[str], body: list[str]) -> dict[int, float]:
        found = list(self._own_words(title + body))
        if not found:
            return {}
        titled = [word for place, word in found if place < len(title)]
        used = [word for place, word in found if place >= len(title)]
        # A Korean title ends with what it is: a 지원사업 설명회 is an event.
        last = next((word for word in reversed(titled) if word not in keys(COMMONPLACE)), "")
        in_title, in_body = defaultdict[int, float](float), defaultdict[int, float](float)
        for word in set(titled):
            for column in self._owners[word]:
                in_title[column] += 1.5 if word == last else 1
        for word, count in Counter(used).items():
            for column in self._owners[word]:
                in_body[column] += 0.15 * min(count, 3)
        columns = {*in_title, *in_body}
        return {column: math.sqrt(in_title[column]) + min(in_body[column], 0.75) for column in columns}

    def _own_words(self, pieces: list[str]) -> Iterator[tuple[int, str]]:
        """The subjects' words that runs of pieces spell, each with the place of its first piece."""
        for first, word in enumerate(pieces):
            following = first + 1
            while word in self._beginnings:
                if word in self._owners:
                    yield first, word
                if following == len(pieces):
                    break
                word, following = word + pieces[following], following + 1


class Classifier:
    def __init__(self, subjects: Subjects, model: SubjectModel) -> None:
        self.subjects, self.model = subjects, model
        self._rows = {feature: row for row, feature in enumerate(model.features)}
        self._rarity = np.frombuffer(model.rarity, "<f2").astype(np.float32)
        self._weights = np.zeros((len(self._rarity), len(subjects.names)), np.float32)
        self._weights[:-1] = np.frombuffer(model.weights, "<f2").reshape(-1, len(subjects.names))

    def classify(self, document: Document) -> list[str]:
        """Its subjects, best first: none unless one stands out, and more only if they come close."""
        features, mentions = self.subjects.evidence(document)
        rows = np.array([self._rows.get(feature, -1) for feature in features], np.intp)
        values = self._rarity.take(rows) * np.fromiter(features.values(), np.float32)
        scores = (values @ self._weights.take(rows, axis=0) / (math.sqrt(values @ values) or 1)).tolist()
        for column, strength in mentions.items():
            scores[column] += strength * self.model.trust[column]
        if max(scores) <= self.model.threshold:
            return []
        best, *others = sorted(range(len(scores)), key=lambda column: -scores[column])[:MOST]
        close = [column for column in others if scores[column] >= max(1, 0.6 * scores[best])]
        return [self.subjects.names[column] for column in (best, *close)]


def _spelt(word: str, language: Language) -> str:
    """As its pieces spell it. Plain Korean is the same however it is cut, which spares the analyser."""
    if _KOREAN.fullmatch(word):
        return key(word)
    return "".join(_pieces(Document(word, "", language), 0, OPENING))


def _pieces(document: Document, start: int, end: int) -> list[str]:
    """The smallest units of the text, so that a word is found within a compound but not across syllables."""
    return list(chain.from_iterable(map(_pieces_of, document.between(start, end))))


@remembered
def _pieces_of(morpheme: Morpheme) -> tuple[str, ...]:
    if morpheme.tag == ADDRESS:
        return ()
    return tuple(SHORTHAND.get(piece) or key(piece) for piece in morpheme.parts or (morpheme.text,))


def _features(document: Document, start: int, end: int) -> list[str]:
    """Words, and pairs of Korean characters, which carry over to words never seen."""
    words = [f"_{word[:20]}" for word in document.content(start, end)]
    text = f" {_LATIN.sub(' ', _DIGITS.sub('0', document.text[start:end]))} "
    return [*words, *map(add, text, text[1:])]
