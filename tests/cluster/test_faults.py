"""The short form of `benchmarks/faults.py`. Each fault but the kills comes at a set point of a crawl."""

import json
from contextlib import ExitStack

import pytest
from pymongo import MongoClient

from scripts.cluster import Database, running_nodes
from tests.cluster import campaign
from tests.cluster.world import World
from tests.stores import find_mongod
from webwatch.model.social import SocialPost
from webwatch.model.state import Run
from webwatch.search.find import every_hit


@pytest.fixture
def world():
    with World() as world:
        yield world


@pytest.fixture
def stack():
    find_mongod()
    with ExitStack() as stack:
        yield stack


def test_killed_crawls_lose_nothing(any_project, world):
    campaign.first_visit(any_project, world)
    campaign.kill_crawls(any_project, world, 2)
    assert campaign.recover(any_project, world) == {}


def test_a_full_disk_is_named_and_loses_nothing(project, world):
    campaign.first_visit(project, world)
    world.change(burst=True)
    status, said = campaign.crawl_with_file_limit(project, 200_000)
    assert status == 1 and "free space" in said and "Traceback" not in said
    assert campaign.recover(project, world) == {}


def test_the_audit_sees_what_is_wrong(project, world):
    campaign.first_visit(project, world)
    world.change()
    with project.store() as store:
        assert world.faults(store) == {"lost": world.marks}
        project.run("crawl")
        world.channel.received.clear()
        store.find = lambda *_: []
        assert world.faults(store).keys() == {"not alerted", "index differs"}


def test_a_crawl_outlasts_an_election_and_a_restart_of_the_replica_set(project, world, stack):
    database = Database(stack, project.path / "mongo", sharded=False)
    project.env["MONGO_URI"] = database.uri()
    campaign.first_visit(project, world)
    world.change(burst=True)
    with campaign.upon_a_new_post(world, lambda: campaign.step_down(database)):
        project.run("crawl")
    world.change()
    with campaign.upon_a_new_post(world, lambda: campaign.outage(database, 0).join()):
        project.run("crawl", check=False)
    database.replicas.primary()
    assert campaign.recover(project, world) == {}


def test_the_sites_of_a_killed_node_move_on_a_sharded_cluster(project, world, stack):
    uri = project.env["MONGO_URI"] = Database(stack, project.path / "mongo", sharded=True).uri()
    store = stack.enter_context(project.store())
    store.put([SocialPost(id="before", time="", content="", user="", deleted=True)])
    assert "is now sharded" in project.run("shard").stderr
    assert "is now sharded" not in project.run("shard").stderr
    nodes = stack.enter_context(running_nodes(project.path, 3, project.env))
    project.patch("import webwatch.service.scheduler as scheduler; scheduler.LEASE = 3")
    with campaign.serving(project, world, nodes):
        campaign.settle(store, world)
        world.change(burst=True)
        with campaign.upon_a_new_post(world, lambda: campaign.node_of(store, nodes, "site1").kill()):
            assert campaign.settle(store, world, ask=True) == {}
    runs = list(store.scan(Run))
    assert {run.node for run in runs} == {node.url for node in nodes}
    assert any("node stopped answering" in run.error for run in runs)

    lines = (
        json.dumps({"id": n, "time": "2026-03-02T00:00Z", "user": "a", "text": "양자"}) for n in range(300)
    )
    (project.path / "posts.jsonl").write_text("\n".join(lines))
    ingests = [project.start("ingest", "posts.jsonl", **campaign.QUIET) for _ in range(2)]
    assert [ingest.wait() for ingest in ingests] == [0, 0]
    assert (
        len(list(every_hit(store, "양자", limit=1000))) == store.count(SocialPost, {"deleted": False}) == 300
    )
    with MongoClient(uri) as client:
        shards = client.get_default_database().pages.aggregate([{"$collStats": {"count": {}}}])
        assert [shard["count"] > 0 for shard in shards] == [True, True]


def test_only_a_mongos_is_sharded(project, mongo_uri):
    assert "Set MONGO_URI" in project.run("shard", check=False).stderr
    project.env["MONGO_URI"] = mongo_uri
    assert "is not a sharded cluster" in project.run("shard", check=False).stderr


def test_a_post_edited_between_its_list_and_itself_is_one_change(project, world):
    """Its row shows the same edit a crawl later."""
    campaign.first_visit(project, world)
    [board] = world.long

    def retitle():
        for post in board.posts.values():
            post["title"] += f" {world.mark()}"

    with campaign.upon_a_new_post(world, retitle):
        project.run("crawl")
    assert campaign.recover(project, world) == {}
