"""An edit as the words that stayed, went and came."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from rapidfuzz.distance import Indel

from webwatch.model.changes import Edit, Muted

MAX_WORDS = 20_000
"""A longer object is shown as replaced whole: comparing takes time and memory by the square of its length."""

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\s{_UNSPACED}]+(?<![,.])|[,.]+")


class Span(NamedTuple):
    kind: Literal["same", "removed", "added"]
    text: str


def spans(edit: Edit | Muted) -> list[Span]:
    """In reading order. Those not added spell `before`, and those not removed spell `after`."""
    found: list[Span] = []
    old = new = 0
    for before, after in _shared(edit.before, edit.after):
        found += _replaced(edit.before[old : before.start()], edit.after[new : after.start()])
        found.append(Span("same", after[0]))
        old, new = before.end(), after.end()
    found += _replaced(edit.before[old:], edit.after[new:])
    runs = groupby((span for span in found if span.text), lambda span: span.kind)
    return [Span(kind, "".join(span.text for span in run)) for kind, run in runs]


def shortened(whole: list[Span], context: int = 40) -> list[Span]:
    """With about `context` unchanged characters on each side of a change, and an ellipsis for the rest."""
    short = []
    for place, span in enumerate(whole):
        if span.kind == "same" and len(span.text) > 2 * context + 10:
            head = re.sub(r"(?<=\S)\s+\S*$", "", span.text[:context]) + " " if place > 0 else ""
            tail = " " + re.sub(r"^\S*\s+(?=\S)", "", span.text[-context:]) if place < len(whole) - 1 else ""
            span = Span("same", f"{head}…{tail}")
        short.append(span)
    return short


def _shared(before: str, after: str) -> Iterator[tuple[re.Match[str], re.Match[str]]]:
    """The words that both have, as found in each."""
    old, new = list(_WORD.finditer(before)), list(_WORD.finditer(after))
    if max(len(old), len(new)) > MAX_WORDS:
        return
    for block in Indel.opcodes([word[0] for word in old], [word[0] for word in new]).as_matching_blocks():
        yield from zip(old[block.a : block.a + block.size], new[block.b : block.b + block.size], strict=True)


def _replaced(old: str, new: str) -> list[Span]:
    """The space that both start or end with stays outside the change."""
    head = tail = ""
    if old[:1] == new[:1] == " ":
        head, old, new = " ", old[1:], new[1:]
    if old[-1:] == new[-1:] == " ":
        tail, old, new = " ", old[:-1], new[:-1]
    return [Span("same", head), Span("removed", old), Span("added", new), Span("same", tail)]
