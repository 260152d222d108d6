import random
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from webwatch.config.schema import Config
from webwatch.model.base import Body, Count, Record
from webwatch.store.connect import connect
from webwatch.store.protocol import FORMAT, StoreError
from webwatch.store.sqlite import SqliteStore

WRITER = """
import pathlib, sys
from webwatch.model.base import Count
from webwatch.store.sqlite import SqliteStore
print(flush=True)
sys.stdin.read()
store = SqliteStore(pathlib.Path(sys.argv[1]))
for _ in range(int(sys.argv[2])):
    store.increment({"a": 1, "b": 1})
    print(flush=True)
"""


@pytest.fixture
def path(tmp_path):
    """A closed store with something in it."""
    path = tmp_path / "공고 ?#%" / "webwatch.db"
    with closing(SqliteStore(path)) as store:
        store.put([Body(id=str(n), data=bytes(3000)) for n in range(50)])
    return path


def start_writers(count, path, writes):
    command = [sys.executable, "-c", WRITER, path, str(writes)]
    writers = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in range(count)]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.close()
    return writers


def counts(path):
    with closing(SqliteStore(path)) as store:
        return [count.value for count in store.scan(Count)]


def test_the_file_lies_beside_the_configuration_or_in_the_data_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("MONGO_URI", raising=False)
    monkeypatch.setenv("WEBWATCH_DATA", str(tmp_path / "data"))
    for config, folder in (Config(path=tmp_path / "webwatch.toml"), tmp_path), (Config(), tmp_path / "data"):
        with closing(connect(config)) as store:
            assert store.location == str(folder / "webwatch.db")
    assert [file.name for file in (tmp_path / "data").iterdir()] == ["webwatch.db"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:100],
        lambda data: data[:-1],
        lambda data: data[:40960],
        lambda data: b"not a database!!" + data[16:],
        lambda data: data[:20480] + bytes(len(data) - 20480),
    ],
)
def test_a_damaged_file_is_reported_by_path_and_left_alone(path, damage):
    damaged = damage(path.read_bytes())
    path.write_bytes(damaged)
    with pytest.raises(StoreError, match="is damaged") as caught, closing(SqliteStore(path)) as store:
        list(store.scan(Body))
    assert str(path) in str(caught.value)
    assert path.read_bytes() == damaged


@pytest.mark.parametrize(
    ("pragma", "message"),
    [(f"user_version = {FORMAT + 1}", "newer webwatch"), ("application_id = 0", "not a webwatch store")],
)
def test_a_newer_or_foreign_file_is_refused_untouched(path, pragma, message):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(f"PRAGMA {pragma}")
    before = path.read_bytes()
    with pytest.raises(StoreError, match=message):
        SqliteStore(path)
    assert path.read_bytes() == before


def test_a_log_whose_file_is_gone_is_not_joined_to_a_new_one(path):
    path.rename(f"{path}-wal")
    with pytest.raises(StoreError, match="is missing"):
        SqliteStore(path)


def test_a_full_disk_is_an_error_and_loses_nothing(path):
    with closing(SqliteStore(path)) as store:
        with store._database.reading() as connection:
            connection.execute("PRAGMA max_page_count = 1")
        with pytest.raises(StoreError, match=r"disk is full.*free space"):
            store.put([Body(id="big", data=bytes(10**6))])
        assert store.count(Body) == 50


def test_processes_that_create_and_write_at_once_lose_nothing(tmp_path):
    for writer in start_writers(3, tmp_path / "webwatch.db", 30):
        with writer:
            assert writer.wait() == 0
    assert counts(tmp_path / "webwatch.db") == [90, 90]


def test_a_killed_writer_leaves_all_that_it_acknowledged(tmp_path):
    rng, acknowledged, path = random.Random(1), 0, tmp_path / "webwatch.db"
    for pause in (0, 0.002, 0.005, *(rng.random() / 10 for _ in range(3))):
        with start_writers(1, path, 10**6)[0] as writer:
            time.sleep(pause)
            writer.send_signal(signal.SIGKILL)
            acknowledged += len(writer.stdout.read())
        first, second = counts(path) or (0, 0)
        assert first == second >= acknowledged


def test_an_index_that_a_record_gains_covers_what_was_stored_before(sqlite_store):
    class Before(Record, kw_only=True):
        table = "things"
        colour: str = "red"

    class After(Before, kw_only=True):
        indexes = (("colour",),)

    sqlite_store.put([Before(id="a"), Before(id="b", colour="blue")])
    assert list(sqlite_store.scan(After, {"colour": "red"})) == [After(id="a")]


def test_records_that_shrink_leave_their_room_to_others(tmp_path):
    with closing(SqliteStore(tmp_path / "webwatch.db")) as store:
        for batch in range(20):
            for size in (900, 450):
                store.put([Body(id=f"{batch}-{n}", data=bytes(size)) for n in range(100)])
        assert {len(body.data) for body in store.scan(Body)} == {450}
    assert (tmp_path / "webwatch.db").stat().st_size < 2000 * 800
