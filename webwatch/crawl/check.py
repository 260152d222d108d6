"""One check of a page or post, the cheapest answer first: 304, the same bytes, then an examination."""

from collections.abc import AsyncIterator
from time import time

from msgspec.structs import replace
from scrapy.http import Response

from webwatch.changes import decide, due
from webwatch.crawl.client import require_success, validators
from webwatch.crawl.failures import FetchError
from webwatch.crawl.follow import Output, backlog, follow, row_record
from webwatch.crawl.frontier import Turn
from webwatch.crawl.session import Session
from webwatch.items import Checked
from webwatch.model.base import Body, digest
from webwatch.model.state import PageState


async def check(session: Session, turn: Turn, response: Response) -> AsyncIterator[Output]:
    """Yields the page's own item, and the checks that follow from it once they are stored as due."""
    visit, mode = turn.visit, session.mode
    if turn.state.role == "start" and response.url != turn.state.url:
        visit.scope.add(response.url)
    state, same = _answered(turn, response)
    onward, bodies = list[PageState](), list[Body]()
    if not same or state.attachments or state.row_edits or state.misses >= decide.MISSES_TO_REMOVE:
        from webwatch.crawl.examination import Examination

        async with session.desk:
            state, onward, bodies = await Examination(session, turn, state).run(None if same else response)
    state.misses = 0
    if state.board:
        visit.listed.update(state.board.rows)
        visit.moved[state.id] = state.board.moved
    for page in onward:
        for output in follow(visit, page, mode):
            yield output
    yield _item(turn, state, bodies)
    if state.board and (state.board.overflow or state.id in visit.catch_ups):
        from webwatch.crawl.paging import page_back

        async for page in page_back(session, visit, state):
            for output in follow(visit, page, mode):
                yield output
    if state.role == "start":
        for output in backlog(visit, state.id, mode):
            yield output


def failed(turn: Turn, error: Exception) -> Checked:
    """The baseline stays as it was. A post that has no record yet gets one from its row."""
    state = replace(turn.state, checked=time(), error=str(error))
    if isinstance(error, FetchError) and error.status in (404, 410) and state.role != "start":
        state = decide.missing(state, state.checked, moved=turn.visit.moved.get(state.root, 0))
    elif state.misses < decide.MISSES_TO_REMOVE:
        state.misses = 0
    return _item(turn, state if state.pending else row_record(turn.visit, state), [])


def _answered(turn: Turn, response: Response) -> tuple[PageState, bool]:
    """A copy of the state that has the response's validators, and whether the page is plainly as it was."""
    before, now = turn.state, time()
    if response.status == 304 and turn.conditional:
        return replace(before, checked=now, trusted=before.trusted + 1), True
    require_success(response)
    received = digest(response.body)
    state = replace(
        before, checked=now, fetched=now, error="", trusted=0, received=received, **validators(response)
    )
    return state, received == before.received and not (turn.survey or due.needs_body(before))


def _item(turn: Turn, state: PageState, bodies: list[Body]) -> Checked:
    state.due = due.next_check(state, state.checked, listed=state.id in turn.visit.listed)
    turn.visit.count(state)
    return Checked(turn.visit, state, bodies)
