"""A crawl's way to the store: batched, and off the event loop."""

import asyncio
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from time import time
from typing import TYPE_CHECKING, TypeVar

from webwatch.config.schema import Config
from webwatch.crawl import commit
from webwatch.crawl.batches import Batches
from webwatch.items import Checked
from webwatch.model.base import Body
from webwatch.model.changes import Change
from webwatch.model.reading import Source
from webwatch.model.state import PageState, SiteState
from webwatch.store import bodies
from webwatch.store.protocol import Store

if TYPE_CHECKING:
    from webwatch.analysis.analyst import Analyst

T = TypeVar("T")
LINGER = 0.05


class Ledger:
    def __init__(self, store: Store, config: Config) -> None:
        self.store, self.config = store, config
        self.settled: set[bytes] = set()
        """The ids of posts that the store says are seen and not due."""
        self.reader = ThreadPoolExecutor(1, "store-read")
        self.writer = ThreadPoolExecutor(1, "store-write")
        self._pages = Batches(partial(store.get, PageState), self.reader)
        self._bodies = Batches(partial(store.get, Body), self.reader)
        self._found: Batches[PageState, set[str]] = Batches(store.swap, self.writer)
        self.analyses = Batches(self._analyse, self.writer, LINGER / 5)
        self.commits = Batches(self._commit, self.writer, LINGER)
        self.outcomes: Batches[SiteState, None] = Batches(
            lambda outcomes: commit.record_health(store, config, outcomes), self.writer, LINGER
        )

    @cached_property
    def analyst(self) -> "Analyst":
        from webwatch.analysis.analyst import Analyst

        return Analyst(self.store, self.config)

    async def call(self, work: Callable[[Store], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self.reader, work, self.store)

    async def write(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self.writer, work)

    async def pages(self, ids: Collection[str]) -> dict[str, PageState]:
        batch = await self._pages.add(ids) if ids else {}
        found = {id: batch[id] for id in ids if id in batch}
        self.settled.update(id.encode() for id, state in found.items() if state.due > time())
        return found

    async def source(self, id: str) -> Source | None:
        body = (await self._bodies.add([id])).get(id)
        return bodies.unpack(body) if body else None

    async def found(self, states: list[PageState]) -> list[PageState]:
        """Store pages as due, before the page that leads to them. Returns those that we wrote first."""
        if not states:
            return []
        versions = [state.version for state in states]
        await self._found.add(states)
        self.settled.difference_update(state.id.encode() for state in states)
        return [state for state, version in zip(states, versions, strict=True) if state.version > version]

    def finish(self, states: list[PageState]) -> list[Change]:
        return commit.finish(self.store, self.config, states, lambda fresh: self.analyst.remember(fresh))

    def _analyse(self, items: list[Checked]) -> None:
        """The analyst reads bodies from the store, where they are harmless until a page names them."""
        bodies.keep(self.store, [body for item in items for body in item.bodies])
        for item in items:
            item.bodies = []
        self.analyst.analyse([item.state.pending for item in items if item.state.pending])

    def _commit(self, items: list[Checked]) -> set[str]:
        """Returns the ids of the records that are new."""
        kept = [body for item in items for body in item.bodies]
        changed = commit.commit(self.store, [item.state for item in items], kept)
        return {change.id for change in self.finish(changed)}

    async def drain(self) -> None:
        await self.commits.drain()
        await self.outcomes.drain()
