"""The posts that a list leads to on its first page."""

from msgspec import json
from msgspec.structs import replace

from webwatch.changes import due
from webwatch.changes.compare import Comparison
from webwatch.changes.rows import advice, board_key, oldest_date, same_posts, slid_in
from webwatch.crawl.ledger import Ledger
from webwatch.crawl.paging import plan_paging
from webwatch.crawl.posts import new_post, post_ids
from webwatch.crawl.visit import Visit
from webwatch.model.base import digest
from webwatch.model.changes import Edit, Kind
from webwatch.model.reading import Row
from webwatch.model.state import Board, PageState
from webwatch.pages.page import Page


async def first_page(
    ledger: Ledger, visit: Visit, state: PageState, page: Page, old: Page | None, found: Comparison | None
) -> list[PageState]:
    """Store the new and edited rows as due, and where paging must go on; update `state.board`."""
    listing, rows = page.listing, page.listing.rows
    if not rows and not state.board:
        return []
    board = state.board or Board()
    ids, parameters = post_ids(visit, state, rows, board)
    known = await ledger.pages({*ids, *board.rows})
    earlier = {id: post.row for id in board.rows if (post := known.get(id)) and post.row}
    renamed = {new: id for new, id in board.renamed.items() if id in ids}
    if not any(id in known and not row.pinned for id, row in zip(ids, rows, strict=True)):
        strangers = {id: row for id, row in zip(ids, rows, strict=True) if id not in known}
        renamed |= same_posts(strangers, {id: row for id, row in earlier.items() if id not in ids})
        ids = [renamed.get(id, id) for id in ids]

    kinds = _kinds(visit, state, page, old, found, ids, known, replace(board, parameters=parameters))
    posts: dict[str, PageState] = {}
    stirred: dict[str, PageState] = {}
    for n, (id, row) in enumerate(zip(ids, rows, strict=True)):
        if id in known:
            edits = found.row_edits.get(n, []) if found and not found.quiet else []
            posts.setdefault(id, replace(known[id], link=row.link))
            if id not in stirred and (post := _stirred(visit, state, known[id], row, edits, id in earlier)):
                stirred[id] = post
        elif n in kinds and id not in stirred:
            stirred[id] = new_post(state, id, row, kinds[n], page.source.url)

    main = listing.lists[0].rows if listing.lists else []
    ordinary = [n for n, row in enumerate(main) if not row.pinned]
    if listing.next:
        anchored = any(ids[n] in known for n in ordinary)
        burst = old is not None and any(kinds.get(n) == "new" for n in ordinary)
        if burst and not (anchored and visit.site.depth == 0):
            oldest = oldest_date(earlier.values())
            await plan_paging(ledger, visit, state, listing.next, "new", anchored=anchored, oldest=oldest)
        wanted = visit.site.backfill - bool(ordinary)
        if wanted and (state.board is None or visit.site.backfill > board.backfill):
            await plan_paging(ledger, visit, state, listing.next, "baseline", left=wanted)
    state.board = Board(
        rows=[id for id in dict.fromkeys(ids) if id in known or id in stirred],
        parameters=parameters,
        renamed=renamed,
        backfill=max(board.backfill, visit.site.backfill),
        overflow=None if ordinary else listing.next,
    )
    state.reread = visit.site.depth != 0 and any(row.link and row.link.body for row in rows)
    remedy = advice(main) if visit.site.depth != 0 else ""
    state.note = remedy and f"{state.url}: {remedy}"
    return await ledger.found(list(stirred.values())) + [p for id, p in posts.items() if id not in stirred]


def _kinds(
    visit: Visit,
    state: PageState,
    page: Page,
    old: Page | None,
    found: Comparison | None,
    ids: list[str],
    known: dict[str, PageState],
    board: Board,
) -> dict[int, Kind]:
    """What each unknown row is. One that is noise, or is denied, is left out."""
    rows = page.listing.rows
    unknown = [n for n, id in enumerate(ids) if id not in known and not visit.scope.denies(rows[n].url)]
    if not unknown or old is None or found is None:
        return dict.fromkeys(unknown, "baseline")
    there_before = set(post_ids(visit, state, old.listing.rows, board)[0])
    slid, start = set[int](), 0
    for posts in page.listing.lists:
        anchors = {
            n for n in range(len(posts.rows)) if ids[start + n] in known or ids[start + n] in there_before
        }
        slid |= {start + n for n in slid_in(posts.rows, anchors, paged=bool(page.listing.next) and not start)}
        start += len(posts.rows)
    return {
        n: "baseline" if n in slid or ids[n] in there_before else "new"
        for n in unknown
        if ids[n] in there_before or not (found.quiet or n in found.muted_rows)
    }


def _stirred(
    visit: Visit, board: PageState, post: PageState, row: Row, edits: list[Edit], was_listed: bool
) -> PageState | None:
    """A known post made due, if its row changed or it can now be fetched."""
    version = digest(board.body, json.encode(edits)) if edits else ""
    fresh = replace(post, row=row, link=row.link, url=row.url, root=board.root, depth=board.depth + 1, due=0)
    if edits and version != post.row_version:
        return replace(fresh, row_edits=[*post.row_edits, *edits], row_version=version)
    moved = post.root not in visit.starts or post.depth > fresh.depth or not was_listed
    readdressed = board_key(post.url) != board_key(row.url)
    if visit.scope.has_post(fresh) and (moved or readdressed or post.due == due.NEVER):
        return fresh
    return None
