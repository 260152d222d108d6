"""Sharding a MongoDB store. Ids are the only unique index, so each collection is split on their hash."""

from collections.abc import Iterator
from contextlib import closing

import pymongo

from webwatch.model.alerts import Notice
from webwatch.model.base import Body, Count, WebwatchError
from webwatch.model.changes import Change
from webwatch.model.social import SocialPost
from webwatch.model.state import PageState
from webwatch.store.mongodb_server import INDEXING_SECONDS, Server

KEY = {"_id": "hashed"}
GROWING = (*(kind.table for kind in (Body, Change, Count, Notice, PageState, SocialPost)), "entries", "parts")
"""The rest have a row for each site or crawl, and are quicker on one shard."""


def shard(uri: str) -> Iterator[tuple[str, bool]]:
    """Yields each collection once it is sharded, and whether it was before."""
    with closing(Server(uri)) as server, server.explained():
        client = server.collection("meta").database.client
        if client.admin.command("hello").get("msg") != "isdbgrid":
            raise WebwatchError(
                f"{server.location} is not a sharded cluster. To shard, point MONGO_URI at a mongos. "
                "One server or a replica set needs no preparing."
            )
        for name in GROWING:
            collection = server.collection(name)
            known = client.config.collections.find_one({"_id": collection.full_name, "key": KEY})
            if not known:
                with pymongo.timeout(INDEXING_SECONDS):
                    if collection.find_one({}, ["_id"]):  # MongoDB makes the index only if it is empty.
                        collection.create_index(list(KEY.items()))
                    client.admin.command("shardCollection", collection.full_name, key=KEY)
            yield name, bool(known)
