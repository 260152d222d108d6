"""Finds the line that is a post's title."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import islice

from webwatch.pages.articles import labels
from webwatch.pages.articles.facts import Facts
from webwatch.pages.articles.layout import Layout, Line, Totals
from webwatch.pages.articles.roles import ASIDE, BODY, TITLE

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


def find_heading(layout: Layout, facts: Facts, declared: list[str], hint: str) -> Heading | None:
    """The line that is most like a title, by its markup, its likeness to a known title and what follows."""
    judge = _Judge(layout, facts, declared, hint)
    score, heading = max(judge.candidates(), key=lambda candidate: candidate[0], default=(0, None))
    if heading is None or score <= _LEAST:
        return None
    box = layout.lines[heading.line].box
    if not heading.named and box.end - box.start <= 3 and (box.tag[0] == "h" or box.roles & TITLE):
        parts = [n for n in range(box.start, box.end) if layout.lines[n].box is box and not facts.states(n)]
        if len(parts) > 1 and not heading.labelled:
            heading.line, heading.text = parts[-1], " ".join(layout.lines[n].text for n in parts)
    return heading


class _Judge:
    def __init__(self, layout: Layout, facts: Facts, declared: list[str], hint: str) -> None:
        self.lines, self.facts = layout.lines, facts
        self.known, self.row = [_plain(title) for title in declared], _plain(hint)
        self.labelled, self.nearness = _labelled(self.lines), _nearness(facts)
        count = len(self.lines)
        self.aside = layout.inside(
            box for box in layout.boxes if box.roles & ASIDE and box.end - box.start < 0.6 * count
        )
        noted = facts.lines if facts.labelled else facts.dates
        self.noted = Totals(n in noted for n in range(count))

    def candidates(self) -> Iterator[tuple[float, Heading]]:
        menu: set[str] = set()
        for n, line in enumerate(self.lines):
            text = self.labelled.get(n) or line.text
            section = text in menu
            if line.linked and len(text) < _SHORT:
                menu.add(text)
                if line.box.tag == "li" and line.is_link:
                    continue
            label = n in self.facts.lines or labels.TITLE.fullmatch(text) or labels.BODY.fullmatch(text)
            if 2 <= len(text) <= _LONGEST and (n in self.labelled or not label):
                yield self._judge(n, text, section)

    def _judge(self, n: int, text: str, section: bool) -> tuple[float, Heading]:
        """`section`: the menu has the same words, so they name the board."""
        line, plain, labelled = self.lines[n], _plain(text), n in self.labelled
        likeness = 0 if section else max([_share(plain, title) for title in self.known], default=0)
        hinted = bool(self.row) and _alike(plain, self.row)
        look = _look(line)
        near = self.nearness.get(n, 0) * (1 if look or likeness else 0.7)
        merits = (
            look
            + near
            + min(len(text), 20) / 10
            + likeness * (4 if near or not self.facts.labelled else 3)
            + 6 * (hinted + labelled)
        )
        faults = (
            3 * (section and not hinted)
            + 3 * (n in self.facts.dates)
            + 3 * bool((near or hinted) and not likeness and self._is_paragraph(line))
            + 2 * (line.is_link + self.aside[n] + (len(text) > 130))
            + 2 * (len(text) < 12 and not near)
            + 2 * bool(likeness and len(text) < _SHORT and self._heads_menu(n))
            + 1.5 * text.endswith("다.")
            + n / len(self.lines)
        )
        named = hinted or likeness > (0.25 if look >= 2.5 else 0.6)
        return merits - faults, Heading(n, _NEW.sub("", text), hinted, named, labelled)

    def _is_paragraph(self, line: Line) -> bool:
        """Whether a line is one of several in a box for text, with no fact about the post among them."""
        for box in islice(line.box.outward(), 5):
            if self.noted[box] or box.roles & TITLE:
                return False
            if box.roles & BODY and box.end - box.start > 1:
                return True
        return False

    def _heads_menu(self, n: int) -> bool:
        """As the site's name does."""
        return sum(line.is_link for line in self.lines[n + 1 : n + 5]) == 4


def _labelled(lines: list[Line]) -> dict[int, str]:
    """The titles that follow a label, by line. A list's column head and a label on every row are none."""
    found = {}
    for n, line in enumerate(lines[:-1]):
        if line.is_link or not (label := labels.TITLE.match(line.text)):
            continue
        value = lines[n + 1]
        if label.end() < len(line.text):
            if re.search(r"[:：|]", label[0]) or line.bold:
                found[n] = line.text[label.end() :]
        elif not (
            value.box.tag == line.box.tag == "th" or value.is_link or labels.FACT.fullmatch(value.text)
        ):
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
    tag, named = 0.7 * line.bold, 0.0
    for depth, box in enumerate(line.box.outward()):
        if depth > 2 or box.end - box.start > 4:
            break
        tag = max(tag, _TAGS.get(box.tag, 0))
        named = max(named, 1.5 if box.roles & TITLE else 0)
    return tag + named


def _plain(text: str) -> str:
    return _NOT_WORD.sub("", text).casefold()


def _share(plain: str, title: str) -> float:
    """From 0 to 1: how far a line is the declared title, which may also name the site and the board."""
    if not plain or plain not in title:
        return 0
    return min(1, 2.5 * len(plain) / len(title)) * min(1, len(plain.encode()) / 30)


def _alike(plain: str, row: str) -> bool:
    """A row's title may be cut short, or differ by a badge."""
    if row in plain:
        return len(row) >= 10 or len(plain) <= 2 * len(row) + 4
    matcher = SequenceMatcher(None, plain, row[:_LONGEST])
    return matcher.real_quick_ratio() > 0.8 and matcher.quick_ratio() > 0.8 and matcher.ratio() > 0.8
