"""A folder with a `webwatch.toml`, driven through the commands that users run."""

import json
import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import tomlkit

from webwatch.config.load import load
from webwatch.model.state import SiteState
from webwatch.store.connect import connect

PROGRAMS = Path(sys.executable).parent


class Project:
    def __init__(self, path):
        self.path = path
        unset = {"MONGO_URI", "WEBWATCH_CONFIG", "PYTHONDONTWRITEBYTECODE"}
        self.env = {
            name: value
            for name, value in os.environ.items()
            if name not in unset and not name.lower().endswith("_proxy")
        }
        self.configure()

    def configure(self, **sections):
        (self.path / "webwatch.toml").write_text(
            tomlkit.dumps({"defaults": {"delay": 0}} | sections), "utf-8"
        )

    def watch(self, url, **keys):
        """Configure one site, named `site`, and make its first visit. Returns the baselines."""
        self.configure(sites={"site": {"url": url} | keys})
        return self.crawl(baselines=True)

    def patch(self, code):
        """Run this code at the start of each later command, to stand in for a resolver or to crash."""
        folder = self.path / "patch"
        folder.mkdir(exist_ok=True)
        (folder / "sitecustomize.py").write_text(code)
        self.env["PYTHONPATH"] = str(folder)

    def health(self, site="site"):
        with self.store() as store:
            return store.get(SiteState, [site])[site]

    def store(self):
        return closing(connect(load(self.path / "webwatch.toml"), self.env.get("MONGO_URI")))

    def start(self, *words, **options):
        command = [PROGRAMS / "webwatch", *map(str, words)]
        return subprocess.Popen(command, cwd=self.path, env=self.env, text=True, **options)

    def run(self, *words, check=True, input=None):
        command = [PROGRAMS / "webwatch", *map(str, words)]
        done = subprocess.run(
            command, cwd=self.path, env=self.env, text=True, capture_output=True, input=input, timeout=180
        )
        assert "Traceback" not in done.stderr and "internal error" not in done.stderr, done.stderr
        assert not (check and done.returncode), done.stderr
        return done

    def records(self, *words):
        return [json.loads(line) for line in self.run(*words).stdout.split("\n") if line]

    def crawl(self, *words, baselines=False):
        """Crawl once, and return the exported records. The finished process is kept in `last`."""
        out = self.path / "out.jsonl"
        self.last = self.run("crawl", *words, "-O", out.name, check=False)
        records = [json.loads(line) for line in out.read_bytes().split(b"\n") if line]
        return [record for record in records if baselines or record["kind"] != "baseline"]
