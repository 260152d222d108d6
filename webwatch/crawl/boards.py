"""The posts that a list leads to on its first page."""

from msgspec import json
from msgspec.structs import replace

from webwatch.changes import due
from webwatch.changes.compare import Comparison
from webwatch.changes.placeholder import SHELL
from webwatch.changes.rows import advice, board_key, oldest_date, recognise, runs_oldest_first, slid_in
from webwatch.crawl.ledger import Ledger
from webwatch.crawl.paging import plan_paging
from webwatch.crawl.posts import new_post, post_ids
from webwatch.crawl.visit import Visit
from webwatch.model.base import digest
from webwatch.model.changes import Edit, Kind
from webwatch.model.reading import Link, Row
from webwatch.model.state import Board, PageState
from webwatch.pages.lists.identity import retitled
from webwatch.pages.page import Page


class FirstPage:
    """`state` is the list's next state, and `previous` the one that its last check left."""

    def __init__(
        self, ledger: Ledger, visit: Visit, state: PageState, page: Page, previous: PageState
    ) -> None:
        self.ledger, self.visit, self.state, self.page = ledger, visit, state, page
        self.listing, self.rows = page.listing, page.listing.rows
        self.main = self.listing.lists[0].rows if self.listing.lists else []
        self.before = state.board or Board()
        self.listed = set(self.before.rows)
        self.since = max(previous.seen, previous.fetched)
        self.was_bare = SHELL in previous.error and not (state.rendered or self.listing.next)
        """The list had no rows before, so its first ones are news."""

    async def posts(self, found: Comparison | None) -> list[PageState]:
        """Store where paging must go on, and the new and edited rows as due. Updates `state.board`."""
        state, visit = self.state, self.visit
        board = await self._identify()
        kinds = self._kinds(found, board.parameters)
        await self._plan_paging(kinds)
        posts: dict[str, PageState] = {}
        stirred: dict[str, PageState] = {}
        for n, (id, row) in enumerate(zip(self.ids, self.rows, strict=True)):
            if known := self.known.get(id):
                edits = found.row_edits.get(n, []) if found and n not in self.displaced else []
                posts.setdefault(id, replace(known, link=row.link))
                if id not in stirred and (post := self._stirred(known, row, edits)):
                    stirred[id] = post
            elif n in kinds and id not in stirred:
                stirred[id] = new_post(state, id, row, kinds[n], self.page.source.url)
        written = await self.ledger.found(list(stirred.values()))
        if any(stirred[id].row_edits for id in stirred.keys() - {post.id for post in written}):
            return await self.posts(found)  # another crawl wrote the post first, perhaps without these edits
        board.rows = [id for id in dict.fromkeys(self.ids) if id in posts or id in stirred]
        state.board = board
        state.reread = visit.site.depth != 0 and any(row.link and row.link.body for row in self.rows)
        remedy = advice(self.main) if visit.site.depth != 0 else ""
        state.note = remedy and f"{state.url}: {remedy}"
        return written + [post for id, post in posts.items() if id not in stirred]

    async def _identify(self) -> Board:
        """Find each row's post, and return what the board must remember to find them again."""
        before, rows = self.before, self.rows
        addressed, parameters = post_ids(self.visit, self.state, rows, before.parameters)
        ids = [before.renamed.get(id, id) for id in addressed]
        self.known = await self.ledger.pages({*ids, *before.rows})
        last = {id: post.row for id, post in self.known.items() if post.row and self._was_known(id)}
        self.earlier = {id: last[id] for id in before.rows if id in last}
        expected, ids = ids, recognise(rows, ids, last, before.rows)
        self.displaced = {n for n, id in enumerate(ids) if id != expected[n]}
        titles = retitled(self.earlier, dict(zip(ids, rows, strict=True)))
        self.ids = [id if id in self.known else titles.get(id, id) for id in ids]
        self.known |= await self.ledger.pages(set(self.ids) - set(addressed) - set(self.known))
        renamed = {new: id for new, id in zip(addressed, self.ids, strict=True) if new != id}
        moved = len(renamed.keys() - before.renamed.keys()) * 2 > len(rows)
        return Board(
            parameters=parameters,
            renamed=renamed,
            moved=self.state.checked if moved else before.moved,
            backfill=max(before.backfill, self.visit.site.backfill),
            overflow=self.listing.next if all(row.pinned for row in self.main) else None,
        )

    def _was_known(self, id: str) -> bool:
        """At the last check. One that a crashed or parallel crawl stored since is any part of a batch."""
        return id in self.known and (id in self.listed or self.known[id].seen < self.since)

    def _is_landmark(self, id: str) -> bool:
        """Whether the post tells that the rows below it are old.

        News does so only once it was listed: the last check may have got an older copy of the list.
        """
        return self._was_known(id) and (id in self.listed or self.known[id].kind == "baseline")

    def _kinds(self, found: Comparison | None, parameters: frozenset[str]) -> dict[int, Kind]:
        """What each unknown row is. One that is noise, or is denied, is left out."""
        rows, ids = self.rows, self.ids
        unknown = {
            n for n, id in enumerate(ids) if id not in self.known and not self.visit.scope.denies(rows[n].url)
        }
        if not unknown or not (found or self.state.board):
            return dict.fromkeys(unknown, "new" if self.was_bare else "baseline")
        olds, news = set[int](), unknown
        if found:
            earlier = set(post_ids(self.visit, self.state, found.old.listing.rows, parameters)[0])
            olds = {n for n in unknown if ids[n] in earlier}
            if not self.state.board:  # too short to be read as a list, it may have linked to some already
                linked = {Link(anchor.url) for anchor in found.old.anchors}
                olds |= {n for n in unknown if rows[n].link in linked}
            news = set() if found.quiet else unknown - olds - found.muted_rows
        start, some_left = 0, not set(ids) >= self.listed
        for posts in self.listing.lists:
            own = range(len(posts.rows))
            anchors = {n for n in own if self._is_landmark(ids[start + n]) or start + n in olds}
            if anchors:  # any other old post below them shows that the rows between did not slide in
                anchors |= {n for n in own if self._was_known(ids[start + n])}
            paged = bool(self.listing.next) and not start
            slid = slid_in(posts.rows, anchors, paged=paged) if paged or some_left else set()
            if found is None and not anchors and start:  # with no baseline, a further list may be an old one
                slid = set(own)
            olds |= {start + n for n in slid} & news
            start += len(posts.rows)
        return {n: "baseline" if n in olds else "new" for n in olds | news}

    async def _plan_paging(self, kinds: dict[int, Kind]) -> None:
        if not (link := self.listing.next):
            return
        ledger, visit, state, site = self.ledger, self.visit, self.state, self.visit.site
        ordinary = [n for n, row in enumerate(self.main) if not row.pinned]
        if runs_oldest_first(self.main):
            if not any(plan.tail for plan in visit.catch_ups.get(state.id, [])):
                await plan_paging(ledger, visit, state, link, "new" if state.board else "baseline", tail=True)
            return
        anchored = any(self._is_landmark(self.ids[n]) for n in ordinary)
        if any(kinds.get(n) == "new" for n in ordinary) and not (anchored and site.depth == 0):
            oldest = oldest_date(self.earlier.values())
            await plan_paging(ledger, visit, state, link, "new", anchored=anchored, oldest=oldest)
        wanted = site.backfill - bool(ordinary)
        if wanted and (state.board is None or site.backfill > self.before.backfill):
            await plan_paging(ledger, visit, state, link, "baseline", left=wanted)

    def _stirred(self, post: PageState, row: Row, edits: list[Edit]) -> PageState | None:
        """A known post made due, if its row changed or it can now be fetched."""
        visit, board = self.visit, self.state
        fresh = replace(
            post, row=row, link=row.link, url=row.url, root=board.root, depth=board.depth + 1, due=0
        )
        if edits:
            version = digest(json.encode(edits))
            replayed = version == post.row_version and (post.row_edits or post.changed > self.since)
            if not replayed:
                return replace(fresh, row_edits=[*post.row_edits, *edits], row_version=version)
        moved = post.root not in visit.starts or post.depth > fresh.depth or post.id not in self.listed
        readdressed = board_key(post.url) != board_key(row.url)
        if visit.scope.has_post(fresh) and (moved or readdressed or post.due == due.NEVER):
            return fresh
        return None
