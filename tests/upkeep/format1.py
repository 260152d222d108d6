"""Makes `format1/`, a small store of format 1, from real crawls.

    python -m tests.upkeep.format1

It is kept to show that later versions still open it. Do not make it again: add another for a new format.
"""

import gzip
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from msgspec import json

from tests.cluster.world import World
from tests.project import Project
from webwatch.model.alerts import Outage
from webwatch.model.reading import Link
from webwatch.model.schedule import Plan
from webwatch.model.state import CatchUp
from webwatch.model.streams import StreamState
from webwatch.store.protocol import FORMAT

FOLDER = Path(__file__).with_name("format1")
POST = {"id": 1, "time": "2026-03-02T00:00Z", "user": "someone", "text": "양자 컴퓨터 소식"}
LESSONS = [{"text": "연구원 채용 공고", "subject": "채용"}, {"text": "장비 구매 입찰", "subject": "입찰"}]


def make(project, world):
    project.patch("import socket; socket.gethostname = lambda: 'example'")
    project.configure(**world.settings(), subjects={"채용": {}, "입찰": {}})
    for command, lines in (("ingest", [POST]), ("learn", LESSONS)):
        (project.path / "lines.jsonl").write_bytes(json.Encoder().encode_lines(lines))
        project.run(command, "lines.jsonl")
    project.run("crawl")
    world.change()
    project.run("crawl")
    project.run("concepts")
    with project.store() as store:
        store.put(
            [Plan(id="site0", paused=True), Outage(id="site9", since=1), StreamState(id="s", cursor="7")]
        )
        store.put(
            [CatchUp(id="c", site="site9", page="p", link=Link("http://example.org/"), kind="new", since=1)]
        )
    project.run("export", FOLDER / "export.jsonl.gz")
    with closing(sqlite3.connect(project.path / "webwatch.db")) as database:
        database.execute("VACUUM")
    (FOLDER / "store.db.gz").write_bytes(gzip.compress((project.path / "webwatch.db").read_bytes()))


if __name__ == "__main__":
    assert FORMAT == 1
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, World() as world:
        make(Project(Path(folder)), world)
