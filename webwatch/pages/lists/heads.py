"""What a table's column heads say about its cells."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, takewhile

from selectolax.lexbor import LexborNode

from webwatch.pages.elements import preceding, short_text
from webwatch.pages.lists.lines import read_lines
from webwatch.pages.words import POSTED_COLUMN, ROW_NUMBER

_TITLE = re.compile(r"제목|공고명|^건명|^subject$|^title$", re.IGNORECASE)
_NAME = re.compile(r"(?:사업|과제|입찰|공사|자료|보고서|행사|채용|모집|용역)명")
_CATEGORY = re.compile(r"분류|구분|분야|유형|카테고리|말머리|category", re.IGNORECASE)
_NAMELIKE = re.compile(r"(?!.*\d\d).{0,24}")
_SEARCH_BOX = "input[type=text], input[type=search], select"


@dataclass
class Heads:
    names: dict[int, str] = field(default_factory=dict)
    """By column. Outside a table the columns are not known, and the keys are negative."""
    id: int = 0
    """The `mem_id` of their element."""

    def __post_init__(self) -> None:
        self.plain_title = self._column(_TITLE)
        """The column headed as the title. A column of names, such as 사업명, is the next best."""
        self.title = self._column(_NAME) if self.plain_title is None else self.plain_title
        self.category, self.posted = self._column(_CATEGORY), self._column(POSTED_COLUMN)
        self.numbered = any(ROW_NUMBER.fullmatch(name) for name in list(self.names.values())[:2])

    def _column(self, pattern: re.Pattern[str]) -> int | None:
        return next((column for column, name in self.names.items() if pattern.search(name)), None)


NO_HEADS = Heads()


def heads_above(row: LexborNode) -> Heads:
    """The heads over a list's first row: its table's first rows, or the element just before it."""
    for node in _above(row, row.parent or row):
        names: dict[int, str] = {}
        for n, line in enumerate(read_lines(node)):
            column = line.cell if row.tag == "tr" else -1 - n
            names[column] = names.get(column, "") + line.text.replace(" ", "")
        if 1 < len(names) < 14 and all(map(_NAMELIKE.fullmatch, names.values())):
            return Heads(names, node.mem_id)
    return NO_HEADS


def _above(row: LexborNode, holder: LexborNode) -> Iterator[LexborNode]:
    if row.tag == "tr":
        firsts = (each for part in (holder.parent or holder).iter() for each in _first(part.iter(), 3))
        return takewhile(lambda each: each.mem_id != row.mem_id, firsts)
    return filter(_may_be_heads, _first(holder.iter(), 1) + _first(preceding(holder), 1))


def _may_be_heads(node: LexborNode) -> bool:
    """A quick test outside tables, which turns down rows and search boxes unread."""
    text = short_text(node, 300)
    return bool(text and not re.search(r"\d\d", text)) and not node.css_first(_SEARCH_BOX)


def _first(nodes: Iterator[LexborNode], count: int) -> list[LexborNode]:
    return list(islice((node for node in nodes if node.is_element_node and node.tag != "col"), count))
