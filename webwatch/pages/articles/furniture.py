"""What a board adds around a post: facts, files, buttons, neighbouring posts and its own list."""

from collections.abc import Collection, Iterable

from webwatch.pages import words
from webwatch.pages.articles.facts import Facts
from webwatch.pages.articles.layout import Box, Layout, Line, Totals
from webwatch.pages.elements import text_of
from webwatch.pages.roles import ASIDE, EXTRA, FACTS, FILES

_CAPTION, _FIELD, _TEXT = 20, 60, 200
"""The most characters in a button's label, in a field's value, and in a box that only looks like a button."""


class Furniture:
    """The lines below a post's `title`. `files` are those that offer attachments."""

    def __init__(self, layout: Layout, title: int, facts: Facts, files: Collection[int]) -> None:
        lines = layout.lines
        boxes = [box for box in layout.boxes if box.start > title]
        dates = layout.count(facts.dates | facts.posted)
        titles = Totals(line.is_link and len(line.text) > 6 for line in lines)
        text = Totals(line.unlinked for line in lines)
        self.turns = {n for n in range(title + 1, len(lines)) if leads_back(lines[n])}
        """The lines that lead to the list, or to a neighbouring post."""
        self.rows = layout.inside(box for box in boxes if _is_list(box, min(dates[box], titles[box])))
        """For each line, whether it is in the board's list."""
        self.files = layout.inside(box for box in boxes if _lists_files(box, lines, files))
        """For each line, whether it is in the list of attachments."""
        self.fields = layout.inside(box for box in boxes if _is_field(box, lines))
        """For each line, whether it is in a field such as a deadline, which is content but not the text."""
        self._marks = layout.inside(box for box in boxes if _is_aside(box, text[box]))
        for n in range(title + 1, len(lines)):
            known = self.rows[n] or self.files[n] or n in files or n in facts.lines or n in self.turns
            if known or (n - 1 in self.turns and lines[n].is_link) or _is_label(lines[n]):
                self._marks[n] = True

    def __contains__(self, line: int) -> bool:
        return self._marks[line]


def leads_back(line: Line) -> bool:
    """Whether a line leads back to the list, or to a neighbouring post."""
    text = line.text or line.alt or "".join(image.attrs.sget("alt") for image in line.images[:1])
    if found := words.NEIGHBOUR.match(text):
        alone = found.end() == len(text) and ("글" in text or line.box.is_term)
        return bool(alone or line.linked or line.controls or "없" in text[: found.end() + 8])
    if not line.is_link or len(text) > 2 * _CAPTION:
        return False
    return any(map(words.BACK.match, (text, *map(text_of, line.controls[:6]))))


def _is_aside(box: Box, text: float) -> bool:
    """A box with much `text` is content, if it is only named as an extra."""
    roles = box.roles & ASIDE
    return text < _TEXT if roles == EXTRA else bool(roles)


def _is_list(box: Box, rows: float) -> bool:
    """`rows` is how many titles with a date the box holds."""
    return box.tag in ("table", "ul", "ol") and rows >= 2 and box.size <= 7 * (rows + 1)


def _lists_files(box: Box, lines: list[Line], files: Collection[int]) -> bool:
    first = lines[box.start]
    labelled = box.tag in ("tr", "dl") and first.box.tag != "p" and _names_files(first.text)
    if not (box.roles & FILES or labelled) or box.size > 200:
        return False
    return _are_brief(lines[n] for n in range(box.start, box.end) if n not in files and not lines[n].is_link)


def _is_field(box: Box, lines: list[Line]) -> bool:
    paired = box.tag in ("tr", "dl") and lines[box.start].box.is_term and box.size > 1
    return bool(paired or box.roles & FACTS) and box.size <= 12 and _are_brief(lines[box.start : box.end])


def _are_brief(lines: Iterable[Line]) -> bool:
    return not any(
        len(line.text) > _FIELD or line.images or words.BODY.fullmatch(line.text) for line in lines
    )


def _is_label(line: Line) -> bool:
    """An icon, a tool's button, or the name of one of the post's parts."""
    text, parent = line.text, line.box.parent
    if not text or len(text) >= _CAPTION:
        return not (text or line.images)
    if line.is_link and (words.TOOL.match(text) or words.FACT.match(text)):
        return True
    heads_facts = line.box.tag in ("h2", "h3") and parent and parent.roles & FACTS
    return bool(heads_facts or line.box.tag == "caption" or words.BODY.fullmatch(text) or _names_files(text))


def _names_files(text: str) -> bool:
    label = words.FILES.match(text)
    return label is not None and len(text) - label.end() < 6
