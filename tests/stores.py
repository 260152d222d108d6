"""Fixtures for both stores. MongoDB is a real `mongod` on loopback, one for the whole session."""

import itertools
import os
import shutil
import socket
import subprocess
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from webwatch.store.sqlite import SqliteStore

TOOLS = Path(__file__).parent.parent / ".tools" / "bin"
_databases = itertools.count()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def find_mongod():
    if program := shutil.which("mongod") or shutil.which("mongod", path=TOOLS):
        return program
    remedy = "mongod is not on PATH or in .tools/bin: `micromamba create -p ./.tools -c conda-forge mongodb`"
    if os.environ.get("CI"):
        pytest.fail(remedy)
    pytest.skip(remedy)


@contextmanager
def running_mongod(folder, *options):
    """Start a server with its data in `folder`, and give its `host:port`."""
    port, log = free_port(), folder / "mongod.log"
    folder.mkdir(exist_ok=True)
    command = [find_mongod(), "--dbpath", folder, "--logpath", log, "--nounixsocket"]
    command += ["--bind_ip", "127.0.0.1", "--port", str(port), *options]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    try:
        deadline = time.monotonic() + 120
        while not (log.exists() and b"Waiting for connections" in log.read_bytes()):
            assert process.poll() is None and time.monotonic() < deadline, f"mongod did not start: see {log}"
            time.sleep(0.05)
        yield f"127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()
        shutil.rmtree(folder)


@pytest.fixture(scope="session")
def mongod(tmp_path_factory):
    with running_mongod(tmp_path_factory.mktemp("mongod")) as address:
        yield address


@pytest.fixture
def mongo_uri(mongod):
    """A database that no other test has used."""
    from pymongo import MongoClient

    name = f"test{next(_databases)}"
    yield f"mongodb://{mongod}/{name}"
    with MongoClient(mongod) as client:
        client.drop_database(name)


@pytest.fixture
def mongo_store(mongo_uri):
    from webwatch.store.mongodb import MongoStore

    with closing(MongoStore(mongo_uri)) as store:
        yield store


@pytest.fixture
def sqlite_store(tmp_path):
    """The store that the `project` fixture's commands use."""
    with closing(SqliteStore(tmp_path / "webwatch.db")) as store:
        yield store


@pytest.fixture(params=["sqlite", "mongo"])
def store(request):
    return request.getfixturevalue(f"{request.param}_store")
