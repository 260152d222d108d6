"""Keywords: a text's terms, ranked against how many collected texts use them."""

import math
import re
from collections.abc import Mapping
from functools import lru_cache
from statistics import mode
from typing import NamedTuple

from webwatch.language.document import Document, key, keys
from webwatch.language.terms import terms
from webwatch.language.wordlists import COMMONPLACE, STOP_WORDS

KEYWORDS = 10
CANDIDATES = 30
"""Only a text's strongest terms are looked up in, and counted into, what has been collected."""
PRIOR_TEXTS = 30
"""The word lists count for as much as this many collected texts."""
TOO_COMMON = 0.5
"""A term found in this share of texts is a keyword only where there is no other."""

_KOREAN_COMMONPLACE = "|".join(word for word in COMMONPLACE | STOP_WORDS if not word.isascii())
_ONLY_COMMONPLACE = re.compile(f"재?(?:{_KOREAN_COMMONPLACE})+[자서명처비일]?")


class Term(NamedTuple):
    word: str
    """As the text most often spells it."""
    weight: float
    """How much this text is about it."""


def candidates(document: Document) -> dict[str, Term]:
    """The terms that could be its keywords, by key, strongest first. Those that changed count for more."""
    spellings: dict[str, list[str]] = {}
    titled, changed = set(), set()
    for start, end in terms(document):
        name = key(word := document.text[start:end])
        spellings.setdefault(name, []).append(word)
        if end <= len(document.title):
            titled.add(name)
        elif end <= document.changed_end:
            changed.add(name)
    own = keys(document.language.dictionary)
    weights = {
        name: 1 + math.log(len(words)) + 2 * (name in titled) + 2 * (name in own) + 8 * (name in changed)
        for name, words in spellings.items()
    }
    strongest = sorted(weights, key=lambda name: weights[name] * math.log(_expected_share(name)))
    return {name: Term(mode(spellings[name]), weights[name]) for name in strongest[:CANDIDATES]}


def keywords(found: Mapping[str, Term], uses: Mapping[str, int], texts: int) -> list[str]:
    """The best of the candidates, when `uses` of the `texts` collected so far had each."""
    shares = {name: _share(name, uses.get(name, 0), texts) for name in found}
    ranked = sorted(found, key=lambda name: found[name].weight * math.log(shares[name]))
    telling = [name for name in ranked if shares[name] < TOO_COMMON] or ranked
    return [found[name].word for name in telling[:KEYWORDS]]


def _share(name: str, uses: int, texts: int) -> float:
    expected = _expected_share(name)
    if expected >= TOO_COMMON:
        return expected  # seldom a candidate, so its count says too little
    return (min(uses, texts) + PRIOR_TEXTS * expected) / (texts + PRIOR_TEXTS)


@lru_cache(maxsize=50_000)
def _expected_share(name: str) -> float:
    """The share of texts that a term is taken to be in, until they have been counted."""
    if name in keys(COMMONPLACE) or _ONLY_COMMONPLACE.fullmatch(name):
        return 0.6
    return 0.04 if name.isascii() else {2: 0.12, 3: 0.05}.get(len(name), 0.02)
