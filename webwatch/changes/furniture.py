"""What comes and goes with a list's rows: the lines under them, their total and the page numbers."""

import re

from selectolax.lexbor import LexborNode

from webwatch.changes.difference import Delta
from webwatch.changes.noise import times
from webwatch.changes.noise.words import DATED, LETTER, MONEY
from webwatch.pages.elements import called, ids, lineage, neighbour
from webwatch.pages.lazy import regex
from webwatch.pages.results import Listing

MAX_FURNITURE = 120

_TALLY = regex(
    r"게시[물글]|페이지|현재|검색 ?결과|[이가] (?:있습니다|검색되었습니다)|총|전체|건|개의?"
    r"|件|条|全|共|ページ"
    r"|\b(?:total|all|of|von|showing|to|found|pages?|posts|results|articles|items|entries|records|seite"
    r"|treffer)\b"
)
_PAGER = regex(r"\bpag(?:er|ing|inat\w+|e ?(?:nav\w*|num\w*|links?|wrap|list))\b")
_PAGING = regex(
    rf"{_TALLY.pattern}|처음|이전|다음|마지막|끝|맨|목록|열린|이동|더 ?보기|으?로|[前次]へ|[上下]一页"
    r"|\b(?:first|prev(?:ious)?|next|last|older|newer|more|current|go|weiter|zurück)\b"
)
_NOTHING = regex(r"없습니다|없음|\b(?:no|keine|aucun\w*)\b|nothing|ありません|暂无")


def continuations(nodes: list[LexborNode], turned: set[int]) -> set[int]:
    """What carries on the rows that came or went: a `dd`, a `tr` of details, the lines under a heading."""
    rows, found, usual = ids(nodes), set[int](), 1
    for node in (node for node in nodes if node.tag in ("tr", "dt", "h2", "h3", "h4")):
        lines: list[LexborNode] = []
        line = neighbour(node, "next")
        while line and line.mem_id not in rows and len(lines) < (1 if node.tag == "tr" else 4):
            lines.append(line)
            line = neighbour(line, "next")
        if line and line.mem_id in rows:
            usual = len(lines)  # the last row has as many, and what follows is not the list's
        if node.mem_id in turned:
            found |= ids(lines[:usual])
    return found


def is_furniture(delta: Delta, old: Listing, new: Listing, *, turned: bool) -> bool:
    """`turned` says that rows came or went."""
    sides = delta.sides
    text, node = sides[-1].source.text.lower(), sides[-1].source.node
    if len(text) > MAX_FURNITURE:
        return False
    if _is_pager(delta):
        return True
    if len(sides) == 1 and node.tag == "th" and (old.is_board or new.is_board):
        return True  # the heads come with the first row
    shapes = {times.shape(side) for side in sides}
    wordless = shapes == {""}
    if turned and wordless and (len(sides) == 1 or node.tag in ("h2", "h3", "h4")) and DATED.search(text):
        return True  # a day's heading
    if len(sides) == 2 and len(shapes) == 1 and (turned or new.is_board):
        return _is_tally(f"{sides[0].label.words.lower()} {text}" if wordless else text, turned=turned)
    return (old.says_empty or new.says_empty) and bool(_NOTHING.search(text))


def _is_pager(delta: Delta) -> bool:
    """A page's number under another address, or words of paging in a box that is named for it."""
    sides = delta.sides
    contents = {side.content for side in sides}
    if len(contents) == 1 and sides[0].content.isdigit() and any(side.references for side in sides):
        return True
    if any(LETTER.search(_PAGING.sub("", side.source.text.lower())) for side in sides):
        return False
    return any(_PAGER.search(called(box)) for box in lineage(sides[-1].source.node, 4))


def _is_tally(text: str, *, turned: bool) -> bool:
    """Numbers with no words but those that count posts and pages."""
    if re.search(r"\d ?[개건]의? ?게시[물글]", text):
        return True
    counted = _TALLY.search(text) or (turned and re.fullmatch(r"\W*1 ?/ ?\d+\W*", text))
    return bool(counted) and not LETTER.search(_TALLY.sub("", text)) and not MONEY.search(text)
