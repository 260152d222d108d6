"""Keywords: a text's terms, ranked against how many collected texts use them."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping

from msgspec import Struct

from webwatch.language.document import Document
from webwatch.language.memo import remembered
from webwatch.language.terms import terms
from webwatch.language.text import keys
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


class Term(Struct, frozen=True, gc=False):
    word: str
    """As the text most often spells it."""
    weight: float
    """How much this text is about it."""


def candidates(document: Document) -> dict[str, Term]:
    """The terms that could be its keywords, by key, strongest first. Those that changed count for more."""
    spellings: defaultdict[str, list[str]] = defaultdict(list)
    titled, changed = set(), set()
    text, title_end = document.text, len(document.title)
    for start, end, name in terms(document):
        spellings[name].append(text[start:end])
        if end <= title_end:
            titled.add(name)
        elif end <= document.changed_end:
            changed.add(name)
    weights = {name: 1 + math.log(len(words)) for name, words in spellings.items()}
    own = weights.keys() & keys(document.language.dictionary)
    for favoured, bonus in ((titled, 2), (own, 2), (changed, 8)):
        for name in favoured:
            weights[name] += bonus
    strongest = sorted(weights, key=lambda name: weights[name] * math.log(_expected_share(name)))
    return {name: Term(_commonest(spellings[name]), weights[name]) for name in strongest[:CANDIDATES]}


def _commonest(spellings: list[str]) -> str:
    return max(dict.fromkeys(spellings), key=spellings.count) if len(spellings) > 2 else spellings[0]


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


@remembered
def _expected_share(name: str) -> float:
    """The share of texts that a term is taken to be in, until they have been counted."""
    if name in keys(COMMONPLACE) or _ONLY_COMMONPLACE.fullmatch(name):
        return 0.6
    return 0.04 if name.isascii() else {2: 0.12, 3: 0.05}.get(len(name), 0.02)
