"""Finds the subtrees that two versions share, so that only the rest is read."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable

from selectolax.lexbor import LexborNode

from webwatch.pages.markup import Markup
from webwatch.pages.tree import scope
from webwatch.pages.tree.leaves import BLOCKS, UNSEEN, is_record

MAX_DEPTH = 60
"""Each level reads the text below it again, so deeper subtrees are read whole, once."""


def unchanged(old: Markup, new: Markup) -> set[int]:
    """The `mem_id`s, in both pages, of what is ignored and of blocks with an equal among their siblings."""
    skip = scope.ignored(old) | scope.ignored(new)
    relinked = _relinked(old, new)
    pending: list[tuple[Iterable[LexborNode], Iterable[LexborNode], int]]
    pending = [(scope.roots(old), scope.roots(new), 0)]
    while pending:
        before, after, depth = pending.pop()
        by_text: defaultdict[str, deque[LexborNode]] = defaultdict(deque)
        before = [node for node in before if node.tag not in UNSEEN and node.mem_id not in skip]
        after = [node for node in after if node.tag not in UNSEEN and node.mem_id not in skip]
        if len(before) > 1 or len(after) > 1 or not depth:
            for node in before:
                if node.tag in BLOCKS and node.mem_id not in relinked:
                    by_text[_text(node)].append(node)
            for node in after if by_text else ():
                if node.tag in BLOCKS and node.mem_id not in relinked and (equal := by_text.get(_text(node))):
                    skip.update((node.mem_id, equal.popleft().mem_id))
        if depth < MAX_DEPTH:
            pending += ((a.iter(), b.iter(), depth + 1) for a, b in _counterparts(before, after, skip))
    return skip


def _text(node: LexborNode) -> str:
    return node.text(separator="\0") + node.attrs.sget("class")


def _counterparts(
    before: list[LexborNode], after: list[LexborNode], skip: set[int]
) -> Iterable[tuple[LexborNode, LexborNode]]:
    """Differing elements that stand in the same place and are worth descending into."""
    places: defaultdict[tuple[str | None, str], deque[LexborNode]] = defaultdict(deque)
    for node in before:
        if node.mem_id not in skip and not is_record(node):
            places[_place(node)].append(node)
    for node in after if places else ():
        if node.mem_id not in skip and (same := places.get(_place(node))) and not is_record(node):
            yield same.popleft(), node


def _place(node: LexborNode) -> tuple[str | None, str]:
    return node.tag, "" if node.tag == "body" else node.attrs.sget("class").partition(" ")[0]


def _relinked(old: Markup, new: Markup) -> set[int]:
    """The elements around each link, image or empty cell that differs, which their text does not show."""
    before, after = _references(old), _references(new)
    if len(before) == len(after):
        pairs = zip(before, after, strict=True)
        return scope.around(node for (was, a), (now, b) in pairs if was != now for node in (a, b))
    was, now = Counter(key for key, _ in before), Counter(key for key, _ in after)
    uneven = {key for key, _ in was.items() ^ now.items()}
    return scope.around(node for key, node in before + after if key in uneven)


def _references(page: Markup) -> list[tuple[object, LexborNode]]:
    links = [((*node.attributes.values(), node.text()), node) for node in page.dom.tags("a")]
    media = page.dom.css("img, area, iframe, frame, embed, object, video, audio, source[src]")
    gaps = [((_cell_text(cell.prev), _cell_text(cell.next)), cell) for cell in page.dom.css("td:empty")]
    return [*links, *((tuple(node.attributes.values()), node) for node in media), *gaps]


def _cell_text(cell: LexborNode | None) -> str | None:
    return cell and cell.text(deep=False)
