"""Launches the sites that are due, and follows each crawl to its end.

All that matters is in the store, so a second scheduler shares the work, and takes over what a dead one left.
"""

import logging
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from uuid import uuid4

from webwatch.alerts.health import announce
from webwatch.config.schema import Config
from webwatch.config.secrets import conceal
from webwatch.model.alerts import SERVICE
from webwatch.model.schedule import Lease, Plan
from webwatch.model.state import Run
from webwatch.schedule import batches, leases, timing
from webwatch.service.configuration import Edition
from webwatch.service.fleet import Fleet
from webwatch.service.launcher import Launcher, LaunchError, Progress
from webwatch.service.planner import Planner
from webwatch.store.protocol import Store

LEASE = 45.0
"""Seconds for which a crawl keeps its sites after its node, or its scheduler, was last heard from."""
MAX_CRAWLS = 8
"""At once, on each node."""
REVIEW_EVERY = 600.0
STALLED = 900.0
"""Seconds for which no due site may be launchable before that raises an alert."""
FAULTY_NODE_REST = 120.0
BUSY_TICK, IDLE_TICK = 0.5, 2.0

logger = logging.getLogger(__name__)


class Scheduler:
    def __init__(
        self,
        store: Store,
        launchers: Callable[[Config], Sequence[Launcher]],
        clock: Callable[[], float] = time.time,
    ) -> None:
        self._store, self._launchers, self._clock = store, launchers, clock
        self._id = uuid4().hex
        self._planner, self._fleet = Planner(store), Fleet(store)
        self._following: dict[str, Launcher] = {}
        self._reviewed = 0.0
        self._stalled_since: float | None = None

    def tick(self, edition: Edition) -> float:
        """Do what is due, and return the seconds until there may be more."""
        config, now = edition.config, self._clock()
        if config is not self._planner.config:
            self._fleet.use(self._launchers(config))
        if config is not self._planner.config or now >= self._reviewed + REVIEW_EVERY:
            self._planner.configure(config, now)
            self._reviewed = now
        self._fleet.probe(now)
        self._launch_due(edition, self._follow_all())
        now, longest = self._clock(), BUSY_TICK if self._following else IDLE_TICK
        return min(longest, (self._planner.next_due(now) or now + longest) - now)

    def close(self) -> None:
        """End the child processes and free their sites. Crawls on Scrapyd are left to the next scheduler."""
        for run, launcher in self._following.items():
            launcher.abandon(run)
        ours = [lease for lease in self._follow_all() if lease.owner == self._id]
        for lease in ours:
            lease.until = 0
        self._store.swap(ours)

    def _follow_all(self) -> list[Lease]:
        """Returns the leases that still stand."""
        standing = [lease for lease in list(self._store.scan(Lease)) if self._follow(lease, self._clock())]
        for run in self._following.keys() - {lease.id for lease in standing if lease.owner == self._id}:
            self._following.pop(run).abandon(run)
        return standing

    def _follow(self, lease: Lease, now: float) -> bool:
        if lease.owner != self._id and not self._take_over(lease, now):
            return True
        progress = self._poll(lease, now)  # Before the results are read, so that none comes in between.
        if answered := self._planner.collect(lease, now):
            lease.sites = {site: hosts for site, hosts in lease.sites.items() if site not in answered}
        if progress is None and now > lease.until:
            self._end(lease, "its node stopped answering", now, blame=False)
        elif progress and progress.state == "unknown":
            self._end(lease, "its service or node was stopped", now, blame=False)
        elif progress and progress.state == "ended":
            self._end(lease, progress.hint, now, blame=True)
        elif progress and now > lease.deadline:
            with suppress(LaunchError):
                self._following[lease.id].kill(lease.id)
            minutes = (lease.deadline - lease.started) / 60
            self._end(lease, f"it was stopped at its deadline of {minutes:.0f} minutes", now, blame=True)
        else:
            renewed = progress is not None and lease.until < now + LEASE * 2 / 3
            if renewed:
                lease.until = now + LEASE
            if renewed or answered:
                self._store.swap([lease])
            return True
        return False

    def _take_over(self, lease: Lease, now: float) -> bool:
        if lease.until > now:
            return False
        lease.owner, lease.until = self._id, now + LEASE
        return bool(self._store.swap([lease]))

    def _poll(self, lease: Lease, now: float) -> Progress | None:
        """None if the node does not answer."""
        if not (launcher := self._following.get(lease.id) or self._fleet.get(lease.node)):
            return Progress("unknown")
        self._following[lease.id] = launcher
        if self._fleet.is_resting(lease.node) and now <= lease.until:
            return None
        try:
            return launcher.poll(lease.id)
        except LaunchError as error:
            self._fleet.rest(lease.node, str(error), now)
            return None

    def _end(self, lease: Lease, cause: str, now: float, *, blame: bool) -> None:
        stored = self._store.get(Run, [lease.id]).get(lease.id)
        run = stored or Run(id=lease.id, node=lease.node, started=lease.started, sites=len(lease.sites))
        error = run.error or conceal(f"the crawl did not finish: {cause}", self._planner.config)
        run.node = lease.node
        if not run.finished:
            run.finished, run.error = now, error
        self._store.swap([run])
        if blame:
            self._planner.fail(lease, error, now)
        else:
            self._planner.interrupt(lease)
        if blame and not stored and len(self._fleet.fit()) > 1:
            self._fleet.rest(lease.node, error, now, FAULTY_NODE_REST)
        self._store.delete(Lease, [lease.id])
        counts = f"sites {run.sites}, pages {run.checked}, changes {run.changes}, failures {run.failed}"
        level = logging.WARNING if run.error else logging.INFO
        logger.log(level, "Crawl on %s: %s%s", run.node, counts, run.error and f"; {run.error}")

    def _launch_due(self, edition: Edition, standing: list[Lease]) -> None:
        load, busy = Counter(lease.node for lease in standing), leases.busy_hosts(standing)

        def free() -> list[Launcher]:
            return [launcher for launcher in self._fleet.fit() if load[launcher.name] < MAX_CRAWLS]

        if self._fleet.fit() and not free():
            return
        due = self._planner.due(self._clock(), lambda site: not busy.isdisjoint(batches.hosts(site)))
        for batch in batches.divide(due, edition.config.sites, len(free())) if free() else ():
            if launcher := min(free(), key=lambda launcher: load[launcher.name], default=None):
                load[launcher.name] += 1
                self._launch(launcher, batch, edition)
        if due and not self._fleet.fit():
            self._stalled_since = self._stalled_since or self._clock()
            if self._clock() - self._stalled_since > STALLED:
                announce(self._store, edition.config, {SERVICE: self._fleet.troubles()}, [])
                self._stalled_since = None

    def _launch(self, launcher: Launcher, plans: list[Plan], edition: Edition) -> None:
        now = self._clock()
        lease = Lease(
            id=uuid4().hex,
            owner=self._id,
            until=now + LEASE,
            node=launcher.name,
            started=now,
            deadline=now + timing.deadline(max(plan.misses for plan in plans)),
            sites={plan.id: batches.hosts(edition.config.sites[plan.id]) for plan in plans},
        )
        if not leases.acquire(self._store, lease, plans):
            return
        try:
            launcher.start(lease.id, list(lease.sites), edition.for_crawls)
        except Exception as error:
            self._fleet.rest(launcher.name, str(error), now)
            self._planner.interrupt(lease)
            self._store.delete(Lease, [lease.id])
        else:
            self._following[lease.id] = launcher
            self._stalled_since = None
            announce(self._store, edition.config, {}, [SERVICE])
