"""The costly part of a check: reading and comparing the page, finding what it leads to, its attachments."""

from datetime import UTC, datetime

from msgspec.structs import replace
from scrapy.http import Response

from webwatch.changes import decide
from webwatch.changes.compare import Comparison, compare
from webwatch.changes.due import needs_body
from webwatch.changes.existence import holds_information, mentions_keywords
from webwatch.changes.placeholder import vet
from webwatch.changes.redirects import is_stray
from webwatch.crawl import links
from webwatch.crawl.boards import FirstPage
from webwatch.crawl.client import encoding
from webwatch.crawl.failures import Strayed
from webwatch.crawl.files import check_files
from webwatch.crawl.frontier import Turn
from webwatch.crawl.reading import read
from webwatch.crawl.session import Session
from webwatch.model.base import Body, digest
from webwatch.model.changes import Change, Edit
from webwatch.model.state import PageState
from webwatch.pages.page import Page
from webwatch.store import bodies


class Examination:
    """`state` is a copy that becomes the page's next state. Nothing of it is kept if the check fails."""

    def __init__(self, session: Session, turn: Turn, state: PageState) -> None:
        self.ledger, self.desk = session.ledger, session.desk
        self.visit, self.before, self.survey = turn.visit, turn.state, turn.survey
        self.state, self.now = state, state.checked
        self.hint = state.row.title if state.row else ""
        self.page: Page | None = None
        """As it is now, unless its content is plainly what it was."""
        self.comparison: Comparison | None = None
        """None also if the page has no baseline."""
        self.bodies: list[Body] = []

    async def run(self, response: Response | None) -> tuple[PageState, list[PageState], list[Body]]:
        """The next state, the pages that are due because of it, and the bodies to keep.

        With no response, the page itself is as it was.
        """
        onward: list[PageState] = []
        if response and (page := await self._read(response)):
            self.comparison = found = await self._compare(page, partial="partial" in response.flags)
            self.page = found.new if found else page
            if not (found and found.held):
                onward = await self._discover(self.page)
        edits = await self._page_edits()
        if changed := self._changed:
            self.bodies.append(bodies.pack(changed.source))
            self.state.body = self.bodies[0].id
        edits, texts = await self._with_files(edits)
        await self._record(edits, texts)
        return self.state, onward, self.bodies

    @property
    def _changed(self) -> Page | None:
        """The page, if it becomes the baseline."""
        found = self.comparison
        return None if found and (found.quiet or found.held) else self.page

    async def _read(self, response: Response) -> Page | None:
        """None if only its code differs from the last check's, and then the baseline need not be read."""
        client, before, state = self.visit.client, self.before, self.state
        source = self.visit.repair(client.source(response))
        frames = self.survey or before.framed or bool(before.error)
        page, state.framed = await read(client, self.desk, source, hint=self.hint, frames=frames)
        state.rendered, state.content = client.site.render, digest(page.bare)
        return page if state.content != before.content or self.survey or needs_body(before) else None

    async def _compare(self, new: Page, *, partial: bool) -> Comparison | None:
        before, state = self.before, self.state
        old = await self._baseline() if before.rendered == state.rendered else None
        asked = state.link.url if state.link else state.url
        if is_stray(asked, new, old, referer=state.referer, is_board=bool(state.board)):
            raise Strayed(f"it redirects to {new.source.url}; if it has moved there, watch that address")
        if old is None:
            vet(new)
            return None
        found = compare(old, new, state.history, as_post=state.role == "post", partial=partial)
        state.history = found.history
        if found.muted:
            state.muted, state.muted_at = found.muted, self.now
        if found.notice:
            self.visit.note(f"{state.url}: {found.notice}")
        same_validators = (before.etag, before.modified) == (state.etag, state.modified)
        if before.trusted and same_validators and not found.quiet:
            self.visit.health.stale_validators = True
        return found

    async def _baseline(self) -> Page | None:
        """The kept body under today's rules, so that a change of rules is never a change of the page."""
        source = await self.ledger.source(self.state.body) if self.state.body else None
        if source is None:
            return None
        if own := encoding(self.visit.site):
            source = replace(source, encoding=own)
        return Page(source, self.visit.site, datetime.fromtimestamp(self.before.fetched, UTC), self.hint)

    async def _discover(self, page: Page) -> list[PageState]:
        visit, state = self.visit, self.state
        afresh = bool(self._changed) or self.survey
        onward = []
        if (afresh or state.reread) and self._lists_posts(page):
            onward += await FirstPage(self.ledger, visit, state, page, self.before).posts(self.comparison)
        if state.depth < (visit.site.depth or 0):
            if afresh:
                state.dead_end = links.is_dead_end(visit, state, page)
            if not state.dead_end:
                onward += await links.linked_pages(self.ledger, visit, state, page, self.comparison)
        state.leads_on |= bool(onward)
        if self.survey:
            state.rules, state.surveyed = visit.rules, self.now
        return onward

    def _lists_posts(self, page: Page) -> bool:
        state = self.state
        if state.role == "post":
            return False
        return bool(state.board or ((state.role == "start" or page.kind == "list") and page.listing.rows))

    async def _page_edits(self) -> list[Edit]:
        state, page = self.state, self._changed
        if page is None:
            return []
        if self.comparison:
            return self.comparison.edits
        damaged = state.body and not state.board and self.before.rendered == state.rendered
        earlier = await self._last_record() if damaged else None  # its text must do for the kept body
        return decide.line_edits(earlier.text, page.article.text) if earlier else []

    async def _with_files(self, edits: list[Edit]) -> tuple[list[Edit], dict[str, str]]:
        """Check the attachments. Returns the edits with those that were replaced, and the new texts."""
        state, before, page = self.state, self.state.attachments, self.page
        if page and (self._changed or self.survey):
            is_post = state.role == "post" or page.kind == "post"
            state.attachments = page.article.attachments if is_post else []
        if not state.attachments or self.visit.site.depth == 0:
            return edits, {}
        conditional = not (self.survey or self.visit.health.stale_validators)
        async with self.desk.away():
            state.attachments, texts, packed = await check_files(
                self.visit, state.attachments, before, state.url, conditional=conditional
            )
        self.bodies += packed
        gone = {file.text for file in before} - {file.text for file in state.attachments} - {""}
        olds = await self.ledger.call(lambda store: bodies.texts(store, gone)) if gone else {}
        replaced = decide.replaced_files(before, state.attachments, texts | olds)
        return decide.without_relinked(edits, before, state.attachments) + replaced, texts

    async def _record(self, edits: list[Edit], texts: dict[str, str]) -> None:
        """Give the state the record that this check calls for, if any."""
        state = self.state
        first = bool(self.page) and not self.comparison
        owed_came = state.owed and bool(first or edits or texts)
        if (state.row_edits and not edits) or (state.owed and edits):
            edits, state.row_edits = decide.untold(edits, state.row_edits, await self._last_record())
        edited, returned = bool(edits or state.row_edits), state.misses >= decide.MISSES_TO_REMOVE
        if not (first or edited or owed_came or returned or (state.empty and self.survey)):
            return
        page = self._changed or (self.comparison.old if self.comparison else await self._baseline())
        if page is None:
            state.rules = ""  # the kept body is lost, so the next check reads the page afresh
            return
        was_empty, state.empty = state.empty or not state.change, not self._is_informative(page, texts)
        if state.empty and was_empty:
            state.row_edits, state.owed = [], decide.lacks_a_file(state)
        elif owed_came and not edited and (earlier := await self._last_record()):
            self.state = decide.filled_in(state, page, earlier)
        else:
            first |= owed_came and was_empty
            self.state = decide.from_page(state, page, edits, self.now, first=first)

    async def _last_record(self) -> Change | None:
        id = self.state.change
        return (await self.ledger.call(lambda store: store.get(Change, [id]))).get(id)

    def _is_informative(self, page: Page, texts: dict[str, str]) -> bool:
        if self.state.role == "post":
            whole = "\n".join([self.hint, page.title, page.article.text, *texts.values()])
            return bool(self.state.change) or mentions_keywords(self.visit.site, whole)
        return self.state.role == "start" or holds_information(page)
