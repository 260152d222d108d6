"""The statements of a text: sentences of prose, and items of outlines and tables with their labels."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from webwatch.language.document import Document
from webwatch.language.wordlists import FIELDS

_BULLET = re.compile(
    r"""(?: [^\w\s"'“‘(\[<「『《〈$]+\ ?
          | \(?(?:\d\d?|[가나다라마바사아자차카타파하])[.)](?!\ ?\d+\.|\d)\ ?
          | [oO]\ (?=[가-힣(]) )+""",
    re.VERBOSE,
)
_ITEM = re.compile(r".(?:[^\n◇◆□■○●◦▶※]|.(?! ))*+")
_LABEL = r"[^\W\d][\w /·]{0,15}?"
_LABELLED = re.compile(rf"[(\[]({_LABEL})[)\]] ?:? ?(?=\S)|({_LABEL}) ?[:|] ?(?!//)(?=\S)")
_HEADING = re.compile(rf"[(\[<]?({_LABEL})[)\]>]? ?:?")
_FIELD = re.compile("|".join(f"(?P<{kind}>{label})$" for kind, label in FIELDS.items()), re.IGNORECASE)
_SENTENCE_END = re.compile(
    r"""(?<=[가-힣][.!?])(?=\ ) | (?<=다\.)(?=[가-힣]{2})
      | (?<=[a-z\d)%]{2}[.!?])(?<!Mrs\.)(?<!Inc\.)(?=\ ["“]?[A-Z]) | (?<=[.!?]["”])(?=\ ["“]?[A-Z])""",
    re.VERBOSE,
)
_GOES_ON = ("JK", "JC", "JX", "EC", "ETM")


class Sentence(NamedTuple):
    text: str
    start: int
    end: int
    field: str = ""
    """For an item such as `접수기간: 3월 2일까지`, its kind among `FIELDS`."""


def sentences(document: Document) -> Iterator[Sentence]:
    """Those of the body. A field's label on a line of its own, as a heading or a cell, joins the next."""
    heading = ""
    for start, end in _lines(document):
        line = document.text[start:end].replace("\n", " ")
        if (alone := _HEADING.fullmatch(line)) and _field(alone[1]):
            heading = alone[1]
            continue
        labelled = _LABELLED.match(line)
        if labelled and (field := _field(labelled[1] or labelled[2])):
            yield Sentence(line, start, end, field)
        elif heading and len(line) > 5:  # a shorter one is the next of a row of headings
            yield Sentence(f"{heading}: {line}", start, end, _field(heading))
        else:
            for piece in _SENTENCE_END.split(line):
                yield Sentence(piece.strip(), start, start + len(piece))
                start += len(piece)
        heading = ""


def _field(label: str) -> str:
    found = _FIELD.search(label.replace(" ", ""))
    return (found and found.lastgroup) or ""


def _lines(document: Document) -> list[tuple[int, int]]:
    """Where each line is, without its bullet. A sentence that was wrapped by hand is one line again."""
    lines: list[tuple[int, int]] = []
    unfinished = False
    for item in _ITEM.finditer(document.text, len(document.title)):
        start, line = item.start(), item[0].rstrip()
        bullet, end = _BULLET.match(line), start + len(line)
        if unfinished and not bullet and not _LABELLED.match(line):
            lines[-1] = (lines[-1][0], end)
        elif (first := start + (bullet.end() if bullet else 0)) < end:
            lines.append((first, end))
        unfinished = bool(lines) and len(line) > 15 and _is_unfinished(document, end)
    return lines


def _is_unfinished(document: Document, end: int) -> bool:
    last = document.between(end - 1, end)
    if not last or last[0].text.endswith(("까지", "다", "요")):
        return False
    return last[0].text == "," or last[0].tag.rpartition("+")[2].startswith(_GOES_ON)
