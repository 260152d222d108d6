"""One change, a page's history, and two of its versions compared."""

from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Response

from webwatch.analysis import lessons, subjects
from webwatch.model.state import PageState
from webwatch.store import queries
from webwatch.web import versions
from webwatch.web.rendering import address
from webwatch.web.visit import Current

PAGE = 50

router = APIRouter()


@router.get("/changes/{id}")
def change(visit: Current, id: str) -> Response:
    found = visit.change(id)
    headers = visit.request.headers
    opened = headers.get("sec-fetch-dest") in (None, "document") and "sec-purpose" not in headers
    if opened and not visit.marks.is_read(found):
        visit.marks.mark(found, read=True)
    return visit.page(
        "change.html",
        change=found,
        versions=queries.count_changes(visit.store, page=found.page, kind=queries.EVERY_KIND),
        subjects=subjects.names(visit.config),
    )


@router.post("/changes/{id}/read")
def mark(visit: Current, id: str, read: Annotated[bool, Form()], leave: bool = False) -> Response:
    visit.marks.mark(visit.change(id), read)
    return visit.go("/") if leave else visit.back()


@router.post("/changes/{id}/subjects")
def correct(visit: Current, id: str, subject: Annotated[list[str] | None, Form()] = None) -> Response:
    lessons.correct(visit.store, visit.config, visit.change(id).id, subject or [])
    return visit.go(address("/changes", id), "taught")


@router.get("/pages/{id}")
def history(visit: Current, id: str, cursor: str = "", latest: str = "") -> Response:
    found, older = visit.changes(PAGE, page=id, kind=queries.EVERY_KIND, cursor=cursor)
    state = visit.store.get(PageState, [id]).get(id)
    if not (found or state):
        raise HTTPException(404)
    return visit.page(
        "history.html",
        id=id,
        page=found[0] if found else state,
        state=state,
        changes=found,
        older=older,
        chosen=latest,
    )


@router.get("/compare")
def compare(visit: Current, old: str, new: str) -> Response:
    first, second = sorted(map(visit.change, (old, new)), key=lambda change: change.detected)
    edits, muted = versions.compared(visit, first, second)
    return visit.page("compare.html", old=first, new=second, edits=edits, muted=muted)
