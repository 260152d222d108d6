"""A list's further pages, after a burst or for a backfill."""

from collections.abc import AsyncIterator

from msgspec.structs import replace

from webwatch.changes.placeholder import NotThePage, vet
from webwatch.changes.rows import slid_in
from webwatch.crawl.desk import Desk
from webwatch.crawl.failures import FetchError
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


async def plan_paging(
    ledger: Ledger, visit: Visit, state: PageState, link: Link, kind: Kind, **more: object
) -> None:
    waiting = visit.catch_ups.setdefault(state.id, [])
    id = digest(state.id, kind, state.received)
    if all(other.id != id for other in waiting):
        plan = CatchUp(id=id, site=state.site, page=state.id, link=link, kind=kind, since=state.checked)
        waiting.append(replace(plan, **more))
        await ledger.call(lambda store: store.put(waiting[-1:]))


async def page_back(session: Session, visit: Visit, state: PageState) -> AsyncIterator[PageState]:
    """Go through the further pages that are owed. Yields their unknown posts, stored as due."""
    assert state.board
    ledger = session.ledger
    if state.board.overflow and not visit.catch_ups.get(state.id):
        await plan_paging(ledger, visit, state, state.board.overflow, "new")
    for plan in sorted(visit.catch_ups.pop(state.id, []), key=lambda plan: plan.kind != "new"):
        shown: set[str] = set()
        for _ in range(plan.left or MAX_LIST_PAGES):
            try:
                page = await _fetch(session.desk, visit, state, plan.link)
            except (FetchError, Unreadable, NotThePage) as error:
                if not (isinstance(error, FetchError) and error.lasting):
                    visit.notes[f"{plan.link.url}: {error}; the next crawl tries this page again"] = None
                    break
                posts, onward = list[PageState](), None
            else:
                posts, onward = await _further_page(ledger, visit, state, plan, page, shown)
            for post in await ledger.found(posts):
                yield post
            await _advance(ledger, plan, onward)
            if onward is None:
                break
            plan = onward
        else:
            visit.notes[f"{state.url}: more than {MAX_LIST_PAGES} pages are new; the next crawl goes on"] = (
                None
            )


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
    ids, _ = post_ids(visit, state, rows, state.board)
    known = await ledger.pages(ids)
    anchors = {n for n, id in enumerate(ids) if id in known and known[id].seen < plan.since}
    if plan.kind == "baseline":
        older = set[int]()
    elif anchors:
        older = slid_in(rows, anchors, paged=True)
    else:
        older = {
            n for n, row in enumerate(rows) if plan.anchored or (row.published or "9")[:10] < plan.oldest
        }
    owed = [n for n in range(len(rows)) if n not in older and (plan.kind == "baseline" or n not in anchors)]
    posts = {
        ids[n]: new_post(state, ids[n], rows[n], plan.kind, page.source.url)
        for n in owed
        if ids[n] not in known and not visit.scope.denies(rows[n].url)
    }
    more = page.listing.next and plan.left != 1 and any(ids[n] not in shown for n in owed)
    shown.update(ids)
    left = max(plan.left - 1, 0)
    onward = replace(plan, link=page.listing.next, left=left, anchored=bool(anchors)) if more else None
    return list(posts.values()), onward
