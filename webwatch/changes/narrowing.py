"""Finds the subtrees that two versions share, so that only the rest is read."""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from itertools import zip_longest

from selectolax.lexbor import LexborNode

from webwatch.changes.alignment import MARK, TEXT, Marked, align
from webwatch.changes.difference import Log
from webwatch.changes.matching import by_key
from webwatch.changes.noise import phrases
from webwatch.pages import scope
from webwatch.pages.elements import UNSEEN, around, closest, ids
from webwatch.pages.page import Page
from webwatch.pages.text import collapsed
from webwatch.pages.tree.reader import BREAKS, is_record, is_struck

Placed = tuple[Hashable, LexborNode]
"""An element after its place: the tags and first classes above it, with their ranks among the marked."""


@dataclass
class Version:
    """One of the two pages, with what marks show of it."""

    page: Page
    untouched: list[Placed] = field(default_factory=list)
    """The largest blocks that hold no mark."""
    rows: list[Placed] = field(default_factory=list)
    """Rows, and lines outside rows, in which only texts were replaced."""


def versions(old: Page, new: Page, log: Log) -> tuple[Version, Version] | None:
    """None if the markup shows that only noise differs, and then neither is parsed."""
    was, now = align(old.bare, new.bare, attributes=_is_selective(new))
    if not (was.marks or now.marks) or (not _is_selective(new) and _only_phrases(was, now, log)):
        return None
    before, after = _survey(old, was), _survey(new, now)
    return (before, after) if before and after else (Version(old), Version(new))


def unchanged(old: Version, new: Version, settled: Callable[[LexborNode, LexborNode], bool]) -> set[int]:
    """The `mem_id`s, in both pages, of what is ignored, and of blocks that the other has in the same place.

    `settled` says of two rows whether they differ only in noise.
    """
    in_step = [place for place, _ in old.untouched] == [place for place, _ in new.untouched]
    if in_step and not _is_selective(new.page):
        same = [node for _, node in old.untouched + new.untouched]
    else:  # what is around them has changed, or a selector may now pick others
        before, after = (
            [((place, node.html), node) for place, node in side.untouched] for side in (old, new)
        )
        same = [node for pair in by_key(before, after) for node in pair]
    for was, now in by_key(old.rows, new.rows):
        if settled(was, now):
            same += was, now
    return {node.mem_id for node in same} | scope.ignored(old.page) | scope.ignored(new.page)


def _is_selective(page: Page) -> bool:
    return bool(page.site.select or page.site.ignore)


def _only_phrases(was: Marked, now: Marked, log: Log) -> bool:
    """Whether all that differs is texts that are noise wherever they stand. If so, they are logged."""
    muted = []
    for texts in zip_longest(was.texts, now.texts, fillvalue=b""):
        before, after = (collapsed(text.decode(errors="replace")) for text in texts)
        if not (reason := phrases.reason(before, after)):
            return False
        muted.append((reason, before, after))
    for reason, before, after in muted:
        if log.wants(reason):
            log.note(reason, before, after)
    return True


def _survey(plain: Page, marked: Marked) -> Version | None:
    """None if the parser dropped a mark, since what differs there would be missed."""
    version = Version(page := plain.parsed_from(marked.markup))
    marks = {node: node.attrs.sget(MARK) for node in page.dom.css(f"[{MARK}]")}
    if len(set(marks.values())) != marked.marks:
        return None
    retexted = [node for node, mark in marks.items() if mark.endswith(TEXT)]
    rebuilt = around(node for node, mark in marks.items() if not mark.endswith(TEXT))
    touched, lines = rebuilt | around(retexted), ids(filter(None, (closest(n, BREAKS) for n in retexted)))
    ignored = scope.ignored(page)
    entered: Counter[Hashable] = Counter()
    pending = [(0, root, False) for root in scope.roots(page)]
    for path, node, in_row in pending:
        tag, id, record = node.tag, node.mem_id, is_record(node)
        if (record or tag in ("li", "dl") or id in lines) and not in_row and id not in rebuilt:
            version.rows.append((path, node))
            in_row = True
        if record or tag in UNSEEN or is_struck(node):
            continue
        place = path, tag, "" if tag == "body" else node.attrs.sget("class").partition(" ")[0]
        entered[place] += 1
        inside = hash((place, entered[place]))
        for child in node.iter():
            if (id := child.mem_id) in ignored:
                continue
            if id in touched:
                pending.append((inside, child, in_row))
            elif (name := child.tag) in BREAKS:
                version.untouched.append(((inside, name), child))
    return version
