"""Follows one stream in a thread of its own, whenever no other service does."""

import asyncio
import logging
import time
from threading import Event, Thread

from msgspec.structs import replace

from webwatch.alerts.health import announce
from webwatch.config.schema import Config, Stream
from webwatch.config.secrets import conceal
from webwatch.model.base import WebwatchError
from webwatch.model.streams import Link
from webwatch.store.protocol import Store
from webwatch.streams.connection import Connection
from webwatch.streams.keeper import Keeper

TICK = 0.2
"""Seconds for which posts gather before they are written."""
STANDBY = 2.0
AFTER_FAILURE = 20.0
"""Each new try is a new connection, and X allows few."""
LAST_WRITE = 5.0
OUTAGE = 600.0
"""Seconds without a connection after which the rules that ask for health are told."""

logger = logging.getLogger(__name__)


class Follower:
    def __init__(self, store: Store, stream: Stream, config: Config) -> None:
        self.stream, self.config = stream, config
        self._store, self._keeper = store, Keeper(store, stream)
        self._announced = ""
        self._stopped = Event()
        self._thread = Thread(target=self._run, name=f"stream {stream.name}", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()

    def join(self) -> None:
        self._thread.join(LAST_WRITE)

    def _run(self) -> None:
        """If the store fails, what was queued is dropped, and fetched again from the stored cursor."""
        last_error = ""
        while not self._stopped.is_set():
            try:
                if self._keeper.acquire():
                    asyncio.run(self._follow())
            except Exception as error:
                if repr(error) != last_error:
                    unexpected = not isinstance(error, WebwatchError)
                    logger.error("[streams.%s] %s", self.stream.name, error, exc_info=unexpected)
                last_error = repr(error)
                self._stopped.wait(AFTER_FAILURE)
            else:
                self._stopped.wait(STANDBY)

    async def _follow(self) -> None:
        state = self._keeper.state
        connection = Connection(
            self.stream, state.cursor, state.link, lambda text: conceal(text, self.config)
        )
        listening = asyncio.create_task(connection.run())
        try:
            while not self._stopped.is_set():
                if not connection.queue.full():
                    await asyncio.sleep(TICK)
                if not await self._write(connection):
                    logger.warning("[streams.%s] Another service has taken it over.", self.stream.name)
                    return
        finally:
            listening.cancel()
            await asyncio.wait([listening])
        if await self._write(connection):
            self._keeper.release()

    async def _write(self, connection: Connection) -> bool:
        arrivals = [connection.queue.get_nowait() for _ in range(connection.queue.qsize())]
        link = replace(connection.link)

        def write() -> bool:
            self._announce(link)
            return self._keeper.write(arrivals, link, self.config.defaults.timezone)

        return await asyncio.to_thread(write)

    def _announce(self, link: Link) -> None:
        if link.connected and self._announced != "healthy":
            announce(self._store, self.config, {}, [self.stream.name])
            self._announced = "healthy"
        elif 0 < link.failing_since < time.time() - OUTAGE and self._announced != "broken":
            announce(self._store, self.config, {self.stream.name: link.error}, [])
            self._announced = "broken"
