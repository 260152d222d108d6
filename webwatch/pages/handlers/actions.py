"""The request that follows from what a reader does: a click, a choice in a menu, or a filled field."""

from urllib.parse import unquote_plus

from selectolax.lexbor import LexborNode

from webwatch.model.reading import Link
from webwatch.pages.handlers.browser import ADDRESS, Browser
from webwatch.pages.handlers.links import handler_of
from webwatch.pages.handlers.source import enclosing, parse
from webwatch.pages.handlers.trace import Trace
from webwatch.pages.markup import Markup


def click(markup: Markup, node: LexborNode, code: str, arguments: list[str]) -> Link | None:
    tab = Browser(markup)
    if handler := parse(code) if "(" in code or "=" in code else markup.scripts.bound(node):
        Trace(tab, markup.scripts).click(handler, node)
    elif node.attrs.get("type") == "submit" and not arguments:
        tab.submit(enclosing(node, "form"))
    return _carrying(tab.requests, arguments, markup.source.encoding)


def choose(markup: Markup, option: LexborNode) -> Link | None:
    """The menu acts at once, or through the button after it. Else the option may hold an address."""
    tab, menu, value = Browser(markup), enclosing(option, "select"), option.attrs.sget("value")
    tab.set(menu, "value", value)
    if code := menu.attrs.sget("onchange"):
        Trace(tab, markup.scripts).click(parse(code), menu)
    elif button := (menu.parent or menu).css_first("select ~ :is(a, button, input)"):
        Trace(tab, markup.scripts).click(parse(handler_of(button)), button)
    link = _carrying(tab.requests, [value], markup.source.encoding)
    return link or (markup.link(value) if ADDRESS.fullmatch(value) else None)


def submit(markup: Markup, field: LexborNode, value: str) -> Link | None:
    tab = Browser(markup)
    tab.set(field, "value", value)
    tab.submit(enclosing(field, "form"))
    return next(iter(tab.requests), None)


def _carrying(requests: list[Link], arguments: list[str], encoding: str) -> Link | None:
    """The request that holds most of the arguments. One that holds none is a detour, as to a login page."""

    def held(link: Link) -> int:
        sent = unquote_plus(f"{link.url} {link.body or ''}", encoding)
        return sum(unquote_plus(each, encoding).lstrip("./") in sent for each in arguments)

    best = max(requests, key=held, default=None)
    return best if best and (held(best) or not arguments) else None
