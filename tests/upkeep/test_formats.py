import gzip
import json
import sqlite3
from contextlib import closing

import pytest
from msgspec.json import encode
from pymongo import MongoClient

from tests.upkeep.format1 import FOLDER
from webwatch.model.base import Body
from webwatch.search.find import search
from webwatch.store import bodies
from webwatch.store.protocol import FORMAT
from webwatch.store.sqlite import SqliteStore
from webwatch.upkeep.archive import Archive
from webwatch.upkeep.restore import restore
from webwatch.upkeep.tables import kinds

EXPORT = FOLDER / "export.jsonl.gz"


def holds(now, then):
    """Whether a record still has all that it had. It may have gained fields, and its sets have no order."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(any(holds(new, old) for new in now) for old in then)
    return now == then


def assert_whole(store):
    _, *records, _ = map(json.loads, gzip.decompress(EXPORT.read_bytes()).splitlines())
    tables = kinds()
    assert len(records) > 100
    for table, then in records:
        now = store.get(tables[table], [then["id"]])[then["id"]]
        assert holds(json.loads(encode(now)), then), table
    assert all(bodies.unpack(body) for body in store.scan(Body))
    assert len(search(store, "공고문", limit=100).hits) > 10
    assert [hit.text for hit in search(store, "양자").hits] == ["양자 컴퓨터 소식"]


def test_a_store_of_format_1_opens_whole(tmp_path):
    (tmp_path / "old.db").write_bytes(gzip.decompress((FOLDER / "store.db.gz").read_bytes()))
    with closing(SqliteStore(tmp_path / "old.db")) as store:
        assert_whole(store)


def test_an_export_of_format_1_imports_whole(store):
    with EXPORT.open("rb") as file:
        restore(store, Archive(file, "export"))
    assert_whole(store)


def test_an_export_from_a_newer_version_is_refused(project):
    (project.path / "newer").write_text(f'{{"webwatch_export":{FORMAT + 1}}}\n')
    assert "newer was written by a newer webwatch" in project.run("import", "newer", check=False).stderr
    assert not (project.path / "webwatch.db").exists()


@pytest.mark.parametrize("command", [("export", "out.gz"), ("import", EXPORT), ("prune", "1d")])
def test_a_newer_sqlite_store_is_refused_untouched(command, project):
    path = project.path / "webwatch.db"
    SqliteStore(path).close()
    with closing(sqlite3.connect(path)) as database:
        database.execute(f"PRAGMA user_version = {FORMAT + 1}")
    before = {file.name: file.read_bytes() for file in project.path.iterdir()}
    assert "newer webwatch" in project.run(*command, check=False).stderr
    assert {file.name: file.read_bytes() for file in project.path.iterdir()} == before


def test_a_newer_mongodb_store_is_refused_untouched(project, mongo_uri):
    project.env["MONGO_URI"] = mongo_uri
    with MongoClient(mongo_uri) as client:
        database = client.get_default_database()
        database.meta.insert_one({"_id": "format", "version": FORMAT + 1})
        for command in (("import", EXPORT), ("shard",)):
            assert "newer webwatch" in project.run(*command, check=False).stderr
        assert database.list_collection_names() == ["meta"]
