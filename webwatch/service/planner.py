"""Keeps the stored plans in step with the configuration and with the crawls' results."""

from collections.abc import Callable, Collection
from itertools import islice

from webwatch.alerts.health import enqueue_health
from webwatch.config.schema import Config, Site
from webwatch.model.schedule import Lease, Plan
from webwatch.model.state import SiteState
from webwatch.schedule import habits, timing
from webwatch.schedule.controls import amend
from webwatch.store.protocol import Store

FORGET_AFTER = 86400.0
"""Seconds for which the plan of a site that has left the configuration stays overdue before it is deleted."""
MAX_DUE = 5000


class Planner:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._common = habits.FLAT
        self.config = Config()

    def configure(self, config: Config, now: float) -> None:
        """Plan the sites that are new or edited, and work out the profile of all sites again."""
        plans = {plan.id: plan for plan in self._store.scan(Plan)}
        sites = config.sites
        stale = [name for name in sites if name not in plans or plans[name].rule != timing.rule(sites[name])]
        amend(self._store, stale, lambda plan: timing.configured(plan, sites[plan.id], now))
        left = [name for name, plan in plans.items() if name not in sites and plan.paused]
        amend(self._store, left, lambda plan: timing.unconfigured(plan, now))
        gone = [name for name, plan in plans.items() if name not in sites and plan.due < now - FORGET_AFTER]
        self._store.delete(Plan, gone)
        self._common = habits.common_profile(plan.habits for plan in plans.values())
        self.config = config

    def due(self, now: float, excluded: Callable[[Site], bool]) -> list[Plan]:
        """The longest overdue first, each having learnt from any check that was made by hand."""
        sites = self.config.sites
        overdue = self._store.scan(Plan, order="due", stop=now + 0.001)
        plans = list(islice((p for p in overdue if p.id in sites and not excluded(sites[p.id])), MAX_DUE))
        states = self._store.get(SiteState, [plan.id for plan in plans])
        for plan in plans:
            if plan.id in states:
                timing.observe(plan, sites[plan.id], states[plan.id], self._common)
        return plans

    def next_due(self, now: float) -> float | None:
        return next((plan.due for plan in self._store.scan(Plan, order="due", start=now, limit=1)), None)

    def collect(self, lease: Lease, now: float) -> set[str]:
        """Plan the next check of each site that has its result. Returns all that the lease is done with."""
        states, plans = self._store.get(SiteState, lease.sites), self._store.get(Plan, lease.sites)
        held = {name for name, plan in plans.items() if plan.lease == lease.id}
        answered = {name for name in held & states.keys() if states[name].checked != plans[name].checked}

        def finish(plan: Plan) -> None:
            if site := self.config.sites.get(plan.id):
                timing.checked(plan, site, states[plan.id], self._common, now)
            else:
                timing.interrupted(plan)

        self._amend(lease, answered, finish)
        return answered | (lease.sites.keys() - held)

    def interrupt(self, lease: Lease) -> None:
        self._amend(lease, lease.sites, timing.interrupted)

    def fail(self, lease: Lease, error: str, now: float) -> None:
        """The crawl left these sites without a result, which counts against their health."""
        self._amend(lease, lease.sites, lambda plan: timing.missed(plan, now))
        stored = self._store.get(SiteState, lease.sites)
        states = [stored.get(name) or SiteState(id=name) for name in lease.sites]
        for state in states:
            state.failures, state.error = state.failures + 1, error
        written = self._store.swap(states)
        enqueue_health(self._store, self.config, [state for state in states if state.id in written])

    def _amend(self, lease: Lease, sites: Collection[str], edit: Callable[[Plan], None]) -> None:
        amend(self._store, sites, lambda plan: edit(plan) if plan.lease == lease.id else None)
