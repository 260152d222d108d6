"""One check of a page or post, the cheapest answer first: 304, the same bytes, only noise, then the rest."""

from collections.abc import AsyncIterator
from datetime import UTC, datetime
from time import time

from msgspec.structs import replace
from scrapy.http import Response

from webwatch.changes import decide, due
from webwatch.changes.compare import Comparison, compare
from webwatch.changes.existence import holds_information, mentions_keywords
from webwatch.changes.placeholder import vet
from webwatch.crawl import boards, links
from webwatch.crawl.client import encoding, validators
from webwatch.crawl.failures import FetchError
from webwatch.crawl.files import check_files
from webwatch.crawl.follow import Output, backlog, follow, row_record
from webwatch.crawl.frontier import Turn
from webwatch.crawl.reading import read
from webwatch.crawl.session import Session
from webwatch.items import Checked
from webwatch.model.base import Body, digest
from webwatch.model.changes import Change, Edit
from webwatch.model.state import PageState
from webwatch.pages.page import Page
from webwatch.store import bodies


class Check:
    """`state` is a copy that becomes the page's next state. Nothing of it is kept if the check fails."""

    def __init__(self, session: Session, turn: Turn) -> None:
        self.session, self.ledger, self.turn, self.visit = session, session.ledger, turn, turn.visit
        self.now = time()
        self.state = replace(turn.state, checked=self.now, error="")
        self.hint = turn.state.row.title if turn.state.row else ""
        self.old: Page | None = None
        self.new: Page | None = None
        self.comparison: Comparison | None = None
        self.bodies: list[Body] = []

    async def run(self, response: Response) -> AsyncIterator[Output]:
        """Yields its own item, and the checks that follow from it once they are stored as due."""
        visit, state, mode = self.visit, self.state, self.session.mode
        if state.role == "start" and response.url != state.url:
            visit.scope.add(response.url)
        await self._observe(response)
        onward: list[PageState] = []
        if self.new and not (self.comparison and self.comparison.held):
            onward = await self._discover(self.new)
        await self._decide()
        state = self.state
        visit.listed.update(state.board.rows if state.board else ())
        for page in onward:
            for output in follow(visit, page, mode):
                yield output
        yield self._item(replace(state, misses=0))
        if state.board:
            async for page in boards.page_back(self.ledger, visit, state):
                for output in follow(visit, page, mode):
                    yield output
        if state.role == "start":
            for output in backlog(visit, state.id, mode):
                yield output

    def failed(self, error: Exception) -> Checked:
        """The baseline stays as it was. A post that has no record yet gets one from its row."""
        state = replace(self.turn.state, checked=self.now, error=str(error))
        if isinstance(error, FetchError) and error.status in (404, 410) and state.role != "start":
            state = decide.missing(state, self.now)
        elif state.misses < decide.MISSES_TO_REMOVE:
            state.misses = 0
        if not state.pending:
            state = row_record(self.visit, state)
        self.bodies = []
        return self._item(state)

    def _item(self, state: PageState) -> Checked:
        state.due = due.next_check(state, self.now, listed=state.id in self.visit.listed)
        self.visit.count(state)
        return Checked(self.visit, state, self.bodies)

    async def _observe(self, response: Response) -> None:
        """Read and compare the page, unless the response shows that it is as it was."""
        turn, state, site = self.turn, self.state, self.visit.site
        if response.status == 304 and turn.conditional:
            state.trusted += 1
            return
        if not 200 <= response.status < 300:
            raise FetchError.of_status(response.status)
        known = validators(response)
        state.etag, state.modified, state.trusted = known["etag"], known["modified"], 0
        state.fetched, state.received = self.now, digest(response.body)
        if state.received == turn.state.received and not (turn.survey or due.needs_body(turn.state)):
            return
        source = self.visit.repair(self.visit.client.source(response))
        frames = turn.survey or state.framed or bool(turn.state.error)
        self.new, state.framed = await read(self.visit.client, source, hint=self.hint, frames=frames)
        self.old = await self._baseline() if state.rendered == site.render else None
        state.rendered = site.render
        if self.old is None:
            vet(self.new)
            return
        self.comparison = found = compare(
            self.old,
            self.new,
            state.history,
            as_post=state.role == "post",
            partial="partial" in response.flags,
        )
        state.history = found.history
        if found.muted:
            state.muted, state.muted_at = found.muted, self.now
        if found.notice:
            self.visit.notes[f"{state.url}: {found.notice}"] = None
        if not found.quiet and self._validators_lied():
            self.visit.health.stale_validators = True

    def _validators_lied(self) -> bool:
        before, state = self.turn.state, self.state
        kept = (before.etag, before.modified) == (state.etag, state.modified)
        return kept and before.trusted > 0 and not state.framed and not state.rendered

    async def _baseline(self) -> Page | None:
        """The kept body under today's rules, so that a change of rules is never a change of the page."""
        source = await self.ledger.source(self.state.body) if self.state.body else None
        if source is None:
            return None
        if own := encoding(self.visit.site):
            source = replace(source, encoding=own)
        return Page(source, self.visit.site, datetime.fromtimestamp(self.turn.state.fetched, UTC), self.hint)

    @property
    def _differs(self) -> bool:
        """Whether what was read becomes the baseline."""
        found = self.comparison
        return self.new is not None and not (found and (found.quiet or found.held))

    async def _discover(self, page: Page) -> list[PageState]:
        visit, state, survey = self.visit, self.state, self.turn.survey
        onward = []
        due_rows = state.role != "post" and (self._differs or survey or state.reread)
        if due_rows and (state.role == "start" or state.board or page.kind == "list"):
            onward += await boards.first_page(self.ledger, visit, state, page, self.old, self.comparison)
        if state.depth < (visit.site.depth or 0):
            if self._differs or survey:
                state.dead_end = links.is_dead_end(visit, state, page)
            if not state.dead_end:
                onward += await links.linked_pages(self.ledger, visit, state, page, self.old)
        if survey:
            state.rules, state.surveyed = visit.rules, self.now
        return onward

    async def _decide(self) -> None:
        state, new = self.state, self.new
        edits = list(self.comparison.edits) if self.comparison and self._differs else []
        first = new is not None and self.old is None
        if new and first and state.body and self.turn.state.rendered == state.rendered:
            earlier = await self._last_record()  # the kept body is damaged, so its text must do
            edits = decide.line_edits(earlier.text, new.article.text) if earlier else []
        if new and self._differs:
            self.bodies.append(bodies.pack(new.source))
            state.body = self.bodies[0].id
        replaced, texts = await self._files()
        edits += replaced
        arrived = state.owed and (first or any(file.text in texts for file in state.attachments))
        returned = state.misses >= decide.MISSES_TO_REMOVE
        if not (
            first or edits or state.row_edits or arrived or returned or (state.empty and self.turn.survey)
        ):
            return
        page = new if new and self._differs else self.old or await self._baseline()
        if page is None:
            state.rules = ""  # the kept body is lost, so the next check reads the page afresh
            return
        was_empty, state.empty = state.empty or not state.change, not self._informative(page, texts)
        if state.empty and was_empty:
            state.row_edits = []
            return
        if arrived and not (edits or state.row_edits) and (earlier := await self._last_record()):
            self.state = decide.filled_in(state, page, earlier)
        else:
            self.state = decide.from_page(state, page, edits, self.now, first=first)

    async def _last_record(self) -> Change | None:
        id = self.state.change
        return (await self.ledger.call(lambda store: store.get(Change, [id]))).get(id)

    def _informative(self, page: Page, texts: dict[str, str]) -> bool:
        if self.state.role == "post":
            whole = "\n".join([self.hint, page.title, page.article.text, *texts.values()])
            return bool(self.state.change) or mentions_keywords(self.visit.site, whole)
        return self.state.role == "start" or holds_information(page)

    async def _files(self) -> tuple[list[Edit], dict[str, str]]:
        """Check the attachments. Returns those that were replaced, and the texts that are new."""
        state, before = self.state, self.state.attachments
        files = before
        if self.new and (self._differs or self.turn.survey):
            files = self.new.article.attachments if state.role == "post" or self.new.kind == "post" else []
        if not files or self.visit.site.depth == 0:
            state.attachments = files
            return [], {}
        conditional = not (self.turn.survey or self.visit.health.stale_validators)
        state.attachments, texts, packed = await check_files(
            self.visit, files, before, state.url, conditional=conditional
        )
        self.bodies += packed
        gone = {file.text for file in before} - {file.text for file in state.attachments} - {""}
        olds = (
            await self.ledger.call(lambda store: {id: bodies.text(store, id) for id in gone}) if gone else {}
        )
        return decide.replaced_files(before, state.attachments, texts | olds), texts
