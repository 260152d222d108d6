"""Sending what is waiting. Each channel has its own thread, so that a slow one holds up no other."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable
from threading import Thread

from webwatch.alerts import channels, outbox
from webwatch.alerts.channels import Channel
from webwatch.alerts.sending import Sender, is_ready
from webwatch.config.schema import Config
from webwatch.model.alerts import Notice
from webwatch.store.protocol import Store, StoreError

PATIENCE = 20.0
"""Seconds after which a crawl starts no further message."""
LAST_MESSAGE = 12.0
"""Seconds for which it then waits for those on their way."""
QUIET = 3.0
"""The service sends once a channel has had nothing new for this long, so that a burst goes together."""
MAX_GATHERING = 30.0

logger = logging.getLogger(__name__)


def deliver(store: Store, config: Config) -> None:
    """Try every channel that has something waiting, even one that failed a moment ago. The rest is kept."""
    if config.alerts:
        courier = Courier(store)
        courier.dispatch(config, eager=True)
        courier.finish(PATIENCE, LAST_MESSAGE)


class Courier:
    def __init__(self, store: Store, clock: Callable[[], float] = time.time) -> None:
        self._store = store
        self._clock = clock
        self._threads: dict[str, Thread] = {}
        self._stopped = False

    def dispatch(self, config: Config, *, eager: bool = False) -> None:
        """Start sending, and return. Unless `eager`, only to channels with a row that is due."""
        known, now = channels.by_id(config), self._clock()
        if not known:
            return
        self._threads = {id: thread for id, thread in self._threads.items() if thread.is_alive()}
        waiting = self._waiting(None if eager else now)
        if strays := [notice for id in waiting.keys() - known for notice in waiting[id]]:
            outbox.reroute(self._store, config, strays, now)
            waiting = self._waiting(None if eager else now)
            for rule, error in {notice.rule: notice.error for notice in waiting.get("", [])}.items():
                logger.warning("[alerts.%s] %s", rule, error)
        for id in waiting.keys() & known.keys() - self._threads.keys():
            if eager or _is_gathered(waiting[id], now):
                self._threads[id] = Thread(target=self._send, args=(config, known[id]), daemon=True)
                self._threads[id].start()

    def finish(self, patience: float, last_message: float) -> None:
        """Let the threads go on for `patience` seconds, then only to the end of their present message."""
        for seconds in (patience, last_message):
            end = time.monotonic() + seconds
            for thread in self._threads.values():
                thread.join(max(end - time.monotonic(), 0))
            self._stopped = True

    def _waiting(self, due_before: float | None) -> dict[str, list[Notice]]:
        by_channel = defaultdict(list)
        for notice in self._store.scan(Notice, {"state": "waiting"}, order="due", stop=due_before):
            by_channel[notice.channel].append(notice)
        return by_channel

    def _send(self, config: Config, channel: Channel) -> None:
        try:
            waiting = self._store.scan(Notice, {"state": "waiting", "channel": channel.id}, order="due")
            if ready := [notice for notice in waiting if is_ready(notice, self._clock())]:
                Sender(self._store, config, self._clock, lambda: self._stopped).send(channel, ready)
        except StoreError as error:
            logger.warning("Alerts stay in the outbox: %s", error)


def _is_gathered(due: list[Notice], now: float) -> bool:
    return now - max(notice.created for notice in due) >= QUIET or now - due[0].due >= MAX_GATHERING
