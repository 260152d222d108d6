"""An export and a pruning never overlap."""

import io
import time
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from webwatch.model.base import Body, WebwatchError, timestamp
from webwatch.model.changes import Change
from webwatch.model.upkeep import Turn
from webwatch.store.protocol import StoreError
from webwatch.upkeep import turn
from webwatch.upkeep.archive import Archive, ArchiveError
from webwatch.upkeep.export import export
from webwatch.upkeep.prune import prune


@pytest.fixture
def old(store):
    """A store with a change and its body, both of which a pruning forgets."""
    store.put([Body(id="b", data=b"x", stored=1)])
    store.put(
        [Change(id="c", site="s", page="p", url="", title="", kind="new", detected=timestamp(1), body="b")]
    )
    return store


def before_the_bodies(store, monkeypatch, action):
    """Act once, when an export has read the changes and is about to read their bodies."""
    scan, waiting = store.scan, [action]

    def scanning(kind, *where, **options):
        if kind is Body and waiting:
            waiting.pop()()
        return scan(kind, *where, **options)

    monkeypatch.setattr(store, "scan", scanning)


def ids(file):
    return [record.id for record in Archive(file, "backup").records()]


def test_a_pruning_waits_for_an_export(old, monkeypatch):
    file, prunings = io.BytesIO(), []
    with ThreadPoolExecutor() as pool:

        def start_pruning():
            prunings.append(pool.submit(prune, old, 60))
            wait(prunings, timeout=0.5)

        before_the_bodies(old, monkeypatch, start_pruning)
        export(old, file)
    assert ids(file) == ["c", "b"]
    assert prunings[0].result()["bodies"] == 1


def test_an_export_that_stalled_past_its_turn_is_not_whole(old, monkeypatch):
    monkeypatch.setattr(turn, "SECONDS", 0.2)
    before_the_bodies(old, monkeypatch, lambda: prune(old, 60))
    file = io.BytesIO()
    with pytest.raises(WebwatchError, match="took its turn"):
        export(old, file)
    with pytest.raises(ArchiveError, match="cut off"):
        ids(file)


def test_the_turn_of_one_that_was_killed_lapses(old):
    old.swap([Turn(id="upkeep", until=time.time() + 0.2)])
    assert prune(old, 60)["changes"] == 1


def test_a_store_that_cannot_be_written_is_still_exported(old, monkeypatch):
    def full(_):
        raise StoreError("the disk is full")

    monkeypatch.setattr(old, "swap", full)
    export(old, file := io.BytesIO())
    assert ids(file) == ["c", "b"]
