"""Changes, rules and receivers for the tests of alerts."""

import json
import time
from threading import Event

import tomlkit

from tests.server import Reply
from webwatch.alerts.outbox import enqueue
from webwatch.config.load import parse
from webwatch.model.base import digest, timestamp
from webwatch.model.changes import Change


class Hook:
    """A webhook receiver. It answers with each of `statuses` in turn, and then with 200."""

    def __init__(self, server, *statuses, path="/hook"):
        self.server, self.statuses = server, list(statuses)
        self.answering = Event()
        self.answering.set()
        self.messages = []
        self.address = server.serve(path, self._receive).replace("http", "json")

    def _receive(self, request):
        self.answering.wait(60)
        if self.statuses:
            return Reply(status=self.statuses.pop(0))
        self.messages.append(json.loads(request.body))
        return "ok"

    @property
    def text(self):
        return "\n".join(message["message"] for message in self.messages)


def change(number, **fields):
    usual = {"site": "board", "title": f"공고 {number}", "kind": "new", "is_post": True}
    url = f"https://board.example/view.do?id={number}&page=1"
    return Change(id=digest(str(number)), page="p", url=url, detected=timestamp(0), **usual | fields)


def rules(serve=None, **alerts):
    sites = {name: {"url": f"https://{name}.example/list"} for name in ("board", "other")}
    return parse(tomlkit.dumps({"sites": sites, "alerts": alerts, "serve": serve or {}}))


def found(store, config, *changes):
    """What a crawl does with its changes."""
    store.put(changes)
    enqueue(store, config, changes)


def until(condition, seconds=30):
    end = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < end, "it did not happen in time"
        time.sleep(0.05)
    return result
