"""A real Scrapyd on loopback, and a copy of the checkout to deploy to it."""

import shutil
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import requests
import tomlkit

from tests.project import PROGRAMS
from tests.stores import free_port

ROOT = Path(__file__).parent.parent
PATIENCE = 120


def copy_checkout(folder, **sections):
    """What a build needs, with a `webwatch.toml` of these sections."""
    shutil.copytree(ROOT / "webwatch", folder / "webwatch", ignore=shutil.ignore_patterns("__pycache__"))
    for file in ROOT.iterdir():
        if file.is_file() and not file.name.startswith((".", "webwatch.")):
            shutil.copy(file, folder)
    (folder / "webwatch.toml").write_text(tomlkit.dumps({"defaults": {"delay": 0}} | sections), "utf-8")
    return folder


def scrapyd_deploy(checkout, env, *words):
    """Run it in a session of its own, so that it cannot write to the tests' terminal."""
    command = [PROGRAMS / "scrapyd-deploy", *words]
    return subprocess.run(
        command, cwd=checkout, env=env, text=True, capture_output=True, start_new_session=True
    )


class Scrapyd:
    def __init__(self, folder, env, url, auth):
        self.folder, self.env, self.url = folder, env, url
        self._session = requests.Session()
        self._session.trust_env, self._session.auth = False, auth

    def call(self, endpoint, method="GET", **fields):
        where = {"params" if method == "GET" else "data": {"project": "webwatch"} | fields}
        answer = self._session.request(method, f"{self.url}{endpoint}.json", timeout=PATIENCE, **where).json()
        assert answer["status"] == "ok", answer
        return answer

    def deploy(self, checkout):
        """Point the checkout's default target at this node, and deploy to it."""
        target = f"url = {self.url}"
        if self._session.auth:
            target += "\nusername = {}\npassword = {}".format(*self._session.auth)
        cfg = (ROOT / "scrapy.cfg").read_text().replace("url = http://localhost:6800/", target)
        assert self.url in cfg
        (checkout / "scrapy.cfg").write_text(cfg)
        done = scrapyd_deploy(checkout, self.env)
        assert '"status": "ok"' in done.stdout, done.stdout + done.stderr

    def crawl(self, spider="newsites", **arguments):
        """Schedule a job, wait for its end, and return its id."""
        job = self.call("schedule", "POST", spider=spider, **arguments)["jobid"]
        _wait(lambda: self.call("status", job=job)["currstate"] == "finished", f"job {job} did not end")
        return job

    def log(self, job):
        return "".join(file.read_text("utf-8") for file in self.folder.glob(f"logs/*/*/{job}.log"))

    def answers(self):
        with suppress(requests.ConnectionError):
            return self.call("daemonstatus")


@contextmanager
def running_scrapyd(folder, env, auth=None):
    """Start a node with this environment. Without MONGO_URI, its store is `folder/data/webwatch.db`."""
    folder.mkdir(exist_ok=True)
    port, env = free_port(), env | {"WEBWATCH_DATA": str(folder / "data")}
    options = {"bind_address": "127.0.0.1", "http_port": port, "poll_interval": 0.1, "max_proc": 4}
    options |= dict(zip(("username", "password"), auth or (), strict=False))
    (folder / "scrapyd.conf").write_text("[scrapyd]\n" + "".join(f"{k} = {v}\n" for k, v in options.items()))
    log = folder / "scrapyd.log"
    process = subprocess.Popen([PROGRAMS / "scrapyd", "--pidfile=", f"--logfile={log}"], cwd=folder, env=env)
    try:
        node = Scrapyd(folder, env, f"http://127.0.0.1:{port}/", auth)
        _wait(lambda: process.poll() is not None or node.answers(), f"Scrapyd did not start: see {log}")
        assert process.poll() is None, f"Scrapyd ended: see {log}"
        yield node
    finally:
        process.terminate()
        process.wait()


def _wait(condition, failure):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, failure
        time.sleep(0.1)
