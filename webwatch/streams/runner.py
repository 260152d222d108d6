"""The live streams of a service. With none configured, there is no thread and nothing more is loaded."""

from typing import TYPE_CHECKING

from webwatch.config.schema import Config
from webwatch.store.protocol import Store

if TYPE_CHECKING:
    from webwatch.streams.follower import Follower


class Streams:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._followers: dict[str, Follower] = {}

    def configure(self, config: Config) -> None:
        """Follow the streams that it names. One whose settings are as they were stays connected."""
        edited = [name for name, old in self._followers.items() if config.streams.get(name) != old.stream]
        leaving = [self._followers.pop(name) for name in edited]
        for follower in leaving:
            follower.stop()
        for follower in leaving:
            follower.join()
        for name, stream in config.streams.items():
            from webwatch.streams.follower import Follower

            if name not in self._followers:
                self._followers[name] = Follower(self._store, stream, config)
            self._followers[name].config = config

    def stop(self) -> None:
        """Store what has arrived, and leave the streams to any other service."""
        self.configure(Config())
