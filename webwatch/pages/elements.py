"""What every reader asks of one element: where it is, what it is called and what it shows."""

import re
import sys
from collections.abc import Callable, Container, Iterable, Iterator
from functools import lru_cache
from typing import Literal, TypeVar

from selectolax.lexbor import LexborNode

from webwatch.pages.text import collapsed

T = TypeVar("T")

CELLS = ("td", "th")
HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
BLOCKS = HEADINGS | {
    "address", "article", "aside", "blockquote", "body", "caption", "center", "details", "dialog", "div",
    "dl", "fieldset", "figcaption", "figure", "footer", "form", "header", "hgroup", "hr", "legend", "li",
    "main", "menu", "nav", "ol", "p", "pre", "section", "summary", "table", "tbody", "tfoot", "thead", "tr",
    "ul",
}  # fmt: skip
"""Each begins a line. Cells and the parts of a definition are left to each reader."""
UNSEEN = frozenset(
    ("-comment", "head", "script", "style", "noscript", "template", "svg", "datalist", "noembed", "noframes")
)
CONTENT = "main, [role=main], #content, #contents, #main-content, [itemprop=articleBody]"
"""Selects what is marked as the page's own content."""

_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_PARTS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_STATE = re.compile(
    r"(?:has|no|not|with|without|is|tag|category|js-has)[-_]|.*(?:[:\[]|-(?:xs|sm|md|lg|xl)\b|overflow)"
)


def lineage(node: LexborNode | None, limit: int = sys.maxsize) -> Iterator[LexborNode]:
    """The element, then each element around it, up to `limit` in all."""
    while limit and node is not None and node.is_element_node:
        yield node
        node, limit = node.parent, limit - 1


def closest(node: LexborNode, tags: Container[str], limit: int = sys.maxsize) -> LexborNode | None:
    """The first of its lineage that has one of the tags."""
    for above in lineage(node, limit):
        if above.tag in tags:
            return above
    return None


def inherited(node: LexborNode, known: dict[int, T], top: T, step: Callable[[T, LexborNode], T]) -> T:
    """A value that each element works out from its parent's, once. `known` keeps them by `mem_id`."""
    unknown = []
    while node.mem_id not in known and (parent := node.parent) is not None:
        unknown.append(node)
        node = parent
    value = known.get(node.mem_id, top)
    for each in reversed(unknown):
        value = known[each.mem_id] = step(value, each)
    return value


def neighbour(node: LexborNode, step: Literal["prev", "next"]) -> LexborNode | None:
    """The nearest sibling with text, in one direction."""
    for _ in range(6):
        if (sibling := node.prev if step == "prev" else node.next) is None:
            break
        if (node := sibling).tag not in UNSEEN and node.text(strip=True):
            return node
    return None


def preceding(node: LexborNode) -> Iterator[LexborNode]:
    """Its earlier siblings, the nearest first. Texts are among them."""
    while (previous := node.prev) is not None:
        yield (node := previous)


def ids(nodes: Iterable[LexborNode]) -> set[int]:
    """Nodes are told apart by address, since `==` compares their whole markup."""
    return {node.mem_id for node in nodes}


def within(node: LexborNode | None, outer: Container[int]) -> bool:
    while node is not None and node.mem_id not in outer:
        node = node.parent
    return node is not None


def around(nodes: Iterable[LexborNode]) -> set[int]:
    """The ids of the elements and of all that hold them."""
    found: set[int] = set()
    for node in nodes:
        above: LexborNode | None = node
        while above is not None and (id := above.mem_id) not in found and above.is_element_node:
            found.add(id)
            above = above.parent
    return found


def cells_of(row: LexborNode) -> list[LexborNode]:
    return [cell for cell in row.iter() if cell.tag in CELLS]


def span_of(cell: LexborNode) -> int:
    """How many columns it takes."""
    span = cell.attributes.get("colspan")
    return min(int(span), 50) if span and span.isdecimal() and len(span) < 4 else 1


def names(node: LexborNode) -> str:
    """What the page's author calls an element."""
    get = node.attributes.get  # quicker than `attrs`, which raises inside for each one that is missing
    return f"{get('id') or ''} {get('class') or ''}"


def spelt(name: str) -> list[str]:
    """The plain words of one class or id: `siteHeader` is `site` and `header`.

    What describes a state or a topic (`has-sidebar`, `text-with-sidebar`, `category-weather`) is left out.
    """
    if _STATE.match(name):
        return []
    words = " ".join(_PARTS.findall(name)).lower()
    return words.partition(" with ")[0].split()


@lru_cache(maxsize=20_000)
def spelt_out(names: str) -> str:
    """One name a line: `siteHeader ad_box` is `site header` and `ad box`."""
    return "\n".join(" ".join(words) for name in names.split() if (words := spelt(name)))


def called(node: LexborNode) -> str:
    """Its names, spelt out."""
    return spelt_out(names(node))


def hides(attributes: dict[str, str | None]) -> bool:
    return "hidden" in attributes or bool(_HIDING.search(attributes.get("style") or ""))


def is_hidden(node: LexborNode) -> bool:
    """By its own attributes, whatever is around it."""
    return hides(node.attributes)


def is_tiny(pixels: str) -> bool:
    """Whether a width or a height is that of an icon."""
    return pixels.isdecimal() and len(pixels) < 3 and int(pixels) < 60


def size_of(node: LexborNode) -> int:
    """The characters that it shows. A script that writes another, as advertisements do, is not emptied."""
    return len(node.text(strip=True)) - sum(len(code.text(strip=True)) for code in node.css("script, style"))


def text_of(node: LexborNode | None) -> str:
    if node is None or node.is_comment_node:
        return ""
    if node.tag == "input":
        return node.attrs.sget("value") or node.attrs.sget("alt")
    return collapsed(node.text())


def short_text(node: LexborNode, limit: int) -> str | None:
    """An element's text, a line for each run, unless it is longer than the limit. The cost is bounded."""
    lines, length = [], 0
    for count, inner in enumerate(node.traverse(include_text=True, skip_empty=True)):
        if text := inner.text_content:
            lines.append(text := text.strip())
            length += len(text)
        if length > limit or count > limit + 50:
            return None
    return "\n".join(lines)


def source_of(media: LexborNode) -> str:
    """The file that an image or the like shows, once it is lazily loaded."""
    get = media.attributes.get
    if source := get("data-src") or get("data-original") or get("data-lazy-src") or get("src") or get("data"):
        return source
    return "" if media.tag == "source" else "".join((get("data-srcset") or get("srcset") or "").split()[:1])
