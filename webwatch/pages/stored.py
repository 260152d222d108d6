"""A post's body that is stored in a form field, from which a script or an editor shows it."""

import re
from html import escape, unescape
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from webwatch.pages.elements import lineage, names
from webwatch.pages.lazy import regex
from webwatch.pages.roles import BODY, HIDDEN, roles_of
from webwatch.pages.text import squeezed

MIN_WORDS = 4
"""Plain text with fewer is a token, a date or a name."""
_REACH = 200
"""How many characters of a script may part a field's name from that of the box that shows it."""
_BLOCK = regex(r"(<|&lt;)(?:p|br|div|table|ul|img)[\s/>&]", re.IGNORECASE)


class Stored(NamedTuple):
    markup: str
    fields: list[LexborNode]


def stored_body(dom: LexborHTMLParser) -> Stored | None:
    """Of several, the one that is named as a body. The others are templates, or belong to a list's rows."""
    bodies: dict[str, list[LexborNode]] = {}
    for field in dom.css("textarea, input[type=hidden]"):
        if markup := _markup_in(field):
            bodies.setdefault(markup, []).append(field)
    found = [Stored(*each) for each in bodies.items() if len(bodies) == 1 or _is_named(each[1][0])]
    return found[0] if len(found) == 1 else None


def _markup_in(field: LexborNode) -> str:
    """Plain text counts in a text area that is out of sight, or in an input that is named as a body."""
    is_input = field.tag == "input"
    value = field.attrs.sget("value") if is_input else field.text()
    if value.lstrip().startswith(('{"', "[{", '["')):
        return ""
    if block := _BLOCK.search(value):
        return value if block[1] == "<" else unescape(value)
    if len(value.split()) < MIN_WORDS:
        return ""
    hidden = any(roles_of("", node.attributes) & HIDDEN for node in lineage(field, 2))
    return f"<pre>{escape(value)}</pre>" if (_is_named(field) if is_input else hidden) else ""


def _is_named(field: LexborNode) -> bool:
    return bool(roles_of("", {"id": f"{names(field)} {field.attrs.sget('name')}"}) & BODY)


def show(dom: LexborHTMLParser, stored: Stored, code: str) -> None:
    """Puts it where the page's `code` would, or else in its field's place. A copy of a text is dropped."""
    box = dom.create_node("div")
    box.inner_html = stored.markup
    if viewer := _viewer(dom, stored.fields[0], code):
        viewer.insert_child(box, move=True)
    else:
        stored.fields[0].insert_after(box, move=True)
    for field in stored.fields:
        field.decompose()
    text = squeezed(box.text()).rstrip(".…")
    if text and dom.body and squeezed(dom.body.text()).count(text) > 1:
        box.decompose()


def _viewer(dom: LexborHTMLParser, field: LexborNode, code: str) -> LexborNode | None:
    """The empty box that a script names beside the field."""
    name = field.id or field.attrs.sget("name")
    if not name or not (use := re.search(rf"\b{re.escape(name)}\b", code)):
        return None
    near = set(re.findall(r"[\w-]+", code[max(0, use.start() - _REACH) : use.end() + _REACH]))
    boxes = (box for box in dom.css("div, td") if near.intersection(names(box).split()))
    return next((box for box in boxes if not (box.inner_html or "").strip()), None)
