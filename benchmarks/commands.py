"""Time the everyday commands from a cold start, on a SQLite store with ten changes for each site.

Usage: commands.py [SITES]
"""

import os
import resource
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from webwatch.config import edit
from webwatch.model.base import timestamp
from webwatch.model.changes import Change, Edit
from webwatch.model.schedule import Plan
from webwatch.model.state import SiteState
from webwatch.store.sqlite import SqliteStore

COMMANDS = ("--help", "changes", "changes --json --limit 100", "changes --muted", "status", "status --json")
ROUNDS = 5


def fill(folder: Path, sites: int) -> None:
    names = edit.add_sites(folder / "webwatch.toml", [f"https://host{n}.example.org/" for n in range(sites)])
    now, edits = time.time(), [Edit("모집 인원은 모두 15명입니다.", "모집 인원은 모두 25명입니다.")] * 3
    same = {"url": "https://example.org/", "title": "채용 공고", "kind": "updated", "edits": edits}
    with closing(SqliteStore(folder / "webwatch.db")) as store:
        errors = ["The server answered 503."] + [""] * 9
        store.put([SiteState(id=name, checked=now, error=errors[n % 10]) for n, name in enumerate(names)])
        store.put([Plan(id=name, due=now + 600) for name in names])
        store.put(
            [
                Change(id=str(n), site=name, page=str(n), detected=timestamp(now - n), **same)
                for n, name in enumerate(names * 10)
            ]
        )


def cpu_seconds(folder: Path, words: str) -> float:
    environment = os.environ | {"MONGO_URI": "", "WEBWATCH_CONFIG": "", "PYTHONDONTWRITEBYTECODE": ""}
    command = [sys.executable, "-m", "webwatch", *words.split()]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        fill(Path(name), int(sys.argv[1]) if sys.argv[1:] else 1000)
        for words in COMMANDS:
            print(f"{median(cpu_seconds(Path(name), words) for _ in range(ROUNDS)):5.2f} s  webwatch {words}")
