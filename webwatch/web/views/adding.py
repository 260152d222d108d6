"""Adding sites: the first steps, one address with a preview, and a whole list."""

from typing import Annotated, Any

from fastapi import APIRouter, File, Form, Response, UploadFile
from pydantic import BaseModel

from webwatch.config import naming
from webwatch.config.sitelists.read import ListError, SiteList
from webwatch.model.base import WebwatchError
from webwatch.web import edits, forms, versions
from webwatch.web.rendering import address
from webwatch.web.views.alerts import Destination
from webwatch.web.visit import Current, Visit

router = APIRouter()


class FirstSteps(Destination):
    addresses: str = ""
    keywords: str = ""


class NewSite(BaseModel):
    url: str = ""
    name: str = ""
    select: list[str] = []
    ignore: list[str] = []
    render: bool = False

    def table(self) -> dict[str, Any]:
        return self.model_dump(exclude_defaults=True) | {"url": self.url}


def welcome(visit: Visit, typed: FirstSteps | None = None, status: int = 200, **values: Any) -> Response:
    return visit.page("welcome.html", status, typed=typed or FirstSteps(), **{"sent": False} | values)


@router.post("/start")
def start(visit: Current, typed: Annotated[FirstSteps, Form()]) -> Response:
    """Nothing is written until all of the form is right."""
    rule: dict[str, Any] = {}
    try:
        if typed.test or typed.to.strip() or typed.keywords.strip():
            rule = {"to": typed.channels(), "match": forms.any_of(typed.keywords)}
            checked = edits.check_rule(visit, None, rule)
            if typed.test:
                edits.try_rule(visit, checked)
                return welcome(visit, typed, sent=True)
        found = _read(visit, typed.addresses.encode())
        known = set(visit.config.sites)
        names = edits.add_sites(visit, found.tables, rename=True)
        if rule:
            edits.save_rule(visit, edits.unused_rule_name(visit, typed.keywords), rule)
    except WebwatchError as error:
        return welcome(
            visit, typed, 422, problems=forms.problems(error, ("url", "match", *Destination.model_fields))
        )
    return _added(visit, "/", set(names) - known, found.notes)


@router.get("/add")
def add(visit: Current, url: str = "") -> Response:
    return visit.page("add.html", typed_url=url, addresses="")


@router.post("/add/list")
def add_list(
    visit: Current, addresses: Annotated[str, Form()] = "", file: Annotated[UploadFile | None, File()] = None
) -> Response:
    known = set(visit.config.sites)
    try:
        given = [data for data in (file.file.read() if file else b"", addresses.strip().encode()) if data]
        lists = [_read(visit, data) for data in given or [b""]]
        names = edits.add_sites(visit, [table for found in lists for table in found.tables], rename=True)
    except WebwatchError as error:
        problems = forms.problems(error, ("url",), "url")
        return visit.page(
            "add.html", 422, typed_url="", addresses=addresses, problems={"addresses": problems["url"]}
        )
    return _added(visit, "/sites", set(names) - known, [note for found in lists for note in found.notes])


@router.post("/add/preview")
def show_preview(visit: Current, typed: Annotated[NewSite, Form()]) -> Response:
    return _preview(visit, typed, {})


@router.post("/add")
def confirm(visit: Current, typed: Annotated[NewSite, Form()]) -> Response:
    known = set(visit.config.sites)
    try:
        [name] = edits.add_sites(visit, [typed.table()])
    except WebwatchError as error:
        return _preview(visit, typed, forms.problems(error, ("name",)))
    return visit.go(address("/sites", name), "known" if name in known else "added", 1)


def _preview(visit: Visit, typed: NewSite, problems: dict[str, str]) -> Response:
    try:
        site, found = edits.try_site(visit, typed.table() | {"name": ""})
    except WebwatchError as error:
        return visit.page(
            "add.html", 422, typed_url=typed.url, addresses="", problems=forms.problems(error, ("url",))
        )
    title = naming.from_title(found.record.get("title") or "")
    return visit.page(
        "preview.html",
        422 if problems else 200,
        typed=typed,
        site=site,
        name=typed.name or (naming.unused(title, visit.config.sites) if title else site.name),
        record=found.record,
        tree=versions.outline_of(visit, found.source, site),
        problems=problems,
    )


def _read(visit: Visit, data: bytes) -> SiteList:
    if not data.strip():
        raise edits.refusal("url", "Paste at least one address.")
    try:
        return edits.read_list(visit, data)
    except ListError as error:
        raise edits.refusal("url", str(error)) from None


def _added(visit: Visit, then: str, names: set[str], notes: list[str]) -> Response:
    if notes:
        return visit.page("imported.html", count=len(names), notes=notes)
    return visit.go(then, "added" if names else "known", len(names))
