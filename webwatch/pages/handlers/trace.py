"""Follows strings through a handler and the inline functions that it calls. There are no loops and no I/O."""

import re

from selectolax.lexbor import LexborNode
from tree_sitter import Node

from webwatch.pages.handlers.browser import Browser, Global, Value
from webwatch.pages.handlers.source import FUNCTIONS, PageSource, text
from webwatch.urls import MAX_LENGTH

MAX_STEPS = 3000
MAX_DEPTH = 80
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)
_RETURNED = "return"
Scope = dict[str, Value]


class Trace:
    """Where a condition is unknown, both branches are followed, and neither ends the function."""

    def __init__(self, browser: Browser, source: PageSource) -> None:
        self._browser, self._source = browser, source
        self._steps = self._depth = 0

    def click(self, handler: Node, element: LexborNode) -> None:
        self._value(handler.child_by_field_name("body") or handler, {"this": element})

    def _value(self, node: Node | None, scope: Scope) -> Value:
        self._steps += 1
        if node is None or _RETURNED in scope or self._steps > MAX_STEPS or self._depth > MAX_DEPTH:
            return None
        self._depth += 1
        value = self._evaluate(node, scope)
        self._depth -= 1
        return value

    def _evaluate(self, node: Node, scope: Scope) -> Value:
        part = node.child_by_field_name
        match node.type:
            case "string":
                return _ESCAPE.sub(_unescape, text(node)[1:-1])
            case "number" | "string_fragment":
                return text(node)
            case "true" | "false":
                return node.type == "true"
            case "null" | "undefined":
                return ""
            case "identifier" | "this":
                return self._variable(text(node), scope)
            case "template_string":
                return _joined([self._value(child, scope) for child in node.named_children])
            case "object":
                pairs = [child.named_children for child in node.named_children if child.type == "pair"]
                return {text(pair[0]).strip("'\""): self._value(pair[-1], scope) for pair in pairs}
            case "member_expression" | "subscript_expression":
                return self._browser.get(*self._member(node, scope))
            case "binary_expression":
                left, right = self._value(part("left"), scope), self._value(part("right"), scope)
                return _operate(text(part("operator")), left, right)
            case "unary_expression":
                value = self._value(part("argument"), scope)
                return not value if value is not None and text(part("operator")) == "!" else None
            case "variable_declarator":
                scope[text(part("name"))] = self._value(part("value"), scope)
            case "assignment_expression":
                self._assign(part("left"), self._value(part("right"), scope), scope)
            case "augmented_assignment_expression":
                value = _joined([self._value(part("left"), scope), self._value(part("right"), scope)])
                self._assign(part("left"), value, scope)
            case "call_expression":
                return self._call(node, scope)
            case "if_statement" | "ternary_expression":
                return self._branch(node, scope)
            case "switch_statement":
                self._switch(node, scope)
            case "with_statement":
                self._value(part("body"), scope | {"with": self._value(part("object"), scope)})
            case "return_statement":
                scope[_RETURNED] = self._value(node.named_child(0), scope) if node.named_children else None
            case kind if kind not in FUNCTIONS:
                values = [self._value(child, scope) for child in node.named_children]
                return values[-1] if values else None
        return None

    def _variable(self, name: str, scope: Scope) -> Value:
        if name in scope:
            return scope[name]
        known = self._browser.get(scope.get("with"), name) or self._browser.get(Global.WINDOW, name)
        return known or self._value(self._source.definition(name, called=False), {})

    def _member(self, node: Node, scope: Scope) -> tuple[Value, str]:
        part = node.child_by_field_name
        if node.type == "identifier":
            return scope.get("with") or Global.WINDOW, text(node)
        name = text(part("property")) or self._value(part("index"), scope)
        return self._value(part("object"), scope), name if isinstance(name, str) else ""

    def _assign(self, target: Node | None, value: Value, scope: Scope) -> None:
        if target is None:
            return
        self._browser.set(*self._member(target, scope), value)
        if target.type == "identifier":
            scope[text(target)] = value

    def _call(self, node: Node, scope: Scope) -> Value:
        callee, given = node.child_by_field_name("function"), node.child_by_field_name("arguments")
        if callee is None or given is None:
            return None
        owner, name = self._member(callee, scope)
        arguments = [self._value(each, scope) for each in given.named_children if each.type != "comment"]
        ours = name not in ("", "$") and (owner is Global.WINDOW or (owner is None and self._depth < 8))
        function = self._source.definition(name, called=True) if ours or isinstance(owner, dict) else None
        if function is None or function.type not in FUNCTIONS:
            return self._browser.call(owner, name, arguments)
        parameters = function.child_by_field_name("parameters")
        names = [text(each).split("=")[0].strip() for each in parameters.named_children] if parameters else []
        inner: Scope = {**dict.fromkeys(names, ""), **dict(zip(names, arguments, strict=False))}
        self._value(function.child_by_field_name("body"), inner)
        return inner.get(_RETURNED)

    def _branch(self, node: Node, scope: Scope) -> Value:
        part = node.child_by_field_name
        condition = self._value(part("condition"), scope)
        if condition is not None:
            return self._value(part("consequence" if condition else "alternative"), scope)
        for branch in ("consequence", "alternative"):
            self._value(part(branch), scope)
            scope.pop(_RETURNED, None)
        return None

    def _switch(self, node: Node, scope: Scope) -> None:
        chosen = self._value(node.child_by_field_name("value"), scope)
        if chosen is None:
            return
        for case in node.named_children[-1].named_children:
            label = case.child_by_field_name("value")
            if case.type == "switch_default" or self._value(label, scope) == chosen:
                self._value(case, scope)
                return


def _operate(operator: str, left: Value, right: Value) -> Value:
    if operator == "+":
        return _joined([left, right])
    if left is None:
        return None
    if operator in ("&&", "||"):
        return right if bool(left) == (operator == "&&") else left
    if operator in ("==", "===", "!=", "!==") and isinstance(left, str) and isinstance(right, str):
        return (left == right) == (operator[0] == "=")
    return None


def _joined(parts: list[Value]) -> str | None:
    strings = [part for part in parts if isinstance(part, str)]
    return "".join(strings) if len(strings) == len(parts) and sum(map(len, strings)) <= MAX_LENGTH else None


def _unescape(found: re.Match[str]) -> str:
    return found[3] or chr(int(found[1] or found[2], 16)).encode(errors="replace").decode()
