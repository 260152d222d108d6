"""Many small calls made into a few large ones, off the event loop."""

import asyncio
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from typing import Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")


class Batches(Generic[T, R]):
    """Each caller gets the result of the whole batch that its items went into."""

    def __init__(self, work: Callable[[list[T]], R], executor: Executor, linger: float = 0) -> None:
        self.work, self.executor, self.linger = work, executor, linger
        self.items: list[T] = []
        self.open: asyncio.Task[R] | None = None
        self.last: asyncio.Task[R] | None = None

    def add(self, items: Iterable[T]) -> asyncio.Task[R]:
        self.items += items
        if self.open is None:
            self.open = self.last = asyncio.create_task(self._run(self.last))
        return self.open

    async def _run(self, earlier: asyncio.Task[R] | None) -> R:
        await asyncio.sleep(self.linger)
        if earlier:
            await asyncio.wait([earlier])
            del earlier
        items, self.items, self.open = self.items, [], None
        return await asyncio.get_running_loop().run_in_executor(self.executor, self.work, items)

    async def drain(self) -> None:
        while self.last and not self.last.done():
            await asyncio.wait([self.last])
