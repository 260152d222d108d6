"""Reading one row: its title, date, category, summary and marks."""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from webwatch.pages.dates import find_date, find_dates
from webwatch.pages.lists.clicks import Click, width
from webwatch.pages.lists.heads import NOT_POSTED, POSTED, Heads
from webwatch.pages.lists.lines import Line, read_lines
from webwatch.pages.lists.titles import title_line, whole_title
from webwatch.pages.markup import Markup

MAY_BE_DATED = re.compile(
    r"\d(?:[-./:년월] ?\d|\d{7}|,? [12]\d\d\d| ?[가-힣]{1,2} ?전)| ago|어제|오늘|방금|day\b"
)
_NEIGHBOUR = re.compile(
    r"\W*(?:(?:이전|다음|윗|아랫) ?(?:글|게시[글물]|기사)?|prev(?:ious)?|next)(?: post| article)?\W*", re.I
)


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
        return any(_NEIGHBOUR.fullmatch(line.text) for line in self.lines[:2])


def read_entry(
    markup: Markup, node: LexborNode, click: Click | None, heads: Heads, rest: list[LexborNode]
) -> Entry:
    """`rest` holds the elements that carry the row on, such as a second `tr` or a `dd`."""
    link = click.node if click else None
    entry = Entry(node, click, read_lines(node, link))
    fits = node.tag == "tr" and max((line.cell for line in entry.lines), default=0) <= max(
        heads.names, default=0
    )
    line = entry.line = title_line(
        entry.lines,
        heads.title if fits and not (link and link.tag == "a" and click and click.weight > 9) else None,
    )
    if click and click.text and not any(each.linked for each in entry.lines):
        entry.line, entry.title = None, click.text
    elif line:
        entry.title = whole_title(line, entry.lines, link)
    others = [each for each in entry.lines if each is not entry.line]
    for extra in rest:
        others += [Line(each.parts, each.role, False, -99, each.text) for each in read_lines(extra, None)]
    _date(markup, entry, others, heads)
    for each in others:
        if not entry.category and (each.role == "category" or (fits and each.cell == heads.category)):
            entry.category = each.text.strip("[]|· ")
        elif width(each.text) > max(60, width(entry.text)) and each.text != entry.title:
            entry.text = each.text
    return entry


def _date(markup: Markup, entry: Entry, lines: list[Line], heads: Heads) -> None:
    now, zone = markup.now, markup.site.timezone
    if entry.line and (tail := entry.line.text.removeprefix(entry.title)) != entry.line.text:
        lines = [*lines, Line([], "", True, entry.line.cell, tail.strip())]
    ranked: list[tuple[int, str]] = []
    for n, line in enumerate(lines):
        if len(line.text) > 80 or not MAY_BE_DATED.search(line.text):
            continue
        before = lines[n - 1].text if n else ""
        after = lines[n + 1].text if n + 1 < len(lines) else ""
        found = find_dates(line.text, now, zone)
        if len(line.text) - sum(each.end - each.start for each in found) > 40:
            continue
        for start, each in zip([0, *(each.end for each in found)], found, strict=False):
            entry.dated = True
            label = line.text[start : each.start].strip()[-12:] or (before if len(before) < 8 else "")
            label = heads.names.get(line.cell) or label
            posted = bool(POSTED.search(label)) and not NOT_POSTED.search(label)
            split = before.endswith("~") or after.startswith("~")
            if each.value and not (each.period or split or NOT_POSTED.search(label)):
                whole = each.end - each.start > 7
                ranked.append((4 * posted + 2 * whole + (line.role == "date"), each.value))
    stamp = entry.node.css_first("time[datetime]")
    if stamp and (exact := find_date(stamp.attrs.get("datetime") or "", now, zone)):
        entry.dated = True
        ranked.append((5, exact))
    if len(entry.title) < 30 and MAY_BE_DATED.search(entry.title):
        for each in find_dates(entry.title, now, zone):
            if each.value and each.end - each.start >= len(entry.title) - 6:
                ranked.append((3, each.value))
    entry.published = max(ranked, key=lambda pair: pair[0])[1] if ranked else None
