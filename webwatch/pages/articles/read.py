"""Reads a page as an article."""

from webwatch.pages.articles.article import Article
from webwatch.pages.markup import Markup


def read_article(markup: Markup, hint: str = "") -> Article:
    title, body = markup.dom.css_first("title"), markup.dom.body
    return Article(
        title=hint or (title.text(strip=True) if title else ""),
        text=body.text(separator="\n", strip=True, skip_empty=True) if body else "",
        nodes=[body] if body else [],
    )
