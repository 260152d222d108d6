"""The store on MongoDB. Every write names one `_id`, so any collection can be sharded on its hash."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from msgspec.structs import replace
from pymongo import InsertOne, ReplaceOne, UpdateOne

from webwatch.model.base import Count
from webwatch.model.search import Entry, Terms
from webwatch.store import mongodb_index
from webwatch.store.mongodb_server import Document, Server, write
from webwatch.store.mongodb_tables import Table, key_of
from webwatch.store.protocol import R, Value, Where
from webwatch.store.records import by_kind, distinct

SWAPS_REMEMBERED = 8


class MongoStore:
    def __init__(self, uri: str) -> None:
        self._server = Server(uri)
        self.location = self._server.location

    def get(self, kind: type[R], ids: Collection[str]) -> dict[str, R]:
        with self._server.explained():
            table = Table(self._server, kind)
            records = map(table.record, table.documents(ids))
            return {record.id: record for record in records if record is not None}

    def insert(self, records: Sequence[R]) -> set[str]:
        written: set[str] = set()
        with self._server.explained():
            for kind, group in by_kind(records).items():
                table, group = Table(self._server, kind), distinct(group)
                with table.writing(group) as fields:
                    documents = [{"_id": r.id} | each for r, each in zip(group, fields, strict=True)]
                    _, refused = write(table.collection, [InsertOne(each) for each in documents])
                    written.update(record.id for at, record in enumerate(group) if at not in refused)
                    written |= _replace_damaged(table, {group[at].id: fields[at] for at in refused})
        return written

    def put(self, records: Sequence[R]) -> None:
        with self._server.explained():
            for kind, group in by_kind(records).items():
                table, group = Table(self._server, kind), distinct(group[::-1])
                with table.writing(group) as fields:
                    pairs = zip(group, fields, strict=True)
                    write(table.collection, [ReplaceOne({"_id": r.id}, each, True) for r, each in pairs])

    def swap(self, records: Sequence[R]) -> set[str]:
        written: set[str] = set()
        with self._server.explained():
            for kind, group in by_kind(records).items():
                group = distinct(group)
                won = _swap(Table(self._server, kind), group)
                for record in group:
                    if record.id in won:
                        record.version += 1
                written |= won
        return written

    def increment(self, amounts: Mapping[str, int]) -> None:
        updates = [UpdateOne({"_id": id}, {"$inc": {"value": n}}, upsert=True) for id, n in amounts.items()]
        with self._server.explained():
            write(Table(self._server, Count).collection, updates)

    def delete(self, kind: type[R], ids: Collection[str], *, below: tuple[str, Value] | None = None) -> None:
        with self._server.explained():
            Table(self._server, kind).delete(ids, {key_of(below[0]): {"$lt": below[1]}} if below else {})

    def scan(
        self,
        kind: type[R],
        where: Where | None = None,
        *,
        order: str = "id",
        start: Value | None = None,
        stop: Value | None = None,
        reverse: bool = False,
        after: tuple[Value, str] | None = None,
        limit: int | None = None,
    ) -> Iterator[R]:
        with self._server.explained():
            table, key = Table(self._server, kind), key_of(order)
            selection, hint = table.selection(where or {}, order)
            tests = [selection, *_bounds(key, start, stop)]
            sort = list(dict.fromkeys((key, "_id"), -1 if reverse else 1).items())
            options = {"sort": sort, "batch_size": 1000, "allow_disk_use": True} | hint
            for stretch in _stretches(key, after, reverse):
                if limit == 0:
                    return
                with table.collection.find({"$and": tests + stretch}, limit=limit or 0, **options) as cursor:
                    yield from (record for record in map(table.record, cursor) if record is not None)
                    if limit:
                        limit -= cursor.retrieved

    def count(self, kind: type[R], where: Where | None = None) -> int:
        with self._server.explained():
            table = Table(self._server, kind)
            selection, hint = table.selection(where or {})
            options = hint if where else {"hint": "_id_"}
            return table.collection.count_documents(selection, **options)

    def index(self, entries: Sequence[Entry]) -> None:
        with self._server.explained():
            mongodb_index.put(self._server, entries)

    def find(self, terms: Terms, start: int, stop: int, limit: int) -> list[tuple[int, str]]:
        with self._server.explained():
            return mongodb_index.find(self._server, terms, start, stop, limit)

    def entries(self, ids: Collection[str]) -> dict[str, Entry]:
        with self._server.explained():
            return mongodb_index.read(self._server, ids)

    def ping(self) -> None:
        with self._server.explained():
            self._server.ping()

    def close(self) -> None:
        self._server.close()


def _bounds(key: str, start: Value | None, stop: Value | None) -> list[Document]:
    return [{key: {test: at}} for test, at in (("$gte", start), ("$lt", stop)) if at is not None]


def _stretches(key: str, after: tuple[Value, str] | None, reverse: bool) -> list[list[Document]]:
    """What follows a record, as ranges that an index can seek: the rest of its value, then the others."""
    if after is None:
        return [[]]
    value, id = after
    beyond = "$lt" if reverse else "$gt"
    return [[{key: value}, {"_id": {beyond: id}}], [{key: {beyond: value}}]]


def _swap(table: Table[R], records: list[R]) -> set[str]:
    """A batch reports only how many of its writes matched, so each leaves a token that tells which."""
    token = os.urandom(6).hex()
    with table.writing([replace(record, version=record.version + 1) for record in records]) as fields:
        updates = []
        for record, each in zip(records, fields, strict=True):
            update: dict[str, Any] = {
                "$set": each,
                "$push": {"_swaps": {"$each": [token], "$slice": -SWAPS_REMEMBERED}},
            }
            if "_parts" not in each:
                update["$unset"] = {"_parts": ""}
            version = record.version or {"$in": [0, None]}
            updates.append(UpdateOne({"_id": record.id, "version": version}, update, not record.version))
        done, refused = write(table.collection, updates)
        won = {record.id for at, record in enumerate(records) if at not in refused}
        if done < len(won):
            won = {each["_id"] for each in table.documents(won, "_swaps") if token in each.get("_swaps", ())}
        return won | _replace_damaged(table, {records[at].id: fields[at] for at in refused})


def _replace_damaged(table: Table[R], fields: dict[str, Document]) -> set[str]:
    """Write over those that do not decode, and so count as absent, unless another writer is first."""
    replaced = set()
    for stored in table.documents(fields):
        if table.record(stored) is None:
            unchanged = {"_id": stored["_id"], "$expr": {"$eq": ["$$ROOT", {"$literal": stored}]}}
            if table.collection.replace_one(unchanged, fields[stored["_id"]]).matched_count:
                replaced.add(stored["_id"])
    return replaced
