"""What a site notes about a post: its date, its writer and its counters."""

import re
from dataclasses import dataclass, field

from webwatch.pages import words
from webwatch.pages.articles.layout import Line
from webwatch.pages.dates import MAY_BE_DATED, find_dates
from webwatch.pages.markup import Markup

_LONGEST = 100
_MAY_STATE = re.compile(r"[\d:：]| ago|어제|오늘|방금|day\b")
"""A quick test that a line with no label, value or date fails."""
_WORDS = re.compile(r"[^\W\d]+")


@dataclass
class Facts:
    lines: set[int] = field(default_factory=set)
    """The lines of labels and of their values."""
    labelled: list[int] = field(default_factory=list)
    """Where each labelled fact starts."""
    counters: set[int] = field(default_factory=set)
    """The lines that count the post's readers, and their labels."""
    posted: dict[int, str] = field(default_factory=dict)
    """The dates that are labelled as a posting date, by line."""
    dates: dict[int, str] = field(default_factory=dict)
    """The dates that stand nearly alone, with no label or an unknown one."""

    def states(self, line: int) -> bool:
        return line in self.lines or line in self.dates


def find_facts(lines: list[Line], markup: Markup) -> Facts:
    facts = Facts()
    for n, line in enumerate(lines):
        text = line.text or line.alt
        if n in facts.lines or len(text) > _LONGEST:
            continue
        if not (_MAY_STATE.search(text) or words.FACT.match(text)):
            continue
        if words.FACT.fullmatch(text):
            if not line.is_link and (place := _value_of(lines, n)):
                _note_pair(facts, n, text, place, lines[place].text, markup)
        elif _states_facts(text):
            _note_line(facts, n, text, markup)
        elif len(text) < 60 and (date := _date(text, markup, most=4)) and not _is_occasion(lines, n):
            facts.dates[n] = date
    return facts


def _note_pair(facts: Facts, n: int, label: str, place: int, value: str, markup: Markup) -> None:
    """A label on line `n`, with its value on line `place`."""
    facts.lines |= {n, place}
    facts.labelled.append(n)
    if words.COUNTER.search(label) and value[:1].isdigit():
        facts.counters |= {n, place}
    if words.POSTED.fullmatch(label) and (date := _date(value, markup)):
        facts.posted[place] = date


def _note_line(facts: Facts, n: int, text: str, markup: Markup) -> None:
    """Labels and values on one line."""
    facts.lines.add(n)
    facts.labelled.append(n)
    if (counter := words.COUNTER.search(text)) and re.match(r"[수 :：]*\d", text[counter.end() :]):
        facts.counters.add(n)
    label = words.POSTED_WITHIN.search(text) or words.POSTED.match(text)
    if label and (date := _date(text[label.end() :], markup)):
        facts.posted[n] = date
    elif not words.CHANGED.match(text) and (date := _date(text, markup)):
        facts.dates[n] = date


def _value_of(lines: list[Line], n: int) -> int | None:
    """The line of a label's value: the next, or the one below it in a table with a single row of values."""
    cell = lines[n].box
    row, place = cell.parent, n + 1
    if cell.tag == "th" and row and row.size > 1 and lines[row.end - 1].box.tag == "th":
        table = next((box for box in row.outward() if box.tag == "table"), row)
        below = lines[row.end].box.parent if row.end < table.end else None
        values = lines[below.start : below.end] if below else []
        if len(values) == row.size and not any(line.is_link for line in values):
            place = n + row.size
        elif lines[row.start + 1].box.tag == "th":
            return None
    if place >= len(lines) or len(lines[place].text) > 50 or words.FACT.fullmatch(lines[place].text):
        return None
    return place


def _is_occasion(lines: list[Line], n: int) -> bool:
    """Whether the line, or a label before it, says that its date is a deadline's or an event's."""
    label = lines[n - 1].text if n and len(lines[n - 1].text) < 9 and not lines[n - 1].box.is_heading else ""
    return bool(words.OCCASION.search(label + lines[n].text))


def _states_facts(text: str) -> bool:
    if label := words.FACT.match(text):
        rest = text[label.end() :]
        if ":" in label[0] or rest[:1].isdigit() or (len(rest) < 12 and "자" in label[0]):
            return len(_WORDS.findall(rest)) <= 8
    return bool(words.FACT_WITHIN.search(text)) and len(_WORDS.findall(text)) <= 6


def _date(text: str, markup: Markup, most: int = _LONGEST) -> str | None:
    """The first date of a text that is no period, if at `most` so many words stand beside it."""
    if not MAY_BE_DATED.search(text):
        return None
    for found in find_dates(text, markup.now, markup.site.timezone)[:1]:
        if not found.period and len(_WORDS.findall(text[: found.start] + " " + text[found.end :])) <= most:
            return found.value
    return None
