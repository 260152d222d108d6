"""What a page says a value is: the head of its column, or the words beside it."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from webwatch.changes.noise.words import DATED, LETTER, LONG_LINK, link_length, plain
from webwatch.pages.elements import CELLS, cells_of, closest, lineage, neighbour, short_text, span_of
from webwatch.pages.lazy import regex
from webwatch.pages.tree.leaves import Object, clean

MAX_VALUE = 24
MAX_LABEL = 60
MAX_ITEM = 1200
_SHORT_DATE = regex(r"(?<![\d.,])(?:[01]\d[-./][0-3]\d|\d\d?:\d\d)(?![\d,])")


class Columns:
    """The heads of one page's tables, each read once. Any table has them, and no list need be found."""

    def __init__(self) -> None:
        self._heads: dict[int, list[str]] = {}

    def head(self, node: LexborNode) -> str:
        """Of the column that holds an element, in lower case. Empty if there is none."""
        cell = closest(node, CELLS, 4)
        if cell is None or (row := cell.parent) is None or (group := row.parent) is None:
            return ""
        if group.mem_id not in self._heads:
            self._heads[group.mem_id] = _heads(group.parent or group)
        heads, column = self._heads[group.mem_id], 0
        while heads and (cell := cell.prev) is not None and column < len(heads):
            if cell.tag in CELLS:
                column += span_of(cell)
        return heads[column] if column < len(heads) else ""


def _heads(table: LexborNode) -> list[str]:
    row = table.css_first("tr")
    cells = cells_of(row) if row else []
    heads = [plain(cell) or _pictured(cell) for cell in cells]
    if not all(cell.tag == "th" for cell in cells) and any(re.search(r"\d", head) for head in heads):
        return []
    return [head for cell, head in zip(cells, heads, strict=True) for _ in range(span_of(cell))]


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
    for node in lineage(leaf.node, 3):
        if node.tag in ("li", "tr", "body") or short_text(node, len(text) + 2) is None:
            break
        before, after = neighbour(node, "prev"), neighbour(node, "next")
        if (beside := before or after) is not None:
            words = clean(short_text(beside, MAX_LABEL) or "")
            further = neighbour(beside, "prev" if before else "next")
            if not LETTER.search(words) or (further and _kind(beside) == _kind(node)):
                break
            if len(words) > MAX_VALUE and words.endswith((".", "。")):
                break  # a sentence names nothing
            in_box = node.parent is not None and node.parent.tag != "body"
            return Label(words, in_box and not further and not (before and after))
    return Label()


def _kind(node: LexborNode) -> tuple[str | None, str | None]:
    return node.tag, node.attrs.get("class") if node.is_element_node else None


def in_post_item(node: LexborNode) -> bool:
    """Whether an element is part of a row or card that links to a post and says when it was posted."""
    for item in lineage(node, 6):
        if (text := short_text(item, MAX_ITEM)) is None:
            break
        if links := item.css("a"):
            longest = max(map(link_length, links))
            if longest >= 4 and (DATED.search(text.lower()) or _SHORT_DATE.search(text)):
                return True
            if item.tag in ("tr", "li", "article"):
                return longest >= LONG_LINK
    return False
