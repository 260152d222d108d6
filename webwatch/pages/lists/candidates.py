"""Whether a run of siblings is a list of posts, and how sure that is."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import IntEnum
from statistics import median_high

from selectolax.lexbor import LexborNode

from webwatch import urls
from webwatch.pages.lists.clicks import Click, is_titled, width
from webwatch.pages.lists.entries import MAY_BE_DATED, Entry, read_entry
from webwatch.pages.lists.heads import Heads, heads_above
from webwatch.pages.lists.regions import Region
from webwatch.pages.lists.tree import Branch
from webwatch.pages.markup import Markup

HEADLINE = 26
"""The width from which a link's text is a headline, and not a menu's item."""
_SAMPLE = 12
_LISTED = re.compile(r"list|board|bbs|galler|webzine|notice|posts", re.IGNORECASE)


class Proof(IntEnum):
    LINKS = 1
    """Short titles whose links name posts. Enough only beside page numbers."""
    HEADLINES = 2
    DATES = 3
    HEADS = 4
    """Column heads, or row numbers, as a board has."""


@dataclass(eq=False)
class Candidate:
    entries: list[Entry]
    proof: Proof
    heads: Heads
    region: Region

    @property
    def shapes(self) -> set[str]:
        return {entry.click.shape for entry in self.entries if entry.click}

    @property
    def score(self) -> float:
        words = sum(min(width(entry.title), 50) for entry in self.entries[:15])
        return words * (1, 1, 3, 8)[self.proof - 1] * (0.25 if self.region.kind else 1)


def is_promising(run: list[Branch]) -> bool:
    """A quick test that turns down most menus unread."""
    sample = run[-_SAMPLE:]
    if sum(branch.best.weight >= HEADLINE for branch in sample) * 3 >= len(sample) or run[0].node.tag == "tr":
        return True
    texts = [branch.node.text(separator=" ") for branch in sample[-3:] if len(branch.children) < 20]
    if any(len(text) < 20_000 and MAY_BE_DATED.search(text) for text in texts):
        return True
    last = run[-1]
    return (len(last.children) > 1 or last.node.css_first("img, dd") is not None) and last.best.names_a_post


def read_run(markup: Markup, run: list[Branch], region: Region) -> Candidate | None:
    rows = [branch for branch in run if not _is_head(branch.node)]
    if not rows:
        return None
    heads = heads_above(rows[0].node)
    clicks = title_clicks(rows)
    usual = Counter(click.shape for click in clicks if click.weight).most_common(1)
    shape = usual[0][0] if usual else clicks[0].shape
    place = Counter(
        _place(row, click) for row, click in zip(rows, clicks, strict=True) if click.shape == shape
    )
    like = [
        (row.node, click)
        for row, click in zip(rows, clicks, strict=True)
        if click.shape == shape
        or (click.weight and _place(row, click) in place)
        or (click.weight > 9 and row.node.tag == "tr")
    ]
    starts = {node.mem_id for node, click in like if click.shape == shape}
    entries = [read_entry(markup, node, click, heads, _rest(node, starts)) for node, click in like]
    entries = [entry for entry in entries if entry.title and not entry.is_neighbour]
    if sum(entry.dated for entry in entries) * 2 > len(entries):
        entries = [
            entry
            for entry in entries
            if entry.click
            and (
                entry.click.shape == shape
                or (entry.click.weight > 9 and (entry.dated or entry.click.weight >= HEADLINE))
            )
        ]
    proof = _proof(markup, entries, heads, region) if entries else None
    return Candidate(entries, proof, heads, region) if proof else None


def _proof(markup: Markup, entries: list[Entry], heads: Heads, region: Region) -> Proof | None:
    count = len(entries)
    clicks = [entry.click for entry in entries if entry.click]
    dated = sum(entry.dated or bool(entry.published) for entry in entries)
    targets, titles = len({click.target for click in clicks}), len({entry.title for entry in entries})
    length = median_high(width(entry.title) for entry in entries)
    with_ids = sum(click.has_id for click in clicks) * 3 >= count * 2
    if heads.title is not None and (dated or (with_ids and heads.numbered)):
        return Proof.HEADS
    if sum(click.names_a_file for click in clicks) * 2 > count > dated or max(targets, titles) * 2 < count:
        return None
    if count == 1:
        return (
            Proof.DATES if dated and with_ids and _stands_for_a_list(entries[0]) and not region.kind else None
        )
    numbers = [number for entry in entries if (number := entry.number) is not None]
    counts_down = len(numbers) > 1 and numbers == sorted(set(numbers), reverse=True)
    if counts_down and (dated * 2 >= count or (with_ids and len(numbers) > 2)) and length >= 6:
        return Proof.HEADS
    if targets * 2 <= count and length < HEADLINE:
        return None
    if dated * 2 > count and not _is_prose(entries):
        named = sum(click.names_a_post for click in clicks) * 2 > count
        if length >= 14 or (
            named
            and length >= 4
            and not any(entry.text for entry in entries if not entry.line or entry.line.role != "title")
        ):
            return Proof.DATES
    if (
        count < 3
        or not with_ids
        or region.kind
        or targets * 2 <= count
        or _is_prose(entries)
        or _is_in_article(entries[0].node)
    ):
        return None
    if length >= HEADLINE:
        return (
            Proof.HEADLINES
            if sum(is_at_home(markup, click) for click in clicks) * 2 > count or entries[0].text
            else None
        )
    return Proof.LINKS if all(click.names_a_post for click in clicks) else None


def is_at_home(markup: Markup, click: Click) -> bool:
    """Whether a link stays on the site, counting its other host names."""
    host = urls.host(click.href) if "//" in click.href[:8] else ""
    own = urls.host(markup.source.url)
    return (
        not host
        or host.endswith(own)
        or host.partition(".")[2] in (own.partition(".")[2], own)
        or own.endswith(host)
    )


def title_clicks(rows: list[Branch]) -> list[Click]:
    """Each row's link to its post: a long title in a place where the other rows have theirs."""
    choices = [row.clicks() or [row.best] for row in rows]
    if all(len(clicks) == 1 for clicks in choices):
        return [clicks[0] for clicks in choices]
    targets: dict[str, dict[str, int]] = {}
    for clicks in choices:
        for click in clicks:
            seen = targets.setdefault(click.shape, {})
            seen[click.target] = max(click.weight, seen.get(click.target, 0))
    usual = {shape: min(sum(seen.values()) / len(rows), 40) for shape, seen in targets.items()}
    return [
        max(
            clicks,
            key=lambda click: (
                min(click.weight, 40) + usual[click.shape] + (click.weight > 3 and 25 * is_titled(click))
            ),
        )
        for clicks in choices
    ]


def _place(row: Branch, click: Click) -> tuple[str | None, ...]:
    """The tags from a link up to its row."""
    tags = []
    node: LexborNode | None = click.node
    while node and node.mem_id != row.node.mem_id:
        tags.append(node.tag)
        node = node.parent
    return tuple(tags)


def _rest(node: LexborNode, starts: set[int]) -> list[LexborNode]:
    rest: list[LexborNode] = []
    after = node.next if node.tag in ("tr", "dt", "h2", "h3", "h4") else None
    while after and after.mem_id not in starts and len(rest) < 3:
        if after.is_element_node:
            rest.append(after)
        after = after.next
    if node.tag == "tr":
        return (
            rest[:1]
            if rest and len(list(rest[0].iter())) != len(list(node.iter())) or node.css_first("[rowspan]")
            else []
        )
    return rest


def _is_head(node: LexborNode) -> bool:
    return node.tag == "thead" or (node.tag == "tr" and node.css_first("td") is None)


def _stands_for_a_list(entry: Entry) -> bool:
    """Whether a row with no like sibling is a list of one."""
    if entry.click is None or entry.click.names_a_file or len(entry.node.css("th, dt")) > 1:
        return False
    holder = entry.node.parent
    names = " ".join(
        f"{node.id or ''} {node.attrs.get('class') or ''}"
        for node in (entry.node, holder, holder and holder.parent)
        if node and node.is_element_node
    )
    listed = entry.node.tag in ("tr", "li") or bool(_LISTED.search(names))
    return (
        listed
        and entry.click.names_a_post
        and "view" not in names.lower()
        and len(entry.text) < 400
        and width(entry.title) > 3
    )


def _is_prose(entries: list[Entry]) -> bool:
    """Links inside sentences."""
    sample = [entry.click.node for entry in entries[:_SAMPLE] if entry.click]
    amid = [len(node.parent.text(deep=False).split()) > 5 for node in sample if node.parent]
    return sum(amid) * 2 > len(amid)


def _is_in_article(row: LexborNode) -> bool:
    """Bare links between paragraphs."""
    holder = row.parent
    if row.tag not in ("li", "p") or holder is None or row.attrs.get("class"):
        return False
    around = holder if row.tag == "p" else holder.parent
    return around is not None and any(node.tag == "p" and width(node.text()) > 80 for node in around.iter())
