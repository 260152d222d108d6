"""Finds the line that is a post's title."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from itertools import islice

from rapidfuzz.fuzz import ratio

from webwatch.pages import words
from webwatch.pages.articles import metadata
from webwatch.pages.articles.facts import Facts
from webwatch.pages.articles.layout import Box, Layout, Line
from webwatch.pages.markup import Markup
from webwatch.pages.roles import ASIDE, BODY, TITLE
from webwatch.pages.text import byte_length

_SHORT, _LONGEST = 16, 300
_LEAST = 2.5
"""The score that a heading must exceed."""
_REACH = 10
"""How many lines may part a title from its date."""
_TAGS = {"h1": 2.5, "h2": 1.8, "h3": 1.8, "h4": 1.8, "h5": 1.5, "h6": 1.5, "th": 1.0, "dt": 0.7}
_NOT_WORD = re.compile(r"[\W_]+")
_NEW = re.compile(r"^(?:새 ?글|NEW) | (?:새 ?글|N|NEW|new)$")


@dataclass
class Heading:
    line: int
    text: str
    hinted: bool
    """The row that led here has the same title."""
    named: bool
    """That row or the page's metadata has."""
    labelled: bool
    """It is labelled as the title."""


def find_heading(layout: Layout, facts: Facts, markup: Markup, hint: str) -> Heading | None:
    """The line that is most like a title, by its markup, its likeness to a known title and what follows."""
    heading = _Judge(layout, facts, markup, hint).best()
    if heading is None:
        return None
    box = layout.lines[heading.line].box
    if not heading.named and box.size <= 3 and (box.is_heading or box.roles & TITLE):
        parts = [n for n in range(box.start, box.end) if layout.lines[n].box is box and not facts.states(n)]
        if len(parts) > 1 and not heading.labelled:
            heading.line, heading.text = parts[-1], " ".join(layout.lines[n].text for n in parts)
    return heading


class _Judge:
    def __init__(self, layout: Layout, facts: Facts, markup: Markup, hint: str) -> None:
        self.lines, self.facts = layout.lines, facts
        self.known, self.row = sorted(map(_plain, metadata.titles(markup)), key=len), _plain(hint)
        self.labelled, self.nearness = _labelled(self.lines), _nearness(facts)
        items = (link.text().strip() for links in markup.regions.menus.values() for link in links)
        self.menu = {item for item in items if len(item) < _SHORT}
        self.noted = sorted(facts.lines if facts.labelled else facts.dates)

    def best(self) -> Heading | None:
        best, highest = None, _LEAST
        for n, line in enumerate(self.lines):
            text, labelled = self.labelled.get(n) or line.text, n in self.labelled
            names_board = text in self.menu
            if line.linked and len(text) < _SHORT:
                self.menu.add(text)
                if line.box.tag == "li" and line.is_link:
                    continue
            if not 2 <= len(text) <= _LONGEST:
                continue
            plain = _plain(text)
            likeness = 0 if names_board else _likeness(plain, self.known)
            hinted = bool(self.row) and _alike(plain, self.row)
            look = _look(line)
            near = self.nearness.get(n, 0) * (1 if look or likeness else 0.7)
            score = look + near + min(len(text), 20) / 10 + 6 * sum((hinted, labelled))
            score += likeness * (4 if near or not self.facts.labelled else 3)
            if score <= highest or (not labelled and self._is_label(n)):
                continue
            doubts = (
                (3, names_board and not hinted),
                (3, n in self.facts.dates),
                (3, (near or hinted) and not likeness and self._is_paragraph(line)),
                (2, line.is_link),
                (2, self._is_aside(line)),
                (2, len(text) > 130),
                (2, len(text) < 12 and not near),
                (2, likeness and len(text) < _SHORT and self._heads_menu(n)),
                (1.5, text.endswith("다.")),
            )
            score -= sum(cost for cost, holds in doubts if holds) + n / len(self.lines)
            if score > highest:
                named = hinted or likeness > (0.25 if look >= 2.5 else 0.6)
                best, highest = Heading(n, _NEW.sub("", text), hinted, named, labelled), score
        return best

    def _is_label(self, n: int) -> bool:
        text = self.lines[n].text
        return n in self.facts.lines or bool(words.TITLE.fullmatch(text) or words.BODY.fullmatch(text))

    def _is_aside(self, line: Line) -> bool:
        most = 0.6 * len(self.lines)
        return any(box.roles & ASIDE and box.size < most for box in islice(line.box.outward(), 50))

    def _is_paragraph(self, line: Line) -> bool:
        """Whether a line is one of several in a box for text, with no fact about the post among them."""
        for box in islice(line.box.outward(), 5):
            if bisect_left(self.noted, box.start) < bisect_left(self.noted, box.end) or box.roles & TITLE:
                return False
            if box.roles & BODY and box.size > 1:
                return True
        return False

    def _heads_menu(self, n: int) -> bool:
        """As the site's name does."""
        return sum(line.is_link for line in self.lines[n + 1 : n + 5]) == 4


def _labelled(lines: list[Line]) -> dict[int, str]:
    """The titles that follow a label, by line. A list's column head and a label on every row are none."""
    found = {}
    for n, line in enumerate(lines[:-1]):
        if not (label := words.TITLE.match(line.text)) or line.is_link:
            continue
        value = lines[n + 1]
        if label.end() < len(line.text):
            if re.search(r"[:：|]", label[0]) or line.bold:
                found[n] = line.text[label.end() :]
        elif not (value.box.tag == line.box.tag == "th" or value.is_link or words.FACT.fullmatch(value.text)):
            found[n + 1] = value.text
    return found if len(found) <= 2 else {}


def _nearness(facts: Facts) -> dict[int, float]:
    """By line: how closely a date or another fact about a post follows it, or else precedes it."""
    near: dict[int, float] = {}
    for marks, weight in ((facts.dates, 1.5 if facts.posted else 3), (facts.labelled, 5)):
        for n in marks:
            for distance in range(-3, _REACH):
                value = weight * (0.75 ** max(distance - 1, 0) if distance >= 0 else 0.6**-distance)
                near[n - distance] = max(near.get(n - distance, 0), value)
    return near


def _look(line: Line) -> float:
    """How far its markup sets a line off as a title."""
    tag = 0.7 if line.bold else 0.0
    named = 0.0
    box: Box | None = line.box
    for _ in range(3):
        if box is None or box.size > 4:
            break
        if box.tag in _TAGS:
            tag = max(tag, _TAGS[box.tag])
        if box.roles & TITLE:
            named = 1.5
        box = box.parent
    return tag + named


def _plain(text: str) -> str:
    return _NOT_WORD.sub("", text).casefold()


def _likeness(plain: str, titles: list[str]) -> float:
    """From 0 to 1: how far a line is a declared title, which may also name the site and the board."""
    for title in titles:
        if plain and plain in title:
            return min(1, 2.5 * len(plain) / len(title)) * min(1, byte_length(plain) / 30)
    return 0


def _alike(plain: str, row: str) -> bool:
    """A row's title may be cut short, or differ by a badge."""
    if row in plain:
        return len(row) >= 10 or len(plain) <= 2 * len(row) + 4
    return ratio(plain, row[:_LONGEST]) > 80
