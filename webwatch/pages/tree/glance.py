"""All that a comparison looks at, gathered without a walk."""

from collections.abc import Hashable
from typing import NamedTuple

from msgspec import msgpack
from selectolax.lexbor import LexborHTMLParser, LexborNode

from webwatch.model.base import digest
from webwatch.pages.tree.reader import target_of


class Marks(NamedTuple):
    """What can differ while the text does not: links, images, empty cells and strikes."""

    keys: list[Hashable]
    nodes: list[LexborNode]


def marks(dom: LexborHTMLParser) -> Marks:
    body = dom.body or dom
    links, media = dom.tags("a"), body.css("img, area, [src]:not(script), [data-src], [data]")
    others = body.css("td:empty, s, del, strike, [style*=line-through]")
    keys: list[Hashable] = [target_of(link) for link in links]
    keys += [tuple(node.attributes.values()) for node in media]
    keys += [node.text() or (_cell_text(node.prev), _cell_text(node.next)) for node in others]
    return Marks(keys, links + media + others)


def _cell_text(cell: LexborNode | None) -> str | None:
    return cell.text(deep=False) if cell else None


def content_digest(dom: LexborHTMLParser, found: Marks) -> str:
    """Equal for versions that differ only in scripts, styles, comments and attributes."""
    code = {node.text() for node in dom.tags("script") + dom.tags("style")}
    texts = (dom.body or dom).text(separator="\0", skip_empty=True).split("\0")
    return digest(msgpack.encode([[text for text in texts if text not in code], found.keys]))
