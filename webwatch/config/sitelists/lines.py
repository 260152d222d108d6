"""A plain list: an address on each line, with perhaps a bullet, and a name before or after it."""

import re
from collections.abc import Iterator

from webwatch.config import naming
from webwatch.config.errors import quoted
from webwatch.config.sitelists.entry import Entry, Note

_COMMENT = re.compile(r"(^|\s)#.*")
_BULLET = re.compile(r"^([-*•·]|\d+[.)])\s+")
_BRACKETED = re.compile(r"[<(](https?://[^\s<(]+)[>)]")
_JOINT = re.compile(r"(?<!=)[,;:](?=https?://)")
_HEADINGS = ("url", "urls", "link", "주소")


def entries(text: str) -> Iterator[Entry | Note]:
    for number, whole in enumerate(text.split("\n"), 1):
        line = _BULLET.sub("", _COMMENT.sub("", whole).strip())
        words = [
            word.rstrip(",;").strip("\"'") for word in _JOINT.sub(" ", _BRACKETED.sub(r" \1", line)).split()
        ]
        # Beside a full address, a word such as "Node.js" is part of the name.
        full = [word for word in words if word.lower().startswith(("http://", "https://"))]
        if urls := dict.fromkeys(full or filter(naming.is_address, words)):
            name = " ".join(word for word in words if word not in urls).strip(" :|-–")
            name = re.sub(r"^\[([^\]]*)\]$", r"\1", name)
            yield from (Entry(f"line {number}", {"url": url, "name": name}) for url in urls)
        elif any(words) and line.lower() not in _HEADINGS:
            yield Note(f"line {number}", f"skipped: {quoted(line)} has no web address")
