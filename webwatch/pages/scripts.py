"""Where a click on an element leads, and which id it holds. No script is run."""

import re
from urllib.parse import quote_plus, unquote, unquote_plus

from selectolax.lexbor import LexborNode

from webwatch.model.reading import Link
from webwatch.pages.elements import lineage
from webwatch.pages.markup import Markup

_ARGUMENT = re.compile(r"""'([^']*)'|"([^"]*)"|(?<![\w.])(\d+)(?![\w.])""")
_CANCELS = re.compile(r"return\s+false|preventDefault")
_NOT_AN_ID = re.compile(r"toggle|target|index|row|page|aos|width|height|count|date|time|track|ga-|wow|delay")
_ID = re.compile(r"(?=\D*\d)[\w=-]+")


def link_of(markup: Markup, node: LexborNode) -> Link | None:
    """The request that a click makes, if the page shows it."""
    if node.tag == "option":
        return _option_link(markup, node)
    href = href_of(node)
    if href and not _overrides(node, href):
        return Link(url) if (url := markup.resolve(href)) else None
    return script_link(markup, node) or (Link(url) if href and (url := markup.resolve(href)) else None)


def href_of(node: LexborNode) -> str:
    """The element's address as written, or "" if it has none or only a stand-in such as `#`."""
    attrs = node.attributes
    href = (attrs.get("href") or "").strip()
    if (href[:1] == "#" and not href.startswith(("#/", "#!/"))) or href[:11].lower() == "javascript:":
        href = ""
    return href or attrs.get("data-href") or attrs.get("data-url") or ""


def handler_of(node: LexborNode) -> str:
    """The code in the element's `onclick` and `javascript:` address."""
    attrs = node.attributes
    href = (attrs.get("href") or "").strip()
    code = unquote(href[11:]) if href[:11].lower() == "javascript:" else ""
    onclick = attrs.get("onclick") or ""
    return onclick if not code or code.lstrip().startswith(("void", ";")) else f"{code};{onclick}"


def token_of(node: LexborNode) -> str:
    """The ids that an element holds: its handler's arguments or else its `data-` ids, with commas between."""
    if arguments := _arguments(node):
        return ",".join(each.replace(",", "%2C") for each in arguments)
    return ",".join(
        value
        for name, value in node.attributes.items()
        if name.startswith("data-") and value and _ID.fullmatch(value) and not _NOT_AN_ID.search(name)
    )


def script_link(markup: Markup, node: LexborNode) -> Link | None:
    """The request that the element's handler or form makes, whatever its `href` says."""
    code, token = handler_of(node), token_of(node)
    submits = node.attrs.get("type") == "submit" and not token
    if not (code or token or submits):
        return None
    from webwatch.pages.handlers import browser, source, trace

    tab = browser.Browser(markup)
    if handler := source.parse(code) if "(" in code or "=" in code else markup.scripts.bound(node):
        trace.Trace(tab, markup.scripts).click(handler, node)
    elif submits and (form := source.form_of(node)):
        tab.submit(form)
    return _carrying(tab.requests, [each for each in token.split(",") if each], markup.source.encoding)


def submit_with(markup: Markup, field: LexborNode, value: str) -> Link | None:
    """The request that a field's form makes once the field has a value."""
    from webwatch.pages.handlers import browser, source

    tab = browser.Browser(markup)
    tab.set(field, "value", value)
    tab.submit(source.form_of(field) or field)
    return next(iter(tab.requests), None)


def _option_link(markup: Markup, option: LexborNode) -> Link | None:
    """The request that choosing an option makes, at once or through the button after its menu."""
    from webwatch.pages.handlers import browser, source, trace

    value = option.attrs.sget("value")
    select = next((above for above in lineage(option) if above.tag == "select"), option)
    tab = browser.Browser(markup)
    tab.set(select, "value", value)
    if code := select.attrs.sget("onchange"):
        trace.Trace(tab, markup.scripts).click(source.parse(code), select)
    elif button := (select.parent or select).css_first("select ~ :is(a, button, input)"):
        trace.Trace(tab, markup.scripts).click(source.parse(handler_of(button)), button)
    if link := _carrying(tab.requests, [value], markup.source.encoding):
        return link
    return Link(url) if browser.ADDRESS.fullmatch(value) and (url := markup.resolve(value)) else None


def _carrying(requests: list[Link], arguments: list[str], encoding: str) -> Link | None:
    """The request that holds most of the arguments. One that holds none is a detour, as to a login page."""

    def held(link: Link) -> int:
        sent = unquote_plus(f"{link.url} {link.body or ''}", encoding)
        return sum(unquote_plus(each, encoding).lstrip("./") in sent for each in arguments)

    best = max(requests, key=held, default=None)
    return best if best and (held(best) or not arguments) else None


def _arguments(node: LexborNode) -> list[str]:
    code = handler_of(node)
    if not code:
        return []
    call = re.sub(r"\bvoid\s*\(?0\)?", "", code).partition("(")[2]
    return ["".join(found) for found in _ARGUMENT.findall(call)]


def _overrides(node: LexborNode, href: str) -> bool:
    """Whether the address is there only for show: the handler cancels it, and has an id that it lacks."""
    if not _CANCELS.search(node.attrs.get("onclick") or ""):
        return False
    ids = [each for each in _arguments(node) if _ID.fullmatch(each)]
    return bool(ids) and quote_plus(max(ids, key=len)) not in href
