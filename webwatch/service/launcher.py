"""What the scheduler needs of a place where crawls run."""

from collections.abc import Sequence
from typing import Literal, Protocol

from msgspec import Struct

from webwatch.model.base import WebwatchError


class LaunchError(WebwatchError):
    """The node does not answer, or cannot start crawls."""


class Progress(Struct, frozen=True):
    state: Literal["running", "ended", "unknown"]
    hint: str = ""
    """For a crawl that ended: what to tell the user, if it has stored no reason itself."""


class Launcher(Protocol):
    """Methods raise only `LaunchError`. A crawl's results come through the store."""

    name: str

    def probe(self) -> None:
        """Raise unless it is fit to take crawls."""

    def start(self, run: str, sites: Sequence[str], config_text: str) -> None: ...

    def poll(self, run: str) -> Progress: ...

    def kill(self, run: str) -> None:
        """End the crawl at once, which the store's order of writes makes safe."""

    def abandon(self, run: str) -> None:
        """This service will not ask again. A crawl that no other could follow is ended."""
