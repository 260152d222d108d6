"""A stretch of text as search sees it, and the terms under which it is indexed.

Korean is indexed as pairs of syllables, without regard to spaces, since a name is spaced and split
differently from one sentence to the next. The analyser only marks where a match may begin.
"""

import logging
import re
from operator import add

from webwatch.language.morphemes import morphemes
from webwatch.language.text import normalise, stem

HANGUL = "가-힣"
IDEOGRAPHS = "\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u4dbf\u4e00-\u9fff"
"""Chinese characters and kana, at any of which a match may begin."""
LETTER = rf"[^\W\d_{HANGUL}{IDEOGRAPHS}]"
WORD = re.compile(rf"[a-z](?:\+\+|#)|{LETTER}+|\d+")
"""A word of a script that uses spaces, a name such as C++, or a number."""
TERM_CHARACTERS = 40

GRAMMAR = 1
"""The mark of a syllable that begins a particle or an ending. One inside a morpheme has the mark 0."""
START = 2
"""The mark of a syllable that begins any other morpheme, or a part of a compound."""
WHOLE = 3
"""The mark of a syllable that is a noun, or the like, by itself."""

_GRAMMAR_TAGS = ("J", "E", "XSV", "XSA", "VCP")
_ANY_HANGUL = re.compile(f"[{HANGUL}]")
_UNPAIRED = re.compile(rf"[^{HANGUL}{IDEOGRAPHS}\d]+")
_ALONE = re.compile(f"[{HANGUL}](?<![{HANGUL}].)(?![{HANGUL}])|[{IDEOGRAPHS}]")
_SECOND_SYLLABLE = re.compile(f"(?<![{HANGUL}].)(?<=[{HANGUL}])[{HANGUL}]")
_WHOLE_MARK = re.compile(bytes([WHOLE]))

logger = logging.getLogger(__name__)


class Passage:
    """`text` is fit to show, and `folded` is it in lower case, with the same offsets."""

    __slots__ = ("_marks", "folded", "text")

    def __init__(self, text: str, marks: bytes = b"", limit: int | None = None) -> None:
        self.text = normalise(text[:limit])[:limit]
        self.folded = self.text.replace("İ", "I").lower()
        self._marks = marks

    @property
    def marks(self) -> bytes:
        """One for each character. The analyser runs only if the marks that were given do not fit."""
        if len(self._marks) != len(self.text):
            self._marks = _mark(self.text)
        return self._marks

    def terms(self) -> list[str]:
        folded = self.folded
        wholes = (folded[mark.start()] for mark in _WHOLE_MARK.finditer(self.marks))
        return [
            *map(word_term, WORD.findall(folded)),
            *pairs(folded),
            *_ALONE.findall(folded),
            *filter(is_hangul, wholes),
        ]


def word_term(word: str) -> str:
    return stem(word[:TERM_CHARACTERS])


def pairs(folded: str) -> list[str]:
    """Neighbouring syllables and digits, whatever else lies between them."""
    squeezed = _UNPAIRED.sub("", folded)
    return list(map(add, squeezed, squeezed[1:]))


def is_hangul(character: str) -> bool:
    return "가" <= character <= "힣"


def _mark(text: str) -> bytes:
    marks = bytearray(len(text))
    try:
        for morpheme in morphemes(text) if _ANY_HANGUL.search(text) else ():
            tag, at = morpheme.tag, morpheme.start
            if tag == "UNKNOWN":
                marks[at : at + len(morpheme.text)] = [START] * len(morpheme.text)
            elif tag.startswith(_GRAMMAR_TAGS):
                marks[at] = GRAMMAR
            elif len(morpheme.text) == 1 and tag[0] != "V":
                marks[at] = WHOLE
                if tag in ("NNG", "XSN") and _SECOND_SYLLABLE.match(text, at - 1):
                    marks[at - 1] = marks[at - 1] or START  # 재모집 is cut as 재모 and 집
            else:
                for part in morpheme.parts or (morpheme.text,):
                    marks[at] = WHOLE if len(part) == 1 and tag[0] != "V" else START
                    at += len(part)
    except Exception as error:  # a false match is better than a missed one
        logger.warning("The analyser failed, so a text is matched as plain text: %s", error)
        return bytes([WHOLE]) * len(text)
    return bytes(marks)
