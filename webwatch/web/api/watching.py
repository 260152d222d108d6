"""Sites, alert rules and crawls."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Response
from msgspec.structs import asdict

from webwatch.alerts.backlog import backlog
from webwatch.alerts.filters import filter_error
from webwatch.model.base import timestamp
from webwatch.report.health import exported_run, last_runs, site_health
from webwatch.schedule import controls
from webwatch.schedule.status import nodes
from webwatch.streams.health import stream_health
from webwatch.web import edits, versions
from webwatch.web.api import shapes
from webwatch.web.api.reading import Limit
from webwatch.web.channels import label
from webwatch.web.visit import Current, Visit

router = APIRouter(prefix="/api", tags=["Watching"], responses={"4XX": {"model": shapes.Failure}})


@router.get("/sites", response_model=list[shapes.Site])
def list_sites(visit: Current) -> Response:
    """Every site, with its health and the keys that can be changed here."""
    return visit.json(_sites(visit))


@router.post("/sites", response_model=shapes.Site, status_code=201)
def add_site(visit: Current, site: shapes.NewSite) -> Response:
    """Add a site. One that is already watched is not added again."""
    return visit.json(_sites(visit, edits.add_sites(visit, [site.model_dump(exclude_unset=True)]))[0], 201)


@router.post("/import", response_model=shapes.Imported)
def import_sites(
    visit: Current, file: Annotated[bytes, Body(media_type="application/octet-stream")]
) -> Response:
    """Add the sites in the request's body: a list of addresses, CSV, OPML or a urlwatch jobs file."""
    found = edits.read_list(visit, file)
    return visit.json({"sites": edits.add_sites(visit, found.tables, rename=True), "notes": found.notes})


@router.post("/preview")
def preview_site(visit: Current, site: shapes.NewSite) -> Response:
    """How the page would be read, as in `webwatch preview --json`, with its `outline`. Nothing is stored."""
    trial, found = edits.try_site(visit, site.model_dump(exclude_unset=True))
    return visit.json(found.record | {"outline": versions.outline_of(visit, found.source, trial)})


@router.get("/sites/{name}", response_model=shapes.Site)
def get_site(visit: Current, name: str) -> Response:
    """One site."""
    return visit.json(_sites(visit, [visit.site(name).name])[0])


@router.patch("/sites/{name}", response_model=shapes.Site)
def edit_site(visit: Current, name: str, edit: shapes.SiteChange) -> Response:
    """Change its keys, or pause or resume it."""
    edits.change_site(visit, visit.site(name), edit.model_dump(exclude_unset=True, exclude={"paused"}))
    if "paused" in edit.model_fields_set:
        controls.pause(visit.store, name, edit.paused)
        visit.desk.service.wake()
    return get_site(visit, name)


@router.delete("/sites/{name}", status_code=204)
def remove_site(visit: Current, name: str) -> None:
    """Stop watching it. What was collected stays."""
    edits.remove(visit, "sites", visit.site(name).name)


@router.post("/sites/{name}/check", status_code=204)
def check_site(visit: Current, name: str) -> None:
    """Start a check now."""
    controls.check_now(visit.store, visit.site(name).name)
    visit.desk.service.wake()


@router.get("/sites/{name}/outline")
def get_outline(visit: Current, name: str, page: str = "") -> Response:
    """The start page, or `page`, as a tree of `children`, each with a `selector`. Null until it is read."""
    return visit.json(versions.stored_outline(visit, visit.site(name), page))


@router.get("/alerts", response_model=list[shapes.Rule])
def list_rules(visit: Current) -> Response:
    """The alert rules, with what each has waiting."""
    return visit.json(list(_rules(visit).values()))


@router.put("/alerts/{name}", response_model=shapes.Rule)
def save_rule(visit: Current, name: str, edit: shapes.RuleEdit) -> Response:
    """Make a rule, or change it."""
    edits.save_rule(visit, name, edit.model_dump(exclude_unset=True))
    return visit.json(_rules(visit)[name])


@router.delete("/alerts/{name}", status_code=204)
def remove_rule(visit: Current, name: str) -> None:
    """Remove a rule."""
    edits.remove(visit, "alerts", visit.rule(name).name)


@router.post("/alerts/{name}/test", status_code=204)
def try_rule(visit: Current, name: str) -> None:
    """Send a test message to each of its channels."""
    edits.try_rule(visit, visit.rule(name))


@router.get("/runs")
def list_runs(visit: Current, limit: Limit = 50) -> Response:
    """The last crawls, with their results."""
    return visit.json(list(map(exported_run, last_runs(visit.store, limit))))


@router.get("/streams")
def list_streams(visit: Current) -> Response:
    """The live streams, each with its health."""
    return visit.json([stream.exported() for stream in stream_health(visit.store, visit.config, visit.now)])


@router.get("/nodes")
def list_nodes(visit: Current) -> Response:
    """Where crawls run, and whether each is `up`."""
    found = nodes(visit.store, visit.now)
    return visit.json(
        [asdict(node) | {"seen": timestamp(node.seen) if node.seen else None} for node in found]
    )


def _sites(visit: Visit, names: list[str] | None = None) -> list[dict[str, Any]]:
    keys = ("from_web", *shapes.SiteKeys.model_fields)
    return [
        health.exported() | {key: getattr(visit.config.sites[health.site], key) for key in keys}
        for health in site_health(visit.store, visit.config, visit.now, names)
    ]


def _rules(visit: Visit) -> dict[str, dict[str, Any]]:
    waiting = backlog(visit.store, visit.config.alerts)
    return {
        name: {key: getattr(rule, key) for key in ("name", *shapes.RuleFilters.model_fields)}
        | {
            "channels": list(map(label, rule.to)),
            "waiting": waiting[name].waiting,
            "error": filter_error(visit.config, rule) or waiting[name].error,
        }
        for name, rule in visit.config.alerts.items()
    }
