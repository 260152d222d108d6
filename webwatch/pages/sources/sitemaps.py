"""Sitemaps, and the index files that name them."""

from html import escape
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from webwatch import urls
from webwatch.model.reading import Row, Source
from webwatch.pages.markup import Markup
from webwatch.pages.sources.rewritten import Rewritten
from webwatch.pages.sources.text import title_text
from webwatch.pages.sources.xml import name_of, text_of


def read_sitemap(root: Element, markup: Markup) -> Rewritten:
    rows = [row for entry in root if (row := _row(entry, markup))]
    title = urls.host(markup.source.url)
    if name_of(root) == "urlset":
        return Rewritten(title, rows=rows)
    newest = [row.url for row in sorted(rows, key=lambda row: row.published or "", reverse=True)]
    return Rewritten(title, lines=sorted(newest), parts=newest)


def merge_sitemaps(url: str, rows: list[Row]) -> Source:
    """The rows of several sitemaps as one."""
    entries = "".join(
        f"<url><loc>{escape(row.url)}</loc><lastmod>{row.published or ''}</lastmod>"
        f"<news><title>{escape(row.title)}</title></news></url>"
        for row in rows
    )
    return Source(url, f"<urlset>{entries}</urlset>".encode(errors="replace"), "application/xml")


def _row(entry: Element, markup: Markup) -> Row | None:
    news = (field for child in entry if name_of(child) == "news" for field in child)
    fields = {name_of(field): text_of(field) for field in (*entry, *news)}
    link = markup.link(fields.get("loc", ""))
    if link is None:
        return None
    title = title_text(fields.get("title", "")) or unquote(link.url)
    published = markup.date(fields.get("publication_date") or fields.get("lastmod", ""))
    return Row(title=title, url=link.url, link=link, published=published)
