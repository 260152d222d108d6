"""The elements that hold something to click, and the runs of like siblings among them."""

from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter

from msgspec import Struct
from selectolax.lexbor import LexborNode

from webwatch.pages.lists.clicks import Click

MAX_HEIGHT = 14
"""Levels from a row down to its link."""
MAX_CLICKS = 40
"""Of one row that are considered for its link."""


class Branch(Struct, eq=False):
    node: LexborNode
    best: Click
    """The most title-like click in it."""
    height: int
    """Levels down to that click."""
    size: int = 0
    """How many clicks it holds."""
    own: Click | None = None
    parent: "Branch | None" = None
    children: list["Branch"] = []

    def clicks(self) -> list[Click]:
        if self.size == 1:
            return [self.best]
        found, level = [], [self]
        for _ in range(MAX_HEIGHT):
            found += [branch.own for branch in level if branch.own]
            level = [child for branch in level for child in branch.children[:MAX_CLICKS]][:MAX_CLICKS]
            if not level:
                break
        return sorted(found, key=lambda click: click.order)

    def ancestors(self, limit: int = MAX_HEIGHT) -> Iterator["Branch"]:
        branch = self.parent
        while branch and limit:
            yield branch
            branch, limit = branch.parent, limit - 1


Branches = dict[int, Branch]


def grow(clicks: list[Click]) -> Branches:
    """Every element at or above a click, by its `mem_id`. A table's rows hang from the table itself."""
    branches: Branches = {}
    for click in sorted(clicks, key=attrgetter("weight"), reverse=True):
        if known := branches.get(click.node.mem_id):
            known.own = click
            continue
        below = branches[click.node.mem_id] = Branch(click.node, click, 0, own=click)
        node = click.node.parent
        while node is not None and node.is_element_node:
            if node.tag != "tbody":
                known = branches.get(node.mem_id)
                below.parent = known or Branch(node, click, below.height + 1)
                below.parent.children.append(below)
                if known:
                    break
                below = branches[node.mem_id] = below.parent
            node = node.parent
    downward = [branch for branch in branches.values() if branch.parent is None]
    for branch in downward:
        downward += branch.children
    for branch in reversed(downward):
        if branch.own:
            branch.size += 1
        if branch.parent:
            branch.parent.size += branch.size
    return branches


def sibling_runs(branches: Branches) -> Iterator[list[Branch]]:
    """Two or more siblings with one tag, in the page's order."""
    for parent in branches.values():
        if len(parent.children) > 1:
            by_tag = defaultdict(list)
            for child in parent.children:
                if child.height < MAX_HEIGHT:
                    by_tag[child.node.tag].append(child)
            for run in by_tag.values():
                if len(run) > 1:
                    yield sorted(run, key=lambda branch: branch.best.order)
