"""An object as it is compared: without the noise that was found in it."""

from dataclasses import dataclass
from operator import add

from webwatch.changes.noise import labels
from webwatch.pages.tree.leaves import Object, Piece, Reference

AGE = "\ue000"
"""Stands where an age such as "3분 전" was."""
EDGE = "\x1f"
"""Stands between two runs of text that are searched as one line."""
MAX_PHRASE = 90
"""A longer run of text is prose, whose figures are content."""


@dataclass(slots=True, eq=False)
class Steady:
    """An object without its noise."""

    source: Object
    texts: list[str]
    """One for each piece of the source."""
    references: list[Reference]
    label: labels.Label
    reason: str = ""
    """Why something was taken out."""

    @property
    def content(self) -> str:
        """Its text without white space, the cells of a row kept apart."""
        runs = map(add, [piece.gap for piece in self.source.pieces], self.texts)
        return "".join(runs).replace(" ", "").rstrip("|")

    @property
    def addresses(self) -> tuple[str, ...]:
        return tuple(reference.address for reference in self.references)

    @property
    def shown(self) -> Object:
        """The object as an edit of it is told. A cell that held only noise is left out."""
        kept: list[Piece] = []
        for piece, text in zip(self.source.pieces, self.texts, strict=True):
            if kept and not kept[-1].text and "|" in piece.gap:
                kept.pop()
            kept.append(piece._replace(text=piece.text if self.texts == [AGE] else text.replace(AGE, "")))
        return Object(self.source.page, kept, self.references)

    def context(self, n: int, columns: labels.Columns) -> str:
        """What names the nth piece: its column's head, or else its label and the text just before it."""
        pieces = self.source.pieces
        before = (piece.text for piece in pieces[max(0, n - 4) : n] if not piece.linked)
        return columns.head(pieces[n].node) or " ".join([self.label.words, *before]).lower()[-80:]


def whole(leaf: Object) -> Steady:
    return Steady(leaf, [piece.text for piece in leaf.pieces], leaf.references, labels.label(leaf))
