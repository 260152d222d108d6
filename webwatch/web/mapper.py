"""Draws concept maps again, in a child process: it reads many pages, and must not slow the others' views."""

import os
import subprocess
import sys
import time
from threading import Lock

from webwatch.config.schema import Config

FRESH_SECONDS = 300


class Mapper:
    def __init__(self) -> None:
        self._lock = Lock()
        self._child: subprocess.Popen[bytes] | None = None
        self._started: dict[str, float] = {}

    def draw(self, config: Config, site: str) -> bool:
        """Start on the site's map, or on all, unless that is fresh. Returns whether one is being drawn."""
        with self._lock:
            if self._child and self._child.poll() is None:
                return True
            if (
                not config.path
                or not config.sites
                or time.time() < self._started.get(site, 0) + FRESH_SECONDS
            ):
                return False
            self._started[site] = time.time()
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-m", "webwatch", "concepts", *([f"--site={site}"] if site else [])],
                env=os.environ | {"WEBWATCH_CONFIG": str(config.path)},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
            )
            return True

    def stop(self) -> None:
        with self._lock:
            if self._child:
                self._child.kill()
                self._child.wait()
