"""Search, trends and the concept graph."""

from datetime import date
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from webwatch.analysis.concepts import concepts
from webwatch.analysis.labels import misnamed
from webwatch.analysis.trends import Unit
from webwatch.model.base import WebwatchError
from webwatch.search.find import search
from webwatch.search.query import QueryError, parse
from webwatch.search.timeline import timeline
from webwatch.web import charts, forms
from webwatch.web.visit import Current

PAGE = 20
RELATIONS = 40
PERIODS: dict[int, Unit] = {7: "day", 30: "day", 90: "week", 365: "month"}
"""The spans on offer, in days, and what each is counted by."""

router = APIRouter()


@router.get("/search")
def results(
    visit: Current, q: str = "", since: date | None = None, until: date | None = None, cursor: str = ""
) -> Response:
    """`since` and `until` narrow the results to a bar of the timeline, which itself stays whole."""
    values: dict[str, Any] = {"q": q, "since": since, "until": until, "results": None, "hint": ""}
    if q.strip():
        zone = visit.config.defaults.timezone
        narrowed = f"({q}) since:{since} until:{until}" if since and until else q
        try:
            days = timeline(visit.store, q, timezone=zone)
            found = search(visit.store, narrowed, limit=PAGE, cursor=cursor or None, timezone=zone)
        except QueryError as error:
            return visit.page("search.html", 422, **values, error=error)
        values |= {"results": found, "timeline": days, "bars": charts.bars(days.days, visit.say.today)}
        if not found.hits:
            values["hint"] = misnamed(visit.config, parse(q, zone))
    return visit.page("search.html", **values, error=None)


@router.get("/trends")
def keywords(visit: Current, words: str = "", days: int = 30, site: str = "") -> Response:
    days = days if days in PERIODS else 30
    values: dict[str, Any] = {"words": words, "days": days, "site": site, "periods": PERIODS}
    try:
        found = visit.trends(forms.listed(words), days, PERIODS[days], site)
    except WebwatchError as error:
        return visit.page(
            "trends.html", 422, **values, trends=None, problems=forms.problems(error, (), "words")
        )
    return visit.page("trends.html", **values, trends=found)


@router.get("/concepts")
def graph(visit: Current, site: str = "", threshold: Annotated[int, Query(ge=1)] = 1) -> Response:
    drawing = visit.desk.mapper.draw(visit.config, site and visit.site(site).name)
    relations = concepts(visit.store, site or None, threshold, RELATIONS)
    values = {"site": site, "threshold": threshold, "drawing": drawing}
    return visit.page("concepts.html", graph=charts.graph(relations), **values)
