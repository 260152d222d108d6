"""Bounds how many parsed pages are in memory."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

SEATS = 12


class Desk(asyncio.Semaphore):
    """A check takes a seat while it reads, and leaves it while it waits for a server, which may be slow."""

    def __init__(self) -> None:
        super().__init__(SEATS)

    @asynccontextmanager
    async def away(self) -> AsyncIterator[None]:
        self.release()
        try:
            yield
        finally:
            await self.acquire()
