"""The primitives that a back end provides. Everything else is written once, above them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Protocol, TypeVar

from webwatch.model.base import Record, WebwatchError
from webwatch.model.search import Entry, Terms

FORMAT = 1
"""The version of the stored layout. A store with a higher one is refused."""

R = TypeVar("R", bound=Record)
Value = str | int | float | bool
Where = Mapping[str, Value | list[str]]
"""Fields and what they must equal. A list means "one of"; a field that is a list must hold the value."""


class StoreError(WebwatchError):
    """The store is unreachable, damaged, full or of a newer format."""


def check_format(found: int, location: str) -> None:
    if found > FORMAT:
        raise StoreError(
            f"{location} was written by a newer webwatch (format {found}; this one reads up to {FORMAT}). "
            "It was left untouched: upgrade webwatch."
        )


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

    def delete(self, kind: type[R], ids: Collection[str], *, below: tuple[str, Value] | None = None) -> None:
        """With `below`, a field and a value, only those whose field is still less than that."""

    def scan(
        self,
        kind: type[R],
        where: Where | None = None,
        *,
        order: str = "id",
        start: Value | None = None,
        stop: Value | None = None,
        reverse: bool = False,
        after: tuple[Value, str] | None = None,
        limit: int | None = None,
    ) -> Iterator[R]:
        """Stream the records with `start <= order < stop`, by `order` then id.

        `after` is the `order` value and the id of the last record of the previous page.
        Writing meanwhile is safe, though a record that is moved further along the order may come again.
        """

    def count(self, kind: type[R], where: Where | None = None) -> int: ...

    def index(self, entries: Sequence[Entry]) -> None:
        """Write each to the search index, unless a later revision of it is there."""

    def find(self, terms: Terms, start: int, stop: int, limit: int) -> list[tuple[int, str]]:
        """The key and id of entries that have the terms and `start <= key < stop`, highest key first.

        Where keys clash, a back end may return them equal, or move one within its second.
        """

    def entries(self, ids: Collection[str]) -> dict[str, Entry]:
        """Read entries back, without their terms."""

    def ping(self) -> None:
        """Raise within a few seconds if no server answers, where the others would wait for its return."""

    def close(self) -> None: ...
