"""Reading a whole store while crawls go on writing to it.

Tables are read in the opposite order to that in which they are written, so whatever a record rests on is
in the export too. The import leaves out what ran ahead of its page, and the next crawl finds that again.
"""

import os
import time
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import IO
from uuid import uuid4

from webwatch.model.alerts import Notice
from webwatch.model.base import Body, Record
from webwatch.model.changes import Change
from webwatch.model.schedule import Host, Lease, Node
from webwatch.model.search import Reindexing
from webwatch.model.social import SocialPost
from webwatch.model.state import CatchUp, PageState
from webwatch.model.upkeep import Restoring, Turn
from webwatch.store.protocol import Store
from webwatch.upkeep import archive
from webwatch.upkeep.tables import kinds
from webwatch.upkeep.turn import Upkeep

RECENT = 3600.0
"""Seconds before an export began from which a check may still have been writing. It covers clock skew too."""
MAX_PASSES = 5

_AFTER_PAGES: tuple[type[Record], ...] = (Change, Notice, SocialPost, Body)
_PASSING = (Host, Lease, Node, Reindexing, Restoring, Turn)
"""They describe running processes, and mean nothing to another store."""


def export(store: Store, file: IO[bytes]) -> Counter[str]:
    """Returns how many records each table gave."""
    heading = archive.Heading(id=uuid4().hex, began=time.time())
    with closing(_records(store, heading.began - RECENT)) as records:
        return archive.write(file, heading, records)


def export_to(store: Store, path: Path) -> Counter[str]:
    """The file appears only once it is whole, so a failure leaves the last backup as it was."""
    draft = path.with_name(f".{path.name}.{uuid4().hex[:8]}")
    try:
        draft.touch(0o600)
        with draft.open("wb") as file:
            counts = export(store, file)
            file.flush()
            os.fsync(file.fileno())
        if not counts and path.exists():
            raise archive.ArchiveError(
                f"{store.location} is empty, so {path} was not replaced. Check WEBWATCH_CONFIG and MONGO_URI."
            )
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    return counts


def _records(store: Store, recent: float) -> Generator[Record]:
    """The turn ends before the archive's last line, so losing it leaves no archive that seems whole."""
    with Upkeep(store) as upkeep:
        for kind in kinds().values():
            if kind not in (*_PASSING, CatchUp, PageState, *_AFTER_PAGES):
                yield from upkeep.walk(kind)
        yield from _pages(upkeep, recent)
        for kind in _AFTER_PAGES:
            yield from upkeep.walk(kind)


def _pages(upkeep: Upkeep, recent: float) -> Iterator[CatchUp | PageState]:
    """Lists come first, since an edit of a row is stored with its post before the list moves on.

    Any other page may be read after it has moved on, and its new links before they exist. So look again.
    """
    catch_ups, taken = set[str](), set[str]()
    for page in upkeep.walk(PageState):
        if page.board:
            taken.add(page.id)
            yield page
    for again in range(MAX_PASSES):
        known = len(taken)
        for catch_up in upkeep.walk(CatchUp):
            if catch_up.id not in catch_ups:
                catch_ups.add(catch_up.id)
                yield catch_up
        for page in upkeep.walk(PageState):
            if page.id in taken:
                continue
            if page.seen >= recent:
                taken.add(page.id)
                yield page
            elif not again:
                yield page
        if again and len(taken) == known:
            return
