"""The TK index on MongoDB: one multikey index on (term, key)."""

from collections.abc import Collection, Sequence

from pymongo import InsertOne, ReplaceOne
from pymongo.collection import Collection as MongoCollection

from webwatch.model.search import AllOf, Entry, Terms
from webwatch.store.mongodb_server import Document, Server, write

INDEX = [("terms", 1), ("key", 1)]


def put(server: Server, entries: Sequence[Entry]) -> None:
    collection = _entries(server)
    latest = {entry.id: entry for entry in sorted(entries, key=lambda entry: entry.revision)}
    documents = [
        {
            "_id": entry.id,
            "key": entry.key,
            "revision": entry.revision,
            "source": entry.source,
            "marks": entry.marks,
            "terms": entry.terms.split(),
        }
        for entry in latest.values()
    ]
    # Most entries are new, and an insert costs much less than an upsert.
    _, present = write(collection, [InsertOne(document) for document in documents])
    again = [documents[at] for at in present]
    write(collection, [ReplaceOne({"_id": d["_id"], "revision": {"$lte": d["revision"]}}, d) for d in again])


def find(server: Server, terms: Terms, start: int, stop: int, limit: int) -> list[tuple[int, str]]:
    wanted = _filter(terms) | {"key": {"$gte": start, "$lt": stop}}
    found = _entries(server).find(wanted, ["key"], sort=[("key", -1)], limit=limit, batch_size=limit)
    return [(document["key"], document["_id"]) for document in found]


def read(server: Server, ids: Collection[str]) -> dict[str, Entry]:
    found = _entries(server).find({"_id": {"$in": list(ids)}}, {"terms": False}, batch_size=len(ids) + 1)
    return {d["_id"]: Entry(d["_id"], d["key"], d["revision"], d["source"], d["marks"]) for d in found}


def _entries(server: Server) -> MongoCollection[Document]:
    return server.collection("entries", [INDEX])


def _filter(terms: Terms) -> Document:
    if isinstance(terms, str):
        return {"terms": terms}
    return {"$and" if isinstance(terms, AllOf) else "$or": [_filter(part) for part in terms.parts]}
