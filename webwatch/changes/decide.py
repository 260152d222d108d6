"""From a page's state and what a check found, to its next state and the record that goes with it."""

from collections.abc import Mapping
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import TYPE_CHECKING

from msgspec.structs import replace

from webwatch import urls
from webwatch.model.base import digest, timestamp
from webwatch.model.changes import Change, Edit, Kind
from webwatch.model.reading import Attachment, Row
from webwatch.model.state import PageState

if TYPE_CHECKING:
    from webwatch.pages.page import Page

MISSES_TO_REMOVE = 2
MAX_FILE_EDITS = 20


def from_row(state: PageState, now: float) -> PageState:
    """Report a post that is not fetched, or could not be, from its row."""
    row = state.row
    if row is None or (state.change and not state.row_edits):
        return state
    kind: Kind = "updated" if state.change else state.kind
    change = _change(state, kind, now, state.row_edits or _arrival(kind, row.title, row.text))
    change.title, change.text = row.title, row.text
    fingerprint = digest(state.site, row.title, row.published or "", urls.key(row.url), row.token)
    return _recorded(replace(state, owed=bool(state.error)), change, state.fingerprint or fingerprint, now)


def from_page(state: PageState, page: "Page", edits: list[Edit], now: float, *, first: bool) -> PageState:
    """Report a page that is read for the first time, has come back, or has these edits."""
    if state.misses >= MISSES_TO_REMOVE and state.body and not first:
        kind: Kind = "new"
    elif state.change:
        kind = "updated" if edits or state.row_edits else "baseline"
    else:
        kind = state.kind if first else "new" if edits else "baseline"
    change = _with_content(_change(state, kind, now, []), state, page)
    if kind == "updated":
        told = {word for edit in edits for word in _changed_words(edit)}
        change.edits = edits + [
            edit for edit in state.row_edits if not _changed_words(edit) <= told or not edits
        ]
    else:
        change.edits = _arrival(kind, change.title, change.text)
    return _recorded(_settled(state), change, _fingerprint(change, page), now)


def filled_in(state: PageState, page: "Page", earlier: Change) -> PageState:
    """Complete the record that lacked its body or an attachment. It stays one record."""
    change = _with_content(replace(earlier, version=earlier.version + 1), state, page)
    if change.kind == "new":
        change.edits = _arrival("new", change.title, change.text)
    return replace(
        _settled(state), title=change.title, fingerprint=_fingerprint(change, page), pending=change
    )


def missing(state: PageState, now: float) -> PageState:
    """Count an answer of 404 or 410."""
    state = replace(state, misses=state.misses + 1)
    if state.misses != MISSES_TO_REMOVE or not (state.body and state.change) or state.alias:
        return state
    return _recorded(state, _change(state, "removed", now, [Edit(before=state.title)]), "", now)


def replaced_files(before: list[Attachment], after: list[Attachment], texts: Mapping[str, str]) -> list[Edit]:
    """The attachments whose bytes changed under the same name, with the lines that differ."""
    edits = []
    for file in after:
        old = earlier_file(file, before)
        if old and old.digest and file.digest and old.digest != file.digest:
            edits.append(Edit(old.name, f"{file.name} (replaced)"))
            edits += line_edits(texts.get(old.text, ""), texts.get(file.text, ""))[:MAX_FILE_EDITS]
    return edits


def earlier_file(file: Attachment, before: list[Attachment]) -> Attachment | None:
    namesakes = [old for old in before if old.name == file.name]
    same_link = (old for old in namesakes if old.link == file.link)
    return next(same_link, namesakes[0] if len(namesakes) == 1 else None)


def line_edits(before: str, after: str) -> list[Edit]:
    olds, news = before.splitlines()[:5000], after.splitlines()[:5000]
    return [
        Edit(old, new)
        for tag, a, b, c, d in SequenceMatcher(None, olds, news).get_opcodes()
        if tag != "equal"
        for old, new in zip_longest(olds[a:b], news[c:d], fillvalue="")
        if old.split() != new.split()
    ]


def untold(row_edits: list[Edit], earlier: Change) -> list[Edit]:
    """The edits of a row that its post's last record does not tell: the post may have been fetched first."""
    title = set(earlier.title.split())
    told = {word for edit in earlier.edits if earlier.kind == "updated" for word in _changed_words(edit)}

    def is_told(edit: Edit) -> bool:
        before, after = set(edit.before.split()), set(edit.after.split())
        retitled = title <= after and not title <= before and after - before <= title
        return retitled or (bool(before ^ after) and before ^ after <= told and not (before - after) & title)

    return [edit for edit in row_edits if not is_told(edit)]


def _changed_words(edit: Edit) -> set[str]:
    return set(edit.before.split()) ^ set(edit.after.split())


def _change(state: PageState, kind: Kind, now: float, edits: list[Edit]) -> Change:
    row = state.row
    return Change(
        id=digest(state.id, state.change),
        site=state.site,
        page=state.id,
        url=state.url,
        title=state.title,
        kind=kind,
        detected=timestamp(now),
        is_post=state.role == "post",
        edits=edits,
        published=row.published if row else None,
        category=row.category if row else "",
    )


def _with_content(change: Change, state: PageState, page: "Page") -> Change:
    article = page.article
    return replace(
        change,
        title=_title(page.title, state.row) or state.url,
        published=_published(article.published, state.row) if state.row or page.kind == "post" else None,
        text=article.text,
        attachments=state.attachments,
        body=state.body,
    )


def _title(own: str, row: Row | None) -> str:
    """The post's heading, which is whole and current, unless it is plainly not what the row names."""
    if row is None:
        return own
    shared = sum(block.size for block in SequenceMatcher(None, own[:300], row.title).get_matching_blocks())
    return own if 2 * shared > len(row.title) else row.title


def _published(own: str | None, row: Row | None) -> str | None:
    """The row's date, with the time of day if the post shows it."""
    listed = row.published if row else None
    return own if own and (not listed or (own.startswith(listed[:10]) and len(own) > 10)) else listed


def _arrival(kind: Kind, title: str, text: str) -> list[Edit]:
    lines = dict.fromkeys([title, *text.splitlines()]) if kind == "new" else {}
    return [Edit(after=line) for line in lines if line]


def _fingerprint(change: Change, page: "Page") -> str:
    content = [
        change.text,
        *(urls.key(image).partition("//")[2].partition("/")[2] for image in page.article.images),
        *(file.name + (file.digest or urls.key(file.url)) for file in change.attachments),
    ]
    where = "" if any(content) else urls.key(page.source.url)
    return digest(change.site, change.title, change.published or "", where, *content)


def _settled(state: PageState) -> PageState:
    lacking = any(file.link and file.error and not file.digest for file in state.attachments)
    return replace(state, owed=lacking)


def _recorded(state: PageState, change: Change, fingerprint: str, now: float) -> PageState:
    return replace(
        state,
        title=change.title,
        changed=now,
        change=change.id,
        pending=change,
        row_edits=[],
        previous=state.fingerprint,
        fingerprint=fingerprint,
    )
