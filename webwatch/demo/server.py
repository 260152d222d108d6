"""Serves the sample site on a free loopback port."""

from datetime import datetime
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import Any, Self
from zoneinfo import ZoneInfo

from webwatch.demo.site import pages


class SampleServer(ThreadingHTTPServer):
    """Answers from the start of a `with` block to its end."""

    request_queue_size = 64

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self._today = datetime.now(ZoneInfo("Asia/Seoul")).date()
        self.pages = pages(self._today, changed=False)

    def change(self) -> None:
        """Publish new posts, edit one, and move every counter."""
        self.pages = pages(self._today, changed=True)

    def __enter__(self) -> Self:
        Thread(target=self.serve_forever, args=(0.1,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: SampleServer

    def do_GET(self) -> None:
        if (page := self.server.pages.get(self.path)) is None:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", page.type)
        self.send_header("Content-Length", str(len(page.body)))
        self.end_headers()
        self.wfile.write(page.body)

    def log_message(self, *_: Any, **__: Any) -> None:
        pass
