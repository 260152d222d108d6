"""The leaves of a page's tree."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from selectolax.lexbor import LexborNode

from webwatch import urls
from webwatch.pages.page import Page

_INVISIBLE = re.compile("[\x00-\x08\xad\u200b-\u200f\u2060\ufeff]")


class Piece(NamedTuple):
    """One run of text."""

    text: str
    gap: str
    """What comes before it: nothing, a space, or a bar for each cell that begins."""
    node: LexborNode
    linked: bool


class Reference(NamedTuple):
    """A link, or an image or other embedded file."""

    kind: Literal["link", "image"]
    address: str
    """As the page writes it."""
    node: LexborNode

    @property
    def name(self) -> str:
        return clean(self.node.text(separator=" ") if self.kind == "link" else self.node.attrs.sget("alt"))

    def url(self, page: Page) -> str:
        return urls.without_session(page.resolve(self.address) or self.address)


@dataclass(slots=True, eq=False)
class Object:
    """A paragraph, heading, list item or table row, with the links and images in it."""

    page: Page
    pieces: list[Piece]
    references: list[Reference]

    @property
    def node(self) -> LexborNode:
        return (self.pieces or self.references)[0].node

    @property
    def nodes(self) -> list[LexborNode]:
        """The elements of all its parts."""
        return [piece.node for piece in self.pieces] + [reference.node for reference in self.references]

    @property
    def text(self) -> str:
        return join(self.pieces)

    def describe(self, references: Iterable[Reference] | None = None) -> str:
        """Its text, then the addresses of its links and images, or of those given."""
        words = [self.text]
        for reference in self.references if references is None else references:
            name = reference.name[:100]
            if reference.kind == "image":
                words.append(f"[image: {name}]" if name else "[image]")
            elif not self.pieces:
                words.append(name)
            words.append(f"<{reference.url(self.page)}>")
        return " ".join(filter(None, words))


def clean(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def join(pieces: Iterable[Piece]) -> str:
    return " ".join("".join(piece.gap + piece.text for piece in pieces).split()).strip("| ")
