"""On a page that is one long article, the links around it are teasers and not news."""

from itertools import pairwise

from selectolax.lexbor import LexborNode

from webwatch.changes.difference import Delta, Judge
from webwatch.changes.noise.places import NOTICES
from webwatch.changes.noise.roles import RELATED, in_item, is_teaser
from webwatch.changes.noise.steady import Steady
from webwatch.changes.noise.words import unlinked
from webwatch.pages.articles import metadata
from webwatch.pages.elements import around, ids, within
from webwatch.pages.lazy import regex
from webwatch.pages.page import Page
from webwatch.pages.tree.leaves import Object

MIN_STORY = 1200
"""Characters. A shorter text may only introduce the list below it."""

_LEAD = regex(r"\W*(?:related|read (?:also|next)|also(?: read| on \S+)?|관련 ?기사)\W*")


def running_text(page: Page) -> list[LexborNode]:
    """The article's elements, and the paragraphs and lists of links between them, which its text omits."""
    nodes = page.article.nodes
    found = list(nodes)
    for first, second in pairwise(nodes):
        if first.parent and second.parent and first.parent.mem_id == second.parent.mem_id:
            between = first.next
            while between is not None and between.mem_id != second.mem_id:
                if between.tag in ("p", "ul", "ol"):
                    found.append(between)
                between = between.next
    return found


def is_inset(leaf: Object) -> bool:
    """Whether it is a teaser that is set into a text, behind words such as "Related:"."""
    return bool(leaf.references and _LEAD.fullmatch(unlinked(leaf)))


def _lists_calls(page: Page) -> bool:
    """Whether most rows of a list read as notices. Some sites declare every page an article."""
    return any(
        2 * sum(bool(NOTICES.search(row.title.lower())) for row in posts.rows) > len(posts.rows)
        for posts in page.listing.lists
    )


class Story:
    def __init__(self, judge: Judge) -> None:
        self.places = judge.new
        old, new = running_text(judge.old.page), running_text(judge.new.page)
        self.body, self.holders = ids(old + new), around(old[:1] + new[:1])

    @classmethod
    def of(cls, judge: Judge) -> "Story | None":
        """None unless both versions are plainly the same article, and the user selected no part of it."""
        old, new = judge.old.page, judge.new.page
        if new.listing.is_board or judge.new.is_front or judge.new.selected or not metadata.is_article(new):
            return None
        if _lists_calls(new):
            return None
        same = old.kind == new.kind == "post" and old.title == new.title
        return cls(judge) if same and len(new.article.text) >= MIN_STORY else None

    def is_beside(self, node: LexborNode) -> bool:
        return not within(node, self.body) and not self.places.announces(node)

    def reason(self, delta: Delta) -> str:
        """Why a difference is a teaser's. The same words that lead elsewhere are no teaser."""
        before, after = delta.before, delta.after
        if before and after and before.content == after.content != "":
            return ""
        return RELATED.reason if all(map(self._is_teaser, delta.sides)) else ""

    def turns_over(self, deltas: list[Delta]) -> bool:
        """Teasers take each other's place: a link that only came may be to an application form."""
        teasers = list(filter(self.reason, deltas))
        went = {address for delta in teasers if delta.before for address in delta.before.addresses}
        came = {address for delta in teasers if delta.after for address in delta.after.addresses}
        return bool(went - came and came - went)

    def _is_teaser(self, steady: Steady) -> bool:
        leaf = steady.source
        if not leaf.pieces and all(reference.kind == "image" for reference in leaf.references):
            return self.is_beside(leaf.node) and in_item(leaf)
        return is_inset(leaf) or (is_teaser(leaf) and self.is_beside(leaf.node))
