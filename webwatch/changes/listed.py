"""Sorts the differences of a page with lists into those inside its rows and those outside them."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import islice

from selectolax.lexbor import LexborNode

from webwatch.changes.difference import Delta, Difference, Judge
from webwatch.changes.noise import labels, times
from webwatch.changes.noise.masks import Steady
from webwatch.changes.noise.places import Places
from webwatch.changes.noise.roles import RELATED
from webwatch.changes.noise.words import DATED, MONEY
from webwatch.changes.story import Story
from webwatch.model.changes import Edit
from webwatch.model.reading import Row
from webwatch.pages import scope
from webwatch.pages.elements import around, ids, lineage, names, spelt_out, within
from webwatch.pages.lazy import regex
from webwatch.pages.lists.identity import keys, retitled
from webwatch.pages.page import Page
from webwatch.pages.text import squeezed
from webwatch.pages.tree.leaves import Reference
from webwatch.pages.tree.reader import objects_in

_TALLY = regex(
    r"게시[물글]|페이지|현재|검색 ?결과|[이가] (?:있습니다|검색되었습니다)|총|전체|건|개의?|件|条|全|共"
    r"|ページ"
    r"|\b(?:total|all|of|von|showing|to|found|pages?|posts|results|articles|items|entries|records|seite"
    r"|treffer)\b"
)
_PAGER = regex(r"\bpag(?:er|ing|inat\w+|e ?(?:nav\w*|num\w*|links?|wrap|list))\b")
_PAGING = regex(
    rf"{_TALLY.pattern}|처음|이전|다음|마지막|끝|맨|목록|열린|이동|더 ?보기|으?로|[前次]へ|[上下]一页"
    r"|\b(?:first|prev(?:ious)?|next|last|older|newer|more|current|go|weiter|zurück)\b"
)
_NOTHING = regex(r"없습니다|없음|\b(?:no|keine|aucun\w*)\b|nothing|ありません|暂无")


@dataclass
class Sorted:
    outside: Difference
    row_edits: dict[int, list[Edit]] = field(default_factory=dict)
    muted_rows: set[int] = field(default_factory=set)


def sort_out(old: Page, new: Page, judge: Judge, same: set[int], found: Difference) -> Sorted:
    """`found` is the difference of the whole pages, whose shared subtrees are `same`."""
    before, after = _nodes(old), _nodes(new)
    if not before and not after:
        return Sorted(found)
    muted = _muted(new, after, judge.new)
    if story := Story.of(judge):
        muted |= {n for n, node in enumerate(after) if story.is_beside(node)}
    pairs = _matched(old.listing.rows, new.listing.rows, _muted(old, before, judge.old), muted)
    ignored = scope.ignored(old) | scope.ignored(new)
    changed = (node for delta in found.real for side in delta.sides for node in side.source.nodes)
    touched = around(changed)
    row_edits = {}
    for was, now in pairs:
        a, b = before[was], after[now]
        if a.mem_id in touched or b.mem_id in touched or not (a.text() == b.text() or judge.settled(a, b)):
            rows = old.listing.rows[was], new.listing.rows[now]
            inside = judge.difference(objects_in(old, [a], ignored), objects_in(new, [b], ignored))
            if edits := _row_edits(inside.real, *rows, redesigned=_build(a) != _build(b), moved=was != now):
                row_edits[now] = edits

    kept = ids(before[was] for was, _ in pairs) | ids(after[now] for _, now in pairs)
    skip = same | kept
    rest = judge.difference(objects_in(old, judge.old.tops, skip), objects_in(new, judge.new.tops, skip))
    turned = ids(before + after) - kept
    outside = _outside(rest.real, turned | _continuations(before + after, turned))
    rest.real = []
    for delta in outside:
        if _is_furniture(delta, old, new, bool(turned)):
            judge.mute("a list's total or page numbers", delta)
        elif story and all(map(story.is_teaser, delta.sides)):
            judge.mute(RELATED.reason, delta)
        else:
            rest.real.append(delta)
    return Sorted(rest, row_edits, muted)


def _nodes(page: Page) -> list[LexborNode]:
    return [node for posts in page.listing.lists for node in posts.nodes]


def _muted(page: Page, nodes: list[LexborNode], places: Places) -> set[int]:
    """The rows that are not watched, or stand where only noise does."""
    tops, ignored = ids(places.tops), scope.ignored(page)
    around_tops = around(places.tops)
    muted = set()
    for n, node in enumerate(nodes):
        watched = within(node, tops) or node.mem_id in around_tops
        if not watched or (ignored and within(node, ignored)):
            muted.add(n)
        elif places.is_nominated(node) or node.tag != "tr":
            leaves = objects_in(page, [node], ignored)
            titles = [leaf for leaf in leaves if any(piece.linked for piece in leaf.pieces)] or leaves
            if titles and all(map(places.reason, titles)):
                muted.add(n)
    return muted


def _matched(
    before: list[Row], after: list[Row], old_muted: set[int], new_muted: set[int]
) -> list[tuple[int, int]]:
    """The rows in both versions, by their places in each. A pinned copy goes with a pinned copy."""
    old_keys, known = keys(before, frozenset())
    new_keys, known = keys(after, known)
    old_keys, _ = keys(before, known)
    renamed = retitled(dict(zip(old_keys, before, strict=True)), dict(zip(new_keys, after, strict=True)))
    olds: defaultdict[str, list[int]] = defaultdict(list)
    for n, key in enumerate(old_keys):
        if n not in old_muted:
            olds[key].append(n)
    pairs = []
    for n, key in enumerate(new_keys):
        if n not in new_muted and (copies := olds.get(renamed.get(key, key))):
            was = max(
                copies[:5],
                key=lambda m: (before[m].title == after[n].title, before[m].pinned == after[n].pinned),
            )
            copies.remove(was)
            pairs.append((was, n))
    return pairs


def _build(node: LexborNode) -> tuple[str | None, int]:
    return node.tag, sum(child.tag in ("td", "th") for child in node.iter())


def _row_edits(deltas: list[Delta], old: Row, new: Row, *, redesigned: bool, moved: bool) -> list[Edit]:
    """A row that is laid out anew says only whether its title changed.

    On a news front, each slot shows its own share of a post's summary and pictures, so those count only
    in a row that stayed where it was.
    """
    reworded = squeezed(old.title) != squeezed(new.title)
    if redesigned or old.pinned != new.pinned:
        return [Edit(old.title, new.title)] if reworded and deltas else []
    edits = []
    for delta in deltas:
        if delta.before and delta.after and delta.references:
            was, now = (
                [r for r in references if not (moved if r.kind == "image" else _opens(row, r, side))]
                for row, side, references in zip((old, new), delta.sides, delta.references, strict=True)
            )
            if not (was or now) and delta.before.content == delta.after.content:
                continue  # the same post under another address
            edits.append(delta._replace(references=(was, now)).edit)
        elif not moved or all(
            0 < len(side.content) <= labels.MAX_VALUE and not side.references for side in delta.sides
        ):
            edits.append(delta.edit)
    if reworded and deltas and not edits:
        return [Edit(old.title, new.title)]
    return list(dict.fromkeys(edits))


def _opens(row: Row, link: Reference, holder: Steady) -> bool:
    """Whether it is the row's link to its post. A script's call may also carry the row's place."""
    if link.address.startswith("javascript:"):
        return row.title[:10] in link.name
    return link.url(holder.source.page) == row.url


def _continuations(nodes: list[LexborNode], turned: set[int]) -> set[int]:
    """What carries on the rows that came or went: a `dd`, a `tr` of details, the lines under a heading."""
    rows, found, usual = ids(nodes), set[int](), 1
    for node in (node for node in nodes if node.tag in ("tr", "dt", "h2", "h3", "h4")):
        lines: list[LexborNode] = []
        line = labels.neighbour(node, "next")
        while line and line.mem_id not in rows and len(lines) < (1 if node.tag == "tr" else 4):
            lines.append(line)
            line = labels.neighbour(line, "next")
        if line and line.mem_id in rows:
            usual = len(lines)  # the last row has as many, and what follows is not the list's
        if node.mem_id in turned:
            found |= ids(lines[:usual])
    return found


def _outside(deltas: list[Delta], rows: set[int]) -> list[Delta]:
    def in_rows(side: Steady | None) -> bool:
        return side is not None and any(within(node, rows) for node in side.source.nodes)

    kept = []
    for delta in deltas:
        before, after = (None if in_rows(side) else side for side in (delta.before, delta.after))
        if (before, after) == delta[:2]:
            kept.append(delta)
        elif before or after:
            kept.append(Delta(before, after))
    return kept


def _is_furniture(delta: Delta, old: Page, new: Page, turned: bool) -> bool:
    """What follows from the rows: their total, the page numbers, a day's heading, "no posts"."""
    sides = delta.sides
    text, node = sides[-1].source.text.lower(), sides[-1].source.node
    if len(text) > 120:
        return False
    paging = not any(re.search(r"[^\W\d]", _PAGING.sub("", side.source.text.lower())) for side in sides)
    if paging and any(_PAGER.search(spelt_out(names(above))) for above in islice(lineage(node), 4)):
        return True
    if len(sides) == 1 and node.tag == "th" and (old.listing.is_board or new.listing.is_board):
        return True
    linked = any(side.references for side in sides)
    if linked and all(side.content == sides[0].content and side.content.isdigit() for side in sides):
        return True
    shapes = {times.shape(side) for side in sides}
    if (
        turned
        and shapes == {""}
        and (len(sides) == 1 or node.tag in ("h2", "h3", "h4"))
        and DATED.search(text)
    ):
        return True
    if len(sides) == 2 and len(shapes) == 1 and (turned or new.listing.is_board):
        return _is_tally(text if shapes != {""} else f"{sides[0].label.words.lower()} {text}", turned)
    return (old.listing.says_empty or new.listing.says_empty) and bool(_NOTHING.search(text))


def _is_tally(text: str, turned: bool) -> bool:
    """Numbers with no words but those that count posts and pages."""
    if re.search(r"\d ?[개건]의? ?게시[물글]", text):
        return True
    counted = _TALLY.search(text) or (turned and re.fullmatch(r"\W*1 ?/ ?\d+\W*", text))
    return bool(counted) and not re.search(r"[^\W\d]", _TALLY.sub("", text)) and not MONEY.search(text)
