"""An item that moves to under another heading, as a name does from "waiting" to "admitted"."""

from selectolax.lexbor import LexborNode

from webwatch.changes.noise.labels import MAX_LABEL
from webwatch.pages.elements import HEADINGS, closest, lineage, neighbour
from webwatch.pages.tree.leaves import Object, clean

MAX_MOVES = 50
"""Moves that are looked into. Each costs a search of both pages."""


class Sections:
    """The heading over each list and table of a pair of versions, each read once."""

    def __init__(self) -> None:
        self._headings: dict[int, str] = {}
        self._moves = 0

    def moved(self, old: Object, new: Object) -> tuple[str, str] | None:
        """The headings that an item left and came under. Links are left out, since teasers move all day."""
        if new.references or not (now := self._heading(new.node)):
            return None
        if (was := self._heading(old.node)) in ("", now):
            return None
        self._moves += 1
        if self._moves > MAX_MOVES:
            return None
        item = max((piece.text for piece in new.pieces), key=len)
        texts = (clean(body.text()) for leaf in (old, new) if (body := leaf.page.dom.body))
        if all(text.count(item) == 1 and was in text and now in text for text in texts):
            return was, now
        return None

    def _heading(self, node: LexborNode) -> str:
        holder = closest(node, ("ul", "ol", "table"), 6)
        if holder is None:
            return ""
        if holder.mem_id not in self._headings:
            self._headings[holder.mem_id] = _heading_over(holder)
        return self._headings[holder.mem_id]


def _heading_over(holder: LexborNode) -> str:
    before = next(filter(None, (neighbour(box, "prev") for box in lineage(holder, 3))), None)
    if before is None or before.tag not in HEADINGS or before.css_first("a"):
        return ""
    return clean(before.text())[:MAX_LABEL]
