"""A page flattened into lines of text, and the boxes that hold them."""

import re
from collections.abc import Collection, Container, Iterable, Iterator
from copy import copy
from itertools import accumulate, islice

from msgspec import Struct
from selectolax.lexbor import LexborNode

from webwatch.pages import words
from webwatch.pages.elements import BLOCKS, HEADINGS, UNSEEN, ids, is_tiny, source_of, text_of
from webwatch.pages.filenames import file_name
from webwatch.pages.markup import Markup
from webwatch.pages.regions import Regions
from webwatch.pages.roles import BODY, FILES, SIDE, TITLE, roles_of
from webwatch.pages.text import collapsed

_SILENT = UNSEEN | {"title", "iframe", "object", "video", "audio", "canvas", "rt"}
_LEAVES = frozenset(("br", "img", "input", "select", "textarea"))
_BLOCKS = BLOCKS | {"html", "dd", "dt", "td", "th"}
_ICON = re.compile(
    r"(?<![a-z])(?:ico|icon|btn|button|bullet|bul|blank|spacer|logo|line|dot|arrow|new|opentype)s?(?![a-z])"
    r"|\.svg",
    re.IGNORECASE,
)
_MOST_FILES = 100
_LONGEST = 20_000
"""A line is broken at the first element past this many characters."""


class Box(Struct, eq=False, gc=False):
    """A block element, or an inline one with a role. It holds the lines from `start` up to `end`."""

    node: LexborNode
    tag: str
    roles: int
    parent: "Box | None"
    start: int = 0
    end: int = 0

    @property
    def size(self) -> int:
        return self.end - self.start

    @property
    def is_heading(self) -> bool:
        return self.tag in HEADINGS or self.tag in ("header", "hgroup")

    @property
    def is_term(self) -> bool:
        """It names the cell or the definition that follows."""
        return self.tag in ("th", "dt")

    def __contains__(self, line: int) -> bool:
        return self.start <= line < self.end

    def outward(self) -> Iterator["Box"]:
        box: Box | None = self
        while box:
            yield box
            box = box.parent


class Line(Struct, eq=False, gc=False):
    box: Box
    text: str = ""
    linked: int = 0
    """How many of its characters are in links or buttons."""
    bold: bool = False
    alt: str = ""
    """What its icons say."""
    images: list[LexborNode] = []
    controls: list[LexborNode] = []
    menu: int = 0
    """The number of links in the plain menu that it stands for."""

    @property
    def unlinked(self) -> int:
        return len(self.text) - self.linked

    @property
    def is_link(self) -> bool:
        return self.linked >= 0.7 * len(self.text) and bool(self.linked or self.controls)

    @property
    def element(self) -> LexborNode:
        """Its link, if it is one, and else its box."""
        return self.controls[0] if self.controls and self.is_link else self.box.node


class Layout:
    """`lines` and `boxes` are in the page's order.

    Plain menus and what the site ignores leave only an empty line. `marked` elements are always boxes.
    """

    def __init__(self, markup: Markup, marked: Iterable[LexborNode] = ()) -> None:
        dom = markup.dom
        assert dom.root
        self.lines: list[Line] = []
        self.root = Box(dom.root, "html", 0, None)
        self.boxes = [self.root]
        self._line = Line(self.root)
        self._walk(dom.root, markup.regions, ids(marked))
        self.root.end = len(self.lines)
        self.boxes = [box for box in self.boxes if box.end > box.start]

    def _walk(self, root: LexborNode, regions: Regions, marked: Collection[int]) -> None:
        skipped = {*regions.ignored, *regions.menus}
        box, linked, bold = self.root, False, False
        stack: list[tuple[LexborNode, Box, bool, bool]] = []
        node: LexborNode | None = root
        while node is not None or stack:
            if node is None:
                node, outer, linked, bold = stack.pop()
                if outer is not box:
                    self._break(outer)
                    box.end, box = len(self.lines), outer
            elif node.is_text_node:
                if self._line.text or not node.is_empty_text_node:
                    self._write(node.text_content or "", linked, bold)
            elif (tag := node.tag or "") in _SILENT:
                pass
            elif node.mem_id in skipped:
                self._line.alt += "…"
                self._line.menu = len(regions.menus.get(node.mem_id, ()))
                if tag in _BLOCKS:
                    self._break(box)
            elif tag in _LEAVES:
                self._add_leaf(node, tag)
            else:
                stack.append((node, box, linked, bold))
                attributes = node.attributes
                roles = roles_of(tag, attributes)
                if tag in _BLOCKS or (roles and self._stands_apart(tag, roles)) or node.mem_id in marked:
                    box = Box(node, tag, roles, box)
                    self._break(box)
                    box.start = len(self.lines)
                    self.boxes.append(box)
                if "href" in attributes or tag == "button" or ("onclick" in attributes and _is_small(node)):
                    self._line.controls.append(node)
                    linked = True
                bold = bold or tag in ("b", "strong")
                node = node.first_child
                continue
            node = node.next

    def _add_leaf(self, node: LexborNode, tag: str) -> None:
        line, attributes = self._line, node.attributes
        if tag == "br":
            self._break(line.box)
        elif tag == "select":
            self._add_files(node)
        elif tag == "textarea":
            self._write_lines(node.text() if "readonly" in attributes else "")
        elif tag == "img" and not _is_icon(node):
            line.images.append(node)
        elif tag == "img":
            line.alt += (attributes.get("alt") or "").strip()
        elif attributes.get("type") in ("button", "submit", "image"):
            line.controls.append(node)
            line.alt += text_of(node)

    def _add_files(self, select: LexborNode) -> None:
        """Of a menu's options, only those that name files are read, each as a link on a line."""
        for option in select.css("option")[:_MOST_FILES]:
            if file_name(text := text_of(option)):
                self._break(self._line.box)
                self.lines.append(Line(self._line.box, text, len(text), controls=[option]))

    def _stands_apart(self, tag: str, roles: int) -> bool:
        """An inline element with a role is a line of its own, unless it is part of a sentence."""
        line, roles = self._line, roles & ~SIDE
        amid = line.box.tag == "p" and len(line.text.strip()) > 30 and (tag == "a" or roles == TITLE)
        return bool(roles & ~(BODY | FILES)) and not amid

    def _write(self, text: str, linked: bool, bold: bool) -> None:
        line = self._line
        if line.box.tag == "pre" and "\n" in text:
            self._write_lines(text)
        elif text.isspace():
            line.text += " " if line.text else ""
        else:
            if line.text and _opens_line(line, text, linked):
                opened = [line.controls.pop()] if linked and line.controls and not line.linked else []
                self._break(line.box)
                line = self._line
                line.controls += opened
            if not line.text:
                line.bold = bold
            line.text += text
            if linked:
                line.linked += len(collapsed(text))

    def _write_lines(self, text: str) -> None:
        for n, part in enumerate(text.split("\n")):
            if n:
                self._break(self._line.box)
            self._line.text += part

    def _break(self, box: Box) -> None:
        line = self._line
        if line.text:
            visible = line.text.replace("\u200b", "").replace("\ufeff", "").replace("\xad", "")
            line.text = collapsed(visible)
        if line.text or line.images or line.alt:
            self.lines.append(line)
            self._line = Line(box)
        else:
            line.box = box

    def without(self, nodes: Iterable[LexborNode]) -> "Layout":
        """The same, with the lines of some elements left blank."""
        gone = {inner.mem_id for node in nodes for inner in node.traverse()}
        rest = copy(self)
        rest.lines = [Line(line.box) if line.element.mem_id in gone else line for line in self.lines]
        return rest

    def count(self, lines: Container[int]) -> "Totals":
        """How many of these lines any box holds."""
        return Totals(n in lines for n in range(len(self.lines)))

    def inside(self, boxes: Iterable[Box]) -> list[bool]:
        """For each line, whether one of the boxes holds it."""
        steps = [0] * (len(self.lines) + 1)
        for box in boxes:
            steps[box.start] += 1
            steps[box.end] -= 1
        return [depth > 0 for depth in accumulate(steps[:-1])]

    def lines_in(self, nodes: list[LexborNode]) -> list[int]:
        """The lines of marked elements."""
        chosen = ids(nodes)
        held = self.inside(box for box in self.boxes if box.node.mem_id in chosen) if chosen else []
        return [n for n, inside in enumerate(held) if inside]

    def cover(self, kept: Collection[int]) -> list[LexborNode]:
        """The largest elements that hold the kept lines, and others only where no element parts them."""
        count = self.count(kept)
        owners = {self.lines[n].box for n in kept}
        nodes, covered = [], 0
        for box in self.boxes:
            whole = box is not self.root and (count[box] == box.size or box in owners)
            if whole and box.start >= covered:
                nodes.append(box.node)
                covered = box.end
        return nodes


class Totals:
    """A number for each line, summed over any box at once."""

    def __init__(self, values: Iterable[float]) -> None:
        self.before = [0.0, *accumulate(values)]

    def __getitem__(self, box: Box) -> float:
        return self.before[box.end] - self.before[box.start]


def _opens_line(line: Line, text: str, linked: bool) -> bool:
    """Whether a text is a date or a counter in a title's cell, or a link that follows a bare date."""
    if len(line.text) > _LONGEST:
        return True
    if line.box.tag == "p":
        return False
    if linked and words.BARE_DATE.match(line.text):
        return True
    titled = line.bold or line.box.is_term or line.box.is_heading or line.box.roles & TITLE
    follows_title = titled and len(line.text) > 8
    return bool(words.OPENS_FACT.match(text) or (follows_title and words.BARE_DATE.match(text)))


def _is_icon(image: LexborNode) -> bool:
    get = image.attributes.get
    if is_tiny(get("width") or "") or is_tiny(get("height") or ""):
        return True
    path = source_of(image)[-200:].partition("?")[0]
    return bool(_ICON.search(path[-40:]))


def _is_small(node: LexborNode) -> bool:
    return sum(1 for _ in islice(node.traverse(), 30)) < 30 and len(node.text(strip=True)) < 300
