"""A row's text, as the separate things that a reader sees in it."""

import re
from functools import lru_cache
from typing import Literal

from msgspec import Struct
from selectolax.lexbor import LexborNode

from webwatch.pages.elements import HEADINGS, UNSEEN, span_of
from webwatch.pages.lists.clicks import TITLE_CLASS
from webwatch.pages.text import collapsed, squeezed

MAX_NODES = 600
"""Of one row that are read."""
Role = Literal["", "title", "category", "badge", "date", "summary"]

_INLINE = frozenset(("b", "i", "u", "font", "mark", "sub", "sup", "wbr", "nobr", "s", "strike", "abbr", "br"))
_PHRASES = frozenset(("span", "em", "strong", "a", "small", "time", "label"))
_RUNNING = _INLINE | _PHRASES
_UNSEEN = UNSEEN | {"select"}
_ROLES: list[tuple[Role, re.Pattern[str]]] = [
    ("category", re.compile(r"cate|ctg|kicker|topline|\bcat\b")),
    ("badge", re.compile(
        r"\b(?:i?new|new[ia]\w+|hot|ico\w*|badge|label|flag|tag|state|status|d ?day|blind|hidden|hide"
        r"|skip|sr only|sound only|ir|cnt|count|comments?|cmt|reply\w*"
        r"|secret|noti\w*|hits?|views?|num|file)\b")),
    ("date", re.compile(r"date|time|\bday\b|regd")),
    ("summary", re.compile(r"\bsub ?tit")),
    ("title", TITLE_CLASS),
    ("summary", re.compile(r"desc|summ|synopsis|excerpt|\b(?:lead|lede|intro)\b")),
]  # fmt: skip
_HIGHLIGHT = re.compile(r"high|hl|key|word|search|sch|mark|point|red|bold", re.IGNORECASE)
_SHORT = 16
_LONGEST = {"badge": _SHORT, "category": 2 * _SHORT, "date": 4 * _SHORT}
"""An element with more characters holds more than its name says."""
_BOLD, _PLAIN = 7, 8
_RANKS = {f"h{n}": n for n in range(1, 7)} | {"strong": _BOLD, "dt": _BOLD}


class Line(Struct, eq=False):
    parts: list[str]
    """Its text nodes."""
    role: Role
    linked: bool
    """Inside the post's link."""
    cell: int
    """The column of a table's row, or the child of any other, counted from 0."""
    text: str = ""
    rank: int = _PLAIN
    """1 to 6 in a heading, and 7 when it is set in bold or is a title within a title."""


def read_lines(row: LexborNode, link: LexborNode | None = None) -> list[Line]:
    lines: list[Line] = []
    link_id = link.mem_id if link else 0
    stack: list[tuple[LexborNode, Line, bool]] = [(row, Line([], "", False, 0), False)]
    columns = _columns(row)
    for _ in range(MAX_NODES):
        if not stack:
            break
        node, line, in_text = stack.pop()
        tag = node.tag or ""
        if tag == "-text":
            if not line.parts:
                lines.append(line)
            line.parts.append(node.text_content or "")
        elif tag == "br" and line.parts:
            line.parts.append(" ")
        elif tag not in _UNSEEN:
            is_link = node.mem_id == link_id
            role = _role(node, tag)
            joins = tag in _INLINE or (in_text and tag in _PHRASES and not _is_set_apart(node))
            if is_link or role not in ("", line.role) or not joins or node.mem_id in columns:
                cell = columns.get(node.mem_id, line.cell)
                rank = min(line.rank, _RANKS.get(tag, _BOLD if role == line.role == "title" else _PLAIN))
                line, in_text = Line([], role or line.role, line.linked or is_link, cell, "", rank), False
            in_text = in_text or bool(node.text(deep=False, skip_empty=True).strip())
            stack += [(child, line, in_text) for child in node.iter(include_text=in_text)][::-1]
    for line in lines:
        line.text = collapsed("".join(line.parts))
    return [line for line in lines if line.text]


def _columns(row: LexborNode) -> dict[int, int]:
    columns, column = {}, 0
    for cell in row.iter():
        if cell.tag != "-comment" and (row.tag == "tr" or cell.tag not in _RUNNING):
            columns[cell.mem_id] = column
            column += span_of(cell)
    return columns


def _is_set_apart(node: LexborNode) -> bool:
    """A styled word or a bracket at either end of some text is a badge. A word marked by a search is not."""
    if _is_something(node.prev) and _is_something(node.next):
        return False
    text, style = node.text().strip(), node.attributes.get("class") or ""
    styled = style and len(text) < 6 and not any(map(str.isdigit, text)) and not _HIGHLIGHT.search(style)
    return bool(styled) or (len(text) < _SHORT and text[:1] + text[-1:] == "[]")


def _is_something(node: LexborNode | None) -> bool:
    return node is not None and (node.is_element_node or bool((node.text_content or "").strip()))


def _role(node: LexborNode, tag: str) -> Role:
    if tag == "time":
        return "date"
    for role in _named_roles(node.attributes.get("class") or ""):
        if role not in _LONGEST or len(squeezed(node.text())) <= _LONGEST[role]:
            return role
    return "title" if tag in HEADINGS else ""


@lru_cache(maxsize=4096)
def _named_roles(classes: str) -> tuple[Role, ...]:
    words = re.sub(r"[-_\d]", " ", classes.lower())
    return tuple(role for role, pattern in _ROLES if pattern.search(words))
