"""A web site on its own loopback address."""

import itertools
import sys
import threading
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from webwatch.model.base import digest

_addresses = (f"127.1.{n // 250}.{n % 250 + 1}" for n in itertools.count())


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    type: str = "text/html; charset=utf-8"
    headers: dict = field(default_factory=dict)
    etag: bool = False


@dataclass
class Received:
    method: str
    target: str
    headers: Message
    body: bytes


class Server:
    """`pages` maps a target, or else a path, to text, bytes, a Reply, or a function of the handler.

    A function returns one of the others, or None if it has written the response itself.
    """

    def __init__(self):
        self.pages = {}
        self.received = []
        self._http = _Listener((next(_addresses), 0), _Handler)
        self._http.site = self
        self.address, self.port = self._http.server_address
        self.origin = f"http://{self.address}:{self.port}"
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()

    def serve(self, target, page):
        """Serve the page, and return its address."""
        self.pages[target] = page
        return self.origin + target

    @property
    def targets(self):
        """What was asked for, robots.txt apart."""
        return [request.target for request in self.received if request.target != "/robots.txt"]

    def close(self):
        self._http.shutdown()
        self._http.server_close()


class _Listener(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), OSError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server.site
        self.body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        site.received.append(Received(self.command, self.path, self.headers, self.body))
        path = urlsplit(self.path).path.split(";")[0]
        page = site.pages.get(self.path, site.pages.get(path, Reply("Not found", 404)))
        page = page(self) if callable(page) else page
        if page is None:
            self.close_connection = True
        else:
            self.send(page if isinstance(page, Reply) else Reply(page))

    do_POST = do_GET

    def send(self, reply):
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        status, headers = reply.status, {"Content-Type": reply.type}
        if reply.etag:
            headers["ETag"] = f'"{digest(body)}"'
            if self.headers["If-None-Match"] == headers["ETag"]:
                status, body = 304, b""
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)} | reply.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
