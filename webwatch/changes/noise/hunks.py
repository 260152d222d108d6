"""The runs of text in which two versions of one object differ."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from webwatch.changes.noise import labels
from webwatch.changes.noise.steady import Steady
from webwatch.pages.elements import closest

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

    @property
    def is_labelled(self) -> bool:
        """Whether a word or a colon stands just before it."""
        last = "".join(self.context.split()[-1:])
        is_label = len(last) < 12 and (last[-1:].isalpha() or last.endswith((":", "：")))
        return is_label and self.node.tag != "td"

    def line(self, text: str) -> str:
        """One of its versions with what stands around it."""
        return f"{self.context} {text} {self.following[:12]}"


def hunks(old: Steady, new: Steady, columns: labels.Columns) -> Iterator[Hunk]:
    for went, came in _aligned(old.texts, new.texts):
        before, after = " ".join(old.texts[went]).strip(), " ".join(new.texts[came]).strip()
        if before == after:
            continue
        olds, news = old.source.pieces[went], new.source.pieces[came]
        side, span = (new, came) if news else (old, went)
        moments = {_moment(piece.node) for piece in olds + news}
        yield Hunk(
            before.lower(),
            after.lower(),
            context=side.context(span.start, columns),
            following="".join(side.texts[span.stop : span.stop + 1]).lower(),
            node=side.source.pieces[span.start].node,
            respelt=bool(olds and news) and len(moments) == 1 and "" not in moments,
        )


def _aligned(before: list[str], after: list[str]) -> list[tuple[slice, slice]]:
    if len(before) == len(after):
        return [(slice(n, n + 1), slice(n, n + 1)) for n in range(len(after))]
    if max(len(before), len(after)) > MAX_PIECES:
        return [(slice(0, len(before)), slice(0, len(after)))]
    steps = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    return [(slice(a, b), slice(c, d)) for _, a, b, c, d in steps]


def _moment(node: LexborNode) -> str:
    time = closest(node, ("time",), 2)
    return time.attrs.sget("datetime") if time else ""


def alike_without(pattern: re.Pattern[str], before: str, after: str) -> bool:
    """Whether two texts differ, but only in what the pattern matches."""
    return before != after and residue(pattern, before) == residue(pattern, after)


def residue(pattern: re.Pattern[str], text: str) -> str:
    """What is left without its matches, white space and brackets."""
    return re.sub(r"[\s()\[\]]", "", pattern.sub("", text))
