"""One word or quoted phrase of a query: the terms that lead to it, and the check of a candidate's text."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from webwatch.search.marks import START, WHOLE
from webwatch.search.passage import (
    HANGUL,
    IDEOGRAPHS,
    LETTER,
    WORD,
    Passage,
    is_hangul,
    pairs,
    word_term,
)

TERMS_LOOKED_UP = 8

_UNIT = re.compile(f"(?P<word>{WORD.pattern})|[{HANGUL}{IDEOGRAPHS}]")
_UNTYPED_GAP = r"[^\w.,!?;:]{0,3}"

Span = tuple[int, int]


class Phrase:
    """A run of units (words, numbers and syllables), whose spacing may differ in the text."""

    def __init__(self, text: str) -> None:
        folded = Passage(text).folded
        self._units = list(_UNIT.finditer(folded))
        self._words = {n: word_term(unit[0]) for n, unit in enumerate(self._units, 1) if unit["word"]}
        terms = list(dict.fromkeys([*self._words.values(), *pairs(folded).split()]))
        step = len(terms) // (TERMS_LOOKED_UP + 1) + 1
        self.terms = terms[::step] or [unit[0] for unit in self._units]
        """Every text that holds the phrase has all of these. None, if it has no letter or digit."""

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        gaps = ["", *(_gap(left, right) for left, right in pairwise(self._units))]
        return re.compile("".join(map("{}({})".format, gaps, map(_unit, self._units))))

    def spans(self, passage: Passage) -> Iterator[Span]:
        position = 0
        while match := self._pattern.search(passage.folded, position):
            if self._has_the_words(match) and self._respects_korean_words(match, passage):
                yield match.span()
                position = match.end()
            else:
                position = match.start() + 1

    def _has_the_words(self, match: re.Match[str]) -> bool:
        found = ((WORD.match(match.string, match.start(n)), term) for n, term in self._words.items())
        return all(word and word_term(word[0]) == term for word, term in found)

    def _respects_korean_words(self, match: re.Match[str], passage: Passage) -> bool:
        """The marks are asked for last, since they may cost an analysis."""
        (start, end), text, count = match.span(), passage.folded, len(self._units)
        before = text[start - 1 : start]
        begins_inside = is_hangul(before) and is_hangul(text[start])
        ends_inside = is_hangul(text[end - 1]) and is_hangul(text[end : end + 1])
        if count == 1:
            return not (begins_inside or ends_inside) or passage.marks[start] == WHOLE
        # A lone syllable beyond a space that was not typed must be a word: 대학 is not in "20대 학생".
        if self._is_split(match, 1) and before.isalnum():
            return False
        if (
            self._is_split(match, count - 1)
            and ends_inside
            and (count == 2 or passage.marks[end - 1] != WHOLE)
        ):
            return False
        if not begins_inside or passage.marks[start] >= START:
            return True
        # The analyser miscuts some long compounds, so for a longer phrase any cut at either end will do.
        return count > 2 and (not ends_inside or passage.marks[start] > 0 or passage.marks[end] > 0)

    def _is_split(self, match: re.Match[str], n: int) -> bool:
        """Whether the nth unit and the next are syllables, together in the query and apart in the text."""
        left, right = self._units[n - 1 : n + 1]
        together = left.end() == right.start() and not left["word"] and not right["word"]
        return together and match.end(n) < match.start(n + 1)


def _unit(unit: re.Match[str]) -> str:
    """A pattern that begins with a literal, which `re` finds fast. For a word, it admits any of its forms."""
    text = unit[0]
    if not unit["word"]:
        return text
    if text.isdecimal():
        return rf"{text[0]}(?<!\d.){text[1:]}(?!\d)"
    if not text.isalnum():
        return f"{text[0]}(?<!{LETTER}.){re.escape(text[1:])}"
    shared = word_term(text)[:-2]  # a stem may end unlike its words: dying, die
    return f"{text[0]}(?<!{LETTER}.){shared[1:]}{LETTER}*+"


def _gap(left: re.Match[str], right: re.Match[str]) -> str:
    typed = left.string[left.end() : right.start()]
    if typed.strip() and left[0].isdecimal() and right[0].isdecimal():
        return f" ?{re.escape(typed.strip())} ?"
    return r"[\W_]{0,8}" if typed else _UNTYPED_GAP
