"""Where a text's terms are: whole Korean compounds, Latin terms such as R&D, and words that go in pairs.

The analyser breaks a word that it does not know into others (크라우드 is 크, 라, 우드), so spacing has a say
too: a term is a run of syllables less its grammatical ending (Jang 2014, section 4.9).
"""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from webwatch.language.document import ADDRESS, OWN_WORD, Document
from webwatch.language.memo import remembered
from webwatch.language.morphemes import Morpheme
from webwatch.language.text import key, keys
from webwatch.language.wordlists import COMMONPLACE, STOP_WORDS

LONGEST = 16
"""A longer run of Korean is several words typed without spaces."""

Found = tuple[int, int, str]
"""A term's start, end and key."""

# Terms are found in a mask that has one letter for each character of the text:
#   N noun          P prefix         X suffix           W another kind of word
#   L Latin         D digit          U, u a word from the user's dictionary
#   G grammar       J grammar, or perhaps a syllable    V what makes a verb of a noun
_LETTERS = {"NNG": "N", "NNP": "N", "SH": "N", "UNKNOWN": "N", "XPN": "P", "XSN": "X", "SL": "L", "SN": "D"}
_TERM = re.compile(
    r"""(?=[ULDPWJN]) (?: (?P<own>Uu*)
      | (?P<korean> (?:(?<![A-Zu])(?:L-?)?[PWJ]{0,4})? P?N (?:[NPXWJ]*(?:[NX]|WW))? )
        (?: (?P<verb>V) | (?<=NNN)DD(?![-.,A-Z]) )?
      | (?<![LD.])D?L[LD]*(?:[-&][LD]+|\.D+)*(?:\+\+|\#)? )""",
    re.VERBOSE,
)
_NOT_SUFFIXES = frozenset("들님씨별당상간째여쯤하등용분")
_MISTAKEN_FOR_GRAMMAR = re.compile("(?<=자치)도|(?<=[상소]공)인|(?<=공학)과|[단십](?![가-힣])")
_PARTICLE = re.compile("(?:에서|에게|으로|[을를은는의에])$")


def terms(document: Document) -> list[Found]:
    text, unwanted = document.text, keys(document.language.stop_words)
    return _paired(text, [word for word in _words(document) if word[2] and word[2] not in unwanted])


def _words(document: Document) -> Iterator[Found]:
    """One that can be no keyword has an empty key."""
    text = document.text
    for found in _TERM.finditer("".join(map(_mask, document.morphemes))):
        start, end = found.span()
        if found.lastgroup is None:
            yield start, end, _keyword_key(text[start:end])
        elif found["own"]:
            yield start, end, key(text[start:end])
        elif end - start > LONGEST:
            yield from _nouns(document, start, end)
        elif not found["verb"] and not text.startswith("니다", end - 1):
            if _MISTAKEN_FOR_GRAMMAR.match(text, end):
                end += 1
            yield start, end, _keyword_key(text[start:end])


def _nouns(document: Document, start: int, end: int) -> Iterator[Found]:
    for place in range(bisect_right(document.ends, start), bisect_right(document.ends, end)):
        morpheme, stop = document.morphemes[place], document.ends[place]
        if morpheme.tag in ("NNG", "NNP"):
            yield stop - len(morpheme.text), stop, _keyword_key(morpheme.text)


@remembered
def _mask(morpheme: Morpheme) -> str:
    return _letters(morpheme.text, morpheme.tag).rjust(morpheme.width)


def _letters(text: str, tag: str) -> str:
    if tag == ADDRESS:
        return ""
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


@remembered
def _keyword_key(word: str) -> str:
    is_stop_word = word.lower() in STOP_WORDS and word not in ("IT", "US", "WHO")
    is_unit = word[0].isdigit() and not word.isupper()
    return key(word) if 1 < len(word) <= 40 and not is_unit and not is_stop_word else ""


def _paired(text: str, words: list[Found]) -> list[Found]:
    """Join neighbours that keep appearing together, and seldom apart: 크라우드 펀딩, machine learning."""
    names = [name for _, _, name in words]
    if len(set(names)) == len(names):
        return words
    uses = Counter(names)
    places: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for place, ((_, end, left), (start, _, right)) in enumerate(pairwise(words)):
        if uses[left] > 1 and uses[right] > 1 and text[end:start] == " ":
            places[left, right].append(place)
    firsts = sorted(
        place for pair, seen in places.items() if _is_fixed(pair, seen, names, uses) for place in seen
    )
    joined, taken = [], 0
    for first in firsts:
        if first >= taken:
            start, end = words[first][0], words[first + 1][1]
            joined += [*words[taken:first], (start, end, key(text[start:end]))]
            taken = first + 2
    return joined + words[taken:]


def _is_fixed(pair: tuple[str, str], places: list[int], names: list[str], uses: Counter[str]) -> bool:
    if any(len(places) < 0.75 * uses[name] or name in keys(COMMONPLACE) for name in pair):
        return False
    # A title that the body repeats proves nothing, so a pair must be seen in varied company.
    before = {names[place - 1] if place else "" for place in places}
    after = {names[place + 2] if place + 2 < len(names) else "" for place in places}
    return len(before) > 1 and len(after) > 1
