"""Where the analyser cuts a text: one mark for each character, which says whether a match may begin there."""

import logging
import re

from webwatch.language.memo import remembered
from webwatch.language.morphemes import mecab_lines, read_line

INSIDE = 0
GRAMMAR = 1
"""The mark of a syllable that begins a particle or an ending."""
START = 2
"""The mark of a syllable that begins any other morpheme, or a part of a compound."""
WHOLE = 3
"""The mark of a syllable that is a noun, or the like, by itself."""

# Two marks that cast doubt on their neighbours. They end as WHOLE and GRAMMAR.
_SUFFIX, _COPULA = 4, 5
_SETTLED = bytes.maketrans(bytes([_SUFFIX, _COPULA]), bytes([WHOLE, GRAMMAR]))
_BEFORE_SUFFIX = re.compile(b"%c(?<=%c.)" % (_SUFFIX, INSIDE))
_BETWEEN_NOUNS = re.compile(b"%c(?<=%c%c.)(?=%c%c)" % (_COPULA, START, INSIDE, START, INSIDE))
_NAME = bytes([START, INSIDE, START, INSIDE, _SUFFIX])
"""Two nouns and a suffix, as in 인재개발원."""

_GRAMMAR_TAGS = ("J", "E", "XSV", "XSA", "VCP")
_ANY_HANGUL = re.compile("[가-힣]")
_SECOND_SYLLABLE = re.compile("(?<![가-힣].)(?<=[가-힣])[가-힣]")
_REST_OF_COMPOUND = re.compile("(?<=[가-힣])[가-힣]{5}")

logger = logging.getLogger(__name__)


def marks_of(text: str) -> bytes:
    """For text from `normalise`."""
    if not _ANY_HANGUL.search(text):
        return bytes(len(text))
    try:
        marks = _cut(text)
        return _mended(text, marks) if _SUFFIX in marks or _COPULA in marks else marks
    except Exception as error:  # a false match is better than a missed one
        logger.warning("The analyser failed, so a text is matched as plain text: %s", error)
        return bytes([WHOLE]) * len(text)


def _cut(text: str) -> bytes:
    return b"".join(map(_marks, mecab_lines(text))).ljust(len(text), bytes([INSIDE]))


@remembered
def _marks(line: str) -> bytes:
    morpheme = read_line(line)
    surface, tag = morpheme.text, morpheme.tag
    marks = [INSIDE] * (morpheme.width - len(surface))
    if tag == "UNKNOWN":
        marks += [START] * len(surface)
    elif len(surface) == 1 and tag in ("NNG", "XSN", "VCP+ETM"):
        marks.append(_COPULA if tag == "VCP+ETM" else _SUFFIX)
    elif tag.startswith(_GRAMMAR_TAGS):
        marks += [GRAMMAR] + [INSIDE] * (len(surface) - 1)
    else:
        for part in morpheme.parts or (surface,):
            marks += [WHOLE if len(part) == 1 and tag[0] != "V" else START] + [INSIDE] * (len(part) - 1)
    return bytes(marks)


def _mended(text: str, cut: bytes) -> bytes:
    """Add the starts that two common miscuts hide."""
    marks = bytearray(cut.translate(_SETTLED))
    for suffix in _BEFORE_SUFFIX.finditer(cut):  # 재모집 is cut as 재모 and 집
        if _SECOND_SYLLABLE.match(text, at := suffix.start() - 1):
            marks[at] = START
    # A real copula is followed by a space. 수산인재개발원 is cut as 수산, 인, 재개 and 발원.
    for copula in _BETWEEN_NOUNS.finditer(cut) if _COPULA in cut else ():
        rest = _REST_OF_COMPOUND.match(text, at := copula.start())
        if rest and _cut(rest[0]).startswith(_NAME):
            marks[at] = marks[at + 2] = START
    return bytes(marks)
