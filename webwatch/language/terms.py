"""Where a text's terms are: whole Korean compounds, Latin terms such as R&D, and words that go in pairs.

The analyser breaks a word that it does not know into others (크라우드 is 크, 라, 우드), so spacing has a say
too: a term is a run of syllables less its grammatical ending (Jang 2014, section 4.9).
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from webwatch.language.document import OWN_WORD, Document, key, keys
from webwatch.language.wordlists import COMMONPLACE, STOP_WORDS

LONGEST = 16
"""A longer run of Korean is several words typed without spaces."""

Span = tuple[int, int]

# Terms are found in a mask that has one letter for each character of the text:
#   N noun          P prefix         X suffix           W another kind of word
#   L Latin         D digit          U, u a word from the user's dictionary
#   G grammar       J grammar, or perhaps a syllable    V what makes a verb of a noun
_LETTERS = {"NNG": "N", "NNP": "N", "SH": "N", "UNKNOWN": "N", "XPN": "P", "XSN": "X", "SL": "L", "SN": "D"}
_TERM = re.compile(
    r"""(?P<own>Uu*)
      | (?P<korean> (?:(?<![A-Zu])(?:L-?)?[PWJ]{0,4})? P?N (?:[NPXWJ]*(?:[NX]|WW))? )
        (?: (?P<verb>V) | (?<=NNN)DD(?![-.,A-Z]) )?
      | (?<![LD.])D?L[LD]*(?:[-&][LD]+|\.D+)*(?:\+\+|\#)?""",
    re.VERBOSE,
)
_NOT_SUFFIXES = frozenset("들님씨별당상간째여쯤하등용분")
_MISTAKEN_FOR_GRAMMAR = re.compile("(?<=자치)도|(?<=[상소]공)인|(?<=공학)과|[단십](?![가-힣])")
_PARTICLE = re.compile("(?:에서|에게|으로|[을를은는의에])$")


def terms(document: Document) -> list[Span]:
    unwanted = keys(document.language.stop_words)
    words = [span for span in _words(document) if key(document.text[slice(*span)]) not in unwanted]
    return _paired(document.text, words)


def _words(document: Document) -> Iterator[Span]:
    text = document.text
    mask = [" "] * len(text)
    for morpheme in document.morphemes:
        mask[morpheme.start : morpheme.start + len(morpheme.text)] = _mask(morpheme.text, morpheme.tag)
    for found in _TERM.finditer("".join(mask)):
        start, end = found.span()
        if found["own"]:
            yield start, end
        elif found["korean"] and end - start > LONGEST:
            nouns = (m for m in document.between(start, end) if m.tag in ("NNG", "NNP"))
            yield from ((m.start, m.start + len(m.text)) for m in nouns if _may_be_keyword(m.text))
        elif not found["verb"] and not text.startswith("니다", end - 1):
            end += bool(found["korean"] and _MISTAKEN_FOR_GRAMMAR.match(text, end))
            if _may_be_keyword(text[start:end]):
                yield start, end


@lru_cache(maxsize=50_000)
def _mask(text: str, tag: str) -> str:
    if tag == OWN_WORD:
        return "U".ljust(len(text), "u")
    if not text.isalnum():
        return "".join(sign if sign in "-&.,+#" else " " for sign in text)
    if tag == "UNKNOWN":
        return ("N" * len(_PARTICLE.sub("", text))).ljust(len(text), "G")
    return _letter(text, tag) * len(text)


def _letter(text: str, tag: str) -> str:
    if tag.startswith(("XSV", "XSA")) or (tag, text) == ("XSN", "적"):
        return "V"
    if tag in _LETTERS and not (tag == "XSN" and text in _NOT_SUFFIXES):
        return _LETTERS[tag]
    if tag.startswith(("M", "NR", "NP", "IC", "XR")) and text not in ("및", "또는"):
        return "W"
    return "J" if len(text) == 1 and text not in "을를은는의에와및등들" else "G"


def _may_be_keyword(word: str) -> bool:
    acronym = word in ("IT", "US", "WHO")
    unit = word[0].isdigit() and not word.isupper()
    return 1 < len(word) <= 40 and not unit and (acronym or word.lower() not in STOP_WORDS)


def _paired(text: str, spans: list[Span]) -> list[Span]:
    """Join neighbours that keep appearing together, and seldom apart: 크라우드 펀딩, machine learning."""
    names = [key(text[start:end]) for start, end in spans]
    pairs = {
        place: (names[place], names[place + 1])
        for place, (left, right) in enumerate(pairwise(spans))
        if text[left[1] : right[0]] == " "
    }
    uses, around = Counter(names), ["", *names, ""]
    # A title that the body repeats proves nothing, so a pair must be seen in varied company.
    lefts = Counter(pair for pair, _ in {(pair, around[place]) for place, pair in pairs.items()})
    rights = Counter(pair for pair, _ in {(pair, around[place + 3]) for place, pair in pairs.items()})
    fixed = {
        pair
        for pair, count in Counter(pairs.values()).items()
        if min(lefts[pair], rights[pair]) > 1
        and all(count >= 0.75 * uses[name] and name not in keys(COMMONPLACE) for name in pair)
    }
    joined, taken = [], -1
    for place, span in enumerate(spans):
        if place == taken:
            continue
        if pairs.get(place) in fixed:
            span, taken = (span[0], spans[place + 1][1]), place + 1
        joined.append(span)
    return joined
