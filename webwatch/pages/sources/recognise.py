"""Tells a response's format from its content, since servers mislabel."""

import json
import re
import zlib
from urllib.parse import unquote, urlsplit

from msgspec.structs import replace

from webwatch.model.base import digest
from webwatch.pages.documents import PICTURE, is_document, read_lines
from webwatch.pages.markup import Markup, Unreadable
from webwatch.pages.sources.rewritten import Rewritten
from webwatch.pages.text import lines_of

MAX_GUNZIPPED = 64 * 2**20
_ROOT = re.compile(
    r"(?:\s|<\?[^>]*>|<!--.*?-->|<!doctype[^>\[]*(?:\[.*?\]\s*)?>)*+<(?:\w+:)?(\w+)", re.I | re.S
)
_MEDIA = (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a")
_FEEDS, _SITEMAPS = ("rss", "feed", "rdf"), ("urlset", "sitemapindex")
_HEAD = 4096


def rewrite(markup: Markup) -> Rewritten | None:
    """None for HTML."""
    source = markup.source
    if source.body.startswith(b"\x1f\x8b"):
        markup = Markup(replace(source, body=_gunzip(source.body)), markup.site, markup.now)
        source = markup.source
    name = unquote(urlsplit(source.url).path.rpartition("/")[2])
    if is_document(source.body) or source.body.startswith(_MEDIA):
        return _file(source.body, name)
    head = source.body[:_HEAD].decode(source.encoding, "replace").lstrip("\ufeff \t\r\n")
    found, labelled_html = _ROOT.match(head), "html" in source.type
    root = found[1].lower() if found else ""
    is_xml = not labelled_html and ("xml" in source.type or head.startswith("<?xml"))
    if root in _FEEDS + _SITEMAPS or (is_xml and root not in ("", "html", "svg")):
        return _xml(markup, root)
    if head.startswith(("{", "[")) and (rewritten := _json(markup)):
        return rewritten
    if labelled_html or root not in ("", "svg") or (not source.type and "</" in head):
        return None
    return _file(source.body, name) if "\0" in head else Rewritten(name, lines_of(markup.html))


def _xml(markup: Markup, root: str) -> Rewritten:
    from webwatch.pages.sources import feeds, records, sitemaps, xml

    tree = xml.parse(markup.html)
    if root in _SITEMAPS:
        return sitemaps.read_sitemap(tree, markup)
    if root in _FEEDS:
        return feeds.read_feed(tree, markup)
    return records.read_records(xml.as_data(tree), markup)


def _json(markup: Markup) -> Rewritten | None:
    from webwatch.pages.sources.records import read_records

    try:
        data = json.loads(markup.html, strict=False)
    except (ValueError, RecursionError) as error:
        if "json" in markup.source.type:
            raise Unreadable(f"the JSON is damaged or cut off: {error}") from None
        return None
    return read_records(data, markup)


def _file(body: bytes, name: str) -> Rewritten:
    """A document's text. A file that has none to give is known by its bytes."""
    try:
        lines, reason = read_lines(body, name), "it is blank"
    except Unreadable as error:
        lines, reason = [], str(error)
    text = [line for line in lines if not line.startswith(PICTURE)]
    pictures = [line[1:] for line in lines if line.startswith(PICTURE)]
    known = f"A file of {len(body):,} bytes with the digest {digest(body)}: {reason}"
    return Rewritten(name, text or [known], pictures=pictures)


def _gunzip(body: bytes) -> bytes:
    inflater = zlib.decompressobj(wbits=31)
    try:
        data = inflater.decompress(body, MAX_GUNZIPPED + 1)
    except zlib.error as error:
        raise Unreadable(f"the gzip file is damaged: {error}") from None
    if len(data) > MAX_GUNZIPPED:
        raise Unreadable(f"it unpacks to more than the limit of {MAX_GUNZIPPED >> 20} MB")
    if not inflater.eof:
        raise Unreadable("the gzip file is cut off")
    return data
