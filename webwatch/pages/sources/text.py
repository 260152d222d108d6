"""The text of a field that may hold HTML."""

import re
from html import unescape

from webwatch.pages.text import collapsed, lines_of

_SILENT = re.compile(r"<(script|style)\b.*?(?:</\1\s*>|\Z)|<!--.*?(?:-->|\Z)", re.IGNORECASE | re.DOTALL)
_BREAK = re.compile(r"</?(?:p|div|br|li|tr|td|th|h\d|blockquote|pre)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-z][^<>]*>", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1b\x7f]")
_FORMATTING = re.compile(r"</?(?:a|b|br|em|font|i|img|p|span|strong|u)\b[^<>]*>", re.IGNORECASE)


def body_text(value: str) -> str:
    """One line for each block."""
    text = unescape(_TAG.sub("", _BREAK.sub("\n", _SILENT.sub("", value))))
    return "\n".join(lines_of(text))


def title_text(value: str) -> str:
    """Only formatting is dropped: `<AI>` in a title is part of it."""
    text = re.sub(r"&#?\w+;", lambda found: unescape(found[0]), _FORMATTING.sub("", value))
    return collapsed(_CONTROL.sub("", text))
