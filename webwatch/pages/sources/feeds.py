"""RSS 0.9 to 2.0 and Atom."""

from collections import Counter
from xml.etree.ElementTree import Element

from webwatch import urls
from webwatch.model.reading import Link, Row
from webwatch.pages.markup import Markup
from webwatch.pages.sources.rewritten import Rewritten
from webwatch.pages.sources.text import body_text, title_text
from webwatch.pages.sources.xml import name_of, text_of

_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_OTHERS = ("{http://search.yahoo.com/mrss", "{http://www.itunes.com/")
_UNTITLED = 80


def read_feed(root: Element, markup: Markup) -> Rewritten:
    channel = next((child for child in root if name_of(child) == "channel"), root)
    items = (element for element in root.iter() if name_of(element) in ("item", "entry"))
    rows = [row for item in items if (row := _row(item, markup, item.get(_BASE) or root.get(_BASE) or ""))]
    uses = Counter(row.token for row in rows)
    for row in rows:
        if uses[row.token] > 1:
            row.token = ""
    title = next((title_text(text_of(child)) for child in channel if name_of(child) == "title"), "")
    return Rewritten(title, rows=rows, next=markup.link(_link(channel, "next")))


def _row(item: Element, markup: Markup, base: str) -> Row | None:
    fields: dict[str, Element] = {}
    for element in (*item, *item.iter()):  # an unclosed tag in a description swallows the fields after it
        if not str(element.tag).startswith(_OTHERS) and (element.text or len(element) or element.get("term")):
            fields.setdefault(name_of(element), element)

    def first(*names: str) -> str:
        return next(filter(None, (text_of(fields.get(name)) for name in names)), "")

    token = first("guid", "id")
    is_address = token.startswith("http") and fields.get("guid", item).get("isPermaLink") != "false"
    href = _link(item, "alternate") or first("link") or (token if is_address else "")
    url = urls.resolve(markup.resolve(base) or "", href, markup.source.encoding) if href else None
    text = body_text(first("encoded", "content", "description", "summary"))
    title = title_text(first("title")) or text.partition("\n")[0][:_UNTITLED] or url
    if not title:
        return None
    return Row(
        title=title,
        url=url or markup.source.url,
        link=Link(url) if url else None,
        token=token,
        published=markup.date(first("pubdate", "published", "date", "issued", "updated")),
        category=first("category") or fields.get("category", item).get("term", ""),
        text=text,
    )


def _link(parent: Element, relation: str) -> str:
    links = (
        child for child in parent if name_of(child) == "link" and child.get("rel", "alternate") == relation
    )
    return next(filter(None, (link.get("href") for link in links)), "")
