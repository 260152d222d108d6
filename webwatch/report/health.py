"""Each site's health, from the result of its last crawl and its place in the schedule."""

from enum import StrEnum
from typing import Any

from msgspec import Struct, structs

from webwatch.config.schema import Config, Site
from webwatch.model.base import timestamp
from webwatch.model.schedule import NEVER, Lease, Plan
from webwatch.model.state import Run, SiteState
from webwatch.store.protocol import Store

GRACE = 15 * 60
"""Seconds by which a check may be late before its site is overdue."""


class Health(StrEnum):
    """From what needs attention most to what needs it least."""

    FAILING = "failing"
    OVERDUE = "overdue"
    WAITING = "waiting"
    OK = "ok"
    PAUSED = "paused"


class SiteHealth(Struct, frozen=True, kw_only=True):
    """Times are seconds since the epoch, or None if there is no such time."""

    site: str
    url: tuple[str, ...]
    health: Health
    checking: bool
    """A scheduled crawl of it is under way."""
    error: str
    notes: list[str]
    failures: int
    pages: int
    last_check: float | None
    last_success: float | None
    last_change: float | None
    next_check: float | None

    def exported(self) -> dict[str, Any]:
        """The record that users get in `--json` and the API."""
        record = structs.asdict(self)
        times = ("last_check", "last_success", "last_change", "next_check")
        return record | {name: record[name] and timestamp(record[name]) for name in times}


def site_health(store: Store, config: Config, now: float, names: list[str] | None = None) -> list[SiteHealth]:
    """For the named sites, or all, in the configuration's order."""
    names = list(config.sites) if names is None else names
    states, plans = store.get(SiteState, names), store.get(Plan, names)
    leases = store.get(Lease, {plan.lease for plan in plans.values() if plan.lease})
    return [
        judge(config.sites[name], states.get(name), plan, leases.get(plan.lease) if plan else None, now)
        for name, plan in zip(names, map(plans.get, names), strict=True)
    ]


def last_runs(store: Store, limit: int) -> list[Run]:
    return list(store.scan(Run, order="started", reverse=True, limit=limit))


def exported_run(run: Run) -> dict[str, Any]:
    times = {"started": timestamp(run.started), "finished": timestamp(run.finished) if run.finished else None}
    return {name: value for name, value in structs.asdict(run).items() if name != "version"} | times


def judge(
    site: Site, state: SiteState | None, plan: Plan | None, lease: Lease | None, now: float
) -> SiteHealth:
    state = state or SiteState(id=site.name)
    plan = plan or Plan(id=site.name, due=NEVER)
    # A check made by hand or by cron since the planned time means that nothing is owed.
    planned = not plan.paused and plan.due < NEVER and (not plan.due or plan.due > state.checked)
    error = state.error
    if plan.paused:
        health = Health.PAUSED
    elif lease and now > lease.deadline:
        health, error = Health.OVERDUE, "Its crawl is running past its deadline."
    elif plan.misses and plan.started > state.succeeded:
        health, error = Health.OVERDUE, error or "Its last crawl ended without a result."
    elif state.failures or state.error:
        health = Health.FAILING
    elif planned and not lease and 0 < plan.due < now - GRACE:
        health = Health.OVERDUE
    else:
        health = Health.OK if state.checked else Health.WAITING
    return SiteHealth(
        site=site.name,
        url=site.url,
        health=health,
        checking=lease is not None,
        error=error,
        notes=state.notes,
        failures=state.failures,
        pages=state.pages,
        last_check=state.checked or None,
        last_success=state.succeeded or None,
        last_change=state.changed or None,
        next_check=(plan.due or now) if planned else None,
    )
