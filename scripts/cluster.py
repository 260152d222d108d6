"""A whole cluster on loopback: three Scrapyd nodes, and MongoDB as two shards or as a replica set.

    .venv/bin/python scripts/cluster.py [--replica-set]

It prints what `webwatch serve` needs, and runs until Ctrl-C. Its data is temporary.
It needs the `scrapyd` extra, and `mongod` and `mongos` on PATH or in `.tools/bin`.
"""

import argparse
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import requests
from pymongo import MongoClient
from pymongo.errors import PyMongoError

ROOT = Path(__file__).resolve().parent.parent
SEARCHED = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"], str(ROOT / ".tools/bin")])
PATIENCE = 180


def program(name: str) -> str:
    if found := shutil.which(name, path=SEARCHED):
        return found
    raise SystemExit(f"{name} was not found: see docs/deployment.md")


def wait(condition: Callable[[], Any], failure: str) -> Any:
    """Returns the condition's first true value."""
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(PyMongoError, requests.RequestException):
            if value := condition():
                return value
        time.sleep(0.1)
    raise TimeoutError(failure)


class Daemon:
    """A server in a process group of its own, which can be ended and started again on the same port."""

    def __init__(self, folder: Path, env: Mapping[str, str] | None = None) -> None:
        folder.mkdir(parents=True)
        self.folder, self.env = folder, env
        self.command: list[str] = []
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.address = f"127.0.0.1:{self.port}"

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def start(self) -> None:
        with (self.folder / "log").open("ab") as log:
            self.process = subprocess.Popen(
                self.command, cwd=self.folder, env=self.env, stdout=log, stderr=log, start_new_session=True
            )

    def kill(self) -> None:
        """As if its machine had lost power: its children go too."""
        if self.process.returncode is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def answer(self, question: Callable[[], Any]) -> Any:
        """Ask until the answer is true."""

        def ask() -> Any:
            if self.process.poll() is not None:
                raise RuntimeError(f"{self.command[0]} ended:\n{(self.folder / 'log').read_text()[-2000:]}")
            return question()

        return wait(ask, f"{self.command[0]} on {self.address} is not ready")


class Mongo(Daemon):
    def __init__(self, folder: Path, name: str, *options: str) -> None:
        super().__init__(folder)
        self.command = [
            program(name),
            "--bind_ip=127.0.0.1",
            f"--port={self.port}",
            "--nounixsocket",
            *options,
        ]

    def admin(self, *command: Any, **options: Any) -> dict[str, Any]:
        with MongoClient[Any](self.address, directConnection=True, serverSelectionTimeoutMS=500) as client:
            return dict(client.admin.command(*command, **options))


class ReplicaSet:
    def __init__(self, stack: ExitStack, folder: Path, size: int, *options: str) -> None:
        self.name = folder.name
        options += (f"--replSet={self.name}", "--dbpath=.", "--wiredTigerCacheSizeGB=0.25")
        self.members = [stack.enter_context(Mongo(folder / str(n), "mongod", *options)) for n in range(size)]
        self.hosts = ",".join(member.address for member in self.members)

    def initiate(self) -> None:
        for member in self.members:
            member.answer(lambda member=member: member.admin("ping"))
        members = [{"_id": n, "host": member.address} for n, member in enumerate(self.members)]
        settings = {"electionTimeoutMillis": 4000, "heartbeatIntervalMillis": 500}
        self.members[0].admin("replSetInitiate", {"_id": self.name, "members": members, "settings": settings})
        self.members[0].answer(lambda: self.members[0].admin("replSetStepUp"))

    def primary(self) -> Mongo:
        def find() -> Mongo | None:
            running = (member for member in self.members if member.process.returncode is None)
            return next((member for member in running if member.admin("hello")["isWritablePrimary"]), None)

        found: Mongo = wait(find, f"{self.name} has no primary")
        return found


class Database:
    """`replicas` has three members. If it is sharded, that is the first of the two shards."""

    def __init__(self, stack: ExitStack, folder: Path, *, sharded: bool) -> None:
        self.replicas = ReplicaSet(stack, folder / "first", 3, *["--shardsvr"] * sharded)
        if not sharded:
            self.replicas.initiate()
            self.replicas.primary()
            self._address = f"{self.replicas.hosts}/{{}}?replicaSet={self.replicas.name}"
            return
        second = ReplicaSet(stack, folder / "second", 1, "--shardsvr")
        config = ReplicaSet(stack, folder / "config", 1, "--configsvr")
        for each in (config, self.replicas, second):
            each.initiate()
        mongos = stack.enter_context(Mongo(folder / "mongos", "mongos", f"--configdb=config/{config.hosts}"))
        for shard in (self.replicas, second):
            mongos.answer(lambda shard=shard: mongos.admin("addShard", f"{shard.name}/{shard.hosts}"))
        self._address = f"{mongos.address}/{{}}"

    def uri(self, database: str = "webwatch") -> str:
        return f"mongodb://{self._address.format(database)}"


class Node(Daemon):
    def __init__(self, folder: Path, env: Mapping[str, str]) -> None:
        super().__init__(folder, env)
        self.url = f"http://{self.address}"
        self.command = [program("scrapyd"), "--pidfile="]
        options = f"bind_address = 127.0.0.1\nhttp_port = {self.port}\npoll_interval = 0.2\nmax_proc = 4\n"
        (folder / "scrapyd.conf").write_text(f"[scrapyd]\n{options}")

    def call(self, action: str, method: str = "GET", **options: Any) -> dict[str, Any]:
        with requests.Session() as session:
            session.trust_env = False
            answer = session.request(method, f"{self.url}/{action}.json", timeout=PATIENCE, **options).json()
        if answer["status"] != "ok":
            raise RuntimeError(f"{self.url} refused {action}: {answer}")
        return dict(answer)

    def deploy(self, egg: Path) -> None:
        self.answer(lambda: self.call("daemonstatus"))
        fields = {"project": "webwatch", "version": "1"}
        self.call("addversion", "POST", data=fields, files={"egg": egg.read_bytes()})


@contextmanager
def running_nodes(folder: Path, count: int, env: Mapping[str, str]) -> Iterator[list[Node]]:
    """Nodes with this checkout deployed. The egg has no sites: they come through the store."""
    source = folder / "source"
    shutil.copytree(ROOT / "webwatch", source / "webwatch")
    for name in ("setup.py", "pyproject.toml", "requirements.txt", "scrapy.cfg", "LICENSE", "README.md"):
        with suppress(FileNotFoundError):
            shutil.copy(ROOT / name, source)
    (source / "webwatch.toml").touch()
    env = {name: value for name, value in env.items() if name != "WEBWATCH_CONFIG"} | {
        "PYTHONPATH": str(source)
    }
    with ExitStack() as stack:
        nodes = [stack.enter_context(Node(folder / f"node{n}", env)) for n in range(count)]
        build = [program("scrapyd-deploy"), "--build-egg", "webwatch.egg"]
        subprocess.run(build, cwd=source, env=env, check=True, capture_output=True, start_new_session=True)
        for node in nodes:
            node.deploy(source / "webwatch.egg")
        yield nodes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--replica-set", action="store_true", help="a replica set alone, without shards")
    sharded = not parser.parse_args().replica_set
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="webwatch-cluster-")))
        print(f"Starting in {folder}", file=sys.stderr)
        env = os.environ | {"MONGO_URI": Database(stack, folder, sharded=sharded).uri()}
        if sharded:
            subprocess.run([program("webwatch"), "shard"], cwd=folder, env=env, check=True)
        nodes = stack.enter_context(running_nodes(folder, 3, env))
        print(f"\nAdd to webwatch.toml:\n\n[cluster]\nnodes = {json.dumps([node.url for node in nodes])}")
        print(
            f"\nThen run:\n\nMONGO_URI='{env['MONGO_URI']}' webwatch serve\n\nCtrl-C stops it all.",
            flush=True,
        )
        signal.pause()


if __name__ == "__main__":
    main()
