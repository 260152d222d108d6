import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest
from pymongo import MongoClient

from tests.stores import free_port, running_mongod
from webwatch.config.schema import Config
from webwatch.model.base import Body, Count
from webwatch.model.social import SocialPost
from webwatch.store import mongodb_server, mongodb_tables
from webwatch.store.connect import connect
from webwatch.store.mongodb import MongoStore
from webwatch.store.protocol import FORMAT, StoreError


@pytest.fixture
def database(mongo_uri):
    with MongoClient(mongo_uri) as client:
        yield client.get_default_database()


def test_documents_are_readable_and_only_the_id_is_unique(mongo_store, database):
    mongo_store.insert([SocialPost(id="a", time="t", content="공고", user="kim")])
    assert database.social.find_one().items() >= {"_id": "a", "content": "공고", "deleted": False}.items()
    assert not any(index.get("unique") for index in database.social.list_indexes())


def test_the_parts_of_a_large_record_go_when_it_does(mongo_store, database, monkeypatch):
    monkeypatch.setattr(mongodb_tables, "PART_BYTES", 1000)
    body = Body(id="a", data=bytes(2500))
    for write in (mongo_store.insert, mongo_store.insert, mongo_store.swap, mongo_store.put):
        write([body])
        assert mongo_store.get(Body, ["a"]) == {"a": body}
        assert database.parts.count_documents({}) == 3
    mongo_store.delete(Body, ["a"], below=("stored", 0))
    assert mongo_store.get(Body, ["a"]) == {"a": body}
    mongo_store.delete(Body, ["a"])
    assert database.parts.count_documents({}) == 0


def test_a_large_record_that_is_written_again_while_it_is_read_is_not_damaged(mongo_store, monkeypatch):
    monkeypatch.setattr(mongodb_tables, "PART_BYTES", 1000)
    mongo_store.put([Body(id=id, data=bytes(2500)) for id in "abc"])
    reading = mongo_store.scan(Body)
    next(reading)
    mongo_store.put([again := Body(id="b", data=bytes(2600))])
    mongo_store.delete(Body, ["c"])
    assert list(reading) == [again]


def test_a_newer_store_is_refused_untouched(mongo_uri, database):
    database.meta.insert_one({"_id": "format", "version": FORMAT + 1})
    with pytest.raises(StoreError, match="newer webwatch"):
        MongoStore(mongo_uri)
    assert database.list_collection_names() == ["meta"]
    assert database.meta.find_one()["version"] == FORMAT + 1


@pytest.mark.parametrize(
    ("uri", "message"),
    [
        ("mongodb://kim:hunter2@{closed}/db?tlsCertificateKeyFilePassword=hunter2", "{closed}/db cannot be"),
        ("mongodb://kim:hunter2@{mongod}/db", "Authentication failed"),
        ("mongodb://kim:hunter2@hunter2@{closed}/db", "is not valid"),
        ("mongodb://kim:hunter2/x@{closed}/db", "is not valid"),
        ("kim:hunter2@{closed}", "is not valid"),
    ],
)
def test_a_bad_address_fails_without_credentials_or_a_fall_back(uri, message, mongod, tmp_path, monkeypatch):
    hosts = {"closed": f"127.0.0.1:{free_port()}", "mongod": mongod}
    monkeypatch.setenv("MONGO_URI", uri.format(**hosts))
    monkeypatch.setattr(mongodb_server, "CONNECT_SECONDS", 30 if "{mongod}" in uri else 1)
    with pytest.raises(StoreError, match=message.format(**hosts)) as caught:
        connect(Config(path=tmp_path / "webwatch.toml"))
    assert "hunter2" not in str(caught.value)
    assert not list(tmp_path.iterdir())


def test_writes_take_effect_once_across_lost_replies_and_a_step_down(tmp_path):
    options = ["--replSet", "set", "--setParameter", "enableTestCommands=1"]
    with ExitStack() as stack:
        host = stack.enter_context(running_mongod(tmp_path / "member", *options))
        admin = stack.enter_context(MongoClient(host, directConnection=True)).admin
        admin.command("replSetInitiate", {"_id": "set", "members": [{"_id": 0, "host": host}]})
        while not admin.command("hello")["isWritablePrimary"]:
            time.sleep(0.05)
        store = stack.enter_context(closing(MongoStore(f"mongodb://{host}/test?replicaSet=set")))
        mine = Count(id="swapped")

        def write():
            assert store.insert([Count(id=f"n{mine.version}")])
            assert store.swap([mine, Count(id="n0", version=9)]) == {"swapped"}
            store.increment({"sum": 1})

        # A write is applied, and then answered with an error, as by a primary that steps down.
        error = {"code": 189, "errmsg": "stepped down"}
        fault = {"writeConcernError": error, "errorLabels": ["RetryableWriteError"]}
        for command, times in ("insert", 1), ("update", 3):
            data = fault | {"failCommands": [command]}
            admin.command("configureFailPoint", "failCommand", mode={"times": times}, data=data)
            write()
        with ThreadPoolExecutor(1) as pool:
            writing = pool.submit(lambda: [write() for _ in range(20)])
            admin.command("replSetStepDown", 1, secondaryCatchUpPeriodSecs=0, force=True)
            writing.result()
        stored = store.get(Count, ["swapped", "sum"])
        assert stored["swapped"].version == stored["sum"].value == 22
