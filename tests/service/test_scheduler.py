"""The scheduler on real stores, with a clock and launchers that the test controls."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import tomlkit

from webwatch.config.errors import ConfigError
from webwatch.model.alerts import Notice
from webwatch.model.schedule import Lease, Plan
from webwatch.model.state import Run, SiteState
from webwatch.schedule import timing
from webwatch.schedule.controls import check_now, pause
from webwatch.schedule.status import nodes
from webwatch.service.configuration import Edition
from webwatch.service.launcher import LaunchError, Progress
from webwatch.service.scheduler import LEASE, STALLED, Scheduler


class Puppet:
    def __init__(self, name):
        self.name, self.error = name, None
        self.started, self.progress, self.killed = {}, {}, []

    def probe(self):
        if self.error:
            raise self.error

    def start(self, run, sites, config_text):
        self.probe()
        self.started[run], self.progress[run] = set(sites), Progress("running")

    def poll(self, run):
        self.probe()
        return self.progress.get(run, Progress("unknown"))

    def kill(self, run):
        self.killed.append(run)

    def abandon(self, run):
        pass

    @property
    def batches(self):
        return list(self.started.values())


class World:
    def __init__(self, store, names=("one",)):
        self.store, self.now = store, 1_800_000_000.0
        self.nodes = [Puppet(name) for name in names]
        self.node, self.scheduler = self.nodes[0], self.another()

    def another(self):
        return Scheduler(self.store, lambda config: self.nodes, lambda: self.now)

    def configure(self, sites, **defaults):
        """Sites whose names start with the same letter share a host, unless they end in a digit."""
        urls = {
            name: {"url": f"https://{name if name[-1].isdigit() else name[0]}.example/"} for name in sites
        }
        alerts = {"mine": {"to": "json://unused.invalid"}}
        self.edition = Edition(tomlkit.dumps({"defaults": defaults, "sites": urls, "alerts": alerts}))
        self.tick()

    def tick(self, seconds=0):
        self.now += seconds
        self.scheduler.tick(self.edition)

    def answer(self, *sites):
        self.store.put([SiteState(id=site, checked=self.now) for site in sites])

    def plan(self, site):
        return self.store.get(Plan, [site])[site]

    def events(self):
        return [notice.event for notice in sorted(self.store.scan(Notice), key=lambda notice: notice.created)]


@pytest.fixture
def world(store, monkeypatch):
    world = World(store)
    monkeypatch.setattr("webwatch.schedule.controls.time", type("Clock", (), {"time": lambda: world.now}))
    return world


def test_due_sites_go_together_and_a_slow_one_holds_up_no_other(world):
    world.configure(["quick", "slow"], every="1m")
    world.answer("quick")
    world.tick(59)
    assert world.node.batches == [{"quick", "slow"}]
    world.tick(1)
    assert world.node.batches[1:] == [{"quick"}]


def test_a_site_waits_while_another_crawl_has_its_host(world):
    world.configure(["aa"])
    world.configure(["aa", "ab", "b"])
    assert world.node.batches == [{"aa"}, {"b"}]
    world.answer("aa")
    world.tick(1)
    assert world.node.batches[2:] == [{"ab"}]


def test_pausing_and_asking_for_a_check_survive_a_crawl_under_way(world):
    world.configure(["a", "b"], every="1m")
    pause(world.store, "a", True)
    check_now(world.store, "b")
    world.answer("a", "b")
    world.tick(1)
    assert world.node.batches[1:] == [{"b"}]
    world.tick(600)
    check_now(world.store, "a")
    world.tick(1)
    world.answer("a")
    world.tick(600)
    assert world.node.batches[2:] == [{"a"}] and world.plan("a").paused
    pause(world.store, "a", False)
    world.tick(1)
    assert world.node.batches[3:] == [{"a"}]


def test_an_edited_site_is_checked_at_once_but_cron_waits_for_its_turn(world):
    world.configure(["a"], cron="0 0 1 1 *")
    assert not world.node.batches
    world.configure(["a"], every="1d")
    assert world.node.batches == [{"a"}]


def test_a_launcher_that_raises_once_loses_no_site(world, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(world.node, "start", lambda *_: 1 / 0)
        world.configure(["a"])
    [node] = nodes(world.store, world.now)
    assert not node.up and "division" in node.error and not world.plan("a").lease
    world.tick(11)
    assert world.node.batches == [{"a"}]


def test_a_crawl_that_hangs_is_killed_and_counts_against_its_site(world):
    world.configure(["done", "hangs"], every="1d")
    world.answer("done")
    for misses in range(3):
        run = world.plan("hangs").lease
        world.tick(timing.deadline(misses) - 1)
        assert run not in world.node.killed
        world.tick(2)
        assert "deadline" in world.store.get(Run, [run])[run].error and run in world.node.killed
        world.tick(300)
    assert world.node.batches[1:] == [{"hangs"}] * 3
    [event] = world.events()
    assert (event.site, event.kind) == ("hangs", "broken") and "deadline" in event.error


def test_a_dead_nodes_sites_move_when_the_lease_expires(store):
    world = World(store, ["dies", "lives"])
    world.configure(["a", "b", "c", "d"])
    dies, lives = world.nodes
    assert [len(node.batches[0]) for node in world.nodes] == [2, 2]
    dies.error = LaunchError("it cannot be reached")
    world.tick(LEASE - 1)
    assert len(lives.batches) == 1
    world.tick(2)
    assert lives.batches[1:] == dies.batches
    assert [(node.up, node.sites) for node in nodes(store, world.now)] == [(False, 0), (True, 4)]
    assert not store.count(SiteState)


def test_a_node_whose_crawls_store_nothing_is_passed_over(store):
    world = World(store, ["faulty", "sound"])
    world.configure(["a"])
    world.node.progress[world.plan("a").lease] = Progress("ended", "check MONGO_URI")
    world.tick(1)
    world.tick(15)
    assert world.nodes[1].batches == [{"a"}] and "MONGO_URI" in nodes(store, world.now)[0].error


def test_a_cluster_that_stays_down_raises_one_alert_and_one_on_recovery(world):
    world.node.error = LaunchError("it cannot be reached")
    world.configure(["a"])
    for _ in range(5):
        world.tick(STALLED + 1)
    world.node.error = None
    world.tick(11)
    assert [event.kind for event in world.events()] == ["broken", "recovered"]


def test_the_next_scheduler_follows_a_crawl_that_outlived_the_last(world):
    world.configure(["a"], every="1h")
    world.scheduler = world.another()
    world.tick(LEASE + 1)
    world.answer("a")
    world.node.progress[world.plan("a").lease] = Progress("ended")
    world.tick(1)
    assert world.node.batches == [{"a"}] and not world.store.count(Lease) and not world.plan("a").misses


def test_schedulers_that_share_a_store_launch_each_site_and_host_once(world):
    world.node.error = LaunchError("not yet")
    sites = [f"s{number}" for number in range(300)] + ["aa", "ab", "ac"]
    world.configure(sites)
    world.node.error = None
    schedulers = [world.another() for _ in range(3)]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda scheduler: scheduler.tick(world.edition), schedulers))
    schedulers[0].tick(world.edition)
    assert sorted(site for batch in world.node.batches for site in batch) == sorted(sites)
    assert sum("aa" in batch or "ab" in batch or "ac" in batch for batch in world.node.batches) == 1


def test_a_site_added_under_a_removed_ones_name_is_not_paused(world):
    world.configure(["b"])
    pause(world.store, "a", True)
    world.configure(["b", "c"])
    world.configure(["a", "b", "c"])
    assert {"a"} in world.node.batches


def test_a_late_start_does_not_shift_a_fixed_interval(world):
    world.configure(["a"], every="1h")
    first = world.now
    world.answer("a")
    world.tick(1)
    world.tick(3640)
    world.answer("a")
    world.tick(1)
    assert world.plan("a").due == first + 7200


def test_a_cluster_is_not_sent_a_literal_credential():
    site = {"url": "https://a.example/", "cookies": {"session": "abcdef123456"}}
    with pytest.raises(ConfigError, match="cookies"):
        Edition(tomlkit.dumps({"sites": {"a": site}, "cluster": {"nodes": ["http://127.0.0.1:1"]}}))
