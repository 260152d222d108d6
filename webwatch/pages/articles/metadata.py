"""What a page declares about itself, for search engines and social networks."""

import re
from collections.abc import Iterator

from webwatch.pages.elements import text_of
from webwatch.pages.markup import Markup
from webwatch.pages.text import collapsed

_TITLES = 'meta[property="og:title"], meta[name="og:title"], meta[name="twitter:title"], meta[name="title"]'
_DATES = (
    'meta[property$=":published_time"], meta[name$=":published_time"], [itemprop~="datePublished"], '
    'meta[name="pubdate"], meta[name="publishdate"], meta[name="parsely-pub-date"]'
)
_LINKED_DATA = 'script[type="application/ld+json"]'
_LINKED_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')


def own_title(markup: Markup) -> str:
    return text_of(markup.dom.css_first("title:not(svg title)"))


def titles(markup: Markup) -> list[str]:
    texts = [collapsed(node.attrs.sget("content")) for node in markup.dom.css(_TITLES)[:4]]
    return [title for title in dict.fromkeys([*texts, own_title(markup)]) if title]


def is_article(markup: Markup) -> bool:
    return markup.dom.css_first('meta[property="og:type"][content="article"]') is not None


def date(markup: Markup) -> str | None:
    return next(filter(None, map(markup.date, _stated_dates(markup))), None)


def _stated_dates(markup: Markup) -> Iterator[str]:
    for node in markup.dom.css(_DATES)[:3]:
        yield node.attrs.sget("content") or node.attrs.sget("datetime")
    if markup.dom.css_first(_LINKED_DATA):
        for script in markup.dom_with_code.css(_LINKED_DATA):
            yield from _LINKED_DATE.findall(script.text())[:1]
