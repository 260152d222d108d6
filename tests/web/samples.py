"""Changes for the web page's tests."""

import time

from selectolax.lexbor import LexborHTMLParser

from webwatch.model.base import digest, timestamp
from webwatch.model.changes import Change
from webwatch.search.index import index_changes

SITES = {
    "sites": {"시청 공고": {"url": "http://127.0.0.1:9/board"}, "jobs": {"url": "http://127.0.0.1:9/jobs"}}
}


def stored(store, title, age=60, **fields):
    values = {
        "id": digest(title, str(age)),
        "site": "시청 공고",
        "page": digest(title),
        "url": "http://127.0.0.1:9/view?id=1",
        "kind": "new",
        "is_post": True,
        "text": f"{title} 본문",
        "detected": timestamp(time.time() - age),
    }
    change = Change(title=title, **values | fields)
    store.put([change])
    index_changes(store, [change])
    return change


def texts(response, selector):
    return [" ".join(node.text().split()) for node in LexborHTMLParser(response.text).css(selector)]


def attributes(response, selector, name):
    return [node.attrs.get(name) for node in LexborHTMLParser(response.text).css(selector)]
