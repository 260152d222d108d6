"""An estimate of how deeply a page nests, made before parsing, which takes time quadratic in it."""

import re
from collections import Counter

_TAG = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|(script|style|textarea)\b.*?(?:</\1|\Z)|(/?)([a-z][a-z0-9:-]*))",
    re.IGNORECASE | re.DOTALL,
)
_FLAT = {
    "a", "area", "base", "body", "br", "col", "colgroup", "embed", "head", "hr", "html", "img", "input",
    "link", "meta", "option", "p", "param", "source", "tbody", "tfoot", "thead", "track", "wbr", "circle",
    "line", "path", "polygon", "rect", "stop", "use",
}  # fmt: skip
"""Empty elements, and those that the next of their kind closes."""
_ITEMS = {
    "td": ("table",),
    "th": ("table",),
    "tr": ("table",),
    "li": ("ul", "ol"),
    "dt": ("dl",),
    "dd": ("dl",),
}


def nests_deeper(html: bytes, limit: int) -> bool:
    if html.count(b"<") <= limit:
        return False
    stack: list[str] = []
    opened: Counter[str] = Counter()

    def close_until(names: tuple[str, ...]) -> None:
        while stack[-1] not in names:
            opened[stack.pop()] -= 1

    for _, closing, name in _TAG.findall(html.decode("latin-1")):
        name = name.lower()
        if not name or name in _FLAT:
            continue
        if holders := _ITEMS.get(name):
            if opened[holders[0]] or opened[holders[-1]]:
                close_until(holders)
        elif not closing:
            stack.append(name)
            opened[name] += 1
            if len(stack) > limit:
                return True
        elif opened[name]:
            close_until((name,))
            opened[stack.pop()] -= 1
    return False
