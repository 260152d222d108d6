"""The elements that hold something to click, and the runs of like siblings among them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from webwatch.pages.lists.clicks import Click

MAX_HEIGHT = 14
"""Levels from a row down to its link."""
MAX_CLICKS = 40
"""Of one row that are considered for its link."""


@dataclass(eq=False, slots=True)
class Branch:
    node: LexborNode
    best: Click
    """The most title-like click in it."""
    height: int
    """Levels down to that click."""
    size: int = 0
    """How many clicks it holds."""
    own: Click | None = None
    parent: "Branch | None" = None
    children: list["Branch"] = field(default_factory=list)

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
    for click in sorted(clicks, key=lambda click: -click.weight):
        node: LexborNode | None = click.node
        below, height = None, 0
        while node and node.is_element_node:
            if node.tag != "tbody":
                name = node.mem_id
                known = branches.get(name)
                branch = branches[name] = known or Branch(node, click, height)
                if below:
                    below.parent = branch
                    branch.children.append(below)
                else:
                    branch.own = click
                if known:
                    break
                below, height = branch, height + 1
            node = node.parent
    downward = [branch for branch in branches.values() if branch.parent is None]
    for branch in downward:
        downward += branch.children
    for branch in reversed(downward):
        branch.size += branch.own is not None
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
