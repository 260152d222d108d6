"""The few parts of a browser and of jQuery that lead to a request: `location`, forms and their fields."""

import re
from enum import Enum
from urllib.parse import quote, urlencode, urlsplit

from selectolax.lexbor import LexborNode

from webwatch.model.reading import Link
from webwatch.pages.handlers.source import enclosing, value_of
from webwatch.pages.markup import Markup


class Global(Enum):
    WINDOW = "window"
    DOCUMENT = "document"
    LOCATION = "location"


Value = str | bool | LexborNode | Global | dict[str, "Value"] | None
"""None is anything that the source does not show."""

_GLOBALS = dict.fromkeys(("window", "self", "top", "parent"), Global.WINDOW) | {
    "location": Global.LOCATION,
    **dict.fromkeys(("document", "forms", "all"), Global.DOCUMENT),
}
ADDRESS = re.compile(r"(?:https?:/)?/\S.*|[\w./-]*\?\w+=.*|[\w./-]+\.(?:do|jsp|php|aspx?|html?)")


class Browser:
    """Notes what a handler does to the page, and the requests that follow. The page is not altered."""

    def __init__(self, markup: Markup) -> None:
        self._markup, self._source = markup, markup.scripts
        self._written: dict[tuple[int, str], str] = {}
        self._touched: LexborNode | None = None
        self.requests: list[Link] = []

    def get(self, owner: Value, name: str) -> Value:
        if owner is Global.LOCATION:
            url = self._markup.source.url
            parts = urlsplit(url)
            origin = f"{parts.scheme}://{parts.netloc}"
            return {"href": url, "pathname": parts.path, "origin": origin}.get(name)
        if isinstance(owner, Global):
            if name.isdecimal():
                return next(iter(self._source.select("form")[int(name[:4]) :]), None)
            return _GLOBALS.get(name) or self._source.named(name)
        if isinstance(owner, dict):
            return owner.get(name)
        if not isinstance(owner, LexborNode):
            return None
        if name in ("elements", "0") or (owner.tag == "select" and name in ("options", "")):
            return owner
        if name == "form":
            return enclosing(owner, "form")
        if name == "dataset":
            return {_camel(key[5:]): value for key, value in owner.attributes.items() if key[:5] == "data-"}
        return (owner.tag == "form" and self._source.named(name, owner)) or self._attribute(owner, name)

    def set(self, owner: Value, name: str, value: Value) -> None:
        if not isinstance(value, str):
            return
        if isinstance(owner, Global) and name in ("href", "location"):
            self._go(value)
        elif owner is Global.LOCATION and name == "search":
            self._go("?" + value.lstrip("?"))
        elif isinstance(owner, LexborNode):
            self._written[owner.mem_id, name] = value
            if name == "action":
                self._touched = owner

    def call(self, owner: Value, name: str, arguments: list[Value]) -> Value:
        first = arguments[0] if arguments else None
        match owner, name, arguments:
            case Global(), "open" | "assign" | "replace", [str(address), *_]:
                self._go(address)
            case _, "attr" | "prop" | "setAttribute", [str(key), value]:
                self.set(owner, key, value)
            case _, "attr" | "prop", [dict(values)]:
                for key, value in values.items():
                    self.set(owner, key, value)
            case _, "val", [value]:
                self.set(owner, "value", value)
            case LexborNode() as form, "submit", []:
                self.submit(form)
            case LexborNode() as element, "val", []:
                return self._attribute(element, "value")
            case LexborNode() as element, "attr" | "prop" | "getAttribute", [str(key)]:
                return self._attribute(element, key.lower())
            case LexborNode() as element, "data", [str(key)]:
                return self._attribute(element, "data-" + re.sub("([A-Z])", r"-\1", key).lower())
            case _, "getElementById", [str(key)]:
                return self._first(f'[id="{key}"]')
            case _, "getElementsByName", [str(key)]:
                return self._first(f'[name="{key}"]')
            case LexborNode() as element, "find" | "querySelector", [str(selector)]:
                return self._first(selector, element)
            case Global(), "$" | "jQuery" | "querySelector", [str(selector), *_]:
                return self._first(selector)
            case Global(), "encodeURIComponent", [str(value)]:
                return quote(value, safe="", errors="replace")
            case Global(), "$" | "jQuery" | "encodeURI" | "String" | "Number" | "parseInt", _:
                return first
            case Global() | None, _, _ if name not in ("alert", "confirm", "log"):
                self._hand_over(name, arguments)
                return None
            case _:
                return None
        return owner

    def submit(self, form: LexborNode) -> None:
        self._touched = None
        url = self._markup.resolve(self._attribute(form, "action") or self._markup.source.url)
        if url is None or form.tag != "form":
            return
        fields = [
            (name, self._written.get((control.mem_id, "value"), value))
            for control, name, value in self._source.controls(form)
        ]
        data = urlencode(fields, encoding=self._markup.source.encoding, errors="xmlcharrefreplace")
        url = url.partition("#")[0]
        if (self._attribute(form, "method") or "").lower() == "post":
            self.requests.append(Link(url, data))
        else:
            self.requests.append(Link(f"{url.partition('?')[0]}?{data}"))

    def _hand_over(self, name: str, arguments: list[Value]) -> None:
        """An unseen function is taken to submit the form, or open the address, that it is given."""
        forms = [each for each in arguments if isinstance(each, LexborNode) and each.tag == "form"]
        addresses = [each for each in arguments if isinstance(each, str) and ADDRESS.fullmatch(each)]
        if forms and addresses:
            self.set(forms[0], "action", addresses[0])
        if self._touched and (forms or "submit" in name.lower()):
            self.submit(self._touched)
        elif forms and "submit" in name.lower():
            self.submit(forms[0])
        elif addresses and all(_is_option(each) for each in arguments if each is not addresses[0]):
            self._go(addresses[0])

    def _go(self, address: str) -> None:
        if not address.startswith("#") and (link := self._markup.link(address)):
            self.requests.append(link)

    def _attribute(self, element: LexborNode, name: str) -> str | None:
        if (element.mem_id, name) in self._written:
            return self._written[element.mem_id, name]
        return value_of(element) if name == "value" else element.attrs.get(name)

    def _first(self, selector: str, within: LexborNode | None = None) -> LexborNode | None:
        return next(iter(self._source.select(selector.removesuffix(" option:selected"), within)), None)


def _is_option(argument: Value) -> bool:
    """Whether an argument beside an address is a window's name or size, and not a part of the request."""
    text = str(argument)
    return isinstance(argument, str | bool | LexborNode) and not (
        re.fullmatch(r"[\w-]*", text) and re.search(r"\d{4}", text)
    )


def _camel(name: str) -> str:
    return re.sub(r"-(\w)", lambda found: found[1].upper(), name)
