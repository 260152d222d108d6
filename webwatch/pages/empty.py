"""Why a page shows no posts: its board says that there are none, or scripts would fill it."""

import re

from selectolax.lexbor import LexborNode

from webwatch.pages import words
from webwatch.pages.elements import is_hidden, lineage
from webwatch.pages.lazy import regex
from webwatch.pages.markup import Markup
from webwatch.pages.results import Article

_NOTICES = "td, li, [class*=empty], [class*=no], [class*=list], [class*=board], [class*=bbs]"
_WAITING = regex(r"loading|please wait|javascript|로딩|불러오|잠시만|자바스크립트|\{\{", re.IGNORECASE)
_LOADS = regex(r"ajax|\bfetch\s*\(|\.(?:load|getJSON|post|get)\s*\(|XMLHttpRequest|axios", re.IGNORECASE)
_MOUNTS = "#app, #root, #__next, #__nuxt, app-root"
_BOARDS = '[id*="board" i], [id*="bbs" i], [id*="notice" i], [id*="list" i], tbody[id]'
_ASIDE = ":not(header *, nav *, footer *, aside *, select, input, form, button, a)"
_SENTENCE, _PROSE = 50, 150


def says_empty(markup: Markup) -> bool:
    for node in markup.dom.css(_NOTICES):
        for each in (node, *(child for child in node.iter() if child.tag in ("p", "div", "span", "strong"))):
            text = each.text(deep=False).strip()
            if 5 < len(text) < 60 and words.NOTHING.search(text) and _is_in_sight(markup, each):
                return True
    return False


def _is_in_sight(markup: Markup, node: LexborNode) -> bool:
    """A search box in the page's frame often holds the same words, ready for use."""
    if any(above.tag == "header" or is_hidden(above) for above in lineage(node)):
        return False
    return not markup.regions.of(node).aside


def is_shell(markup: Markup, article: Article) -> bool:
    """For a page with no rows, no post and no frames."""
    dom, code = markup.dom, markup.code
    loads = bool(_LOADS.search(code))
    if not (loads or dom.css_first("script[src]")):
        return False
    lines = [line for line in article.text.splitlines() if not _WAITING.search(line)]
    if not lines and not article.images and not dom.css_first("a[href]"):
        return True
    own = (line for line in lines if not (words.AFTERWORD.search(line) or words.COPYRIGHT.search(line)))
    if sum(len(line) for line in own if len(line) > _SENTENCE) > _PROSE:
        return False
    boards = dom.css(f":is({_BOARDS}){_ASIDE}") if loads else []
    return has_gap(markup) or any(_is_empty(node) and (node.id or "") in code for node in boards)


def has_gap(markup: Markup) -> bool:
    """Whether it has an application's empty mount, or a board's heads with no rows."""
    return any(map(_is_empty, markup.dom.css(_MOUNTS))) or any(map(_awaits_rows, markup.dom.css("table")))


def _is_empty(node: LexborNode) -> bool:
    text = node.text(strip=True)
    return (not text and not node.css_first("img")) or (len(text) < _SENTENCE and bool(_WAITING.search(text)))


def _awaits_rows(table: LexborNode) -> bool:
    heads = table.css("th")
    return (
        len(heads) >= 3
        and any(words.TITLE.match(head.text(strip=True)) for head in heads)
        and all(map(_is_empty, table.css("td")))
    )
