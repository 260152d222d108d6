"""Faults, each dealt to a project that watches a `World`. Tests run them short, the benchmark long."""

import resource
import subprocess
import threading
import time
from contextlib import contextmanager

from scripts.cluster import wait
from webwatch.alerts.backlog import backlog
from webwatch.model.schedule import Lease
from webwatch.model.state import Run, SiteState
from webwatch.schedule.controls import check_now

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def first_visit(project, world):
    project.configure(**world.settings())
    project.run("crawl")


def recover(project, world):
    """One crawl must put everything right, and a second must add nothing. Returns what is wrong."""
    for _ in range(2):
        project.run("crawl")
        with project.store() as store:
            if faults := world.faults(store):
                return faults
    return {}


@contextmanager
def upon_a_new_post(world, action):
    """Do it while a crawl waits for a post, and so between two of its writes."""
    board, first = world.long[0], threading.Lock()
    view = board.server.pages["/bbs/view.do"]

    def interrupted(request):
        if first.acquire(blocking=False):
            action()
        return view(request)

    board.server.serve("/bbs/view.do", interrupted)
    board.add(title=f"긴급 {world.mark()} 공고")
    try:
        yield
        assert first.locked()
    finally:
        board.server.serve("/bbs/view.do", view)


def kill_crawls(project, world, kills):
    """Kill crawls at random moments after their first request. Returns how many ended before theirs."""
    span, survivors = None, 0
    while kills:
        world.change(burst=world.random.random() < 0.05)
        asked = world.requests()
        with project.start("crawl", **QUIET) as crawl:
            while world.requests() == asked and crawl.poll() is None:
                time.sleep(0.002)
            began = time.monotonic()
            try:
                assert crawl.wait(span and world.random.uniform(0, span)) == 0
                span, survivors = (time.monotonic() - began) * 1.1, survivors + 1
            except subprocess.TimeoutExpired:
                crawl.kill()
                span, kills = span * 1.03, kills - 1  # So it follows a crawl's length, whatever the load.
    return survivors


def crawl_with_file_limit(project, limit):
    """Returns its exit status and what it said."""
    project.env["PYTHONDONTWRITEBYTECODE"] = "1"  # Python would keep a cut-off .pyc file.
    with project.start("crawl", stderr=subprocess.PIPE) as crawl:
        resource.prlimit(crawl.pid, resource.RLIMIT_FSIZE, (limit, limit))
        said = crawl.communicate()[1]
    return crawl.returncode, said


def step_down(database):
    """Returns once another member is the primary."""
    old = database.replicas.primary()
    wait(lambda: old.admin("replSetStepDown", 5, secondaryCatchUpPeriodSecs=4), "the primary stayed")
    wait(lambda: database.replicas.primary() is not old, "no other member took over")


def outage(database, seconds):
    """Kill every member of the replica set. Returns the timer that starts them again."""
    members = database.replicas.members
    for member in members:
        member.kill()
    timer = threading.Timer(seconds, lambda: [member.start() for member in members])
    timer.start()
    return timer


@contextmanager
def serving(project, world, nodes=(), **keys):
    """Run `webwatch serve`. Its log is `serve.log`."""
    project.configure(**world.settings(**keys), cluster={"nodes": [node.url for node in nodes]})
    with (
        (project.path / "serve.log").open("a") as log,
        project.start("serve", "--port", 0, stderr=log) as serve,
    ):
        try:
            yield serve
        finally:
            serve.terminate()


def node_of(store, nodes, site):
    """The node that is crawling the site."""
    [url] = [lease.node for lease in store.scan(Lease) if site in lease.sites]
    return next(node for node in nodes if node.url == url)


def settle(store, world, *, ask=False):
    """Wait until the service has checked every site afresh and sent its alerts. Returns what is wrong."""
    since = time.time()
    for site in world.sites if ask else ():
        check_now(store, site)

    def checked():
        states = store.get(SiteState, world.sites).values()
        return sum(state.succeeded > since for state in states) == len(world.sites)

    wait(checked, f"not every site was checked: {[run.error for run in store.scan(Run) if run.error]}")
    wait(lambda: not backlog(store), "alerts are stuck")
    return world.faults(store)
