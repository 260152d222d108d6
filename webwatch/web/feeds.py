"""Changes for feed readers and spreadsheets."""

from collections.abc import Iterator
from datetime import date, datetime, time
from itertools import chain, islice
from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse

from webwatch.model.base import digest, timestamp
from webwatch.model.changes import Change
from webwatch.report.spreadsheet import changes_csv
from webwatch.search.find import every_hit
from webwatch.search.results import Hit
from webwatch.store import queries
from webwatch.store.records import batches
from webwatch.web.visit import Current, Visit

ATOM = "/feed.atom"
CSV = "/changes.csv"
ENTRIES = 50
MAX_FOUND = 10_000
"""Rows in the CSV of a search."""

router = APIRouter(tags=["Feeds"])


@router.get(ATOM, response_class=Response, responses={200: {"content": {"application/atom+xml": {}}}})
def atom(
    visit: Current,
    site: str = "",
    subject: str = "",
    q: str = "",
    limit: Annotated[int, Query(ge=1, le=1000)] = ENTRIES,
) -> Response:
    """The newest changes, or search results, as an Atom feed."""
    entries = list(_chosen(visit, site, subject, q, limit))
    feed = visit.render(
        "feed.xml",
        id=digest(site, subject, q),
        title=" · ".join(filter(None, ["webwatch", site, subject, q])),
        origin=str(visit.request.base_url).rstrip("/"),
        updated=max((entry.detected for entry in entries), default=timestamp(0)),
        entries=entries,
        site=site,
        subject=subject,
        q=q,
    )
    return Response(feed, media_type="application/atom+xml; charset=utf-8")


@router.get(CSV, response_class=Response, responses={200: {"content": {"text/csv": {}}}})
def spreadsheet(
    visit: Current, site: str = "", subject: str = "", q: str = "", since: date | None = None
) -> Response:
    """Changes, or search results, as CSV that Excel opens in any language."""
    start = timestamp(visit.say.seconds(datetime.combine(since, time()))) if since else ""
    changes = _chosen(visit, site, subject, q, MAX_FOUND if q else None, start)
    first = list(islice(changes, 1))  # A failure must come before the status is sent.
    return StreamingResponse(
        changes_csv(chain(first, changes), visit.config.defaults.timezone, visit.mask),
        media_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="webwatch-{visit.say.today}.csv"'},
    )


def _chosen(
    visit: Visit, site: str, subject: str, q: str, limit: int | None, since: str = ""
) -> Iterator[Change]:
    if not q.strip():
        yield from queries.changes(visit.store, site=site, subject=subject, since=since, limit=limit)
        return
    filters = [f'{key}:"{value}"' for key, value in {"site": site, "subject": subject}.items() if value]
    query = " ".join([f"({q})", *filters]) if filters else q
    found = every_hit(visit.store, query, limit=limit or ENTRIES, timezone=visit.config.defaults.timezone)
    for hits in batches((hit for hit in found if hit.time >= since), 200):
        stored = visit.store.get(Change, [hit.id for hit in hits if hit.kind != "social"])
        yield from (stored.get(hit.id) or _as_change(hit) for hit in hits)


def _as_change(hit: Hit) -> Change:
    """A social post, in the shape that feeds and CSV are made from."""
    title = f"{hit.author}: {hit.text[:80]}"
    return Change(
        id=hit.id,
        site=hit.site,
        page="",
        url=hit.url,
        title=title,
        kind="new",
        detected=hit.time,
        text=hit.text,
    )
