"""A list's further pages, after a burst or for a backfill."""

from collections.abc import AsyncIterator
from time import time

from msgspec.structs import replace

from webwatch.changes.placeholder import NotThePage, vet
from webwatch.crawl.desk import Desk
from webwatch.crawl.failures import FetchError, Forbidden
from webwatch.crawl.ledger import Ledger
from webwatch.crawl.posts import new_post, post_ids
from webwatch.crawl.reading import read
from webwatch.crawl.session import Session
from webwatch.crawl.visit import Visit
from webwatch.model.base import digest
from webwatch.model.changes import Kind
from webwatch.model.reading import Link
from webwatch.model.state import CatchUp, PageState
from webwatch.pages.markup import Unreadable
from webwatch.pages.page import Page

MAX_LIST_PAGES = 50
"""In one crawl, after a burst."""
PATIENCE = 3 * 86_400
"""How long a page that fails is tried again."""


async def plan_paging(
    ledger: Ledger, visit: Visit, state: PageState, link: Link, kind: Kind, **more: object
) -> None:
    """What is owed is read again: a parallel crawl may have met a burst that this one takes as known."""
    stored = await ledger.call(lambda store: list(store.scan(CatchUp, {"site": state.site})))
    waiting = visit.catch_ups[state.id] = [other for other in stored if other.page == state.id]
    if not any(other.link == link and other.kind == kind and not other.anchored for other in waiting):
        id = digest(state.id, kind, link.url, link.body or "", state.received)
        if kind == "new" and any(other.id == id for other in waiting):
            return  # it is under way, and knows better which posts are old
        plan = CatchUp(id=id, site=state.site, page=state.id, link=link, kind=kind, since=state.checked)
        waiting[:] = [*(other for other in waiting if other.id != id), replace(plan, **more)]
        await ledger.call(lambda store: store.put(waiting[-1:]))


async def page_back(session: Session, visit: Visit, state: PageState) -> AsyncIterator[PageState]:
    """Go through the further pages that are owed. Yields their unknown posts, stored as due."""
    assert state.board
    ledger = session.ledger
    if state.board.overflow and not visit.catch_ups.get(state.id):
        await plan_paging(ledger, visit, state, state.board.overflow, "new")
    for plan in sorted(visit.catch_ups.pop(state.id, []), key=lambda plan: plan.kind != "new"):
        async for post in _follow(session, visit, state, plan):
            yield post


async def _follow(
    session: Session, visit: Visit, state: PageState, plan: CatchUp
) -> AsyncIterator[PageState]:
    ledger = session.ledger
    shown: set[str] = set()
    for _ in range(plan.left or MAX_LIST_PAGES):
        try:
            page = await _fetch(session.desk, visit, state, plan.link)
        except (FetchError, Unreadable, NotThePage) as error:
            await _failed(ledger, visit, plan, error)
            return
        posts, onward = await _further_page(ledger, visit, state, plan, page, shown)
        for post in await ledger.found(posts):
            yield post
        if onward is None:
            await _advance(ledger, plan, replace(plan, kind="new") if plan.tail else None)
            return
        await _advance(ledger, plan, plan := onward)
    visit.note(f"{state.url}: stopped after {MAX_LIST_PAGES} further pages; the next crawl goes on")


async def _failed(ledger: Ledger, visit: Visit, plan: CatchUp, error: Exception) -> None:
    """After a known post, the next page is read only to be sure, and its failure is nothing to act on."""
    if plan.anchored:
        await _advance(ledger, plan, None)
    elif not plan.tail and (isinstance(error, Forbidden) or time() - plan.since > PATIENCE):
        visit.note(f"{plan.link.url}: {error}; posts on this page and beyond may be missing")
        await _advance(ledger, plan, None)
    else:
        visit.note(f"{plan.link.url}: {error}; the next crawl tries this page again")


async def _advance(ledger: Ledger, plan: CatchUp, onward: CatchUp | None) -> None:
    await ledger.call(lambda store: store.put([onward]) if onward else store.delete(CatchUp, [plan.id]))


async def _fetch(desk: Desk, visit: Visit, state: PageState, link: Link) -> Page:
    client = visit.client
    response = await client.fetch(client.request(link, referer=state.url))
    async with desk:
        page, _ = await read(client, desk, visit.repair(client.source(response)), frames=state.framed)
    vet(page)
    return page


async def _further_page(
    ledger: Ledger, visit: Visit, state: PageState, plan: CatchUp, page: Page, shown: set[str]
) -> tuple[list[PageState], CatchUp | None]:
    """Its posts that are to be collected, and where to go on, if anywhere."""
    assert state.board
    rows = [row for posts in page.listing.lists[:1] for row in posts.rows if not row.pinned]
    ids = [state.board.renamed.get(id, id) for id in post_ids(visit, state, rows, state.board.parameters)[0]]
    known = await ledger.pages(ids)
    anchors = [n for n, id in enumerate(ids) if id in known and known[id].seen < plan.since]
    last = not page.listing.next or shown >= set(ids)
    if plan.tail:  # on the way to its end for the first time, only the last page is collected
        owed = list(range(len(rows))) if last or plan.kind == "new" else []
    elif plan.kind == "baseline":
        owed = list(range(len(rows)))
    elif anchors or plan.anchored:
        owed = [n for n in range(max(anchors, default=0)) if n not in anchors]
    else:
        owed = [n for n, row in enumerate(rows) if (row.published or "9")[:10] >= plan.oldest]
    posts = {
        ids[n]: new_post(state, ids[n], rows[n], plan.kind, page.source.url)
        for n in owed
        if ids[n] not in known and not visit.scope.denies(rows[n].url)
    }
    shown.update(ids)
    if last or plan.left == 1 or not (owed or plan.tail):
        return list(posts.values()), None
    anchored = bool(anchors) and plan.kind == "new" and not plan.tail
    onward = replace(plan, link=page.listing.next, left=max(plan.left - 1, 0), anchored=anchored)
    return list(posts.values()), onward
