"""Finds the subtrees that two versions share, so that only the rest is read."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import compress, pairwise
from operator import ne

from selectolax.lexbor import LexborNode

from webwatch.pages import scope
from webwatch.pages.elements import UNSEEN, around
from webwatch.pages.page import Page
from webwatch.pages.tree.reader import BREAKS, is_record

MAX_DEPTH = 60
"""Each level reads the text below it again, so deeper subtrees are read whole, once."""


Pair = tuple[LexborNode, LexborNode]


def unchanged(old: Page, new: Page, settled: Callable[[LexborNode, LexborNode], bool]) -> set[int]:
    """The `mem_id`s, in both pages, of what is ignored and of blocks with an equal among their siblings.

    `settled` says of two rows whether they differ only in noise.
    """
    skip = scope.ignored(old) | scope.ignored(new)
    relinked = _relinked(old, new)
    pending: list[tuple[Iterable[LexborNode], Iterable[LexborNode], int]]
    pending = [(scope.roots(old), scope.roots(new), 0)]
    while pending:
        before, after, depth = pending.pop()
        before = [node for node in before if node.tag not in UNSEEN and node.mem_id not in skip]
        after = [node for node in after if node.tag not in UNSEEN and node.mem_id not in skip]
        olds, news = ([node for node in side if node.tag in BREAKS] for side in (before, after))
        if len(olds) > 1 or len(news) > 1 or not depth:  # a lone block is most likely the one that differs
            olds, news = ([node for node in side if node.mem_id not in relinked] for side in (olds, news))
            for was, now in _matches(olds, news, _content):
                skip.update((was.mem_id, now.mem_id))
            before, after = ([node for node in side if node.mem_id not in skip] for side in (before, after))
        for was, now in _matches(before, after, _place):
            pair = {was.mem_id, now.mem_id}
            if was.tag in ("tr", "li", "dl") and relinked.isdisjoint(pair) and settled(was, now):
                skip |= pair
            elif depth < MAX_DEPTH and not (is_record(was) or is_record(now)):
                pending.append((was.iter(), now.iter(), depth + 1))
    return skip


def _matches(
    before: list[LexborNode], after: list[LexborNode], key: Callable[[LexborNode], Hashable]
) -> Iterator[Pair]:
    waiting: defaultdict[Hashable, deque[LexborNode]] = defaultdict(deque)
    for node in before if after else ():
        waiting[key(node)].append(node)
    for node in after if waiting else ():
        if same := waiting.get(key(node)):
            yield same.popleft(), node


def _content(node: LexborNode) -> Hashable:
    return node.text(separator="\0", skip_empty=True), node.tag, node.attrs.get("class")


def _place(node: LexborNode) -> tuple[str | None, str]:
    return node.tag, "" if node.tag == "body" else node.attrs.sget("class").partition(" ")[0]


def _relinked(old: Page, new: Page) -> set[int]:
    """The elements around what differs though their text does not: links, images, empty cells, strikes."""
    (before, old_nodes), (after, new_nodes) = old.marks, new.marks
    if len(before) == len(after):
        differs = list(map(ne, before, after))
        return around([*compress(old_nodes, differs), *compress(new_nodes, differs)])
    was, now = (list(pairwise([None, *keys])) for keys in (before, after))  # so that one that moved differs
    uneven = {key for key, _ in Counter(was).items() ^ Counter(now).items()}
    return around(compress(old_nodes + new_nodes, map(uneven.__contains__, was + now)))
