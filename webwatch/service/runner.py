"""The work of `webwatch serve` apart from the web page."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from threading import Event, Thread

from webwatch.alerts.delivery import Courier
from webwatch.alerts.filters import filter_error
from webwatch.config.schema import Config
from webwatch.model.base import WebwatchError
from webwatch.service.configuration import ConfigFile
from webwatch.service.launcher import Launcher
from webwatch.service.local import Local
from webwatch.service.scheduler import Scheduler
from webwatch.service.scrapyd import Scrapyd
from webwatch.store.protocol import Store, StoreError
from webwatch.streams.runner import Streams

TICK = 1.0
AFTER_FAILURE = 5.0
LAST_MESSAGE = 3.0

logger = logging.getLogger(__name__)


class Service:
    """Raises `ConfigError` if the file is wrong from the start. The caller closes the store after `stop`."""

    def __init__(self, store: Store, config_path: Path) -> None:
        path = config_path.absolute()
        self._store = store
        self._file = ConfigFile(path)
        self._local = Local(path)
        self._scheduler = Scheduler(store, self._launchers)
        self._courier = Courier(store)
        self._streams = Streams(store)
        self._applied: Config | None = None
        # Apart, so that a node which is slow to answer delays no alert.
        self._loops = [_Loop(self._schedule), _Loop(self._deliver)]

    @property
    def config(self) -> Config:
        """The last good configuration."""
        return self._file.edition.config

    @property
    def config_error(self) -> str:
        """What is wrong with the file as it now stands, or nothing."""
        return self._file.error

    def start(self) -> None:
        for loop in self._loops:
            loop.start()

    def wake(self) -> None:
        """Read the configuration now, so that `config` is current on return, and see what is due."""
        self._file.refresh(force=True)
        for loop in self._loops:
            loop.wake()

    def stop(self) -> None:
        """It does not wait for a store that is away. Leases then expire, and crawls end with this process."""
        for loop in self._loops:
            loop.stop()
        winding_up = Thread(target=self._wind_up, daemon=True)
        winding_up.start()
        try:
            while winding_up.is_alive():
                self._store.ping()
                winding_up.join(TICK)
        except StoreError as error:
            logger.warning("Stopping without the store: %s", error)

    def _wind_up(self) -> None:
        for loop in self._loops:
            loop.join()
        self._streams.stop()
        try:
            self._scheduler.close()
        except StoreError as error:
            logger.warning("Leases are left to expire: %s", error)
        self._courier.finish(0, LAST_MESSAGE)

    def _schedule(self) -> float:
        return self._scheduler.tick(self._file.edition)

    def _deliver(self) -> float:
        self._file.refresh()
        config = self.config
        if edited := config is not self._applied:
            self._applied = config
            self._apply(config)
        self._courier.dispatch(config, eager=edited)  # The edit may be what a failing rule needed.
        return TICK

    def _apply(self, config: Config) -> None:
        """Runs at the start, and after each good edit."""
        for rule in config.alerts.values():
            if error := filter_error(config, rule):
                logger.warning("[alerts.%s] %s", rule.name, error)
        self._streams.configure(config)

    def _launchers(self, config: Config) -> Sequence[Launcher]:
        return [Scrapyd(self._store, config.cluster, node) for node in config.cluster.nodes] or [self._local]


class _Loop:
    """Repeats a step, which returns the seconds until the next. No failure ends it."""

    def __init__(self, step: Callable[[], float]) -> None:
        self._step = step
        self._woken = Event()
        self._stopped = False
        self._thread = Thread(target=self._run, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        self._stopped = True
        self._woken.set()

    def join(self) -> None:
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        last_error = ""
        while not self._stopped:
            try:
                pause, last_error = self._step(), ""
            except Exception as error:
                if repr(error) != last_error and not self._stopped:
                    logger.error("%s", error, exc_info=not isinstance(error, WebwatchError))
                pause, last_error = AFTER_FAILURE, repr(error)
            self._woken.wait(pause)
            self._woken.clear()
