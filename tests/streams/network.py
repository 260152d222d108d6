"""A loopback server that speaks the protocols of Mastodon, Jetstream and X."""

import asyncio
import json
from collections import defaultdict
from contextlib import suppress
from queue import Empty, Queue
from threading import Thread

from aiohttp import web

from tests.streams.samples import until


class Network:
    def __init__(self):
        self.requests = []
        self.connections = []
        """A queue for each stream that was opened. None closes it."""
        self.answers = defaultdict(list)
        """By path: a status and body for each of the next requests."""
        self.timeline, self.searchable, self.rules = [], [], []
        self.streaming = None
        self._loop = asyncio.new_event_loop()
        self._loop.run_until_complete(self._start())
        self._thread = Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    async def _start(self):
        app = web.Application()
        app.router.add_route("*", "/{path:.*}", self._handle)
        self._runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    def close(self):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def connection(self, number=1):
        until(lambda: len(self.connections) >= number)
        return self.connections[number - 1]

    def asked(self, path):
        return [request for request in self.requests if request.path == path]

    async def _handle(self, request):
        self.requests.append(request)
        path = request.path
        if self.answers[path]:
            code, body = self.answers[path].pop(0)
            return web.json_response(body, status=code)
        if path == "/subscribe":
            await (socket := web.WebSocketResponse()).prepare(request)
            with suppress(ConnectionError):
                async for message in self._messages():
                    await socket.send_str(message)
            return socket
        if path.startswith("/api/v1/streaming") or path == "/2/tweets/search/stream":
            await (stream := web.StreamResponse()).prepare(request)
            async for message in self._messages():
                await stream.write(message.encode() + (b"\r\n" if path.startswith("/2") else b""))
            return stream
        if path.startswith("/api/v1/timelines"):
            return web.json_response(self._statuses(request.query))
        if path == "/api/v2/instance" and self.streaming:
            return web.json_response({"configuration": {"urls": {"streaming": self.streaming}}})
        if path == "/2/tweets/search/stream/rules":
            return web.json_response(self._rules(await request.json() if request.method == "POST" else {}))
        if path == "/2/tweets/search/recent":
            return web.json_response(self._search(request.query))
        return web.json_response({"error": "Not found"}, status=404)

    async def _messages(self):
        self.connections.append(queue := Queue())
        while True:
            try:
                message = queue.get_nowait()
            except Empty:
                await asyncio.sleep(0.01)
                continue
            if message is None:
                return
            yield message if isinstance(message, str) else json.dumps(message)

    def _statuses(self, query):
        limit, newer = (
            int(query["limit"]),
            [s for s in self.timeline if int(s["id"]) > int(query.get("min_id", 0))],
        )
        return (newer[:limit] if "min_id" in query else newer[-limit:])[::-1]

    def _rules(self, change):
        self.rules = [
            rule for rule in self.rules if rule["id"] not in change.get("delete", {}).get("ids", [])
        ]
        self.rules += [rule | {"id": rule["value"]} for rule in change.get("add", [])]
        return {"data": self.rules} if self.rules else {"meta": {"result_count": 0}}

    def _search(self, query):
        start, size = int(query.get("next_token", 0)), int(query["max_results"])
        page = self.searchable[::-1][start : start + size]
        more = {"next_token": str(start + size)} if start + size < len(self.searchable) else {}
        return ({"data": page} if page else {}) | {"meta": {"result_count": len(page)} | more}


def event(name, payload):
    return f"event: {name}\ndata: {payload if isinstance(payload, str) else json.dumps(payload)}\n\n"
