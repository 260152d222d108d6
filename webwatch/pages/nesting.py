"""Estimates, made before parsing, of two things that take a parser quadratic time or memory."""

import re
from collections import defaultdict

from webwatch.pages.elements import BLOCKS

_TAG = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|(script|style|textarea)\b.*?(?:</\1|\Z)|(/?)([a-z][a-z0-9:-]*)([^<>]*))",
    re.IGNORECASE | re.DOTALL,
)
_FLAT = {
    "a", "area", "base", "body", "br", "col", "colgroup", "embed", "head", "hr", "html", "img", "input",
    "link", "meta", "option", "p", "param", "source", "tbody", "tfoot", "thead", "track", "wbr",
}  # fmt: skip
"""Empty elements, and those that the next of their kind closes."""
_ITEMS = {
    "td": ("table",), "th": ("table",), "tr": ("table",), "li": ("ul", "ol"), "dt": ("dl",), "dd": ("dl",),
}  # fmt: skip
_FORMATS = ("b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u")
_FORMAT = re.compile(rf"<(?=[bcefinstuBCEFINSTU])(?i:{'|'.join(_FORMATS)})[\s/][^<>]*".encode())


def nests_deeper(html: bytes, limit: int) -> bool:
    stack: list[str] = []
    places: defaultdict[str, list[int]] = defaultdict(list)
    blocks = [-1]

    def close_from(place: int) -> None:
        while len(stack) > place:
            places[stack.pop()].pop()
        while blocks[-1] >= place:
            blocks.pop()

    for _, closing, name, rest in _TAG.findall(html.decode("latin-1").lower()):
        if not name or name in _FLAT or (rest.endswith("/") and places["svg"]):
            continue
        holders = [places[holder][-1] for holder in _ITEMS.get(name, ()) if places[holder]]
        if holders:
            close_from(max(holders) + 1)
        elif closing:
            if places[name] and (name in BLOCKS or name in _ITEMS or places[name][-1] > blocks[-1]):
                close_from(places[name][-1])
        elif name not in _ITEMS or (stack[-1:] != [name] and name[0] != "t"):
            places[name].append(len(stack))
            if name in BLOCKS:
                blocks.append(len(stack))
            stack.append(name)
            if len(stack) > limit:
                return True
    return False


def reopens_more(html: bytes, tags: int, limit: int) -> bool:
    """A `b` or `font` that is left open is copied into each later block of its cell, or of the page.

    At worst, half the tags are left open and the other half are blocks.
    """
    if (tags // 2) ** 2 <= limit or tags * len(set(_FORMAT.findall(html))) <= limit:
        return False
    cells: list[dict[tuple[str, str], None]] = [{}]
    copies = 0
    for _, closing, name, rest in _TAG.findall(html.decode("latin-1").lower()):
        unclosed = cells[-1]
        if name in _FORMATS and not closing:
            unclosed[name, rest] = None
        elif name in _FORMATS:
            copies += len(unclosed)  # the search is work too
            unclosed.pop(next((tag for tag in reversed(unclosed) if tag[0] == name), ("", "")), None)
        elif name == "table" and not closing:
            cells.append({})
        elif name == "table" and len(cells) > 1:
            cells.pop()
        elif name in ("td", "th") and len(cells) > 1:
            unclosed.clear()
        elif not closing and (name in BLOCKS or name in _ITEMS):
            copies += len(unclosed)
        if copies > limit:
            return True
    return False
