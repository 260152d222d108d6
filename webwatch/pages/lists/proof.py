"""How sure it is that some like rows are a list of posts, and not a menu, a table of data or prose."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from itertools import islice
from statistics import median_high

from selectolax.lexbor import LexborNode

from webwatch.pages.elements import closest, lineage, names
from webwatch.pages.lists.clicks import HEADLINE, Click
from webwatch.pages.lists.entries import Entry
from webwatch.pages.lists.heads import Heads
from webwatch.pages.regions import Region
from webwatch.pages.text import width

_LISTED = re.compile(r"list|board|bbs|galler|webzine|notice|posts", re.IGNORECASE)
_NOT_LISTED = re.compile(r"view|detail|file|prev|next", re.IGNORECASE)


class Proof(IntEnum):
    LINKS = 1
    """Short titles whose links name posts. Enough only beside page numbers, or with little else."""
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
    paged: bool = False
    """Page numbers stand beside it."""

    @property
    def is_sure(self) -> bool:
        return self.proof == Proof.HEADS or (self.proof == Proof.DATES and not self.region.aside)

    @property
    def is_board(self) -> bool:
        return self.proof == Proof.HEADS or self.paged

    @property
    def is_like_a_frame(self) -> bool:
        """Its box is a menu or side box by its tag, or by its name with no dates to say otherwise."""
        return self.region.certain or bool(self.region.aside and self.proof == Proof.LINKS)

    @property
    def shapes(self) -> set[str]:
        return {entry.click.shape for entry in self.entries if entry.click}

    @property
    def order(self) -> int:
        click = self.entries[0].click
        return click.order if click else 0

    @property
    def score(self) -> float:
        words = sum(min(width(entry.title), 50) for entry in self.entries[:15])
        weight = {Proof.DATES: 3, Proof.HEADS: 12}.get(self.proof, 1)
        score: float = words * weight
        if self.region.aside:
            score *= 0.01 if self.is_like_a_frame else 0.1
        return 3 * score if self.paged else score


def prove(entries: list[Entry], heads: Heads, region: Region, page: str) -> Proof | None:
    clicks = [entry.click for entry in entries if entry.click]
    dated = [entry.dated or bool(entry.published) for entry in entries]
    with_ids = most(click.has_id for click in clicks)
    length = median_high(width(entry.title) for entry in entries)
    if heads.title is not None and (any(dated) or (with_ids and any(entry.number for entry in entries))):
        return Proof.HEADS
    if _count_down(entries) and length >= 6 and (most(dated) or (with_ids and len(entries) > 2)):
        return Proof.HEADS
    if len(entries) == 1:
        return Proof.DATES if not region.aside and _is_a_list_of_one(entries[0]) else None
    if most(click.names_a_file for click in clicks) or most(c.words_beside > 5 for c in clicks[:12]):
        return None
    if not _are_of_a_size(entries):
        return None
    distinct = len({click.target for click in clicks}) * 2 > len(clicks)
    if most(dated):
        named = distinct and most(click.names_a_post for click in clicks)
        varied = distinct or len({entry.title for entry in entries}) * 2 > len(entries)
        if length >= 14 and varied and _are_alike(clicks):
            return Proof.DATES
        if length >= 4 and named and not _are_comments(entries):
            return Proof.DATES
    is_submenu = region.aside and closest(entries[0].node.parent or entries[0].node, ("li",))
    if is_submenu or not (with_ids and distinct) or is_in_article(entries[0].node):
        return None
    summarised = most(bool(entry.text) for entry in entries)
    stories = summarised or most(click.is_story and click.stays_on(page) for click in clicks)
    if len(entries) > 2 and length >= HEADLINE and stories and not region.aside:
        return Proof.HEADLINES
    cards = length >= 4 and most(entry.node.css_first("img") is not None for entry in entries)
    named = most(click.names_a_post and click.weight > 0 for click in clicks)
    brief = all(len(entry.lines) < 10 for entry in entries)
    return Proof.LINKS if named and brief and (cards or length >= 14) else None


def most(facts: Iterable[bool]) -> bool:
    """Whether more than half are true."""
    return sum(1 if fact else -1 for fact in facts) > 0


def _are_alike(clicks: list[Click]) -> bool:
    """They have few shapes, or are stories, or share a folder."""
    if len({click.shape for click in clicks}) * 2 <= len(clicks) or most(click.is_story for click in clicks):
        return True
    folders = {"" if "#" in click.href else click.href.rpartition("/")[0] for click in clicks}
    return len(folders) == 1 and "" not in folders


def _count_down(entries: list[Entry]) -> bool:
    numbers = [number for entry in entries if (number := entry.number) is not None]
    near = len(numbers) > 1 and numbers[0] - numbers[-1] < 3 * len(numbers)
    return near and numbers == sorted(set(numbers), reverse=True)


def _are_of_a_size(entries: list[Entry]) -> bool:
    """The parts of a page's layout are like siblings too, but large and uneven."""
    sizes = [len(entry.lines) for entry in entries]
    return median_high(sizes) < 30 and (len(sizes) > 3 or max(sizes) <= 3 * min(sizes) + 6)


def _are_comments(entries: list[Entry]) -> bool:
    """A name and a date over some text."""
    return most(bool(each.text) and not (each.line and each.line.role == "title") for each in entries)


def _is_a_list_of_one(entry: Entry) -> bool:
    click = entry.click
    if not (click and entry.dated and click.names_a_post):
        return False
    if click.names_a_file or len(entry.node.css("th")) > 1:
        return False
    name = " ".join(map(names, lineage(entry.node, 3)))
    listed = entry.node.tag in ("tr", "li", "a", "article") or bool(_LISTED.search(name))
    return listed and not _NOT_LISTED.search(name) and len(entry.lines) < 16 and width(entry.title) > 3


def is_in_article(row: LexborNode) -> bool:
    """Bare links between paragraphs."""
    if row.tag not in ("li", "p") or row.attrs.get("class") or row.css_first("img, h2, h3, h4"):
        return False
    holder = row.parent or row
    around = (holder if row.tag == "p" else holder.parent) or holder
    paragraphs = (node for node in islice(around.iter(), 40) if node.tag == "p")
    return any(width(node.text(deep=False).strip()) > 80 for node in paragraphs)
