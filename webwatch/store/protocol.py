"""The primitives that a back end provides. Everything else is written once, above them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Protocol, TypeVar

from webwatch.model.base import Record, WebwatchError

R = TypeVar("R", bound=Record)
Value = str | int | float | bool
Where = Mapping[str, Value | list[str]]
"""Fields and what they must equal. A list means "one of"; a field that is a list must hold the value."""


class StoreError(WebwatchError):
    """The store is unreachable, damaged, full or of a newer format."""


class Store(Protocol):
    """Methods block, may be called from any thread, and raise only `StoreError`.

    A write is atomic for each record, not for the batch, and is durable when it returns.
    A record that no longer decodes is logged and treated as absent.
    """

    location: str
    """Where it is, without credentials."""

    def get(self, kind: type[R], ids: Collection[str]) -> dict[str, R]: ...

    def insert(self, records: Sequence[R]) -> set[str]:
        """Write those that are absent, and return their ids."""

    def put(self, records: Sequence[R]) -> None:
        """Write them, whatever is there."""

    def swap(self, records: Sequence[R]) -> set[str]:
        """Compare and set. Write each whose `version` is the stored one (0 if absent), and return their ids.

        A record that was written has its `version` raised by one, in the store and in place.
        """

    def increment(self, amounts: Mapping[str, int]) -> None:
        """Add to the `Count` records of these ids."""

    def delete(self, kind: type[R], ids: Collection[str]) -> None: ...

    def scan(
        self,
        kind: type[R],
        where: Where | None = None,
        *,
        order: str = "id",
        start: Value | None = None,
        stop: Value | None = None,
        reverse: bool = False,
        limit: int | None = None,
    ) -> Iterator[R]:
        """Stream the records with `start <= order < stop`, by `order` then id. Writing meanwhile is safe."""

    def count(self, kind: type[R], where: Where | None = None) -> int: ...

    def close(self) -> None: ...
