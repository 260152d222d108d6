"""Social posts from files into the store. Repeating it, or running it on several machines, is safe."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import tzinfo
from io import BufferedReader
from pathlib import Path
from typing import cast

from webwatch.search.index import POSTS_AT_ONCE, already_indexed, forget_account, reduce_posts
from webwatch.store.protocol import Store
from webwatch.streams.events import Departure, Event, UnreadableError
from webwatch.streams.files import Item, items
from webwatch.streams.formats.recognise import Reader
from webwatch.streams.mapping import Batch, mapped

STANDARD_INPUT = "-"
CHARACTERS_AT_ONCE = 1_000_000


@dataclass
class Tally:
    posts: int = 0
    deletions: int = 0
    """Of posts, and of whole accounts."""
    changed: int = 0
    """Posts that were stored, edited or deleted."""
    other: int = 0
    """Records that are no posts, such as likes."""
    bad: int = 0


class Ingest:
    """`complain` is given the place and the cause of each record that cannot be read."""

    def __init__(self, store: Store, zone: tzinfo, complain: Callable[[str], None]) -> None:
        self._store, self._reader, self._complain = store, Reader(zone), complain
        self._under_way = Counter[str]()
        """The ids of the posts that have been read, and are not yet written."""
        self.tally = Tally()

    def run(self, paths: Iterable[str], workers: int = 0) -> Iterator[Tally]:
        """Yields after each batch that it has stored."""
        events = (event for path in paths for event in self._events(path))
        for batch, entries in mapped(map(self._without_repeats, _batches(events)), workers):
            self.tally.changed += reduce_posts(self._store, batch.posts, entries)
            self.tally.changed += sum(forget_account(self._store, account) for account in batch.departed)
            self._under_way -= Counter(post.id for post in batch.posts)
            yield self.tally

    def _without_repeats(self, batch: Batch) -> Batch:
        """Spare the analyser what the store has already, unless another version of it is under way."""
        uses = Counter(post.id for post in batch.posts)
        alone = [post for post in batch.posts if uses[post.id] == 1 and post.id not in self._under_way]
        repeats = already_indexed(self._store, alone)
        batch.posts = [post for post in batch.posts if post.id not in repeats]
        self._under_way.update(post.id for post in batch.posts)
        return batch

    def _events(self, path: str) -> Iterator[Event | None]:
        piped = path == STANDARD_INPUT
        name = "standard input" if piped else path
        line = column = 0
        try:
            with nullcontext(sys.stdin.buffer) if piped else Path(path).open("rb") as file:
                for item in items(cast(BufferedReader, file)):
                    if item is None:
                        yield None
                    else:
                        column = column + 1 if item.line == line else 1
                        line = item.line
                        yield from self._read(item, name, column)
        except OSError as error:
            self._refuse(name, error.strerror or error)

    def _read(self, item: Item, name: str, column: int) -> Iterator[Event]:
        readings = [item.value] if isinstance(item.value, Exception) else list(self._reader.read(item.value))
        if not readings:
            self.tally.other += 1
        for reading in readings:
            if isinstance(reading, UnreadableError):
                place = f"{name}, line {item.line}"
                self._refuse(f"{place}, item {column}" if column > 1 else place, reading)
                continue
            if isinstance(reading, Departure) or reading.deleted:
                self.tally.deletions += 1
            else:
                self.tally.posts += 1
            yield reading

    def _refuse(self, place: str, cause: object) -> None:
        self.tally.bad += 1
        self._complain(f"{place}: {cause}")


def _batches(events: Iterable[Event | None]) -> Iterator[Batch]:
    """None is a pause in the input. It ends a batch, even an empty one, so that none is left waiting."""
    batch, size, characters = Batch(), 0, 0
    for event in events:
        if event is not None:
            size += 1
            if isinstance(event, Departure):
                batch.departed.append(event.account)
            else:
                batch.posts.append(event)
                characters += len(event.content)
        batch.full = size >= POSTS_AT_ONCE or characters >= CHARACTERS_AT_ONCE
        if batch.full or event is None:
            yield batch
            batch, size, characters = Batch(), 0, 0
    if size:
        yield batch
