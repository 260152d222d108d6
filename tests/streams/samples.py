"""Posts as each network writes them, and what a store holds."""

import time

from webwatch.model.social import SocialPost
from webwatch.search.find import search

WHEN = "2024-03-01T00:00:00.000Z"
DID = "did:plc:writer"


def line(id, text, **more):
    return {"id": id, "time": WHEN, "user": "writer", "text": text} | more


def status(id, text, **more):
    return {
        "id": str(id),
        "created_at": WHEN,
        "content": f"<p>{text}</p>",
        "account": {"acct": "writer"},
    } | more


def tweet(id, text, **more):
    return {"id": str(id), "created_at": WHEN, "text": text, "author_id": "7"} | more


def response(data, **more):
    return {"data": data, "includes": {"users": [{"id": "7", "username": "writer"}]}} | more


def commit(key, text="", operation="create", did=DID, at=None):
    body = {"operation": operation, "collection": "app.bsky.feed.post", "rkey": key}
    record = {} if operation == "delete" else {"record": {"text": text, "createdAt": WHEN}}
    return {"did": did, "time_us": at or time.time_ns() // 1000, "kind": "commit", "commit": body | record}


def account(state, did=DID):
    body = {"active": False, "did": did, "status": state}
    return {"did": did, "time_us": time.time_ns() // 1000, "kind": "account", "account": body}


def texts(store):
    return sorted(post.content for post in store.scan(SocialPost) if not post.deleted)


def found(store, query):
    return sorted(hit.text for hit in search(store, query, limit=100).hits)


def until(condition, seconds=15):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.02)
    return result
