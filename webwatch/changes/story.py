"""On a page that is one long article, the links around it are teasers and not news."""

from selectolax.lexbor import LexborNode

from webwatch.changes.difference import Judge
from webwatch.changes.noise.masks import Steady
from webwatch.changes.noise.roles import is_teaser
from webwatch.pages.articles import metadata
from webwatch.pages.elements import ids, within

MIN_STORY = 1200
"""Characters. A shorter text may only introduce the list below it."""


class Story:
    def __init__(self, judge: Judge) -> None:
        self.places = judge.new
        self.body = ids(judge.old.page.article.nodes + judge.new.page.article.nodes)

    @classmethod
    def of(cls, judge: Judge) -> "Story | None":
        """None unless both versions are plainly the same article, and the user selected no part of it."""
        old, new = judge.old.page, judge.new.page
        if new.listing.is_board or judge.new.is_front or judge.new.selected or not metadata.is_article(new):
            return None
        same = old.kind == new.kind == "post" and old.title == new.title
        return cls(judge) if same and len(new.article.text) >= MIN_STORY else None

    def is_beside(self, node: LexborNode) -> bool:
        return not within(node, self.body) and not self.places.announces(node)

    def is_teaser(self, steady: Steady) -> bool:
        return self.is_beside(steady.source.node) and is_teaser(steady.source)
