import shutil
import socket
import threading
from contextlib import ExitStack, closing

import httpx
import pytest
import tomlkit
import uvicorn

from webwatch.service.runner import Service
from webwatch.web.app import create_app
from webwatch.web.desk import Desk

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture
def serve(tmp_path, request):
    """Starts the page on loopback, with no schedule running, and gives a client for it."""
    with ExitStack() as stack:

        def start(store=None, listening="127.0.0.1", **sections):
            path = tmp_path / "webwatch.toml"
            if sections or not path.exists():
                path.write_text("# Mine\n" + tomlkit.dumps(sections), "utf-8")
            store = store or request.getfixturevalue("sqlite_store")
            desk = Desk(store, Service(store, path), listening)
            stack.callback(desk.mapper.stop)
            listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            server = uvicorn.Server(
                uvicorn.Config(create_app(desk), log_config=None, ws="none", lifespan="off")
            )
            threading.Thread(target=server.run, args=([listener.dup()],), daemon=True).start()
            stack.callback(setattr, server, "should_exit", True)
            origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
            client = httpx.Client(
                base_url=origin, follow_redirects=True, trust_env=False, verify=False, timeout=120
            )
            client.store, client.desk, client.file = store, desk, path
            return stack.enter_context(closing(client))

        yield start


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)
