"""The runs of text in which two versions of one object differ."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from webwatch.changes.noise import labels, masks
from webwatch.changes.noise.masks import Steady
from webwatch.pages.elements import lineage

MAX_PIECES = 200
"""Objects with more runs than this are not aligned, and differ as a whole."""


class Hunk(NamedTuple):
    """Text that differs, in lower case, and what stands around it."""

    before: str
    after: str
    context: str
    following: str
    node: LexborNode
    respelt: bool
    """Both are the text of a `time` element with one and the same `datetime`."""


def hunks(old: Steady, new: Steady, columns: labels.Columns) -> Iterator[Hunk]:
    before, after = old.texts, new.texts
    if len(before) == len(after):
        spans = [(n, n + 1, n, n + 1) for n in range(len(after))]
    elif max(len(before), len(after)) <= MAX_PIECES:
        spans = [code[1:] for code in SequenceMatcher(None, before, after, autojunk=False).get_opcodes()]
    else:
        spans = [(0, len(before), 0, len(after))]
    for a, b, c, d in spans:
        was, now = " ".join(before[a:b]).strip(), " ".join(after[c:d]).strip()
        if was != now:
            side, start, end = (new, c, d) if d > c else (old, a, b)
            following = "".join(side.texts[end : end + 1]).lower()
            moments = {_moment(piece.node) for piece in old.source.pieces[a:b] + new.source.pieces[c:d]}
            respelt = len(moments) == 1 and "" not in moments and b > a and d > c
            node = side.source.pieces[start].node
            yield Hunk(
                was.lower(), now.lower(), masks.context(side, start, columns), following, node, respelt
            )


def _moment(node: LexborNode) -> str:
    return next(
        (above.attrs.sget("datetime") for above in islice(lineage(node), 2) if above.tag == "time"), ""
    )


def alike_without(pattern: re.Pattern[str], before: str, after: str) -> bool:
    return before != after and bare(pattern.sub("", before)) == bare(pattern.sub("", after))


def bare(text: str) -> str:
    return re.sub(r"[\s()\[\]]", "", text)
