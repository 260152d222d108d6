"""From a page's state and what a check found, to its next state and the record that goes with it."""

import re
from collections.abc import Mapping
from difflib import SequenceMatcher
from itertools import accumulate, zip_longest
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
MAX_TITLE = 1000
MAX_TEXT = 1_000_000
"""Characters of a record's text, and of its edits."""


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
    return _recorded(replace(state, owed=lacks_a_file(state)), change, _fingerprint(change, page), now)


def filled_in(state: PageState, page: "Page", earlier: Change) -> PageState:
    """Complete the record that lacked its body or an attachment. It stays one record."""
    change = _with_content(replace(earlier, completed=True), state, page)
    if change.kind == "new":
        change.edits = _arrival("new", change.title, change.text)
    return replace(
        state,
        owed=lacks_a_file(state),
        title=change.title,
        fingerprint=_fingerprint(change, page),
        pending=change,
    )


def missing(state: PageState, now: float, *, moved: float) -> PageState:
    """Count an answer of 404 or 410. `moved` is when its board's posts last got new addresses."""
    state = replace(state, misses=state.misses + 1)
    if (
        state.misses != MISSES_TO_REMOVE
        or not (state.body and state.change)
        or state.alias
        or state.fetched < moved
    ):
        return state
    return _recorded(state, _change(state, "removed", now, [Edit(before=state.title)]), "", now)


def replaced_files(before: list[Attachment], after: list[Attachment], texts: Mapping[str, str]) -> list[Edit]:
    """The attachments whose bytes changed under the same name, with the lines that differ."""
    edits = []
    for file in after:
        old = earlier_file(file, before)
        if old and old.digest and file.digest and old.digest != file.digest and not _is_reprint(old, file):
            edits.append(Edit(old.name, f"{file.name} (replaced)"))
            edits += line_edits(texts.get(old.text, ""), texts.get(file.text, ""))[:MAX_FILE_EDITS]
    return edits


def _is_reprint(old: Attachment, file: Attachment) -> bool:
    """Some servers make a file anew for each download, with the time in it."""
    return bool(file.text) and file.text == old.text and abs(file.size - old.size) <= 64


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


def untold(edits: list[Edit], row_edits: list[Edit], earlier: Change | None) -> tuple[list[Edit], list[Edit]]:
    """Both without what the last record tells: a post and its row may show one edit at different checks."""
    if earlier is None:
        return edits, row_edits
    title = set(earlier.title.split())
    told = {word for edit in earlier.edits if earlier.kind == "updated" for word in _changed_words(edit)}

    def is_news(edit: Edit) -> bool:
        before, after = set(edit.before.split()), set(edit.after.split())
        retitled = title <= after and not title <= before and after - before <= title
        return not retitled and not (
            before != after and before ^ after <= told and not (before - after) & title
        )

    return [e for e in edits if earlier.body or is_news(e)], list(filter(is_news, row_edits))


def without_relinked(edits: list[Edit], before: list[Attachment], after: list[Attachment]) -> list[Edit]:
    """Drop the edits that only give a file a new address: its bytes say whether it was replaced."""
    names = [file.name for file in after if (old := earlier_file(file, before)) and old.digest and file.link]

    def is_relinked(edit: Edit) -> bool:
        words = [re.sub(r"\s*<[^<>]*>", "", text) for text in (edit.before, edit.after)]
        return words[0] == words[1] and any(name in words[0] for name in names)

    return [edit for edit in edits if not is_relinked(edit)]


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
        title=_title(page.title, state.row)[:MAX_TITLE] or state.url,
        published=_published(article.published, state.row) if state.row or page.kind == "post" else None,
        text=(_without_rows(page) if state.board else article.text)[:MAX_TEXT],
        attachments=state.attachments,
        body=state.body,
    )


def _without_rows(page: "Page") -> str:
    """A list's posts have records of their own, which a search for a title should find."""
    heads = {row.title[:12] for row in page.listing.rows} if page.kind == "list" else ()
    return "\n".join(line for line in page.article.text.splitlines() if line[:12] not in heads)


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
    from webwatch.pages.tree import objects

    content = [
        change.text,
        *(urls.key(image).partition("//")[2].partition("/")[2] for image in page.article.images),
        *(file.name + (file.digest or urls.key(file.url)) for file in change.attachments),
    ]
    if page.site.depth and not change.is_post and page.kind != "post":
        # Pages are followed, and what tells two of them apart may lie outside the article.
        content += [re.sub(r"\d+", "", leaf.text) for leaf in objects(page)]
    where = "" if any(content) else urls.key(page.source.url)
    return digest(change.site, change.title, change.published or "", where, *content)


def lacks_a_file(state: PageState) -> bool:
    return any(file.link and file.error and not file.digest for file in state.attachments)


def _recorded(state: PageState, change: Change, fingerprint: str, now: float) -> PageState:
    change.edits = _within_limit(change.edits)
    return replace(
        state,
        title=change.title,
        changed=now,
        change=change.id,
        pending=change,
        row_edits=[],
        event=digest(state.fingerprint, *change.added, *change.removed),
        fingerprint=fingerprint,
    )


def _within_limit(edits: list[Edit]) -> list[Edit]:
    cut = [Edit(edit.before[:MAX_TEXT], edit.after[:MAX_TEXT]) for edit in edits]
    totals = accumulate((len(edit.before) + len(edit.after) for edit in cut), initial=0)
    kept = [edit for edit, total in zip(cut, totals, strict=False) if total < MAX_TEXT]
    more = f"(and {len(edits) - len(kept):,} more edits, past the limit of {MAX_TEXT:,} characters)"
    return kept if len(kept) == len(edits) else [*kept, Edit(after=more)]
