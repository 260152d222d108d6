"""Finds boxes of teasers picked at random, which no name or heading gives away.

A list of posts shifts: what stays moves down as one. A random box is dealt anew. That alone could be a
burst of posts, so the box must also be small and undated, and either follow an article or have brought
back a link that it showed before.
"""

from itertools import islice

from msgspec.structs import replace
from selectolax.lexbor import LexborNode
from xxhash import xxh32_intdigest

from webwatch.changes.difference import Delta, Judge
from webwatch.changes.flapping import mark
from webwatch.changes.noise.places import Places
from webwatch.changes.noise.steady import Steady
from webwatch.changes.noise.words import DATED, plain
from webwatch.model.history import History
from webwatch.pages.elements import lineage, names

MIN_LINKS, MAX_LINKS = 3, 12
MAX_BOXES = 10
MAX_OBJECTS = 300


def mute_boxes(judge: Judge, deltas: list[Delta], history: History) -> tuple[bool, History]:
    """Tells the judge's places of each rotating box. Returns whether there was one."""
    came = [delta.after for delta in deltas if delta.after and delta.after.references]
    gone = [delta.before for delta in deltas if delta.before and delta.before.references]
    if not (came and gone) or len(deltas) > MAX_OBJECTS or judge.new.selected:
        return False, history
    olds, found = _boxes(gone), False
    for place, (box, fresh) in _boxes(came).items():
        if place not in olds or not _is_minor(box, judge.new):
            continue
        dealt = _is_dealt(_links(olds[place][0]), _links(box))
        returned = [mark(steady) in history.gone for steady in fresh if steady.content]
        mixed = any(returned) and not all(returned)
        if dealt and mixed and place not in history.rotating:
            history = replace(history, rotating=[*history.rotating, place][-MAX_BOXES:])
        if place in history.rotating or (dealt and judge.new.is_beside_article(box)):
            judge.old.rotates(olds[place][0])
            judge.new.rotates(box)
            found = True
    return found, history


def _boxes(objects: list[Steady]) -> dict[int, tuple[LexborNode, list[Steady]]]:
    """The smallest element around each object that holds several links, by its place in the page."""
    boxes: dict[int, tuple[LexborNode, list[Steady]]] = {}
    counts: dict[int, int] = {}
    for steady in objects:
        for node in lineage(steady.source.node, 8):
            if node.mem_id not in counts:
                counts[node.mem_id] = len(_links(node))
            if counts[node.mem_id] >= MIN_LINKS:
                if counts[node.mem_id] <= MAX_LINKS:
                    boxes.setdefault(_place(node), (node, []))[1].append(steady)
                break
    return boxes


def _links(box: LexborNode) -> list[str]:
    return list(dict.fromkeys(link.attrs.sget("href") for link in box.css("a[href]")))


def _place(box: LexborNode) -> int:
    """From the names around the box, and its rank among its siblings."""
    path = [f"{node.tag} {names(node)}" for node in lineage(box, 4)]
    siblings = islice(box.parent.iter(), 50) if box.parent else ()
    rank = [node.mem_id == box.mem_id for node in siblings if node.tag == box.tag]
    return xxh32_intdigest(f"{path}{rank}".encode(errors="replace"))


def _is_minor(box: LexborNode, places: Places) -> bool:
    text = plain(box)
    return 4 * len(text) < places.size and not DATED.search(text) and not places.announces(box)


def _is_dealt(before: list[str], after: list[str]) -> bool:
    """Whether half or more are others, and those that stayed neither shifted nor kept their places."""
    kept = [link for link in after if link in before]
    count = len(kept)
    if len(before) != len(after) or 2 * count > len(after):
        return False
    if not kept:
        return True
    shifted = before[:count] == after[-count:] or before[-count:] == after[:count]
    return not shifted and any(before.index(link) != after.index(link) for link in kept)
