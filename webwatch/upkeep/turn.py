"""Exports and prunings take turns, on any machine. Otherwise an export could name a body that has gone."""

import logging
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Self

from webwatch.model.base import WebwatchError
from webwatch.model.upkeep import Turn
from webwatch.store.protocol import R, Store, StoreError, Where
from webwatch.store.restoring import refuse_unfinished
from webwatch.upkeep.tables import walk

SECONDS = 120.0
"""For how long one that was killed, or has stalled, keeps its turn."""
POLL = 0.5

logger = logging.getLogger(__name__)


class Upkeep:
    """The store for the length of a turn. Entering waits for it, and walking a table renews it."""

    def __init__(self, store: Store) -> None:
        self.store = store

    def __enter__(self) -> Self:
        refuse_unfinished(self.store)
        if not self._take():
            logger.warning("Waiting for another export or pruning of %s to end.", self.store.location)
            while not self._take():
                time.sleep(POLL)
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure:
            with suppress(WebwatchError):
                self._keep(until=0)
        else:
            self._keep(until=0)

    def walk(self, kind: type[R], where: Where | None = None, **span: Any) -> Iterator[R]:
        for record in walk(self.store, kind, where, **span):
            if time.time() > self._turn.until - SECONDS / 2:
                self._keep(until=time.time() + SECONDS)
            yield record

    def _take(self) -> bool:
        self._turn = self._stored()
        return self._turn.until < time.time() and self._write(time.time() + SECONDS)

    def _keep(self, until: float) -> None:
        if not self._write(until):
            raise WebwatchError("This stalled until another export or pruning took its turn. Run it again.")

    def _write(self, until: float) -> bool:
        self._turn.until = until
        try:
            return bool(self.store.swap([self._turn]))
        except StoreError:  # A store that is full or read-only can be exported, if nobody else takes a turn.
            return self._stored().version == self._turn.version

    def _stored(self) -> Turn:
        with suppress(StoreError):  # SQLite cannot make the table in such a store.
            for turn in self.store.scan(Turn):
                return turn
        return Turn(id="upkeep")
