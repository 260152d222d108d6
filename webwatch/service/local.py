"""Crawls in child processes, which give back all their memory when they end."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, NamedTuple

from webwatch.service.launcher import LaunchError, Progress


class _Child(NamedTuple):
    process: subprocess.Popen[bytes]
    output: IO[bytes]
    cleanup: ExitStack


class Local:
    def __init__(self, config_path: Path) -> None:
        self.name = socket.gethostname()
        # A crawl finds SQLite beside its configuration. With MongoDB, that folder may be read-only.
        self._folder = None if os.environ.get("MONGO_URI", "").strip() else config_path.parent
        self._children: dict[str, _Child] = {}

    def probe(self) -> None:
        """There is nothing to ask."""

    def start(self, run: str, sites: Sequence[str], config_text: str) -> None:
        """The child reads a copy of the configuration, since the file itself may be broken by now."""
        try:
            with ExitStack() as cleanup:
                handle, copy = tempfile.mkstemp(".toml", ".webwatch-", self._folder)
                cleanup.callback(Path(copy).unlink, missing_ok=True)
                with os.fdopen(handle, "wb") as file:
                    file.write(config_text.encode())
                output = cleanup.enter_context(tempfile.TemporaryFile())
                child = [sys.executable, "-P", "-m", "webwatch.cli.child", copy]
                process = subprocess.Popen(
                    [*child, "crawl", "--run", run, "--", *sites],
                    stdin=subprocess.PIPE,
                    stdout=output,
                    stderr=output,
                    start_new_session=True,
                )
                cleanup.enter_context(process)
                self._children[run] = _Child(process, output, cleanup.pop_all())
        except OSError as error:
            raise LaunchError(f"a crawl cannot be started: {error}") from None

    def poll(self, run: str) -> Progress:
        if (child := self._children.get(run)) is None:
            return Progress("unknown")
        if (status := child.process.poll()) is None:
            return Progress("running")
        if status < 0:
            return Progress("ended", f"it was killed by signal {-status}, as when memory runs out")
        child.output.seek(max(child.output.seek(0, os.SEEK_END) - 300, 0))
        last_line = child.output.read().decode(errors="replace").strip().rpartition("\n")[2]
        return Progress("ended", f"it exited with status {status}: {last_line}")

    def kill(self, run: str) -> None:
        if (child := self._children.pop(run, None)) is None:
            return
        with child.cleanup, suppress(ProcessLookupError):
            if sys.platform != "win32" and child.process.returncode is None:
                os.killpg(child.process.pid, signal.SIGKILL)  # With any browser that it started.
            child.process.kill()

    abandon = kill
