"""One crawl, from opening the store to sending the alerts."""

import asyncio
import gc
import socket
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from time import time
from typing import Any

from scrapy.core.engine import ExecutionEngine

from webwatch import urls
from webwatch.config import secrets
from webwatch.config.schema import Config, Mode, Site
from webwatch.crawl import starts
from webwatch.crawl.desk import Desk
from webwatch.crawl.frontier import Frontier, Turn
from webwatch.crawl.ledger import Ledger
from webwatch.crawl.visit import Visit
from webwatch.items import Checked
from webwatch.model.base import WebwatchError
from webwatch.model.changes import Change
from webwatch.model.state import PageState, Run, SiteState
from webwatch.store.protocol import Store
from webwatch.store.restoring import refuse_unfinished

OPEN_SITES = 400
SITES_AT_ONCE = 100
NEWS_KEPT = 20
DELIVER_EVERY = 15


class Session:
    def __init__(
        self,
        engine: ExecutionEngine,
        config: Config,
        store: Store,
        mode: Mode,
        run: str,
        send: Callable[[Turn], None],
    ) -> None:
        self.engine, self.config, self.store, self.mode = engine, config, store, mode
        self.ledger = Ledger(store, config)
        self.frontier = Frontier(send)
        self.desk = Desk()
        self.run = Run(id=run, node=socket.gethostname(), started=time())
        self.open: set[Visit] = set()
        self.load = 0
        self.room = asyncio.Event()
        self.kinds: Counter[str] = Counter()
        self.news: list[Change] = []
        """The first few records other than baselines."""
        self.troubled: list[SiteState] = []
        self.ended = self.dead = 0
        self.over: asyncio.Future[None] = asyncio.Future()
        self.courier = asyncio.create_task(self._deliver_meanwhile())
        self.closing: asyncio.Task[None] | None = None

    async def begin(self, sites: list[Site]) -> list[Change]:
        """Record the run, and finish what an interrupted one left pending."""
        self.run.sites = len(sites)
        gc.freeze()  # all that start-up made lives to the end, so collections need not look at it
        gc.set_threshold(100_000)  # a check leaves no cycles, so the open visits need not be looked at often
        gc.enable()
        names = {site.name for site in sites}

        def recover(store: Store) -> list[Change]:
            refuse_unfinished(store)
            store.put([self.run])
            left = store.scan(PageState, {"unfinished": True})
            return self.ledger.finish([s for s in left if s.site in names or s.site not in self.config.sites])

        return await self.ledger.call(recover)

    async def visits(self, sites: list[Site], make: Callable[[Site, SiteState], Visit]) -> list[Visit]:
        """Open visits to these sites, each with what the store knows of it, once there is room."""
        while self.load > OPEN_SITES - len(sites):
            self.room.clear()
            await self.room.wait()
        health = await self.ledger.call(lambda store: store.get(SiteState, [site.name for site in sites]))
        visits = {site.name: make(site, health.get(site.name) or SiteState(id=site.name)) for site in sites}
        await self.ledger.call(
            lambda store: starts.load(store, visits, time() if self.mode == "auto" else None)
        )
        self.open.update(visits.values())
        self.load += sum(map(_weight, visits.values()))
        return list(visits.values())

    def save(self, item: Checked) -> asyncio.Task[set[str]]:
        """Commit a check with the next batch. The result holds its record's id, if that was stored."""
        batch = self.ledger.commits.add([item])
        if len(self.ledger.commits.items) == 1:
            batch.add_done_callback(self._stop_on_error)
        return batch

    def report(self, change: Change) -> dict[str, Any]:
        self.kinds[change.kind] += 1
        if change.kind != "baseline" and len(self.news) < NEWS_KEPT:
            self.news.append(change)
        return change.exported()

    def end_visit(self, visit: Visit) -> None:
        self.open.remove(visit)
        self.load -= _weight(visit)
        self.room.set()
        outcome = visit.outcome()
        self.ended += 1
        self.dead += len(visit.errors) >= len(visit.starts)
        self.run.checked += visit.checked
        self.run.failed += len(visit.errors) + len(visit.failed)
        if outcome.error or outcome.notes:
            self.troubled.append(outcome)
        if not self.run.error:
            self.ledger.outcomes.add([outcome]).add_done_callback(self._stop_on_error)

    def _stop_on_error(self, task: asyncio.Task[Any]) -> None:
        if not task.cancelled() and (error := task.exception()):
            self.stop(error)

    def stop(self, error: BaseException) -> None:
        """End the crawl, because nothing more can be stored."""
        if not self.run.error:
            said = str(error) if isinstance(error, WebwatchError) else f"internal error: {error!r}"
            self.run.error = secrets.conceal(said, self.config)
            self.closing = asyncio.create_task(self.engine.close_spider_async(reason="failed", error=True))

    async def _deliver(self) -> None:
        if self.config.alerts:
            from webwatch.alerts.delivery import deliver

            await asyncio.to_thread(deliver, self.store, self.config)

    async def _deliver_meanwhile(self) -> None:
        """So that a slow site holds up no other's alerts."""
        while not (await asyncio.wait([self.over], timeout=DELIVER_EVERY))[0]:
            with suppress(WebwatchError):  # the delivery at the end reports it
                await self._deliver()

    async def close(self, reason: str) -> None:
        self.over.set_result(None)
        await self.courier
        await self.ledger.drain()
        run = self.run
        run.checked += sum(visit.checked for visit in self.open)
        if not run.error and reason != "finished":
            run.error = "the crawl was interrupted; the next one finishes it"
        elif not run.error and run.sites and self.dead == run.sites:
            run.error = "every site failed"
        run.finished, run.changes = time(), self.kinds.total() - self.kinds["baseline"]
        try:
            await self.ledger.call(lambda store: store.put([run]))
            if reason != "shutdown":
                await self._deliver()
        except WebwatchError as error:
            run.error = run.error or str(error)
        finally:
            self.store.close()


def _weight(visit: Visit) -> int:
    """A first visit queues every post of its lists, so it counts twice."""
    return 1 if visit.health.succeeded else 2


def in_groups(sites: list[Site]) -> list[list[Site]]:
    """The sites a few at a time, their hosts taking turns, so that one host's many sites hold up no other."""
    counts: Counter[str] = Counter()

    def turn(site: Site) -> int:
        host = urls.host(site.url[0])
        counts[host] += 1
        return counts[host]

    mixed = sorted(sites, key=turn)
    return [mixed[n : n + SITES_AT_ONCE] for n in range(0, len(mixed), SITES_AT_ONCE)]
