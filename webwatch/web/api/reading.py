"""Changes, search and what is counted from them."""

from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from webwatch.analysis import lessons, subjects
from webwatch.analysis.concepts import MAX_RELATIONS, concepts
from webwatch.analysis.trends import Unit
from webwatch.model.base import timestamp
from webwatch.model.changes import Change, Kind
from webwatch.report import muted
from webwatch.search.find import search
from webwatch.search.results import Hit
from webwatch.search.timeline import timeline
from webwatch.store import queries
from webwatch.web import versions
from webwatch.web.api import shapes
from webwatch.web.visit import Current, Visit

MAX_LIMIT = 1000
Limit = Annotated[int, Query(ge=1, le=MAX_LIMIT)]

router = APIRouter(prefix="/api", tags=["Reading"], responses={"4XX": {"model": shapes.Failure}})


@router.get("/changes", response_model=shapes.Changes)
def list_changes(
    visit: Current,
    site: str = "",
    subject: str = "",
    kind: Annotated[list[Kind] | None, Query()] = None,
    page: str = "",
    unread: bool = False,
    since: datetime | None = None,
    cursor: str = "",
    limit: Limit = 50,
) -> Response:
    """Changes, newest first. Baselines come only with `kind`, or in the history of a `page`."""
    found, older = visit.changes(
        limit,
        site=site,
        subject=subject,
        kind=kind or (queries.EVERY_KIND if page else None),
        page=page,
        unread=unread,
        since=timestamp(visit.say.seconds(since)) if since else "",
        cursor=cursor,
    )
    return visit.json({"changes": [_change(visit, change) for change in found], "next": older or None})


@router.get("/changes/{id}", response_model=shapes.Change)
def get_change(visit: Current, id: str) -> Response:
    """One change."""
    return visit.json(_change(visit, visit.change(id)))


@router.patch("/changes/{id}", response_model=shapes.Change)
def edit_change(visit: Current, id: str, edit: shapes.ChangeEdit) -> Response:
    """Mark it as read or unread, or correct its subjects, which teaches the classifier."""
    if edit.subjects is not None:
        lessons.correct(visit.store, visit.config, visit.change(id).id, edit.subjects)
    if edit.read is not None:
        visit.marks.mark(visit.change(id), edit.read)
    return get_change(visit, id)


@router.get("/compare", response_model=shapes.Comparison)
def compare_versions(visit: Current, old: str, new: str) -> Response:
    """The edits between two versions of a page, given as the ids of their changes."""
    edits, noise = versions.compared(visit, visit.change(old), visit.change(new))
    return visit.json({"edits": edits, "muted": noise})


@router.get("/muted", response_model=list[shapes.MutedPage])
def list_muted(visit: Current, site: str = "", limit: Limit = 50) -> Response:
    """The edits that were taken for noise."""
    return visit.json(list(map(muted.exported, muted.muted_pages(visit.store, site=site, limit=limit))))


@router.get("/search", response_model=shapes.Results)
def find(visit: Current, q: str, limit: Limit = 20, cursor: str = "") -> Response:
    """Pages, posts, attachments and social posts, newest first."""
    found = search(visit.store, q, limit=limit, cursor=cursor or None, timezone=visit.say.zone.key)
    return visit.json({"results": [_hit(visit, hit) for hit in found.hits], "next": found.cursor})


@router.get("/timeline")
def count_results(visit: Current, q: str) -> Response:
    """A search's results on each of the `days`, and whether those counts are `exact` and `complete`."""
    return visit.json(timeline(visit.store, q, timezone=visit.say.zone.key))


@router.get("/trends")
def count_keywords(
    visit: Current,
    word: Annotated[list[str] | None, Query()] = None,
    days: int = 30,
    by: Unit = "day",
    site: str = "",
) -> Response:
    """The `periods`, and `lines` with each word's count in them. With no word, the top keywords."""
    return visit.json(visit.trends(word or [], days, by, site))


@router.get("/concepts")
def list_concepts(
    visit: Current,
    site: str = "",
    threshold: int = 1,
    limit: Annotated[int, Query(ge=1, le=MAX_RELATIONS)] = 50,
) -> Response:
    """The `relations` between keywords, and whether a newer map is `drawing`."""
    drawing = visit.desk.mapper.draw(visit.config, site and visit.site(site).name)
    return visit.json(
        {"relations": concepts(visit.store, site or None, threshold, limit), "drawing": drawing}
    )


@router.get("/subjects", response_model=list[str])
def list_subjects(visit: Current) -> Response:
    """The subjects in force."""
    return visit.json(subjects.names(visit.config))


def _change(visit: Visit, change: Change) -> dict[str, Any]:
    return change.exported() | {"page": change.page, "read": visit.marks.is_read(change)}


def _hit(visit: Visit, hit: Hit) -> dict[str, Any]:
    """A snippet could end in the middle of a secret, so one from a text that holds any is not used."""
    whole = hit.snippet.text if hit.attachment else hit.text
    masked = visit.mask(whole)
    return hit.exported() | ({} if masked == whole else {"snippet": masked[:200], "highlights": []})
