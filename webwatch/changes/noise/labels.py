"""What a page says a value is: the head of its column, or the words beside it."""

import re
from itertools import islice
from typing import Literal, NamedTuple

from selectolax.lexbor import LexborNode

from webwatch.changes.noise.words import DATED, plain
from webwatch.pages.elements import UNSEEN, lineage, short_text
from webwatch.pages.lazy import regex
from webwatch.pages.tree.leaves import Object, clean

MAX_VALUE = 24
MAX_LABEL = 60
MAX_ITEM = 1200
_LETTER = regex(r"[^\W\d_]")
_SHORT_DATE = regex(r"(?<![\d.,])(?:[01]\d[-./][0-3]\d|\d\d?:\d\d)(?![\d,])")


class Columns:
    """The heads of one page's tables, each read once."""

    def __init__(self) -> None:
        self._heads: dict[int, list[str]] = {}

    def head(self, node: LexborNode) -> str:
        """Of the column that holds an element, in lower case. Empty if there is none."""
        cell = next((above for above in islice(lineage(node), 4) if above.tag in ("td", "th")), None)
        if cell is None or (row := cell.parent) is None or (group := row.parent) is None:
            return ""
        if group.mem_id not in self._heads:
            self._heads[group.mem_id] = _heads(group.parent or group)
        heads, column = self._heads[group.mem_id], 0
        while heads and (cell := cell.prev) is not None and column < len(heads):
            if cell.tag in ("td", "th"):
                column += _span(cell)
        return heads[column] if column < len(heads) else ""


def _span(cell: LexborNode) -> int:
    span = cell.attributes.get("colspan")
    return min(int(span), 50) if span and span.isdecimal() and len(span) < 4 else 1


def _heads(table: LexborNode) -> list[str]:
    row = table.css_first("tr")
    cells = [cell for cell in row.iter() if cell.tag in ("td", "th")] if row else []
    heads = [plain(cell) or _pictured(cell) for cell in cells]
    if not all(cell.tag == "th" for cell in cells) and any(re.search(r"\d", head) for head in heads):
        return []
    return [head for cell, head in zip(cells, heads, strict=True) for _ in range(_span(cell))]


def _pictured(cell: LexborNode) -> str:
    image = cell.css_first("img[alt]")
    return image.attrs.sget("alt").strip().lower() if image else ""


class Label(NamedTuple):
    words: str = ""
    bound: bool = False
    """The label and the value are all that their element holds, so they belong together."""


def label(leaf: Object) -> Label:
    """The words in the block beside a short value that stands alone, as in a grid of figures."""
    if len(leaf.pieces) > 2 or leaf.references or len(text := leaf.text) > MAX_VALUE:
        return Label()
    for node in islice(lineage(leaf.node), 3):
        if node.tag in ("li", "tr", "body") or short_text(node, len(text) + 2) is None:
            break
        before, after = neighbour(node, "prev"), neighbour(node, "next")
        if (beside := before or after) is not None:
            words = clean(short_text(beside, MAX_LABEL) or "")
            further = neighbour(beside, "prev" if before else "next")
            if not _LETTER.search(words) or (further and _kind(beside) == _kind(node)):
                break
            if len(words) > MAX_VALUE and words.endswith((".", "。")):
                break  # a sentence names nothing
            in_box = node.parent is not None and node.parent.tag != "body"
            return Label(words, in_box and not further and not (before and after))
    return Label()


def neighbour(node: LexborNode, step: Literal["prev", "next"]) -> LexborNode | None:
    """The nearest sibling with text, in one direction."""
    for _ in range(6):
        if (sibling := node.prev if step == "prev" else node.next) is None:
            break
        if (node := sibling).tag not in UNSEEN and node.text(strip=True):
            return node
    return None


def _kind(node: LexborNode) -> tuple[str | None, str | None]:
    return node.tag, node.attrs.get("class") if node.is_element_node else None


def in_post_item(node: LexborNode) -> bool:
    """Whether an element is part of a row or card that links to a post and says when it was posted."""
    for item in islice(lineage(node), 6):
        if (text := short_text(item, MAX_ITEM)) is None:
            break
        if titles := [len(link.text(strip=True).encode()) for link in item.css("a")]:
            if max(titles) >= 4 and (DATED.search(text.lower()) or _SHORT_DATE.search(text)):
                return True
            if item.tag in ("tr", "li", "article"):
                return max(titles) >= 24
    return False
