"""Looking things up in a page's inline scripts and forms."""

import re
from weakref import proxy

import tree_sitter_javascript
from selectolax.lexbor import LexborNode, SelectolaxError
from tree_sitter import Language, Node, Parser

from webwatch.pages.elements import closest
from webwatch.pages.lazy import lazy
from webwatch.pages.markup import Markup

MAX_DEFINITION = 8000
"""Characters of one function or variable that are read."""
MAX_FIELDS = 300
_BINDING = re.compile(
    r"""\(\s*(?:document|(["'])(?P<outer>[^\n]{1,120}?)\1)\s*\)\s*\.\s*(?:click\s*\(|(?:on|bind)\s*\(\s*
    ["']click["']\s*,(?:\s*(["'])(?P<inner>[^\n]{1,120}?)\3\s*,)?)\s*(?=function\b)""",
    re.VERBOSE,
)
_DEFINITION = re.compile(r"function\s+(?P<function>[\w$]+)\s*\(|(?:var|let|const)\s+(?P<name>[\w$]+)\s*=\s*")
_METHOD = r"\s*[:=]\s*(?=(?:async\s+)?function\b|\([\w\s,]*\)\s*=>)"
FUNCTIONS = ("function_expression", "arrow_function", "function_declaration")
_JAVASCRIPT = Language(tree_sitter_javascript.language())


def parse(code: str) -> Node:
    return Parser(_JAVASCRIPT).parse(code.encode(errors="replace")).root_node


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


class PageSource:
    """Each look-up is made once, since every row of a list asks for the same things."""

    def __init__(self, markup: Markup) -> None:
        self._markup, self._dom = proxy(markup), markup.dom
        self._definitions: dict[tuple[str, bool], Node | None] = {}
        self._expressions: dict[int, Node | None] = {}
        self._selections: dict[tuple[str, int], list[LexborNode]] = {}
        self._controls: dict[int, list[tuple[LexborNode, str, str]]] = {}

    @lazy
    def _code(self) -> str:
        return re.sub(r"(?ms)^[ \t]*(?://[^\n]*|/\*.*?(?:\*/|\Z))", "", self._markup.code)

    @lazy
    def _starts(self) -> dict[str, int]:
        """Where each name is defined. The last function of a name wins, and its least indented variable."""
        functions: dict[str, int] = {}
        variables: dict[str, tuple[int, int]] = {}
        for found in _DEFINITION.finditer(self._code):
            if found["function"]:
                functions[found["function"]] = found.start()
            else:
                line = self._code[max(0, found.start() - 40) : found.start()].rpartition("\n")[2]
                place = len(line), found.end()
                variables[found["name"]] = min(place, variables.get(found["name"], place))
        return {name: start for name, (_, start) in variables.items()} | functions

    def definition(self, name: str, *, called: bool) -> Node | None:
        """The function or the value that a name is given."""
        if (name, called) not in self._definitions:
            start = self._starts.get(name)
            if start is None and called and (found := re.search(re.escape(name) + _METHOD, self._code)):
                start = found.end()
            self._definitions[name, called] = None if start is None else self._expression(start)
        return self._definitions[name, called]

    def _expression(self, start: int) -> Node | None:
        if start not in self._expressions:
            root = parse("x=" + self._code[start : start + MAX_DEFINITION])
            node = root.named_descendant_for_byte_range(2, 3)
            while node and node.type not in FUNCTIONS and node.parent and node.parent.start_byte == 2:
                node = node.parent
            self._expressions[start] = node
        return self._expressions[start]

    @lazy
    def _bindings(self) -> dict[int, int]:
        return {
            node.mem_id: found.end()
            for found in _BINDING.finditer(self._code)
            for node in self.select(f"{found['outer'] or ''} {found['inner'] or ''}".removeprefix("body "))
        }

    def bound(self, element: LexborNode) -> Node | None:
        """The click handler that jQuery attaches to an element."""
        start = self._bindings.get(element.mem_id)
        return None if start is None else self._expression(start)

    def select(self, selector: str, within: LexborNode | None = None) -> list[LexborNode]:
        key = selector, within.mem_id if within else 0
        if key not in self._selections:
            try:
                self._selections[key] = (within or self._dom).css(selector)
            except SelectolaxError:
                self._selections[key] = []
        return self._selections[key]

    def named(self, name: str, within: LexborNode | None = None) -> LexborNode | None:
        """The form, or the control of a form, that a script reaches by name."""
        if not re.fullmatch(r"[\w$.:-]+", name):
            return None
        tag = "" if within else "form"
        return next(iter(self.select(f'{tag}[name="{name}"], {tag}[id="{name}"]', within)), None)

    def controls(self, form: LexborNode) -> list[tuple[LexborNode, str, str]]:
        """What a form submits, as it stands: each control with its name and value."""
        if form.mem_id in self._controls:
            return self._controls[form.mem_id]
        controls = self._controls[form.mem_id] = []
        for control in form.css("input[name], select[name], textarea[name]")[:MAX_FIELDS]:
            attrs = control.attributes
            kind = (attrs.get("type") or "").lower()
            unchecked = kind in ("checkbox", "radio") and "checked" not in attrs
            if unchecked or "disabled" in attrs or kind in ("submit", "button", "image", "reset", "file"):
                continue
            controls.append((control, attrs["name"] or "", value_of(control)))
        return controls


def value_of(control: LexborNode) -> str:
    if control.tag == "select":
        control = control.css_first("option[selected]") or control.css_first("option") or control
    value = control.attrs.get("value")
    return control.text().strip() if value is None else value


def enclosing(element: LexborNode, tag: str) -> LexborNode:
    """The nearest element with a tag around this one, or else itself."""
    return closest(element, (tag,)) or element
