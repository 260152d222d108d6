"""What `webwatch serve` costs: CPU while idle with many sites, and memory over many crawls. Linux only.

    python -m benchmarks.service [--sites N] [--idle SECONDS] [--cycles N]

Each cycle is a real crawl, in a child process, of a 1 MB page that differs every time, and its alert.
"""

import argparse
import itertools
import os
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.project import Project
from tests.server import Server
from webwatch.model.alerts import Notice
from webwatch.model.state import Run

PARALLEL = 2
"""Sites that change all the time."""
_versions = itertools.count()


def changing_page(_):
    return f"<p>모집 인원은 {next(_versions)}명입니다.</p><script>/*{'x' * 1_000_000}*/</script>"


@contextmanager
def serving(sites):
    """Gives the service's folder in /proc, and its store."""
    hook = Server().serve("/", "ok").replace("http", "json")
    with TemporaryDirectory() as folder:
        project = Project(Path(folder))
        project.configure(sites=sites, alerts={"all": {"to": hook}})
        with (
            project.store() as store,
            project.start("serve", "--port", 0, stderr=subprocess.DEVNULL) as service,
        ):
            try:
                yield Path(f"/proc/{service.pid}"), store
            finally:
                service.terminate()


def cpu_seconds(process):
    fields = (process / "stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def megabytes(process):
    return int((process / "statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def idle(count, seconds):
    origin = Server().origin
    sites = {f"s{n}": {"url": f"{origin}/{n}", "cron": "0 0 29 2 *"} for n in range(count)}
    with serving(sites) as (process, _):
        time.sleep(15)
        before = cpu_seconds(process)
        time.sleep(seconds)
        share = (cpu_seconds(process) - before) / seconds
        print(f"Idle with {count:,} sites: {share:.2%} of a core, {megabytes(process):.0f} MB")


def cycles(count):
    # Intervals that differ keep the sites in separate crawls.
    sites = {
        f"s{n}": {"url": Server().serve("/", changing_page), "every": f"{2 + n}s"} for n in range(PARALLEL)
    }
    with serving(sites) as (process, store):
        for mark in sorted({count // 10, count // 2, count}):
            while store.count(Run) < mark:
                time.sleep(1)
            sent, files = store.count(Notice, {"state": "sent"}), len(list((process / "fd").iterdir()))
            print(f"After {mark} crawls: {megabytes(process):.1f} MB, {files} open files, {sent} alerts sent")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sites", type=int, default=1000)
    parser.add_argument("--idle", type=float, default=60)
    parser.add_argument("--cycles", type=int, default=500)
    options = parser.parse_args()
    if options.idle:
        idle(options.sites, options.idle)
    if options.cycles:
        cycles(options.cycles)


if __name__ == "__main__":
    main()
