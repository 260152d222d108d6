"""The costly part of a check: reading and comparing the page, finding what it leads to, its attachments."""

from datetime import UTC, datetime

from msgspec.structs import replace
from scrapy.http import Response

from webwatch.changes import decide
from webwatch.changes.compare import Comparison, compare
from webwatch.changes.due import needs_body
from webwatch.changes.existence import holds_information, mentions_keywords
from webwatch.changes.placeholder import SHELL, vet
from webwatch.changes.strays import is_stray
from webwatch.crawl import links
from webwatch.crawl.boards import FirstPage
from webwatch.crawl.client import encoding
from webwatch.crawl.failures import Strayed
from webwatch.crawl.files import check_files
from webwatch.crawl.frontier import Turn
from webwatch.crawl.reading import read
from webwatch.crawl.session import Session
from webwatch.model.base import Body
from webwatch.model.changes import Change, Edit
from webwatch.model.state import PageState
from webwatch.pages.page import Page
from webwatch.store import bodies


class Examination:
    """`state` is a copy that becomes the page's next state. Nothing of it is kept if the check fails."""

    def __init__(self, session: Session, turn: Turn, state: PageState) -> None:
        self.ledger, self.desk, self.turn, self.visit = session.ledger, session.desk, turn, turn.visit
        self.state, self.now = state, state.checked
        self.hint = state.row.title if state.row else ""
        self.old: Page | None = None
        self.new: Page | None = None
        self.comparison: Comparison | None = None
        self.bodies: list[Body] = []

    async def run(self, response: Response | None) -> tuple[PageState, list[PageState], list[Body]]:
        """The next state, the pages that are due because of it, and the bodies to keep.

        With no response, the page itself is as it was.
        """
        onward: list[PageState] = []
        page = response and await self._read(response)
        if response and page and not self._has_same_content(page):
            self.new, self.state.content = page, page.content
            await self._compare(self.new, partial="partial" in response.flags)
            if not (self.comparison and self.comparison.held):
                onward = await self._discover(self.new)
        await self._decide()
        if self.new and self._differs:
            self.desk.sweep(len(self.new.source.body))
        return self.state, onward, self.bodies

    async def _read(self, response: Response) -> Page:
        client, before = self.visit.client, self.turn.state
        source = self.visit.repair(client.source(response))
        frames = self.turn.survey or before.framed or bool(before.error)
        page, self.state.framed = await read(client, self.desk, source, hint=self.hint, frames=frames)
        self.state.rendered = client.site.render
        return page

    def _has_same_content(self, page: Page) -> bool:
        """Then the baseline need not be read. Selectors see attributes, so their sites are compared."""
        site, before = self.visit.site, self.turn.state
        selective = site.select or site.ignore or site.fields
        return not (selective or self.turn.survey or needs_body(before)) and page.content == before.content

    async def _compare(self, new: Page, *, partial: bool) -> None:
        before, state = self.turn.state, self.state
        self.old = await self._baseline() if before.rendered == state.rendered else None
        asked = state.link.url if state.link else state.url
        if is_stray(asked, new, self.old, referer=state.referer, is_board=bool(state.board)):
            raise Strayed(f"it redirects to {new.source.url}; if it has moved there, watch that address")
        if self.old is None:
            vet(new)
            return
        found = compare(self.old, new, state.history, as_post=state.role == "post", partial=partial)
        self.comparison, state.history = found, found.history
        if found.muted:
            state.muted, state.muted_at = found.muted, self.now
        if found.notice:
            self.visit.notes[f"{state.url}: {found.notice}"] = None
        same_validators = (before.etag, before.modified) == (state.etag, state.modified)
        if before.trusted and same_validators and not found.quiet:
            self.visit.health.stale_validators = True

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
        if due_rows and (
            state.board or (page.listing.rows and (state.role == "start" or page.kind == "list"))
        ):
            was_bare = SHELL in self.turn.state.error and not state.rendered
            listed = FirstPage(self.ledger, visit, state, page, was_bare=was_bare)
            onward += await listed.posts(self.old, self.comparison)
        if state.depth < (visit.site.depth or 0):
            if self._differs or survey:
                state.dead_end = links.is_dead_end(visit, state, page)
            if not state.dead_end:
                onward += await links.linked_pages(self.ledger, visit, state, page, self.old, self.comparison)
        state.leads_on |= bool(onward)
        if survey:
            state.rules, state.surveyed = visit.rules, self.now
        return onward

    async def _decide(self) -> None:
        state, new = self.state, self.new
        edits = list(self.comparison.edits) if self.comparison and self._differs else []
        first = new is not None and self.old is None
        if new and first and state.body and not state.board and self.turn.state.rendered == state.rendered:
            earlier = await self._last_record()  # the kept body is damaged, so its text must do
            edits = decide.line_edits(earlier.text, new.article.text) if earlier else []
        if new and self._differs:
            self.bodies.append(bodies.pack(new.source))
            state.body = self.bodies[0].id
        files = state.attachments
        replaced, texts = await self._files()
        edits = decide.without_relinked(edits, files, state.attachments) + replaced
        arrived = state.owed and bool(first or edits or texts)
        if (state.row_edits and not edits) or (state.owed and edits):
            edits, state.row_edits = decide.untold(edits, state.row_edits, await self._last_record())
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
            state.row_edits, state.owed = [], decide.lacks_a_file(state)
            return
        if arrived and not (edits or state.row_edits) and (earlier := await self._last_record()):
            self.state = decide.filled_in(state, page, earlier)
        else:
            self.state = decide.from_page(
                state, page, edits, self.now, first=first or (arrived and was_empty)
            )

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
        async with self.desk.away():
            state.attachments, texts, packed = await check_files(
                self.visit, files, before, state.url, conditional=conditional
            )
        self.bodies += packed
        gone = {file.text for file in before} - {file.text for file in state.attachments} - {""}
        olds = (
            await self.ledger.call(lambda store: {id: bodies.text(store, id) for id in gone}) if gone else {}
        )
        return decide.replaced_files(before, state.attachments, texts | olds), texts
