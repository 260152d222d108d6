"""A response, read only as far as it is asked about. Each reader is imported when first needed."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import TYPE_CHECKING, Literal
from weakref import proxy

from msgspec.structs import replace

from webwatch.config.schema import Site
from webwatch.model.reading import Anchor, Source
from webwatch.pages.lazy import lazy
from webwatch.pages.markup import Markup
from webwatch.pages.results import Article, Listing

if TYPE_CHECKING:
    from webwatch.pages.articles.read import Reader
    from webwatch.pages.sources.rewritten import Rewritten

Kind = Literal["list", "post", "page"]
_PLAINLY_HTML = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html)", re.IGNORECASE)


class Page(Markup):
    """`hint` is the title of the row that led here. Any property may raise `Unreadable`.

    A site's `select` is written for its own pages, and says nothing of the posts that they list.
    A response that is not HTML is rewritten as a small HTML page, so that all are compared alike.
    """

    def __init__(self, source: Source, site: Site, now: datetime, hint: str = "") -> None:
        super().__init__(source, replace(site, select=()) if hint else site, now)
        self.hint = hint

    @lazy
    def rewritten(self) -> "Rewritten | None":
        """The feed, sitemap, JSON, text or file that this is. None for HTML."""
        if _PLAINLY_HTML.match(self.source.body):
            return None
        from webwatch.pages.sources.recognise import rewrite

        return rewrite(Markup(self.source, self.site, self.now))

    @lazy
    def html(self) -> str:
        return self.rewritten.html() if self.rewritten else super().html

    def utf8(self) -> bytes:
        return self.html.encode(errors="replace") if self.rewritten else super().utf8()

    def parsed_from(self, bare: bytes) -> "Page":
        """The same page, with its tree built from this form of `bare`."""
        page = Page(self.source, self.site, self.now, self.hint)
        page.rewritten, page.bare, page.was_parsed = self.rewritten, bare, self.was_parsed
        return page

    @lazy
    def listing(self) -> Listing:
        if self.rewritten:
            return self.rewritten.listing(self.dom)
        from webwatch.pages.lists.find import read_lists

        return read_lists(self)

    @lazy
    def article(self) -> Article:
        if self.rewritten:
            return self.rewritten.article(self.dom, self.hint)
        return self._reader.list_page() if not self.hint and self.kind == "list" else self._reader.article()

    @lazy
    def kind(self) -> Kind:
        """A post may have lists too: its board's, repeated below it, or related stories."""
        if not self.rewritten and self._reader.shows_hint():
            return "post"
        listing = self.listing
        if self.rewritten:
            posted = bool(self.hint) and self.rewritten.rows is None
        else:
            from webwatch.pages.articles.kind import is_post

            posted = is_post(self._reader, listing)
        return "post" if posted else "list" if listing.lists or listing.says_empty else "page"

    @lazy
    def title(self) -> str:
        if self.rewritten or self.kind != "list":
            return self.article.title
        from webwatch.pages.articles.metadata import own_title

        return own_title(self)

    @lazy
    def anchors(self) -> list[Anchor]:
        anchors = []
        for node in self.dom.css("a[href], area[href]"):
            if url := self.resolve(node.attrs.sget("href")):
                text = node.text().strip() or (node.css_first("img[alt]") or node).attrs.sget("alt")
                anchors.append(Anchor(url, " ".join(text.split())))
        return anchors

    @lazy
    def frames(self) -> list[str]:
        """Where the content really is: frames, a redirect's target, or an index's sitemaps."""
        if self.rewritten:
            return self.rewritten.parts
        from webwatch.pages.frames import find_frames

        return find_frames(self)

    @lazy
    def is_shell(self) -> bool:
        """An empty page, or an empty board, that scripts would fill."""
        if self.rewritten or self.frames or self.kind != "page":
            return False
        from webwatch.pages.empty import is_shell

        return is_shell(self, self.article)

    @lazy
    def _reader(self) -> "Reader":
        from webwatch.pages.articles.read import Reader

        return Reader(proxy(self), self.hint)  # no cycle, so the tree is freed with its page


def with_frames(page: Page, frames: Mapping[str, Source]) -> Source:
    """One source that holds the page and what was fetched from its `frames`."""
    parts = {url: Page(source, page.site, page.now) for url, source in frames.items()}
    if page.rewritten:
        from webwatch.pages.sources.sitemaps import merge_sitemaps

        return merge_sitemaps(page.source.url, [row for part in parts.values() for row in part.listing.rows])
    from webwatch.pages.frames import merge_frames

    return merge_frames(page, parts)
