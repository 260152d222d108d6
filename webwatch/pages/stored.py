"""A post's body that is stored in a form field, from which a script or an editor shows it.

Most such fields hold a page's settings or templates. One is the body only if it has an empty box to fill.
"""

import re
from collections.abc import Callable
from html import escape, unescape
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from webwatch.pages.elements import lineage, names, size_of
from webwatch.pages.lazy import regex
from webwatch.pages.roles import BODY, HIDDEN, roles_of

MIN_WORDS = 4
"""Plain text with fewer is a token, a date or a name."""
MAX_FIELDS = 5
"""More belong to a list's rows."""
_REACH = 200
"""How many characters of a script may part a field's name from that of the box that shows it."""
_BLOCK = regex(r"(<|&lt;)(?:p|br|div|table|ul|img)[\s/>&]", re.IGNORECASE)
_JSON = regex(r'\s*(?:[{\[]\s*)+"')


class Stored(NamedTuple):
    markup: str
    box: LexborNode
    fields: list[LexborNode]

    def show(self) -> None:
        for field in self.fields:
            field.decompose()
        body = self.box.parser.create_node("div")
        body.inner_html = self.markup
        self.box.insert_child(body, move=True)


def stored_body(dom: LexborHTMLParser, code: Callable[[], str]) -> Stored | None:
    """`code` gives the text of the page's scripts."""
    filled = [
        (field, markup) for field in dom.css("textarea, input[type=hidden]") if (markup := _held(field))
    ]
    if len(filled) > MAX_FIELDS:
        return None
    found: dict[int, Stored] = {}
    for field, markup in filled:
        if box := _own_box(field) or _viewer(dom, field, code()):
            found.setdefault(box.mem_id, Stored(markup, box, [])).fields.append(field)
    return found.popitem()[1] if len(found) == 1 else None


def _held(field: LexborNode) -> str:
    """Its value as markup. Plain text counts where nobody can type, or in an input named as a body."""
    is_input = field.tag == "input"
    value = field.attrs.sget("value") if is_input else field.text()
    if _JSON.match(value):
        return ""
    if block := _BLOCK.search(value):
        return value if block[1] == "<" else unescape(value)
    if len(value.split(maxsplit=MIN_WORDS)) < MIN_WORDS:
        return ""
    if is_input:
        counts = bool(roles_of("", {"id": f"{names(field)} {field.attrs.sget('name')}"}) & BODY)
    else:
        counts = "disabled" in field.attrs or any(_roles(node) & HIDDEN for node in lineage(field, 2))
    return f"<pre>{escape(value)}</pre>" if counts else ""


def _roles(node: LexborNode) -> int:
    return roles_of("", node.attributes)


def _own_box(field: LexborNode) -> LexborNode | None:
    """The box around it that is named as a body or spans a table, if that shows nothing else."""
    for box in lineage(field.parent, 3):
        if size_of(box) > sum(map(size_of, box.css("textarea"))) or box.css_first("img, iframe"):
            break
        if (_roles(box) & BODY or "colspan" in box.attrs) and not _roles(box) & HIDDEN:
            return box
    return None


def _viewer(dom: LexborHTMLParser, field: LexborNode, code: str) -> LexborNode | None:
    """The empty box that a script names beside the field."""
    name = field.id or field.attrs.sget("name")
    if not name or not (use := re.search(rf"\b{re.escape(name)}\b", code)):
        return None
    near = set(re.findall(r"[\w-]+", code[max(0, use.start() - _REACH) : use.end() + _REACH]))
    boxes = (box for box in dom.css("div, td") if near.intersection(names(box).split()))
    return next((box for box in boxes if not (box.inner_html or "").strip()), None)
