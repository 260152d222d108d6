"""Stored versions of a page, read again: two of them compared, or one as an outline."""

from datetime import UTC, datetime

from fastapi import HTTPException

from webwatch.changes.compare import compare
from webwatch.changes.placeholder import NotThePage
from webwatch.config.schema import Site
from webwatch.model.changes import Change, Edit, Muted
from webwatch.model.history import History
from webwatch.model.reading import Source
from webwatch.model.state import PageState
from webwatch.pages.markup import Unreadable
from webwatch.pages.page import Page
from webwatch.pages.tree import Branch, outline
from webwatch.store import bodies
from webwatch.web.visit import Visit


def compared(visit: Visit, old: Change, new: Change) -> tuple[list[Edit], list[Muted]]:
    """The edits between two versions, and the noise. Where a body is not kept, their texts are compared."""
    if old.page != new.page:
        raise HTTPException(400, "These are versions of different pages.")
    site = visit.config.sites.get(new.site, visit.config.defaults)
    pages = [
        Page(source, site, datetime.fromisoformat(change.detected), change.title if change.is_post else "")
        for change in (old, new)
        if change.kind != "removed" and (source := bodies.source(visit.store, change.body))
    ]
    edits, muted = _of_pages(*pages) if len(pages) == 2 else (None, [])
    if edits is None:
        before, after = ("" if change.kind == "removed" else change.text for change in (old, new))
        edits = [Edit(before, after)] if before != after else []
    files = [[(file.name, file.digest) for file in change.attachments] for change in (old, new)]
    return edits + _exchanged(*files), muted


def _of_pages(old: Page, new: Page) -> tuple[list[Edit] | None, list[Muted]]:
    """The edits are None where a check would have waited for another, or failed."""
    try:
        found = compare(old, new, History(), as_post=bool(new.hint))
    except (NotThePage, Unreadable):
        return None, []
    if found.held:
        return None, found.muted
    if new.hint:
        return found.edits, found.muted
    rows = [[(row.title, "") for row in page.listing.rows] for page in (found.old, found.new)]
    return found.edits + _exchanged(*rows), found.muted


def _exchanged(before: list[tuple[str, str]], after: list[tuple[str, str]]) -> list[Edit]:
    """Of things given as a name and a version: those that came, then those that went."""
    came = [Edit("", name) for name, version in after if (name, version) not in before]
    return came + [Edit(name, "") for name, version in before if (name, version) not in after]


def outline_of(visit: Visit, source: Source | None, site: Site) -> Branch | None:
    if not source or "html" not in source.type:
        return None
    try:
        return outline(Page(source, site, datetime.fromtimestamp(visit.now, UTC)))
    except Unreadable:
        return None


def stored_outline(visit: Visit, site: Site, page: str = "") -> Branch | None:
    """Of that page of the site, or else of its start page."""
    where = {"site": site.name} | ({"id": page} if page else {"role": "start"})
    state = next(visit.store.scan(PageState, where, order="id" if page else "due", limit=1), None)
    return outline_of(visit, bodies.source(visit.store, state.body) if state else None, site)
