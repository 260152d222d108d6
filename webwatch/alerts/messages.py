"""Entries as messages: marked up so that page text stays text, grouped, and within a channel's limit."""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Literal
from urllib.parse import quote

from msgspec import Struct
from msgspec.structs import replace

from webwatch.alerts.entries import Entry, Line, clip

Markup = Literal["text", "html", "markdown"]

ENTRY_LENGTH = 1800
"""Of one entry, however much its channel takes, unless its link alone is longer."""

_LINE_BREAK = {"text": "\n", "html": "<br>", "markdown": "  \n"}
_GAP = {"text": "\n\n", "html": "<br><br>", "markdown": "\n\n"}
_CALL = r"@(?=(?i:everyone|here)|&?\d)"
_MENTION = re.compile(rf"(?<!\w)@(?=\S)|{_CALL}|<(?=[@!#]|\w+://|users/|at )", re.ASCII)
_MARKDOWN = re.compile(r"[\\`*_\[\]<>~|#&]|^[-+=]|(?<=^\d)[.)]")
_UNSAFE_IN_LINK = re.compile(rf"[\x00-\x20<>\"`|]|{_CALL}|(?<=\])\(")


class Message(Struct, frozen=True):
    title: str
    body: str


def compose(entries: Sequence[Entry], markup: Markup) -> Message:
    """One message for them all. Its title is plain text."""
    more = f" (+{len(entries) - 1})" if len(entries) > 1 else ""
    title = _inert(clip(entries[0].heading, 120)) + more
    return Message(title, _GAP[markup].join(_render(entry, markup) for entry in entries))


def first_group(entries: Sequence[Entry], markup: Markup, fits: Callable[[str], bool]) -> list[Entry]:
    """As many of the first entries as one message holds, and at least one, each shortened as it needs."""
    group: list[Entry] = []
    body = ""
    for entry in entries:
        for version in _ever_shorter(entry):
            text = _render(version, markup)
            if len(text) <= ENTRY_LENGTH + len(entry.url) and fits(text):
                break
        body = body + _GAP[markup] + text if group else text
        if group and not fits(body):
            break
        group.append(version)
    return group


def _ever_shorter(entry: Entry) -> Iterator[Entry]:
    """Details go first, from the last; then the site's name and the heading's end. The link and id stay."""
    yield entry
    for count in reversed(range(len(entry.details))):
        *kept, last = entry.details[: count + 1]
        yield replace(entry, details=(*kept, Line(clip(last.text, 60))))
        yield replace(entry, details=tuple(kept))
    for length in range(len(entry.heading), 0, -5):
        yield replace(entry, details=(), site="", heading=clip(entry.heading, length))


def _render(entry: Entry, markup: Markup) -> str:
    heading = _text(entry.heading, markup)
    lines = [
        {"text": heading, "html": f"<b>{heading}</b>", "markdown": f"**{heading}**"}[markup],
        _link(entry.url, markup),
        *(f"{_text(line.text, markup)} {_link(line.url, markup)}".rstrip() for line in entry.details),
        _text(f"{entry.site} · id {entry.id}".removeprefix(" · "), markup),
    ]
    return _LINE_BREAK[markup].join(filter(None, lines))


def _inert(text: str) -> str:
    """Chat services find mentions even in plain text: a zero-width space hides them, and does not show."""
    return _MENTION.sub("\\g<0>\u200b", text)


def _text(text: str, markup: Markup) -> str:
    if markup == "html":
        return html.escape(_inert(text), quote=False)
    if markup == "markdown":  # Not every dialect honours a backslash before a tag.
        return _MARKDOWN.sub(r"\\\g<0>", _inert(text)).replace("<", "<\u200b")
    return _inert(text)


def _link(url: str, markup: Markup) -> str:
    if not url.startswith(("http://", "https://")):
        return _text(url, markup)
    url = _UNSAFE_IN_LINK.sub(lambda found: quote(found[0]), url)
    if markup == "html":
        return f'<a href="{html.escape(url)}">{html.escape(url)}</a>'
    return f"<{url}>" if markup == "markdown" else url
