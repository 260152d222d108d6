"""Lines up the markup of two versions, tag by tag, and marks the tags near what differs.

An element with no mark in it then stands in both versions, which is known without reading either.
Markup is cut at each `<`, so a piece is a tag and the text after it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from webwatch.pages.bare import ATTRIBUTES
from webwatch.pages.tree.reader import REFERRING

MARK = "differs"
"""The attribute. Its value is a number, and then `TEXT` if nothing but a text was replaced."""
TEXT = "t"
MAX_DIFFERING = 2000
"""Lining up takes time for each pair of pieces, so past this many they are paired as they come."""

_STRETCH, _ANCHOR = 2000, 200
_NAME = re.compile(rb"[a-zA-Z][^\s/>]*")
_START_TAG = re.compile(rb"<[a-zA-Z]")
_TAG = re.compile(rf"(?:(/?[a-zA-Z][^\s/>]*+)({ATTRIBUTES})|!--[^>]*+)>".encode())
_ATTRIBUTE = re.compile(rb"""([^\s=/]++)(?:\s*=\s*("[^"]*"|'[^']*'|\S*))?""")
_TARGETS = (b"href", b"src", b"srcset", b"data", b"original", b"onclick", b"alt")
_STORED = re.compile(rb"""(?is)value\s*=\s*(["'])(?=(?:(?!\1).)*?[\s&]).*?\1""")
"""Matches a value that is more than one token, and so may be a post's body."""
_FRAGMENT = re.compile(rb'"#[\w-]*"')

Places = dict[int, bool]
"""The pieces that differ, each with whether only its text does."""


@dataclass
class Marked:
    stretches: list[bytes] = field(default_factory=list)
    marks: int = 0
    texts: list[bytes] = field(default_factory=list)
    """For each piece that differs, its text if nothing else of it does, and otherwise nothing."""

    @property
    def markup(self) -> bytes:
        return b"".join(self.stretches)

    def add(self, pieces: list[bytes], differing: Places) -> None:
        self.texts += [
            pieces[n].partition(b">")[2] if only_text else b"" for n, only_text in differing.items()
        ]
        for place, only_text in _start_tags(pieces, differing).items():
            self.marks += 1
            mark = f' {MARK}="{self.marks}{TEXT if only_text else ""}"'.encode()
            if name := _NAME.match(pieces[place]):
                pieces[place] = name[0] + mark + pieces[place][name.end() :]
        self.stretches.append(b"<".join(pieces))


class _Shown(NamedTuple):
    """What a reader gets from a piece."""

    name: str
    targets: list[tuple[bytes, bytes]]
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
    if len(old) > _STRETCH and old != new and (cuts := _cuts(old, new)):
        yield from _stretches(old[: cuts[0]], new[: cuts[1]])
        yield from _stretches(old[cuts[0] :], new[cuts[1] :])
    else:
        yield old, new


def _cuts(old: bytes, new: bytes) -> tuple[int, int] | None:
    """Where the same markup begins in both, most likely as far from the start or from the end."""
    growth = len(new) - len(old)
    for start in (len(old) // 2, len(old) // 3):
        if tag := _START_TAG.search(old, start):
            cut, slack = tag.start(), abs(growth) + _STRETCH
            anchor = old[cut : cut + _ANCHOR]
            for twin in (cut, cut + growth):
                if twin > 0 and new.startswith(anchor, twin):
                    return cut, twin
            if (twin := new.find(anchor, max(cut - slack, 1), cut + slack)) > 0:
                return cut, twin
    return None


def _differing(before: list[bytes], after: list[bytes], attributes: bool) -> tuple[Places, Places]:
    gone: Places = {}
    came: Places = {}
    for olds, news in _unlike_runs(before, after):
        if len(olds) != len(news):
            gone |= dict.fromkeys([olds.start - 1, *olds], False)
            came |= dict.fromkeys([news.start - 1, *news], False)
            continue
        for old, new in zip(olds, news, strict=True):
            if before[old] == after[new]:
                continue
            was, now = _shown(before[old]), _shown(after[new])
            if was != now or attributes:
                gone[old] = came[new] = was[:-1] == now[:-1] and bool(was.name and was.words and now.words)
            if was.name != now.name:
                gone[old - 1] = came[new - 1] = False
    return gone, came


def _unlike_runs(before: list[bytes], after: list[bytes]) -> list[tuple[range, range]]:
    distance = Levenshtein.distance(before, after, score_cutoff=MAX_DIFFERING)
    if distance > MAX_DIFFERING:
        both = min(len(before), len(after))
        return [(range(both), range(both)), (range(both, len(before)), range(both, len(after)))]
    return [
        (range(run.src_start, run.src_end), range(run.dest_start, run.dest_end))
        for run in Levenshtein.opcodes(before, after, score_hint=distance)
        if run.tag != "equal"
    ]


def _shown(piece: bytes) -> _Shown:
    """One that is no whole tag, as where an attribute holds a `<`, has no name and is all words."""
    tag = _TAG.match(piece)
    if tag is None:
        return _Shown("", [], False, piece.split())
    name, attributes = (tag[1] or b"!").lower().decode("latin-1"), tag[2] or b""
    targets = [
        (key, value)
        for key, value in (_ATTRIBUTE.findall(attributes) if name in REFERRING else [])
        if key.lower().endswith(_TARGETS) and not _FRAGMENT.fullmatch(value)
    ]
    if name == "input" and (value := _STORED.search(attributes)):
        targets.append((b"value", value[0]))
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
