"""The TK index on MongoDB: one multikey index on (term, key)."""

from collections.abc import Collection, Iterator, Sequence

from pymongo import InsertOne, ReplaceOne
from pymongo.collection import Collection as MongoCollection

from webwatch.model.search import AllOf, Entry, Terms
from webwatch.store.mongodb_server import Document, Server, write

INDEX = [("terms", 1), ("key", 1)]
NEWEST = [("key", -1)]
PROBED = range(3, 33)
"""With this many required terms, finding the rarest costs less than the server's trial of each."""
PROBE_DEPTH = 200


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
    collection, period = _entries(server), {"key": {"$gte": start, "$lt": stop}}
    if len(required := set(_required(terms))) in PROBED:
        rarest = min(required, key=lambda term: _reach(collection, {"terms": term} | period))
        wanted = {"terms": rarest, "$expr": _expression(terms)}  # no index serves an expression
    else:
        wanted = _filter(terms)
    found = collection.find(wanted | period, ["key"], sort=NEWEST, limit=limit, batch_size=limit)
    return [(document["key"], document["_id"]) for document in found]


def read(server: Server, ids: Collection[str]) -> dict[str, Entry]:
    found = _entries(server).find({"_id": {"$in": list(ids)}}, {"terms": False}, batch_size=len(ids) + 1)
    return {d["_id"]: Entry(d["_id"], d["key"], d["revision"], d["source"], d["marks"]) for d in found}


def _entries(server: Server) -> MongoCollection[Document]:
    return server.collection("entries", [INDEX])


def _required(terms: Terms) -> Iterator[str]:
    if isinstance(terms, str):
        yield terms
    elif isinstance(terms, AllOf):
        for part in terms.parts:
            yield from _required(part)


def _reach(collection: MongoCollection[Document], wanted: Document) -> int:
    """The key `PROBE_DEPTH` entries back, from the index alone. The rarer a term is, the lower that lies."""
    found = collection.find_one(wanted, {"key": True, "_id": False}, sort=NEWEST, skip=PROBE_DEPTH)
    return int(found["key"]) if found else -1


def _expression(terms: Terms) -> Document:
    if isinstance(terms, str):
        return {"$in": [{"$literal": terms}, "$terms"]}
    return {"$and" if isinstance(terms, AllOf) else "$or": [_expression(part) for part in terms.parts]}


def _filter(terms: Terms) -> Document:
    if isinstance(terms, str):
        return {"terms": terms}
    return {"$and" if isinstance(terms, AllOf) else "$or": [_filter(part) for part in terms.parts]}
