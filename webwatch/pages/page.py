"""A response, read only as far as it is asked about."""

from collections.abc import Mapping
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from webwatch.config.schema import Site
from webwatch.model.reading import Anchor, Source
from webwatch.pages.listing import Listing
from webwatch.pages.markup import Markup

if TYPE_CHECKING:
    from webwatch.pages.articles.article import Article
    from webwatch.pages.articles.read import Reader

Kind = Literal["list", "post", "page"]


class Page(Markup):
    """`hint` is the title of the row that led here. Any property may raise `Unreadable`."""

    def __init__(self, source: Source, site: Site, now: datetime, hint: str = "") -> None:
        super().__init__(source, site, now)
        self.hint = hint

    @cached_property
    def listing(self) -> Listing:
        from webwatch.pages.lists.find import read_lists

        return read_lists(self)

    @cached_property
    def article(self) -> "Article":
        return self._reader.article()

    @cached_property
    def _reader(self) -> "Reader":
        from webwatch.pages.articles.read import Reader

        return Reader(self, self.hint)

    @cached_property
    def kind(self) -> Kind:
        from webwatch.pages.articles.read import Reader

        if not (lists := self.listing.lists):
            return "post" if self._reader.is_post() else "list" if self.listing.says_empty else "page"
        rest = Reader(self, self.hint, without=(node for posts in lists for node in posts.nodes))
        rival = sum(len(row.title.encode()) for row in lists[0].rows)
        return "post" if rest.is_post(rival) else "list"

    @cached_property
    def title(self) -> str:
        return self.article.title

    @cached_property
    def anchors(self) -> list[Anchor]:
        links = ((self.resolve(node.attrs.sget("href")), node) for node in self.dom.css("a[href], area[href]"))
        return [Anchor(url, " ".join(node.text().split())) for url, node in links if url]

    @cached_property
    def frames(self) -> list[str]:
        from webwatch.pages.frames import find_frames

        return find_frames(self)

    @cached_property
    def is_shell(self) -> bool:
        return not self.article.text and self.dom.css_first("script") is not None


def with_frames(page: Page, frames: Mapping[str, Source]) -> Source:
    from webwatch.pages import frames as framing

    return framing.with_frames(page, frames)
