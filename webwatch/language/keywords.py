"""Keywords: a text's nouns and Latin terms, ranked against how many collected texts use them."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from webwatch.language.document import OWN_WORD, Document, key
from webwatch.language.morphemes import Morpheme
from webwatch.language.text import normalise
from webwatch.language.wordlists import COMMONPLACE, STOP_WORDS

KEYWORDS = 10
CANDIDATES = 30
"""Only a text's strongest terms are looked up in, and counted into, what has been collected."""
PRIOR_TEXTS = 30
"""The word lists count for as much as this many collected texts."""
LONGEST = 16
"""A longer run of Korean nouns is several words typed without spaces."""

# Terms are found in a mask that has one letter for each character of the text: N noun, P prefix,
# X suffix, V what makes a verb of a noun, L Latin, D digit, U a word of the user's and u its rest.
_LETTERS = {"NNG": "N", "NNP": "N", "SH": "N", "UNKNOWN": "N", "XPN": "P", "XSN": "X", "SL": "L", "SN": "D"}
_TERM = re.compile(
    r"""Uu*
      | (?<![LD])(?:L-?)?P*N[NPX]*+(?:(?<=NNN)DD(?![-D.,N?]))?(?!V)
      | (?<=[LD])N[NPX]*+(?!V)
      | (?<![LD.])D?L[LD]*(?:[-&][LD]+|\.D+)*(?:\+\+|\#)?""",
    re.VERBOSE,
)
_NOT_SUFFIXES = frozenset("들 님 씨 적 별 당 상 간 째 여 쯤 하 등 용 분".split())  # noqa: SIM905
_COMMONPLACE = frozenset(map(key, COMMONPLACE))
_ONLY_COMMONPLACE = re.compile(
    f"재?(?:{'|'.join(map(re.escape, _COMMONPLACE | STOP_WORDS))})+[자서명처비일]?"
)


class Term(NamedTuple):
    word: str
    """As the text most often spells it."""
    weight: float
    """How much this text is about it."""


def candidates(document: Document) -> dict[str, Term]:
    """The terms that could be its keywords, by key, strongest first. Those that changed come first."""
    spans = _with_phrases(document.text, list(_terms(document)))
    spellings: dict[str, list[str]] = {}
    for start, end in spans:
        spellings.setdefault(key(document.text[start:end]), []).append(document.text[start:end])
    head = len(document.title)
    titled = {key(document.text[start:end]) for start, end in spans if end <= head}
    changed = {key(document.text[start:end]) for start, end in spans if head < end <= document.changed_end}
    own = _keys(document.language.dictionary)
    terms = {}
    for name, words in spellings.items():
        word = max(dict.fromkeys(words), key=words.count)
        weight = 1 + math.log(len(words)) + 2 * (name in titled) + 2 * (name in own)
        terms[name] = Term(word, weight * (4 if name in changed else 1))
    strongest = sorted(terms, key=lambda name: -terms[name].weight * _rarity(name, 0, 0))
    return {name: terms[name] for name in strongest[:CANDIDATES]}


def keywords(terms: Mapping[str, Term], uses: Mapping[str, int], texts: int) -> list[str]:
    """The best of the candidates, when `uses` of the `texts` collected so far had each."""
    scores = {name: term.weight * _rarity(name, uses.get(name, 0), texts) for name, term in terms.items()}
    return [terms[name].word for name in sorted(scores, key=lambda name: -scores[name])[:KEYWORDS]]


def _rarity(name: str, uses: int, texts: int) -> float:
    return max(0.01, math.log((texts + PRIOR_TEXTS) / (uses + PRIOR_TEXTS * _expected_share(name))))


@lru_cache(maxsize=50_000)
def _expected_share(name: str) -> float:
    """The share of texts that a term is taken to be in, until they have been counted."""
    if name in _COMMONPLACE or (not name.isascii() and _ONLY_COMMONPLACE.fullmatch(name)):
        return 0.6
    return 0.04 if name.isascii() else {2: 0.12, 3: 0.05}.get(len(name), 0.02)


def _terms(document: Document) -> Iterator[tuple[int, int]]:
    text, unwanted = document.text, _keys(document.language.stop_words)
    mask = [" "] * len(text)
    for morpheme in document.morphemes:
        mask[morpheme.start : morpheme.start + len(morpheme.text)] = _mask(morpheme.text, morpheme.tag)
    for found in _TERM.finditer("".join(mask)):
        spans = [found.span()]
        if found[0].count("N") > LONGEST:
            spans = list(map(_span, document.between(*found.span())))
        for start, end in spans:
            word = text[start:end]
            if (found[0][0] == "U" or _may_be_keyword(word)) and key(word) not in unwanted:
                yield start, end


def _span(morpheme: Morpheme) -> tuple[int, int]:
    return morpheme.start, morpheme.start + len(morpheme.text)


@lru_cache(maxsize=50_000)
def _mask(text: str, tag: str) -> str:
    if tag == OWN_WORD:
        return "U".ljust(len(text), "u")
    if tag.startswith(("XSV", "XSA")) or (tag == "XSN" and text == "적"):
        return "V" * len(text)
    if tag in _LETTERS and not (tag == "XSN" and text in _NOT_SUFFIXES):
        return _LETTERS[tag] * len(text) if text.isalnum() else " " * len(text)
    return "".join(sign if sign in "-&.,+#" else "?" if sign.isalpha() else " " for sign in text)


def _may_be_keyword(word: str) -> bool:
    acronym = word in ("IT", "US", "WHO")
    unit = word[0].isdigit() and not word.isupper()
    return 1 < len(word) <= 40 and not unit and (acronym or word.lower() not in STOP_WORDS)


def _with_phrases(text: str, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Join two neighbours that keep appearing together, and seldom apart: 크라우드 펀딩, machine learning."""
    names = [key(text[start:end]) for start, end in spans]
    pairs = {
        place: (names[place], names[place + 1])
        for place, (left, right) in enumerate(pairwise(spans))
        if text[left[1] : right[0]] == " "
    }
    alone, together = Counter(names), Counter(pairs.values())
    joined: list[tuple[int, int]] = []
    taken = -1
    for place, span in enumerate(spans):
        pair = pairs.get(place)
        if place == taken:
            continue
        if pair and all(together[pair] >= max(2, 0.75 * alone[n]) and n not in _COMMONPLACE for n in pair):
            span, taken = (span[0], spans[place + 1][1]), place + 1
        joined.append(span)
    return joined


@lru_cache(maxsize=8)
def _keys(words: tuple[str, ...]) -> frozenset[str]:
    return frozenset(key(normalise(word)) for word in words)
