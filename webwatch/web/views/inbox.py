"""The inbox, its read marks, and what was muted."""

from itertools import groupby
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Response

from webwatch.analysis import subjects
from webwatch.model.base import timestamp
from webwatch.model.state import SiteState
from webwatch.report.muted import muted_pages
from webwatch.store import queries
from webwatch.web.views.adding import welcome
from webwatch.web.visit import Current, Visit

PAGE = 40
SAMPLE = 8

router = APIRouter()


@router.get("/")
def inbox(
    visit: Current,
    show: Literal["", "unread", "earlier"] = "",
    site: str = "",
    subject: str = "",
    cursor: str = "",
) -> Response:
    kind = "baseline" if show == "earlier" else None
    found, older = visit.changes(
        PAGE, unread=show == "unread", site=site, subject=subject, kind=kind, cursor=cursor
    )
    untouched = not (found or show or site or subject or cursor)
    if untouched and not visit.config.sites:
        return welcome(visit)
    days = groupby(found, lambda change: visit.say.local(change.detected).date())
    return visit.page(
        "inbox.html",
        days=[(day, list(changes)) for day, changes in days],
        older=older,
        show=show,
        site=site,
        subject=subject,
        cursor=cursor,
        subjects=[name for name in subjects.names(visit.config) if name == subject or _is_used(visit, name)],
        now=timestamp(visit.now),
        start=_start(visit) if untouched else None,
    )


@router.get("/muted")
def muted(visit: Current, site: str = "") -> Response:
    pages = list(muted_pages(visit.store, site=site, limit=PAGE))
    return visit.page("muted.html", pages=pages, site=site, subject="", show="muted")


@router.post("/read")
def read_all(
    visit: Current,
    before: Annotated[str, Form()],
    site: Annotated[str, Form()] = "",
    subject: Annotated[str, Form()] = "",
) -> Response:
    """What has come since the page was drawn stays unread."""
    visit.marks.read_all(before, site, subject)
    return visit.back("read")


def _is_used(visit: Visit, subject: str) -> bool:
    return any(queries.changes(visit.store, subject=subject, kind=queries.EVERY_KIND, limit=1))


def _start(visit: Visit) -> dict[str, Any]:
    """Until something changes: how far the first checks have got, and what they found."""
    states = visit.store.get(SiteState, list(visit.config.sites)).values()
    return {
        "checked": sum(bool(state.checked) for state in states),
        "failing": sum(bool(state.error) for state in states),
        "posts": list(queries.changes(visit.store, kind="baseline", limit=SAMPLE)),
    }
