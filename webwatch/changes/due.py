"""When a page is checked again, and how much may be taken on trust."""

from datetime import UTC, datetime

from webwatch.model.state import PageState

DAY = 86_400.0
MONTH = 30 * DAY
NEVER = 1e12
MAX_TRUSTED = 10
"""After so many answers of 304 in a row, or a day of them, the body is asked for outright."""


def next_check(state: PageState, now: float, *, listed: bool) -> float:
    """When a page that was checked just now is due. `listed` says that it is on its list's first page.

    A post is due when the time since its last check is a quarter of its age, which is a third of its age now.
    """
    if state.role == "start" or state.misses == 1 or state.history.unsettled:
        return 0
    if state.misses > 1:
        return now + min(MONTH, (now - max(state.seen, state.changed)) / 3)
    if state.role == "page":
        return _next_page_check(state, now)
    if listed or state.owed or not state.body:
        return now + min(DAY if listed else MONTH, (now - max(state.seen, state.changed)) / 3)
    return now + min(MONTH, max(DAY, (now - _posted(state)) / 3))


def _next_page_check(state: PageState, now: float) -> float:
    """An ordinary page is checked in every crawl. Those that would pile up are backed off after an hour."""
    if state.fleeting and state.alias:
        return NEVER
    age = now - (max(state.seen, state.fetched) if state.error else max(state.seen, state.changed))
    return now + min(MONTH, age / 3) if (state.alias or state.fleeting or state.error) and age > 3600 else 0


def _posted(state: PageState) -> float:
    if not (state.row and state.row.published):
        return state.seen
    posted = datetime.fromisoformat(state.row.published)
    return posted.replace(tzinfo=posted.tzinfo or UTC).timestamp()


def needs_survey(state: PageState, rules: str, now: float) -> bool:
    """Whether it must be read in full, links and rows too, whatever has changed."""
    return state.rules != rules or now - state.surveyed >= MONTH


def needs_body(state: PageState) -> bool:
    """Whether equal bytes would not show that nothing has changed."""
    return state.framed or state.rendered or state.reread or state.history.unsettled or bool(state.error)


def trusts_validators(state: PageState, now: float) -> bool:
    return state.trusted < MAX_TRUSTED and now - state.fetched < DAY
