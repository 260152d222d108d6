"""From a page that is due to the request that checks it or, for a post that cannot be fetched, its record."""

from collections.abc import Iterator
from time import time

from msgspec.structs import replace
from scrapy import Request

from webwatch import urls
from webwatch.changes import decide, due
from webwatch.config.schema import Mode
from webwatch.crawl.frontier import Turn
from webwatch.crawl.visit import Visit
from webwatch.items import Checked
from webwatch.model.state import PageState

Output = Request | Checked


def backlog(visit: Visit, root: str, mode: Mode) -> Iterator[Output]:
    """The known pages behind a start page that has answered, those that waited longest first."""
    for state in sorted(visit.backlog.pop(root, []), key=lambda state: state.checked):
        if state.role == "post" or (
            state.depth <= (visit.site.depth or 0) and visit.scope.has_page(state.url)
        ):
            yield from follow(visit, state, mode)


def follow(visit: Visit, state: PageState, mode: Mode) -> Iterator[Output]:
    if state.role == "post" and not visit.scope.has_post(state):
        if state.due <= time() and not state.pending and visit.claim(state):
            yield Checked(visit, replace(row_record(visit, state), due=due.NEVER))
    elif state.role == "start" or _visited_in(mode, state):
        yield _bare_request(visit, state, mode)


def row_record(visit: Visit, state: PageState) -> PageState:
    from webwatch.changes.existence import mentions_keywords

    if state.row and not (
        state.change or mentions_keywords(visit.site, f"{state.row.title} {state.row.text}")
    ):
        return replace(state, row_edits=[])
    return decide.from_row(state, time())


def _visited_in(mode: Mode, state: PageState) -> bool:
    if mode in ("refresh", "discover") and state.empty and not state.leads_on:
        return False
    return mode != "refresh" or bool(state.body)


def _bare_request(visit: Visit, state: PageState, mode: Mode) -> Request:
    """For the URL middleware to judge. The one that is sent is made when its turn comes."""
    assert state.link
    now = time()
    survey = mode == "full" or due.needs_survey(state, visit.rules, now)
    conditional = (
        bool(state.etag or state.modified)
        and due.trusts_validators(state, now)
        and not (survey or due.needs_body(state) or visit.health.stale_validators)
    )
    meta = {
        "turn": Turn(visit, state, urls.host(state.link.url), survey, conditional),
        "deltafetch_key": state.id,
        "deltafetch_enabled": mode == "auto" and state.role == "post",
        "verbatim_url": True,
    }
    return Request(state.link.url, meta=meta)


def request_for(turn: Turn) -> Request:
    state, conditional = turn.state, turn.conditional
    assert state.link
    return turn.visit.client.request(
        state.link,
        referer=state.referer,
        etag=state.etag if conditional else "",
        modified=state.modified if conditional else "",
        turn=turn,
    )
