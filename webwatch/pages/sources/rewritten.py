"""What is read from a response that is not HTML."""

from dataclasses import dataclass, field
from html import escape

from selectolax.lexbor import LexborHTMLParser

from webwatch.model.reading import Link, Row
from webwatch.pages.results import Article, Listing, PostList


@dataclass
class Rewritten:
    title: str = ""
    lines: list[str] = field(default_factory=list)
    rows: list[Row] | None = None
    """None when it is not a list."""
    next: Link | None = None
    parts: list[str] = field(default_factory=list)
    """The addresses of the sitemaps that an index names."""
    pictures: list[str] = field(default_factory=list)
    """A checksum of each picture in a document."""

    def html(self) -> str:
        paragraphs = "".join(f"<p>{escape(line)}</p>" for line in self.lines)
        paragraphs += "".join(f'<p><img src="data:{escape(picture)}"></p>' for picture in self.pictures)
        items = "".join(map(_item, self.rows or []))
        return f"<!doctype html><title>{escape(self.title)}</title><main>{paragraphs}<ul>{items}</ul></main>"

    def listing(self, dom: LexborHTMLParser) -> Listing:
        if self.rows:
            return Listing([PostList(self.rows, dom.css("li"))], self.next, is_board=True)
        return Listing(says_empty=self.rows is not None)

    def article(self, dom: LexborHTMLParser, hint: str) -> Article:
        text = "\n".join(self.lines or (row.title for row in self.rows or []))
        return Article(title=hint or self.title, text=text, nodes=dom.css("main"))


def _item(row: Row) -> str:
    title = f'<a href="{escape(row.url)}">{escape(row.title)}</a>' if row.link else escape(row.title)
    paragraphs = "".join(f"<p>{escape(line)}</p>" for line in row.text.splitlines())
    return f"<li><h2>{title}</h2>{paragraphs}</li>"
