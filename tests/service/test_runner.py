"""The service with real crawls: in child processes, and on Scrapyd nodes."""

import os
import shutil
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager
from time import time

import pytest

from tests.alerts.kit import Hook, change, found, until
from tests.scrapyd import copy_checkout, running_scrapyd
from tests.stores import free_port
from webwatch.alerts.backlog import backlog
from webwatch.config.schema import Cluster
from webwatch.model.base import Body
from webwatch.model.schedule import Lease, Plan
from webwatch.model.state import Run, SiteState
from webwatch.schedule.controls import check_now
from webwatch.schedule.status import nodes
from webwatch.service.launcher import LaunchError
from webwatch.service.runner import Service
from webwatch.service.scrapyd import Scrapyd
from webwatch.store import bodies


def page(deadline):
    return f"<title>공고</title><main><p>반도체 사업의 접수는 {deadline}까지입니다.</p></main>"


class Hanging:
    """A page that never answers, and notes when the crawl hangs up."""

    def __init__(self):
        self.asked, self.dropped = threading.Event(), threading.Event()

    def __call__(self, request):
        self.asked.set()
        try:
            request.rfile.read(1)
        finally:
            self.dropped.set()


@pytest.fixture(autouse=True)
def quick(monkeypatch, project):
    for name in os.environ.keys() - project.env:
        monkeypatch.delenv(name)
    monkeypatch.setattr("webwatch.alerts.delivery.QUIET", 0)
    monkeypatch.setattr("webwatch.service.runner.TICK", 0.1)


@contextmanager
def serving(store, project):
    service = Service(store, project.path / "webwatch.toml")
    service.start()
    try:
        yield service
    finally:
        service.stop()


def checked(store, site):
    return site in store.get(SiteState, [site]) and not store.get(Plan, [site])[site].lease


def test_it_follows_edits_outlives_a_broken_one_and_sends_alerts(project, sqlite_store, servers):
    site, stuck, hook, hanging = servers(), servers(), Hook(servers()), Hanging()
    sites = {"공고": {"url": site.serve("/", page("3일"))}, "stuck": {"url": stuck.serve("/", hanging)}}
    with serving(sqlite_store, project) as service:
        project.configure(sites=sites, alerts={"mine": {"to": hook.address, "match": "반도체"}})
        until(lambda: checked(sqlite_store, "공고"))

        (project.path / "webwatch.toml").write_text("[sites.")
        service.wake()
        assert "TOML" in service.config_error and "공고" in service.config.sites
        site.serve("/", page("5일"))
        check_now(sqlite_store, "공고")
        service.wake()
        until(lambda: hook.messages)
        assert "5일" in hook.text and site.origin in hook.text and not hanging.dropped.is_set()

        project.configure()
        until(lambda: not service.config_error)
    assert hanging.dropped.wait(10)
    assert not sqlite_store.count(Lease) and not list(project.path.glob(".webwatch-*"))
    assert all(run.finished for run in sqlite_store.scan(Run))


def test_waiting_alerts_go_as_soon_as_their_address_is_corrected(project, sqlite_store, server, monkeypatch):
    monkeypatch.setattr("webwatch.alerts.sending.BACK_OFF", (3600,))
    project.configure(alerts={"mine": {"to": "jsn://mistyped.invalid"}})
    with serving(sqlite_store, project) as service:
        found(sqlite_store, service.config, change(1))
        until(lambda: backlog(sqlite_store)["mine"].error)
        project.configure(alerts={"mine": {"to": (hook := Hook(server)).address}})
        until(lambda: change(1).url in hook.text)


def test_children_end_when_the_service_is_killed(project, server):
    project.configure(sites={"stuck": {"url": server.serve("/", hanging := Hanging())}})
    with project.start("serve", "--port", 0, stderr=subprocess.DEVNULL) as service:
        until(lambda: hanging.asked.is_set() or service.poll() is not None)
        service.kill()
    assert hanging.asked.is_set() and hanging.dropped.wait(10)
    assert not list(project.path.glob(".webwatch-*"))


def test_a_child_that_cannot_start_says_why(project, sqlite_store, server, monkeypatch):
    project.configure(sites={"a": {"url": server.origin}})
    monkeypatch.setattr(sys, "executable", "false")
    with serving(sqlite_store, project):
        until(lambda: checked(sqlite_store, "a"))
    assert "exited with status 1" in sqlite_store.get(SiteState, ["a"])["a"].error


def test_scrapyd_nodes_share_the_work_and_get_edits_without_a_deploy(
    project, mongo_uri, mongo_store, servers, tmp_path, monkeypatch
):
    monkeypatch.setenv("NODE_PASSWORD", "node-s3cret")
    hook, pages = Hook(servers(), path="/hook-s3cret"), [servers(), servers()]
    sites = {f"s{n}": {"url": server.serve("/", page("3일"))} for n, server in enumerate(pages)}
    with ExitStack() as stack:
        checkout, env = copy_checkout(tmp_path / "checkout"), project.env | {"MONGO_URI": mongo_uri}
        auth = ("watch", "node-s3cret")
        first = stack.enter_context(running_scrapyd(tmp_path / "first", env, auth))
        with pytest.raises(LaunchError, match="username and password"):
            Scrapyd(mongo_store, Cluster(), first.url).probe()
        with pytest.raises(LaunchError, match="not deployed"):
            Scrapyd(mongo_store, Cluster(), first.url.replace("//", "//watch:node-s3cret@")).probe()
        first.deploy(checkout)
        shutil.copytree(first.folder / "eggs", tmp_path / "second" / "eggs")
        second = stack.enter_context(running_scrapyd(tmp_path / "second", env, auth))

        addresses = [f"http://127.0.0.1:{free_port()}", first.url, second.url]
        cluster = {"nodes": addresses, "username": "watch", "password": "${NODE_PASSWORD}"}
        project.configure(sites=sites, cluster=cluster)
        service = stack.enter_context(serving(mongo_store, project))
        until(lambda: mongo_store.count(SiteState) == 2 and not mongo_store.count(Lease), 90)
        runs = {run.node + "/": (run.checked, run.error) for run in mongo_store.scan(Run)}
        assert runs == {first.url: (1, ""), second.url: (1, "")}
        assert [node.name for node in nodes(mongo_store, time()) if not node.up] == addresses[:1]

        project.configure(sites=sites, cluster=cluster, alerts={"mine": {"to": hook.address}})
        service.wake()
        pages[0].serve("/", page("5일"))
        check_now(mongo_store, "s0")
        until(lambda: hook.messages, 90)
        until(lambda: not mongo_store.count(Lease))
    assert "5일" in hook.text
    stored = bodies.texts(mongo_store, [body.id for body in mongo_store.scan(Body)]).values()
    assert any("sealed://" in text for text in stored) and not any("s3cret" in text for text in stored)
