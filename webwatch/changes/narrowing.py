"""Finds the subtrees that two versions share, so that only the rest is read."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from webwatch.changes.alignment import MARK, TEXT, Marked, align
from webwatch.pages import scope
from webwatch.pages.elements import UNSEEN, around
from webwatch.pages.page import Page
from webwatch.pages.tree.reader import BREAKS, is_record, is_struck

_ROOT = 0


class Placed(NamedTuple):
    path: int
    """A hash of the way down to the element: tags, first classes, and ranks among like marked siblings."""
    node: LexborNode


@dataclass
class Version:
    """One of the two pages, with what marks show of it."""

    page: Page
    untouched: list[Placed] = field(default_factory=list)
    """The largest blocks that hold no mark."""
    rows: list[Placed] = field(default_factory=list)
    """Rows in which only texts were replaced."""


def versions(old: Page, new: Page) -> tuple[Version, Version] | None:
    """None if they differ only in code, attributes and white space, and then neither is parsed."""
    was, now = align(old.bare, new.bare, attributes=_is_selective(new))
    if not (was.marks or now.marks):
        return None
    before, after = _survey(old, was), _survey(new, now)
    return (before, after) if before and after else (Version(old), Version(new))


def unchanged(old: Version, new: Version, settled: Callable[[LexborNode, LexborNode], bool]) -> set[int]:
    """The `mem_id`s, in both pages, of what is ignored, and of blocks that the other has in the same place.

    `settled` says of two rows whether they differ only in noise.
    """
    in_step = [block.path for block in old.untouched] == [block.path for block in new.untouched]
    if in_step and not _is_selective(new.page):
        same = [block.node for block in old.untouched + new.untouched]
    else:  # what is around them has changed, or a selector may now pick others
        pairs = _pairs(old.untouched, new.untouched, lambda block: (block.path, block.node.html))
        same = [node for pair in pairs for node in pair]
    for was, now in _pairs(old.rows, new.rows, lambda row: row.path):
        if settled(was, now):
            same += was, now
    return {node.mem_id for node in same} | scope.ignored(old.page) | scope.ignored(new.page)


def _is_selective(page: Page) -> bool:
    return bool(page.site.select or page.site.ignore)


def _survey(plain: Page, marked: Marked) -> Version | None:
    """None if the parser dropped a mark, since what differs there would be missed."""
    version = Version(page := plain.parsed_from(marked.markup))
    marks = {node: node.attrs.sget(MARK) for node in page.dom.css(f"[{MARK}]")}
    if len(set(marks.values())) != marked.marks:
        return None
    touched = around(marks)
    rebuilt = around(node for node, mark in marks.items() if not mark.endswith(TEXT))
    ignored = scope.ignored(page)
    entered: Counter[Hashable] = Counter()
    pending = [(_ROOT, root, False) for root in reversed(scope.roots(page))]
    while pending:
        path, node, in_row = pending.pop()
        tag, id = node.tag, node.mem_id
        if tag in UNSEEN or id in ignored:
            continue
        if id not in touched and path != _ROOT:
            if tag in BREAKS:
                version.untouched.append(Placed(hash((path, tag)), node))
            continue
        record = is_record(node)
        if (record or tag in ("li", "dl")) and not in_row and id not in rebuilt:
            version.rows.append(Placed(path, node))
            in_row = True
        if not (record or is_struck(node)):
            place = path, tag, "" if tag == "body" else node.attrs.sget("class").partition(" ")[0]
            entered[place] += 1
            inside = hash((place, entered[place]))
            pending += reversed([(inside, child, in_row) for child in node.iter()])
    return version


def _pairs(
    before: list[Placed], after: list[Placed], key: Callable[[Placed], Hashable]
) -> Iterator[tuple[LexborNode, LexborNode]]:
    waiting: defaultdict[Hashable, deque[LexborNode]] = defaultdict(deque)
    for placed in before:
        waiting[key(placed)].append(placed.node)
    for placed in after:
        if same := waiting.get(key(placed)):
            yield same.popleft(), placed.node
