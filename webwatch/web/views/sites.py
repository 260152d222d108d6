"""The sites: their health, their settings, what is watched on them, and the crawls."""

from collections import Counter
from contextlib import suppress
from datetime import date
from math import ceil
from typing import Annotated, Any

from fastapi import APIRouter, Form, Query, Response
from pydantic import BaseModel

from webwatch.config.schema import Site
from webwatch.model.base import WebwatchError
from webwatch.report.health import Health, last_runs, site_health
from webwatch.schedule import controls
from webwatch.schedule.status import nodes
from webwatch.search.find import times
from webwatch.search.query import QueryError
from webwatch.store import queries
from webwatch.streams.health import stream_health
from webwatch.web import charts, edits, forms, versions
from webwatch.web.rendering import address, selectors
from webwatch.web.visit import Current, Visit

PAGE = 40
RECENT = 8
RUNS = 50

router = APIRouter()


class Settings(BaseModel):
    every: str = ""
    cron: str = ""
    keywords: str = ""
    encoding: str = ""
    depth: str = ""
    render: bool = False


class Picks(BaseModel):
    select: list[str] = []
    ignore: list[str] = []


@router.get("/sites")
def sites(
    visit: Current, health: str = "", find: str = "", page: Annotated[int, Query(ge=1)] = 1
) -> Response:
    every = site_health(visit.store, visit.config, visit.now)
    wanted = find.strip().casefold()
    found = [
        site
        for site in every
        if health in ("", site.health)
        and (not wanted or wanted in visit.mask(" ".join([site.site, *site.url])).casefold())
    ]
    ranks = {state: rank for rank, state in enumerate(Health)}
    shown = sorted(found, key=lambda site: ranks[site.health])[(page - 1) * PAGE : page * PAGE]
    return visit.page(
        "sites.html",
        sites=[(site, _activity(visit, site.site, 14)) for site in shown],
        counts=Counter(site.health for site in every),
        states=list(Health),
        streams=stream_health(visit.store, visit.config, visit.now),
        health=health,
        find=find,
        page=page,
        pages=ceil(len(found) / PAGE),
    )


@router.get("/runs")
def runs(visit: Current) -> Response:
    return visit.page("runs.html", nodes=nodes(visit.store, visit.now), runs=last_runs(visit.store, RUNS))


@router.get("/sites/{name}")
def show(visit: Current, name: str) -> Response:
    site = visit.site(name)
    typed = Settings(
        every=site.every,
        cron=site.cron,
        keywords=", ".join(site.keywords),
        encoding=site.encoding,
        depth="" if site.depth is None else str(site.depth),
        render=site.render,
    )
    return _site(visit, site, typed)


@router.post("/sites/{name}")
def change(visit: Current, name: str, typed: Annotated[Settings, Form()]) -> Response:
    site = visit.site(name)
    values: dict[str, Any] = {key: getattr(typed, key).strip() for key in ("every", "cron", "encoding")}
    if typed.keywords != ", ".join(site.keywords):
        values["keywords"] = forms.listed(typed.keywords)
    if site.from_web:
        values["render"] = typed.render
        values["depth"] = int(typed.depth[:9]) if typed.depth.isdecimal() else typed.depth or None
    try:
        edits.change_site(visit, site, values)
    except WebwatchError as error:
        return _site(visit, site, typed, 422, problems=forms.problems(error, tuple(Settings.model_fields)))
    return visit.go(address("/sites", name), "saved")


@router.get("/sites/{name}/outline")
def outline(visit: Current, name: str, page: str = "") -> Response:
    site = visit.site(name)
    return _outline(visit, site, page, Picks(select=list(site.select), ignore=list(site.ignore)))


@router.post("/sites/{name}/outline")
def pick(visit: Current, name: str, typed: Annotated[Picks, Form()], page: str = "") -> Response:
    site = visit.site(name)
    picked = {key: list(dict.fromkeys(filter(str.strip, given))) for key, given in typed.model_dump().items()}
    try:
        edits.change_site(visit, site, picked)
    except WebwatchError as error:
        return _outline(visit, site, page, Picks(**picked), 422, problems=forms.problems(error, ()))
    return visit.go(address("/sites", name), "saved")


@router.post("/sites/{name}/check")
def check(visit: Current, name: str) -> Response:
    controls.check_now(visit.store, visit.site(name).name)
    visit.desk.service.wake()
    return visit.back("checking")


@router.post("/sites/{name}/pause")
def pause(visit: Current, name: str, paused: Annotated[bool, Form()]) -> Response:
    controls.pause(visit.store, visit.site(name).name, paused)
    visit.desk.service.wake()
    return visit.back()


@router.post("/sites/{name}/remove")
def remove(visit: Current, name: str) -> Response:
    edits.remove(visit, "sites", visit.site(name).name)
    return visit.go("/sites", "removed")


def _site(visit: Visit, site: Site, typed: Settings, status: int = 200, **values: Any) -> Response:
    return visit.page(
        "site.html",
        status,
        site=site,
        typed=typed,
        health=site_health(visit.store, visit.config, visit.now, [site.name])[0],
        activity=_activity(visit, site.name, 60),
        changes=list(queries.changes(visit.store, site=site.name, kind=queries.EVERY_KIND, limit=RECENT)),
        **values,
    )


def _outline(visit: Visit, site: Site, page: str, typed: Picks, status: int = 200, **values: Any) -> Response:
    tree = versions.stored_outline(visit, site, page)
    shown = {"body", *selectors(tree)} if tree and tree.children else set()
    others = [selector for selector in dict.fromkeys(typed.select + typed.ignore) if selector not in shown]
    return visit.page(
        "outline.html", status, site=site, page=page, typed=typed, tree=tree, others=others, **values
    )


def _activity(visit: Visit, site: str, days: int) -> list[charts.Bar]:
    """Posts and edits on each of the last days, from the search index alone."""
    counts = Counter[date]({visit.say.today: 0})
    with suppress(QueryError):  # A name with a quotation mark cannot be asked for.
        found = times(
            visit.store, f'site:"{site}"', visit.now - days * 86400, visit.now + 1, limit=100 * days
        )
        counts.update(visit.say.local(time).date() for time in found)
    return charts.bars(counts, visit.say.today, days)[-days:]
