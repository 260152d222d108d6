"""OPML, as feed readers export it."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser

from webwatch.config.errors import quoted
from webwatch.config.sitelists.entry import Entry, Note


def entries(text: str) -> Iterator[Entry | Note]:
    outlines = _Outlines()
    outlines.feed(re.sub(r"&(?!#?\w+;)", "&amp;", text).replace("<![", "<! ["))
    for line, outline in outlines.found:
        name = outline.get("title") or outline.get("text") or ""
        if url := outline.get("xmlurl") or outline.get("url") or outline.get("htmlurl"):
            yield Entry(f"line {line}", {"name": name, "url": re.sub(r"^feed:(//)?", "", url.strip())})
        else:
            yield Note(f"line {line}", f"{quoted(name)} has no address; folders are not kept")
    if not outlines.ended:
        yield Note("the end", "the file is cut off, so sites may be missing")


class _Outlines(HTMLParser):
    """An HTML parser, because exports are often not well-formed XML."""

    def __init__(self) -> None:
        super().__init__()
        self.found: list[tuple[int, dict[str, str | None]]] = []
        self.ended = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "outline":
            self.found.append((self.getpos()[0], dict(attrs)))

    def handle_endtag(self, tag: str) -> None:
        self.ended |= tag == "opml"
