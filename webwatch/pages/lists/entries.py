"""Reading one row: its title, date, category, summary and marks."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from msgspec.structs import replace
from selectolax.lexbor import LexborNode

from webwatch.pages.lists.clicks import Click
from webwatch.pages.lists.heads import NO_HEADS, Heads
from webwatch.pages.lists.lines import Line, read_lines
from webwatch.pages.lists.posted import posting_date
from webwatch.pages.lists.titles import title_line, whole_title
from webwatch.pages.markup import Markup
from webwatch.pages.text import width
from webwatch.pages.words import NEIGHBOUR


@dataclass
class Entry:
    """A row of a list that may yet be turned down."""

    node: LexborNode
    click: Click | None
    lines: list[Line]
    line: Line | None = None
    """The title's."""
    title: str = ""
    published: str | None = None
    dated: bool = False
    """It shows a date, though perhaps not the day it was posted."""
    category: str = ""
    text: str = ""

    @property
    def number(self) -> int | None:
        first = self.lines[0] if self.lines else None
        digits = first.text.replace(",", "") if first and first is not self.line else ""
        if digits in ("번호", "No", "No.") and len(self.lines) > 1:
            digits = self.lines[1].text
        return int(digits) if digits.isdecimal() and len(digits) < 12 else None

    @property
    def is_neighbour(self) -> bool:
        """A post's link to the one before or after it."""
        labels = [line for line in self.lines[:2] if line is not self.line or len(line.text) < 9]
        return any(NEIGHBOUR.match(line.text) for line in labels)


def read_entry(
    markup: Markup, node: LexborNode, click: Click | None, heads: Heads, rest: Iterable[LexborNode] = ()
) -> Entry:
    """`rest` holds the elements that carry the row on, such as a second `tr` or a `dd`."""
    link = click.node if click else None
    lines = read_lines(node, link)
    has_more_cells = bool(lines) and lines[-1].cell > max(heads.names, default=0)
    if node.tag != "tr" or has_more_cells:
        heads = NO_HEADS
    worded = click is not None and click.node.tag == "a" and click.weight > 9
    entry = Entry(node, click, lines)
    if click and click.text and not any(line.linked for line in lines):
        entry.title = click.text
    elif line := title_line(lines, None if worded else heads.title):
        entry.line, entry.title = line, whole_title(line, lines, link)
    others = [line for line in lines if line is not entry.line]
    others += [replace(line, cell=-1) for extra in rest for line in read_lines(extra)]
    if entry.line and entry.line.text != entry.title and entry.line.text.startswith(entry.title):
        tail = entry.line.text[len(entry.title) :].lstrip()
        others.append(replace(entry.line, parts=[tail], text=tail))
    entry.dated, entry.published = posting_date(markup, node, entry.title, others, heads)
    for line in others:
        if not entry.category and _is_category(line, entry.line, heads):
            entry.category = line.text.strip("[]|· ")
        elif len(line.text) > max(30, len(entry.text)) and width(line.text) > 60 and line.text != entry.title:
            entry.text = line.text
    return entry


def _is_category(line: Line, title: Line | None, heads: Heads) -> bool:
    """By its class or its column, or as a few words in brackets in the title's cell."""
    if line.role == "category" or line.cell == heads.category:
        return True
    return title is not None and line.cell == title.cell and bool(re.fullmatch(r"\[\D{1,15}\]", line.text))
