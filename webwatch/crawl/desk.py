"""Bounds how many parsed pages are in memory."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

SEATS = 12
SWEEP_AFTER = 2 * 2**20


class Desk(asyncio.Semaphore):
    """A check takes a seat while it reads, and leaves it while it waits for a server, which may be slow."""

    def __init__(self) -> None:
        super().__init__(SEATS)
        self.unswept = 0

    def sweep(self, size: int) -> None:
        """Count a page that was read in full. Its trees are cycles, whose weight the collector misses."""
        self.unswept += size
        if self.unswept > SWEEP_AFTER:
            self.unswept = 0
            gc.collect()

    @asynccontextmanager
    async def away(self) -> AsyncIterator[None]:
        self.release()
        try:
            yield
        finally:
            await self.acquire()
