"""A stretch of text as search sees it, and the terms under which it is indexed.

Korean is indexed as pairs of syllables, without regard to spaces, since a name is spaced and split
differently from one sentence to the next. The analyser only marks where a match may begin.
"""

import re
from array import array
from itertools import compress

from webwatch.language.text import normalise, stem
from webwatch.search.marks import WHOLE, marks_of

HANGUL = "가-힣"
IDEOGRAPHS = "\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u4dbf\u4e00-\u9fff"
"""Chinese characters and kana, at any of which a match may begin."""
LETTER = rf"[^\W\d_{HANGUL}{IDEOGRAPHS}]"
WORD = re.compile(rf"[^{HANGUL} {IDEOGRAPHS}\W_](?:(?<=[a-z])(?:\+\+|#)|(?<=\d)\d*|{LETTER}*)")
"""A name such as C++, a number, or a word of a spaced script. `re` finds its leading class fast."""
TERM_CHARACTERS = 40

_SPACE = array("I", [ord(" ")])
_PAIRED = re.compile(rf"[{HANGUL}{IDEOGRAPHS}\d]+")
_ONLY_KOREAN = re.compile(f"[{HANGUL} -/:-@^~]*")
_ALONE = re.compile(f"[^{HANGUL}]([{HANGUL}])(?![{HANGUL}])")
_SYLLABLE = re.compile(f"[{HANGUL}]")
_IDEOGRAPH = re.compile(f"[{IDEOGRAPHS}]")
_IS_WHOLE = bytes(mark == WHOLE for mark in range(256))


class Passage:
    """`text` is fit to show, and `folded` is it in lower case, with the same offsets."""

    __slots__ = ("_marks", "folded", "text")

    def __init__(self, text: str, marks: bytes = b"", limit: int | None = None) -> None:
        self.text = text and normalise(text[:limit])[:limit]
        self.folded = self.text.replace("İ", "I").lower()
        self._marks = marks

    @property
    def marks(self) -> bytes:
        """One for each character. The analyser runs only if the marks that were given do not fit."""
        if len(self._marks) != len(self.text):
            self._marks = marks_of(self.text)
        return self._marks

    def terms(self) -> str:
        """Separated by spaces, and some of them repeated."""
        folded = self.folded
        terms = [pairs(folded), *_ALONE.findall(" " + folded)]
        if WHOLE in (marks := self.marks):
            terms += _SYLLABLE.findall("".join(compress(folded, marks.translate(_IS_WHOLE))))
        if not _ONLY_KOREAN.fullmatch(folded):
            terms += map(word_term, dict.fromkeys(WORD.findall(folded)))
            terms += _IDEOGRAPH.findall(folded)
        return " ".join(terms)


def word_term(word: str) -> str:
    return stem(word[:TERM_CHARACTERS])


def pairs(folded: str) -> str:
    """Neighbouring syllables and digits, whatever else lies between them. A space follows each pair."""
    # Weaving code points takes a quarter of the time of making a string of each pair.
    squeezed = array("I", "".join(_PAIRED.findall(folded)).encode("utf-32"))[1:]  # without the BOM
    woven = _SPACE * (3 * (len(squeezed) - 1))
    woven[0::3], woven[1::3] = squeezed[:-1], squeezed[1:]
    return str(woven, "utf-32")


def is_hangul(character: str) -> bool:
    return "가" <= character <= "힣"
