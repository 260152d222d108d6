"""Where a click on an element leads, and which id it holds. No script is run."""

import re
from urllib.parse import quote, quote_plus, unquote

from selectolax.lexbor import LexborNode

from webwatch.model.reading import Link
from webwatch.pages.markup import Markup

_ARGUMENT = re.compile(r"""'([^']*)'|"([^"]*)"|(?<![\w.])(\d+)(?![\w.])""")
_VOID = re.compile(r"\bvoid\s*\(?0\)?")
_PLACE = re.compile(r"(?<!\$)\{(\d*)\}")
_CANCELS = re.compile(r"return\s+false|preventDefault")
_NOT_AN_ID = re.compile(r"toggle|target|index|row|page|aos|width|height|count|date|time|track|ga-|wow|delay")
_ID = re.compile(r"(?=\D*\d)[\w=-]+")


def link_of(markup: Markup, node: LexborNode) -> Link | None:
    """The request that a click makes, if the page shows it."""
    href = href_of(node)
    if href and not _overrides(node, href):
        return markup.link(href)
    return script_link(markup, node) or markup.link(href)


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
        return as_token(arguments)
    return ",".join(
        value
        for name, value in node.attributes.items()
        if name.startswith("data-") and value and _ID.fullmatch(value) and not _NOT_AN_ID.search(name)
    )


def as_token(ids: list[str]) -> str:
    return ",".join(each.replace(",", "%2C") for each in ids)


def post_link(markup: Markup, token: str) -> Link | None:
    """The site's `post_url`, filled with a token's ids. None if there are too few."""
    if not (markup.site.post_url and token):
        return None
    values = [quote(value, "%", markup.source.encoding, "xmlcharrefreplace") for value in token.split(",")]
    try:
        return markup.link(_PLACE.sub(lambda found: values[int(found[1] or 0)], markup.site.post_url))
    except IndexError:
        return None


def script_link(markup: Markup, node: LexborNode) -> Link | None:
    """The request that the element's handler or form makes, whatever its `href` says."""
    code, token = handler_of(node), token_of(node)
    if not (code or token or node.tag == "option" or node.attrs.get("type") == "submit"):
        return None
    from webwatch.pages.handlers import actions

    if node.tag == "option":
        return actions.choose(markup, node)
    return actions.click(markup, node, code, [each for each in token.split(",") if each])


def _arguments(node: LexborNode) -> list[str]:
    if not (code := handler_of(node)):
        return []
    call = _VOID.sub("", code).partition("(")[2]
    return ["".join(found) for found in _ARGUMENT.findall(call)]


def _overrides(node: LexborNode, href: str) -> bool:
    """Whether the address is there only for show: the handler cancels it, and has an id that it lacks."""
    if not _CANCELS.search(node.attrs.get("onclick") or ""):
        return False
    ids = [each for each in _arguments(node) if _ID.fullmatch(each)]
    return bool(ids) and quote_plus(max(ids, key=len)) not in href
