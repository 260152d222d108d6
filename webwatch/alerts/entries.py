"""What a message says of one event, before it is marked up for a channel."""

import re

from msgspec import Struct

from webwatch.model.alerts import SERVICE, Event
from webwatch.model.changes import Change, Edit
from webwatch.wording import plain

TITLE_LENGTH = 200
LINE_LENGTH = 200
SUMMARY_LENGTH = 400
MAX_EDITS = 4
MAX_ATTACHMENTS = 5
_CONTEXT = 40

_HANGUL = re.compile("[가-힣]")
_LABELS = {"new": "New", "updated": "Edited", "removed": "Removed", "file": "Attachment", "more": "{} more"}
_KOREAN_LABELS = {"new": "새 글", "updated": "수정", "removed": "삭제", "file": "첨부", "more": "외 {}건"}


class Line(Struct, frozen=True):
    text: str
    url: str = ""


class Entry(Struct, frozen=True):
    id: str
    site: str
    heading: str
    url: str
    details: tuple[Line, ...] = ()
    """Most important first: a small channel loses the last."""


def of_change(change: Change) -> Entry:
    labels = _KOREAN_LABELS if _HANGUL.search(change.title + change.text[:200]) else _LABELS
    details = []
    if change.kind == "updated":
        details += [line for edit in change.edits[:MAX_EDITS] for line in _edit_lines(edit)]
        if len(change.edits) > MAX_EDITS:
            details.append(Line(labels["more"].format(len(change.edits) - MAX_EDITS)))
    if (change.is_post or change.kind == "new") and (summary := " ".join(change.summary) or change.text):
        details.append(Line(clip(summary, SUMMARY_LENGTH)))
    details += [
        Line(f"{labels['file']}: {clip(file.name, LINE_LENGTH)}", "" if file.url == change.url else file.url)
        for file in change.attachments[:MAX_ATTACHMENTS]
    ]
    if len(change.attachments) > MAX_ATTACHMENTS:
        more = labels["more"].format(len(change.attachments) - MAX_ATTACHMENTS)
        details.append(Line(f"{labels['file']}: {more}"))
    heading = f"[{labels[change.kind]}] {clip(change.title or change.site, TITLE_LENGTH)}"
    return Entry(change.id, change.site, heading, change.url, tuple(details))


def of_event(event: Event, url: str) -> Entry:
    """For an event without a `Change`. The address is its site's."""
    site = "webwatch" if event.site == SERVICE else event.site
    if event.kind == "change":
        return Entry(event.id, site, f"[Changed] {site}: the details are no longer stored", url)
    if event.kind == "recovered":
        return Entry(event.id, site, f"[Recovered] {site}: the watch works again", url)
    error = Line(clip(event.error, SUMMARY_LENGTH))
    return Entry(event.id, site, f"[Broken] {site}: the watch is broken", url, (error,))


def clip(text: str, length: int) -> str:
    """The text on one line, without control characters, and no longer than that."""
    line = " ".join(plain(text[: length * 10]).split())
    return line if len(line) <= length else line[: max(length - 1, 0)].rstrip() + "…"


def _edit_lines(edit: Edit) -> list[Line]:
    """Both sides from just before where they part, so that an edit deep in a paragraph shows."""
    start = 0
    if max(len(edit.before), len(edit.after)) > LINE_LENGTH:
        shorter = min(len(edit.before), len(edit.after))
        same = next((n for n in range(shorter) if edit.before[n] != edit.after[n]), shorter)
        start = max(same - _CONTEXT, 0)
    return [
        Line(f"{sign} {'…' if start else ''}{clip(text[start:], LINE_LENGTH)}")
        for sign, text in (("−", edit.before), ("+", edit.after))
        if text
    ]
