"""A text, analysed once for its keywords, summary and subjects."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property, lru_cache
from operator import attrgetter

from webwatch.config.schema import Language
from webwatch.language.morphemes import Morpheme, morphemes
from webwatch.language.text import normalise, stem

MAX_TITLE = 300
MAX_TEXT = 6000
"""Characters that are read. What a text is about shows at its start."""
OPENING = 500
"""Subjects are judged from the title and this many characters of the body."""

OWN_WORD = "NNP-USER"
"""The tag of a word from the user's dictionary."""

_ADDRESS = re.compile(r"(?:https?://|www\.)[!-~]+|(?<![\w.-])[\w.-]+@[\w.-]+", re.ASCII)


class Document:
    """`text` is the title, a line break and the body, normalised. Offsets point into it.

    The lines that have `changed`, if any are given, go before the rest of the body, up to `changed_end`.
    """

    def __init__(
        self, title: str, body: str, language: Language, limit: int = MAX_TEXT, changed: str = ""
    ) -> None:
        self.title = normalise(title[:MAX_TITLE]).replace("\n", " ")
        body, changed = normalise(body[: 4 * limit]), normalise(changed[:limit])
        if changed:
            lines = changed.split("\n")
            body = "\n".join(dict.fromkeys([*lines, *body.split("\n")]))
            changed = "\n".join(dict.fromkeys(lines))
        self.text = f"{self.title}\n{body[:limit]}"
        self.changed_end = len(self.title) + 1 + len(changed) if changed else 0
        self.language = language

    @cached_property
    def morphemes(self) -> list[Morpheme]:
        """Those of everything but web and mail addresses."""
        text = _ADDRESS.sub(lambda address: " " * len(address[0]), self.text)
        found = morphemes(text, self.language.analyser)
        return list(_with_own_words(text, found, self.language)) if self.language.dictionary else found

    def between(self, start: int, end: int) -> list[Morpheme]:
        first, last = (bisect_left(self.morphemes, at, key=attrgetter("start")) for at in (start, end))
        return self.morphemes[first:last]


@lru_cache(maxsize=50_000)
def key(word: str) -> str:
    """One name for the spellings of a word or phrase: without spaces or case, and English by its stem."""
    if word.isupper() and len(word) <= 5:
        return word.lower()  # an acronym is no plural: GPS, AIDS
    return re.sub("[A-Za-z]+", lambda latin: stem(latin[0]), word).lower().replace(" ", "")


@lru_cache(maxsize=8)
def keys(words: tuple[str, ...] | frozenset[str]) -> frozenset[str]:
    return frozenset(key(normalise(word)) for word in words)


def content(found: list[Morpheme]) -> list[str]:
    """The keys of the morphemes that carry meaning, and of their parts."""
    return [
        key(piece)
        for morpheme in found
        if morpheme.tag[:2] in ("NN", "SL", "SH", "VV", "VA", "XR", "UN")
        for piece in (morpheme.text, *morpheme.parts)
    ]


def _with_own_words(text: str, found: list[Morpheme], language: Language) -> Iterator[Morpheme]:
    """Make one morpheme of each dictionary word that starts where a morpheme does."""
    pattern = _dictionary(language.dictionary)
    end = 0
    for morpheme in found:
        if morpheme.start < end:
            continue
        if word := pattern.match(text, morpheme.start):
            end = word.end()
            yield Morpheme(word[0], OWN_WORD, morpheme.start)
        else:
            yield morpheme


@lru_cache(maxsize=4)
def _dictionary(words: tuple[str, ...]) -> re.Pattern[str]:
    spellings = sorted(filter(None, ("".join(normalise(word).split()) for word in words)), key=len)
    choices = "|".join(" ?".join(map(re.escape, spelling)) for spelling in reversed(spellings))
    return re.compile(f"(?:{choices or '(?!)'})(?!(?<=[a-z])[a-z])", re.IGNORECASE)
