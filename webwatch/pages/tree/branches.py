"""A page's outline, from which a user picks what to watch or ignore."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import takewhile

from selectolax.lexbor import LexborNode

from webwatch.pages.elements import lineage
from webwatch.pages.page import Page
from webwatch.pages.tree.reader import BREAKS, objects_in

MAX_BRANCHES = 2000
"""Objects past this many branches are left out of an outline."""
MAX_LEVELS = 40
"""Elements nested deeper than this are shown as part of the one around them."""
MAX_TEXT = 200

_NAME = re.compile(r"[A-Za-z_][\w-]*", re.ASCII)
_FLEETING = re.compile(
    r"\d{3}|\d[a-z]+\d|^(css|sc|jsx|svelte|ember|is|has|js)-|^(on|active|current|selected|open|odd|even)$"
)


@dataclass
class Branch:
    """An element that holds objects. Wrappers with a single branch inside are folded into one."""

    selector: str
    """Matches this element alone, by the ids and classes most likely to last."""
    tag: str
    text: str = ""
    """The beginning of what it holds."""
    objects: int = 0
    children: list["Branch"] = field(default_factory=list)


def outline(page: Page) -> Branch:
    """The whole page, whatever its site selects or ignores."""
    top = Branch("body", "body")
    if (body := page.dom.body) is None:
        return top
    selectors = _Selectors(page)
    branches: list[Branch] = []
    paths: dict[int, tuple[Branch, ...]] = {body.mem_id: (top,)}
    for leaf in objects_in(page, [body], set()):
        if len(branches) >= MAX_BRANCHES:
            break
        unknown = list(takewhile(lambda node: node.mem_id not in paths, lineage(leaf.node)))
        known = unknown[-1].parent if unknown else leaf.node
        path = paths[(known or body).mem_id]
        for node in reversed(unknown):
            if node.tag in BREAKS and len(path) < MAX_LEVELS:
                branches.append(Branch(selectors.of(node), node.tag or ""))
                path[-1].children.append(branches[-1])
                path += (branches[-1],)
            paths[node.mem_id] = path
        text = leaf.text or leaf.describe()
        for branch in path:
            branch.objects += 1
            if len(branch.text) < MAX_TEXT:
                branch.text = f"{branch.text} {text}".strip()[:MAX_TEXT]
    for branch in reversed(branches):
        _fold(branch)
    return top


def _fold(branch: Branch) -> None:
    """A wrapper and its only branch become one, under the shorter selector."""
    if len(branch.children) == 1 and (inner := branch.children[0]).objects == branch.objects:
        branch.children = inner.children
        if inner.selector.count(">") < branch.selector.count(">"):
            branch.selector, branch.tag = inner.selector, inner.tag


class _Selectors:
    """Names an element by itself if it can, else by steps from the nearest element that has such a name."""

    def __init__(self, page: Page) -> None:
        self.uses = Counter(name.lower() for node in page.dom.css("*") for name in _names(node))
        self.steps: dict[int, str] = {}

    def of(self, node: LexborNode) -> str:
        steps: list[str] = []
        for above in lineage(node):
            if own := next((name for name in _names(above) if self.uses[name.lower()] == 1), ""):
                return " > ".join([own, *reversed(steps)])
            steps.append(self.step(above))
        return " > ".join(reversed(steps))

    def step(self, node: LexborNode) -> str:
        if node.mem_id not in self.steps:
            siblings = list(node.parent.iter()) if node.parent else [node]
            siblings = [sibling for sibling in siblings if sibling.is_element_node]
            uses = Counter(name.lower() for sibling in siblings for name in _names(sibling))
            for place, sibling in enumerate(siblings, 1):
                unique = (name for name in _names(sibling) if uses[name.lower()] == 1)
                self.steps[sibling.mem_id] = next(unique, f":nth-child({place})")
        return self.steps[node.mem_id]


def _names(node: LexborNode) -> list[str]:
    """Simple selectors that match the element, the sturdiest first."""
    tag = node.tag if _NAME.fullmatch(node.tag or "") else ""
    classes = dict.fromkeys(node.attrs.sget("class").split())
    marked = [("#", node.id or ""), *((f"{tag}.", name) for name in classes)]
    names = [mark + name for mark, name in marked if _NAME.fullmatch(name) and not _FLEETING.search(name)]
    return [*names, tag] if tag else names
