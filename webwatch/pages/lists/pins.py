"""Which rows are held at the top of their list."""

import re

from webwatch.pages.lists.entries import Entry
from webwatch.pages.lists.heads import Heads
from webwatch.pages.words import PIN

_CLASS = re.compile(r"noti|(?<![a-z])(?:pin(?:ned)?|sticky|fix(?:ed)?|top|headline)(?![a-z])", re.IGNORECASE)


def pinned(entries: list[Entry], heads: Heads, *, apart: bool) -> list[bool]:
    """A mark that every row has says nothing, unless they stand `apart` from the main list."""
    numbered = [entry.number is not None for entry in entries]
    classed = [bool(_CLASS.search(entry.node.attrs.get("class") or "")) for entry in entries]
    if heads.numbered or sum(numbered) > 1:
        first = numbered.index(True) if any(numbered) else 0
        pins = [
            not numbered[n] and (n < first or classed[n] or _is_marked(entry))
            for n, entry in enumerate(entries)
        ]
    else:
        marked = [_is_marked(entry) for entry in entries]
        if apart and (all(marked) or all(classed)):
            return [True] * len(entries)
        pins = _leading(marked)
    return [pin or lead for pin, lead in zip(pins, _leading(classed), strict=True)]


def _leading(marks: list[bool]) -> list[bool]:
    """The marks of an unbroken run at the top, unless it is the whole list."""
    count = marks.index(False) if False in marks else 0
    return [False] * len(marks) if any(marks[count:]) else marks


def _is_marked(entry: Entry) -> bool:
    if any(line.role != "category" and PIN.fullmatch(line.text) for line in entry.lines[:2]):
        return True
    image = entry.node.css_first("img")
    return image is not None and bool(
        PIN.fullmatch(image.attrs.get("alt") or "")
        or re.search(r"(?:ico|btn)\w*noti", image.attrs.get("src") or "")
    )
