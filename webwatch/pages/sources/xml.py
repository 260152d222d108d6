"""XML as sites really write it: with bare ampersands, HTML's entities and control characters."""

import re
from html import escape, unescape
from xml.etree.ElementTree import Element

from lxml import etree  # type: ignore[import-untyped]

from webwatch.pages.markup import Unreadable

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_LOOSE = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!(?:amp|lt|gt|quot|apos);)(?:#?\w{1,32};)?|<(?![A-Za-z_/!?])", re.S
)
_PROLOGUE = re.compile(r"\s*<\?xml[^>]*>")


def parse(text: str) -> Element:
    """Entities that the document declares are never expanded, nor fetched."""
    text = _LOOSE.sub(_mend, _PROLOGUE.sub("", text, count=1))
    parser = etree.XMLParser(recover=True, resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        root: Element | None = etree.fromstring(_CONTROL.sub("", text).encode(errors="replace"), parser)
    except etree.XMLSyntaxError:
        root = None
    if root is None:
        raise Unreadable("the XML is damaged")
    return root


def _mend(found: re.Match[str]) -> str:
    text = found[0]
    if text.startswith("<!"):
        return text
    return escape(unescape(text) if text.isascii() else text)


def name_of(element: Element) -> str:
    """In lower case, without a namespace."""
    return str(element.tag).rpartition("}")[2].rpartition(":")[2].lower()


def text_of(element: Element | None) -> str:
    return "" if element is None else "".join(element.itertext()).strip()


def as_data(element: Element) -> object:
    """An element as JSON would hold it. The parser keeps its depth under 256."""
    if not len(element) and not element.attrib:
        return text_of(element)
    data: dict[str, object] = dict(element.attrib)
    groups: dict[str, list[object]] = {}
    for child in element:
        groups.setdefault(str(child.tag).rpartition("}")[2], []).append(as_data(child))
    for name, group in groups.items():
        data[name] = group if len(group) > 1 or name in ("item", "row") else group[0]
    return data | ({"text": text} if (text := (element.text or "").strip()) else {})
