"""Sorts the differences of a page with lists into those inside its rows and those outside them."""

from collections import defaultdict
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from webwatch.changes import furniture
from webwatch.changes.difference import Delta, Difference, Judge
from webwatch.changes.noise import labels
from webwatch.changes.noise.places import Places
from webwatch.changes.noise.steady import Steady
from webwatch.changes.rows import Rounds
from webwatch.changes.story import Story
from webwatch.model.changes import Edit
from webwatch.model.reading import Row
from webwatch.pages.elements import around, cells_of, ids, within
from webwatch.pages.lists.identity import keys, retitled
from webwatch.pages.page import Page
from webwatch.pages.text import squeezed
from webwatch.pages.tree.leaves import Reference
from webwatch.pages.tree.reader import objects_in


@dataclass
class Sorted:
    outside: Difference
    row_edits: dict[int, list[Edit]] = field(default_factory=dict)
    muted_rows: set[int] = field(default_factory=set)


def sort_out(old: Page, new: Page, judge: Judge, same: set[int], found: Difference) -> Sorted:
    """`found` is the difference of the whole pages, whose shared subtrees are `same`."""
    before, after = old.listing.nodes, new.listing.nodes
    story = Story.of(judge)
    result, turned = Sorted(found), set[int]()
    if before or after:
        result.muted_rows = _muted(judge.new)
        if story:
            result.muted_rows |= {n for n, node in enumerate(after) if story.is_beside(node)}
        pairs = _matched(old.listing.rows, new.listing.rows, _muted(judge.old), result.muted_rows)
        result.row_edits = _edited_rows(judge, pairs, found)
        kept = ids(before[was] for was, _ in pairs) | ids(after[now] for _, now in pairs)
        turned = ids(before + after) - kept
        if story:
            turned -= story.holders  # the article's own box may pass for a row
        result.outside = _beside_rows(judge, same | kept, turned)
    if story and (turned or story.turns_over(result.outside.real)):
        judge.drop(result.outside, story.reason)
    return result


def _edited_rows(judge: Judge, pairs: list[tuple[int, int]], found: Difference) -> dict[int, list[Edit]]:
    old, new = judge.old.page, judge.new.page
    before, after = old.listing.nodes, new.listing.nodes
    ignored = old.regions.ignored | new.regions.ignored
    touched = around(node for delta in found.real for node in delta.nodes)
    rounds = Rounds(old.listing.rows, new.listing.rows)
    edited = {}
    for was, now in pairs:
        a, b = before[was], after[now]
        if touched.isdisjoint((a.mem_id, b.mem_id)) and (a.text() == b.text() or judge.settled(a, b)):
            continue
        deltas = judge.difference(objects_in(old, [a], ignored), objects_in(new, [b], ignored)).real
        if not deltas:
            continue
        rows = old.listing.rows[was], new.listing.rows[now]
        edits = []
        if rounds.is_next(*rows):
            edits = [delta.edit for delta in deltas]
        elif _layout(a) == _layout(b) and rows[0].pinned == rows[1].pinned:
            edits = _row_edits(deltas, *rows, moved=was != now)
        if not edits and squeezed(rows[0].title) != squeezed(rows[1].title):
            edits = [Edit(rows[0].title, rows[1].title)]  # all that a row tells when it is laid out anew
        if edits:
            edited[now] = list(dict.fromkeys(edits))
    return edited


def _beside_rows(judge: Judge, skip: set[int], turned: set[int]) -> Difference:
    """The difference without the rows that stayed, the rows that `turned`, and what follows from those."""
    old, new = judge.old.page, judge.new.page
    rest = judge.difference(objects_in(old, judge.old.tops, skip), objects_in(new, judge.new.tops, skip))
    rest.real = _outside(
        rest.real, turned | furniture.continuations(old.listing.nodes + new.listing.nodes, turned)
    )

    def reason(delta: Delta) -> str:
        follows = furniture.is_furniture(delta, old.listing, new.listing, turned=bool(turned))
        return "a list's total or page numbers" if follows else ""

    judge.drop(rest, reason)
    return rest


def _muted(places: Places) -> set[int]:
    """The rows that are not watched, or stand where only noise does."""
    page, muted = places.page, set()
    for n, node in enumerate(page.listing.nodes):
        if not page.regions.is_watched(node):
            muted.add(n)
        elif places.is_nominated(node) or node.tag != "tr":
            leaves = objects_in(page, [node], page.regions.ignored)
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


def _layout(node: LexborNode) -> tuple[str | None, int]:
    return node.tag, len(cells_of(node))


def _row_edits(deltas: list[Delta], old: Row, new: Row, *, moved: bool) -> list[Edit]:
    """On a news front, each slot shows its own share of a post's summary and pictures.

    So those count only in a row that stayed where it was.
    """
    edits = []
    for delta in deltas:
        if delta.before and delta.after and delta.references:
            was = _telling(delta.references[0], old, delta.before, moved=moved)
            now = _telling(delta.references[1], new, delta.after, moved=moved)
            if not (was or now) and delta.before.content == delta.after.content:
                continue  # the same post under another address
            edits.append(delta._replace(references=(was, now)).edit)
        elif not moved or all(map(_is_value, delta.sides)):
            edits.append(delta.edit)
    return edits


def _telling(references: list[Reference], row: Row, holder: Steady, *, moved: bool) -> list[Reference]:
    """Without the row's link to its post and, if it moved, without its pictures."""
    return [each for each in references if not (moved if each.kind == "image" else _opens(row, each, holder))]


def _is_value(steady: Steady) -> bool:
    return 0 < len(steady.content) <= labels.MAX_VALUE and not steady.references


def _opens(row: Row, link: Reference, holder: Steady) -> bool:
    """Whether it is the row's link to its post. A script's call may also carry the row's place."""
    if link.address.startswith("javascript:"):
        return row.title[:10] in link.name
    return link.url(holder.source.page) == row.url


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
