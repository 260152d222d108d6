"""What a table's column heads say about its cells."""

import re
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from webwatch.pages.elements import short_text
from webwatch.pages.lists.lines import read_lines
from webwatch.pages.words import ROW_NUMBER

_TITLE = re.compile(r"제목|공고명|^건명|^subject$|^title$", re.IGNORECASE)
_NAME = re.compile(r"(?:사업|과제|입찰|공사|자료|보고서|행사|채용|모집|용역)명")
POSTED = re.compile(
    r"등록|작성(?!자)|게시일|공고일|공지일|배포일|발행|입력|날짜|^일자|^date|posted|publi", re.I
)
_CATEGORY = re.compile(r"분류|구분|분야|유형|카테고리|말머리|category", re.IGNORECASE)


@dataclass
class Heads:
    names: dict[int, str] = field(default_factory=dict)
    """By column. Outside a table the columns are not known, and the keys are negative."""
    id: int = 0
    """The `mem_id` of their element."""

    def __post_init__(self) -> None:
        self.plain_title = self._column(_TITLE)
        self.title = self._column(_NAME) if self.plain_title is None else self.plain_title
        self.category, self.posted = self._column(_CATEGORY), self._column(POSTED)
        self.numbered = any(ROW_NUMBER.fullmatch(name) for name in list(self.names.values())[:2])

    def _column(self, pattern: re.Pattern[str]) -> int | None:
        return next((column for column, name in self.names.items() if pattern.search(name)), None)


NO_HEADS = Heads()


def heads_above(row: LexborNode) -> Heads:
    """The heads over a list's first row: its table's first rows, or the element just before it."""
    holder = row.parent
    if holder is None:
        return NO_HEADS
    if row.tag == "tr":
        above = [each for part in (holder.parent or holder).iter() for each in _first(part, 3)]
    else:
        above = _first(holder, 1) + [each for each in [_before(holder)] if each]
    for node in above:
        if node.mem_id == row.mem_id and row.tag == "tr":
            break
        if row.tag != "tr" and not _may_be_heads(node):
            continue
        names: dict[int, str] = {}
        lines = read_lines(node, None)
        for n, line in enumerate(lines):
            column = line.cell if row.tag == "tr" else -1 - n
            names[column] = names.get(column, "") + line.text.replace(" ", "")
        if 1 < len(names) < 14 and all(
            len(name) < 25 and not re.search(r"\d\d", name) for name in names.values()
        ):
            return Heads(names, node.mem_id)
    return NO_HEADS


def _may_be_heads(node: LexborNode) -> bool:
    """A quick test outside tables, which turns down rows and search boxes unread."""
    text = short_text(node, 300)
    return bool(text and not re.search(r"\d\d", text)) and not node.css_first(
        "input[type=text], input[type=search], select"
    )


def _first(parent: LexborNode, count: int) -> list[LexborNode]:
    children = (child for child in parent.iter() if child.is_element_node and child.tag != "col")
    return [child for _, child in zip(range(count), children, strict=False)]


def _before(node: LexborNode) -> LexborNode | None:
    previous = node.prev
    while previous and not previous.is_element_node:
        previous = previous.prev
    return previous
