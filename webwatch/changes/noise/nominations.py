"""The roles that the boxes around an element are named or headed for."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from selectolax.lexbor import LexborNode

from webwatch.changes.noise.roles import FOOTER, HEADER, MENU, ROLES, SIDEBAR, Role
from webwatch.changes.noise.words import plain
from webwatch.pages.elements import UNSEEN, inherited, short_text, spelt_out
from webwatch.pages.lazy import regex

MAX_HEADING = 40
MAX_LEVELS = 100
"""Boxes nested deeper than this take no role of their own."""

_LANDMARKS = {
    "nav": MENU, "navigation": MENU, "menubar": MENU, "header": HEADER, "banner": HEADER,
    "footer": FOOTER, "contentinfo": FOOTER, "aside": SIDEBAR, "complementary": SIDEBAR,
}  # fmt: skip
_TOPIC = regex(r"^(?:topic|section|page template) .*", re.MULTILINE)
_NAMES = [(role, regex(role.names, re.MULTILINE)) for role in ROLES if role.names]
_HEADINGS = [(role, regex(rf"\W*(?:{role.headings})\W*")) for role in ROLES if role.headings]


Nominees = tuple[tuple[Role, LexborNode], ...]


class Nominations:
    """Asks `nominate` once about each box inside the watched elements."""

    def __init__(self, watched: Iterable[int], nominate: Callable[[LexborNode], tuple[Role, ...]]) -> None:
        self._nominate = nominate
        self._known: dict[int, tuple[int, Nominees]] = dict.fromkeys(watched, (0, ()))

    def around(self, node: LexborNode) -> Nominees:
        """Each role with its box, from the element outwards."""
        return inherited(node, self._known, (0, ()), self._within)[1]

    def _within(self, outer: tuple[int, Nominees], box: LexborNode) -> tuple[int, Nominees]:
        level, nominees = outer
        if level < MAX_LEVELS:
            for role in self._nominate(box):
                nominees = ((role, box), *nominees)
        return level + 1, nominees


def named(box: LexborNode) -> tuple[Role, ...]:
    get = box.attributes.get
    return _named(get("role") or box.tag, get("id"), get("class"))


@lru_cache(maxsize=20_000)
def _named(kind: str, id: str | None, classes: str | None) -> tuple[Role, ...]:
    words = _TOPIC.sub("", spelt_out(f"{id or ''} {classes or ''}"))
    landmark = _LANDMARKS.get(kind)
    return tuple(role for role, pattern in _NAMES if role is landmark or pattern.search(words))


def headed(box: LexborNode) -> tuple[Role, ...]:
    return saying(words) if (words := heading(box)) else ()


@lru_cache(maxsize=5000)
def saying(heading: str) -> tuple[Role, ...]:
    return tuple(role for role, pattern in _HEADINGS if pattern.fullmatch(heading))


def heading(box: LexborNode) -> str:
    """The few words that open a box, if nothing else in it is headed alike."""
    if box.tag not in ("div", "section", "aside", "article", "dl", "li"):
        return ""
    children = (child for child in box.iter(skip_empty=True) if child.tag not in UNSEEN)
    first = next(children, None)
    if first is None or first.tag in ("a", "ul", "ol") or (second := next(children, None)) is None:
        return ""
    if not short_text(first, MAX_HEADING):
        return ""
    title = first.css_first("h1, h2, h3, h4, h5, dt")
    if title is None:
        return "" if first.css_first("a") or second.css_first("h1, h2") else plain(first)
    rivals = [other for other in box.css(title.tag or "") if other.css_first("a") is None]
    return plain(title) if len(rivals) <= 1 else ""
