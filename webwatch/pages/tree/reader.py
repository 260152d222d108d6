"""Reads a page's objects. Scripts, styles, comments, attributes and white space are not content."""

import re
from collections.abc import Iterable, Set
from typing import Literal

from selectolax.lexbor import LexborNode

from webwatch.model.base import digest
from webwatch.pages import scope
from webwatch.pages.elements import BLOCKS, UNSEEN, source_of
from webwatch.pages.page import Page
from webwatch.pages.tree.leaves import Object, Piece, Reference, clean

MAX_RECORD = 600
"""A table row with more characters than this lays out a page, and is not one object."""

BREAKS = BLOCKS | {"br", "option", "select"}
"""The elements at whose edges an object ends."""
_MEDIA = frozenset(["img", "iframe", "frame", "embed", "object", "video", "audio", "source"])
REFERRING = _MEDIA | {"a", "area", "image"}
"""The tags whose addresses are content. A parser reads `image` as `img`."""
_STAND_IN = re.compile(r"#|$|javascript:\s*(void|;|$)")
_CELLS = frozenset(("td", "th", "dd"))
_SEPARATORS = frozenset("|·•,/>›»")


def is_record(node: LexborNode) -> bool:
    """Whether this is a table row of data, whose cells mean something only together."""
    return (
        node.tag == "tr"
        and node.css_first("table, h1, h2, h3") is None
        and len(node.text(strip=True)) <= MAX_RECORD
    )


def is_struck(node: LexborNode) -> bool:
    return node.tag in ("s", "del", "strike") or "line-through" in (node.attributes.get("style") or "")


def objects(page: Page) -> list[Object]:
    """The page's objects under its site's `select` and `ignore`, in order."""
    return objects_in(page, scope.roots(page), scope.ignored(page))


def objects_in(page: Page, roots: Iterable[LexborNode], skip: Set[int]) -> list[Object]:
    """The objects in some elements, leaving out the subtrees whose `mem_id` is in `skip`."""
    reader = _Reader(page, skip)
    for root in roots:
        reader.read(root)
    return reader.found


class _Reader:
    """Gathers text, links and images, and closes an object at the edge of each block."""

    def __init__(self, page: Page, skip: Set[int]) -> None:
        self.page, self.skip = page, skip
        self.found: list[Object] = []
        self.pieces: list[Piece] = []
        self.references: list[Reference] = []
        self.gap = ""
        self.links = self.strikes = 0
        self.in_record = False

    def read(self, root: LexborNode) -> None:
        stack = [(root, "", iter([root]))]
        while stack:
            parent, ending, children = stack[-1]
            for node in children:
                tag = node.tag or ""
                if tag == "-text":
                    self.add_text(node.text_content or "", parent)
                elif node.mem_id in self.skip:
                    if tag in BREAKS:
                        self.end_block()
                elif tag not in UNSEEN:
                    stack.append((node, self.enter(node, tag), node.iter(include_text=True)))
                    if tag == "iframe":  # its children are markup that no browser shows
                        stack.pop()
                    break
            else:
                stack.pop()
                self.leave(ending)
        self.end_block()

    def enter(self, node: LexborNode, tag: str) -> str:
        """Returns what ends where the element does: a record, a block, a link, a strike or nothing."""
        if tag in BREAKS or tag == "dt":
            self.end_block()
            if is_record(node):
                self.in_record = True
                return "record"
            return "" if tag == "dt" else "block"
        if tag in _CELLS:
            self.gap = self.gap.rstrip() + " | "
            return "block"
        if tag in ("a", "area"):
            if self.pieces and not self.links and _are_links(self.pieces) and len(node.text(strip=True)) > 7:
                self.end_block()
            self.links += 1
            self.add_reference("link", target_of(node), node)
            return "link"
        if tag in _MEDIA:
            self.add_reference("image", source_of(node), node)
            return ""
        if not self.gap and "class" in node.attributes:
            self.gap = " "
        if is_struck(node):
            self.strikes += 1
            return "strike"
        return ""

    def leave(self, ending: str) -> None:
        if ending == "link":
            self.links -= 1
        elif ending == "strike":
            self.strikes -= 1
        elif ending:
            self.in_record &= ending != "record"
            self.end_block()

    def add_text(self, raw: str, parent: LexborNode) -> None:
        if raw.isspace():
            self.gap = self.gap or " "
        elif parent.tag in ("pre", "textarea") and not self.in_record:
            for line in raw.splitlines(keepends=True):
                self.add_piece(line, parent)
                if line.endswith("\n"):
                    self.end_block()
        else:
            self.add_piece(raw, parent)

    def add_piece(self, raw: str, parent: LexborNode) -> None:
        if text := clean(raw):
            text = f"~~{text}~~" if self.strikes else text
            self.pieces.append(Piece(text, self.gap or " " * raw[0].isspace(), parent, self.links > 0))
            self.gap = " " * raw[-1].isspace()

    def add_reference(self, kind: Literal["link", "image"], address: str, node: LexborNode) -> None:
        if address.startswith("data:"):
            address = f"data:{digest(address)[:16]}"
        if address := address.strip():
            self.references.append(Reference(kind, address, node))

    def end_block(self) -> None:
        if self.in_record:
            self.gap = self.gap or " "
            return
        if not (self.pieces or self.references):
            self.gap = ""
            return
        if self.references or any(piece.text not in _SEPARATORS for piece in self.pieces):
            self.found.append(Object(self.page, self.pieces, self.references))
        self.pieces, self.references, self.gap = [], [], ""


def _are_links(pieces: list[Piece]) -> bool:
    """In a run of links with no words between them, each stands alone."""
    return all(piece.linked or piece.text in _SEPARATORS for piece in pieces[-20:])


def target_of(link: LexborNode) -> str:
    """Where a link leads: its address or, if that is a stand-in, the call that it makes."""
    attributes = link.attrs
    href = attributes.sget("href").strip()
    if href[:1] not in "#j" or href.startswith(("#!", "#/")) or not _STAND_IN.match(href):
        return href
    return f"javascript:{call}" if (call := attributes.get("onclick")) else ""
