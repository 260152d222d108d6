"""A response parsed as a browser would parse it."""

import codecs
from datetime import datetime
from typing import TYPE_CHECKING

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from webwatch import urls
from webwatch.config.schema import Site
from webwatch.model.base import WebwatchError
from webwatch.model.reading import Link, Source
from webwatch.pages.bare import without_code
from webwatch.pages.dates import find_date
from webwatch.pages.lazy import lazy
from webwatch.pages.nesting import nests_deeper, reopens_more
from webwatch.pages.stored import stored_body

if TYPE_CHECKING:
    from webwatch.pages.handlers.source import PageSource
    from webwatch.pages.regions import Regions

MAX_NESTING = 10_000
MAX_REOPENED = 500_000


class Unreadable(WebwatchError):
    """A page or a document that cannot be read. The message gives the reason."""


class Markup:
    """What every reader of a page shares. Readers never alter `dom`.

    `now` is when it was fetched, for dates such as "3분 전" and "11.12".
    """

    was_parsed = False
    """These bytes were parsed once before, so they are known to be within the limits."""

    def __init__(self, source: Source, site: Site, now: datetime) -> None:
        self.source, self.site, self.now = source, site, now

    @lazy
    def html(self) -> str:
        return self.source.body.decode(self.source.encoding, "replace").removeprefix("\ufeff")

    def utf8(self) -> bytes:
        """What the parser takes. Most pages come so, and are never decoded as a whole."""
        if codecs.lookup(self.source.encoding).name == "utf-8":
            return self.source.body.removeprefix(codecs.BOM_UTF8)
        return self.html.encode(errors="replace")

    @lazy
    def bare(self) -> bytes:
        return without_code(self.utf8())

    @lazy
    def dom(self) -> LexborHTMLParser:
        """Its scripts and styles are mostly empty, and a body that a form field holds is shown."""
        dom = self._parse(self.bare)
        if stored := stored_body(dom, lambda: self.code):
            _require_limits(stored.markup.encode(errors="replace"))
            stored.show()
        return dom

    @lazy
    def dom_with_code(self) -> LexborHTMLParser:
        return self._parse(self.utf8())

    @lazy
    def code(self) -> str:
        """The text of its own scripts."""
        return "\n".join(script.text() for script in self.dom_with_code.css("script:not([src])"))

    @lazy
    def base(self) -> str:
        node = self.dom.css_first("base[href]")
        return (node and urls.resolve(self.source.url, node.attrs["href"] or "")) or self.source.url

    @lazy
    def regions(self) -> "Regions":
        from webwatch.pages.regions import Regions

        return Regions(self)

    @lazy
    def scripts(self) -> "PageSource":
        from webwatch.pages.handlers.source import PageSource

        return PageSource(self)

    def resolve(self, href: str) -> str | None:
        return urls.resolve(self.base, href, self.source.encoding)

    def link(self, href: str) -> Link | None:
        return Link(url) if href and (url := self.resolve(href)) else None

    def opens(self, link: Link | None) -> str:
        """What a browser can open to reach a link: this page, when the link is a POST or is not known."""
        return link.url if link and link.body is None else self.source.url

    def date(self, text: str) -> str | None:
        return find_date(text, self.now, self.site.timezone)

    def _parse(self, markup: bytes) -> LexborHTMLParser:
        if not self.was_parsed:
            _require_limits(markup)
        return LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)


def _require_limits(markup: bytes) -> None:
    tags = markup.count(b"<")
    if reopens_more(markup, tags, MAX_REOPENED):
        raise Unreadable(f"its unclosed tags would be copied more than the limit of {MAX_REOPENED:,} times")
    if tags > MAX_NESTING and nests_deeper(markup, MAX_NESTING):
        raise Unreadable(f"its elements nest deeper than the limit of {MAX_NESTING:,}")
