"""Lines up the markup of two versions, tag by tag, and marks the tags near what differs.

An element with no mark in it then stands in both versions, which is known without reading either.
Markup is cut at each `<`, so a piece is a tag and the text after it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from webwatch.pages.tree.reader import REFERRING

MARK = "differs"
"""The attribute. Its value is a number, and then `TEXT` if nothing but a text was replaced."""
TEXT = "t"
MAX_DIFFERING = 20_000
"""Lining up takes time for each pair of pieces, so a stretch that differs in more is marked throughout."""

_STRETCH, _ANCHOR = 2000, 200
_NAME = re.compile(rb"[a-zA-Z][^\s/>]*")
_START_TAG = re.compile(rb"<[a-zA-Z]")
_TAG = re.compile(rb"(?:(/?[a-zA-Z][^\s/>]*+)([^>]*+)|!--[^>]*+)>")
_TARGET = re.compile(
    rb"""(?:href|src|srcset|data|original|onclick|alt)\s*=\s*+"""
    rb"""(?!"#[\w-]*")(?:"[^"]*"|'[^']*'|\S*)""",
    re.IGNORECASE,
)

Places = dict[int, bool]
"""The pieces that differ, each with whether only its text does."""


@dataclass
class Marked:
    stretches: list[bytes] = field(default_factory=list)
    marks: int = 0

    @property
    def markup(self) -> bytes:
        return b"".join(self.stretches)

    def add(self, pieces: list[bytes], differing: Places) -> None:
        for place, only_text in _start_tags(pieces, differing).items():
            self.marks += 1
            mark = f' {MARK}="{self.marks}{TEXT if only_text else ""}"'.encode()
            if name := _NAME.match(pieces[place]):
                pieces[place] = name[0] + mark + pieces[place][name.end() :]
        self.stretches.append(b"<".join(pieces))


class _Shown(NamedTuple):
    """What a reader gets from a piece."""

    name: str
    targets: list[bytes]
    struck: bool
    words: list[bytes]


def align(old: bytes, new: bytes, *, attributes: bool) -> tuple[Marked, Marked]:
    """With `attributes`, those that show nothing count too."""
    before, after = Marked(), Marked()
    for was, now in _stretches(old, new):
        if was == now:
            before.stretches.append(was)
            after.stretches.append(now)
        else:
            olds, news = was.split(b"<"), now.split(b"<")
            gone, came = _differing(olds, news, attributes)
            before.add(olds, gone)
            after.add(news, came)
    return before, after


def _stretches(old: bytes, new: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Halves both at a tag that they share, and so on. Most halves are equal, and are never cut up."""
    if len(old) > _STRETCH and old != new and (middle := _START_TAG.search(old, len(old) // 2)):
        cut, slack = middle.start(), abs(len(new) - len(old)) + _STRETCH
        anchor = old[cut : cut + _ANCHOR]
        twin = cut if new.startswith(anchor, cut) else new.find(anchor, max(cut - slack, 0), cut + slack)
        if twin > 0:
            yield from _stretches(old[:cut], new[:twin])
            yield from _stretches(old[cut:], new[twin:])
            return
    yield old, new


def _differing(before: list[bytes], after: list[bytes], attributes: bool) -> tuple[Places, Places]:
    distance = Levenshtein.distance(before, after, score_cutoff=MAX_DIFFERING)
    if distance > MAX_DIFFERING:
        return dict.fromkeys(range(len(before)), False), dict.fromkeys(range(len(after)), False)
    gone: Places = {}
    came: Places = {}
    for run in Levenshtein.opcodes(before, after, score_hint=distance):
        olds, news = range(run.src_start, run.src_end), range(run.dest_start, run.dest_end)
        if run.tag == "replace":
            for old, new in zip(olds, news, strict=True):
                was, now = _shown(before[old]), _shown(after[new])
                if was != now or attributes:
                    gone[old] = came[new] = was[:-1] == now[:-1] and bool(was.words and now.words)
                if was.name != now.name:
                    gone[old - 1] = came[new - 1] = False
        elif run.tag != "equal":
            gone |= dict.fromkeys([olds.start - 1, *olds], False)
            came |= dict.fromkeys([news.start - 1, *news], False)
    return gone, came


def _shown(piece: bytes) -> _Shown:
    tag = _TAG.match(piece)
    if tag is None:
        return _Shown("", [], False, piece.split())
    name, attributes = (tag[1] or b"!").lower().decode("latin-1"), tag[2] or b""
    targets = _TARGET.findall(attributes) if name in REFERRING else []
    return _Shown(name, targets, b"line-through" in attributes, piece[tag.end() :].split())


def _start_tags(pieces: list[bytes], differing: Places) -> Places:
    """For each piece, the last start tag up to it. What holds the piece is, or holds, that element."""
    tags: Places = {}
    start = looked = 0
    for place in sorted(differing):
        start = next((n for n in range(place, looked, -1) if _NAME.match(pieces[n])), start)
        looked = max(place, 0)
        tags[start] = differing[place] and tags.get(start, True)
    return tags
