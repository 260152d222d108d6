"""Deals faults to real crawls, then audits the store against the sites' true changes. Linux only.

    python -m benchmarks.faults [--kills N] [--away SECONDS] [--seed N] [FAULT...]

The audit looks for a change that is lost, stored twice or false, an alert that did not arrive, a missing
body, and a query on which the index differs from a plain scan. The exit status is 1 if it finds any.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from scripts.cluster import Database, running_nodes
from tests.cluster import campaign
from tests.cluster.world import World
from tests.project import Project
from tests.stores import running_mongod

Faults = dict[str, list[object]]


class Trial(ExitStack):
    def __init__(self, options: argparse.Namespace) -> None:
        super().__init__()
        self.options = options
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self.project = Project(self.folder)
        self.world = self.enter_context(World(3, options.seed))

    def database(self, *, sharded: bool) -> Database:
        database = Database(self, self.folder / "mongo", sharded=sharded)
        self.project.env["MONGO_URI"] = database.uri()
        if sharded:
            self.project.run("shard")
        return database

    def keep_changing(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            self.world.change()
            time.sleep(2)


def kills_sqlite(trial: Trial) -> Faults:
    campaign.first_visit(trial.project, trial.world)
    survivors = campaign.kill_crawls(trial.project, trial.world, trial.options.kills)
    print(f"  {trial.options.kills} crawls were killed, and {survivors} ended first")
    return campaign.recover(trial.project, trial.world)


def kills_mongodb(trial: Trial) -> Faults:
    trial.project.env["MONGO_URI"] = (
        f"mongodb://{trial.enter_context(running_mongod(trial.folder / 'mongo'))}"
    )
    return kills_sqlite(trial)


def node_killed(trial: Trial) -> Faults:
    """On three nodes and two shards, under `serve`. The node dies in a crawl, and stays dead."""
    project, world = trial.project, trial.world
    trial.database(sharded=True)
    nodes = trial.enter_context(running_nodes(trial.folder, 3, project.env))
    store = trial.enter_context(project.store())
    with campaign.serving(project, world, nodes, every="10s"):
        campaign.settle(store, world)
        world.change(burst=True)
        with campaign.upon_a_new_post(world, lambda: campaign.node_of(store, nodes, "site3").kill()):
            began = time.monotonic()
            trial.keep_changing(20)
            faults = campaign.settle(store, world)
        print(f"  every site was checked and every alert sent {time.monotonic() - began:.0f} s later")
        return faults


def primary_stepped_down(trial: Trial, *, sharded: bool = False) -> Faults:
    """Five times, each in the middle of a crawl, which must still succeed."""
    database = trial.database(sharded=sharded)
    campaign.first_visit(trial.project, trial.world)
    for _ in range(5):
        trial.world.change(burst=True)
        with campaign.upon_a_new_post(trial.world, lambda: campaign.step_down(database)):
            trial.project.run("crawl")
    return campaign.recover(trial.project, trial.world)


def shard_primary_stepped_down(trial: Trial) -> Faults:
    return primary_stepped_down(trial, sharded=True)


def mongodb_away(trial: Trial) -> Faults:
    """All three members are killed in the middle of a crawl, under `serve`. The sites go on changing."""
    project, world, away = trial.project, trial.world, trial.options.away
    database = trial.database(sharded=False)
    store = trial.enter_context(project.store())
    with campaign.serving(project, world, every="10s"):
        campaign.settle(store, world)
        with campaign.upon_a_new_post(world, lambda: trial.callback(campaign.outage(database, away).join)):
            trial.keep_changing(away + 15)
        return campaign.settle(store, world)


def full_disk(trial: Trial) -> Faults:
    """SQLite under twenty file size limits, so that the first write to fail is a different one each time."""
    campaign.first_visit(trial.project, trial.world)
    failed = 0
    for _ in range(20):
        trial.world.change()
        status, said = campaign.crawl_with_file_limit(trial.project, trial.world.random.randrange(2**21))
        if status and ("free space" not in said or "Traceback" in said):
            return {"unclear failure": [said]}
        failed += bool(status)
    print(f"  {failed} of 20 crawls ran out of space")
    return campaign.recover(trial.project, trial.world)


FAULTS: dict[str, Callable[[Trial], Faults]] = {
    fault.__name__: fault
    for fault in (
        kills_sqlite,
        kills_mongodb,
        node_killed,
        primary_stepped_down,
        shard_primary_stepped_down,
        mongodb_away,
        full_disk,
    )
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("faults", nargs="*", metavar="FAULT", help=", ".join(FAULTS))
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--away", type=float, default=60)
    parser.add_argument("--seed", type=int, default=1)
    options, status = parser.parse_args(), 0
    for name in options.faults or FAULTS:
        print(name, flush=True)
        with Trial(options) as trial:
            faults, heard = FAULTS[name](trial), trial.world.heard()
            repeated = sum(count > 1 for count in heard.values())
            print(
                f"  {len(trial.world.marks)} true changes, {len(heard)} alerts, {repeated} of them repeated"
            )
            for sort, items in faults.items():
                print(f"  {sort}: {len(items)}, such as {items[:3]}")
            print("  FAILED" if faults else "  passed", flush=True)
            status |= bool(faults)
    return status


if __name__ == "__main__":
    sys.exit(main())
