"""How a record lies in a MongoDB collection: as a document with the same fields.

A record that BSON cannot hold, for its size or otherwise, lies in the collection `parts` as MessagePack.
Its own document then has only its short fields, and the ids of the parts in `_parts`.
"""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Generic

import bson
import msgspec
from bson.errors import InvalidDocument
from pymongo import DeleteOne, InsertOne

from webwatch.store.mongodb_server import Document, Server, write
from webwatch.store.protocol import R, Where
from webwatch.store.records import batches, decode, encode, index_for, indexed_fields, mended

PART_BYTES = 8 * 2**20
SHORT_CHARACTERS = 10_000
BATCH = 10_000


class Table(Generic[R]):
    def __init__(self, server: Server, kind: type[R]) -> None:
        self.kind = kind
        self.collection = server.collection(kind.table, [_keys(index) for index in kind.indexes])
        self._parts = server.collection("parts")

    def selection(self, where: Where, order: str | None = None) -> tuple[Document, dict[str, Any]]:
        """The filter of a query, and the option that names its index."""
        index = index_for(self.kind, where, order)
        tests = {
            key_of(name): {"$in": mended(wanted if isinstance(wanted, list) else [wanted])}
            for name, wanted in where.items()
        }
        return tests, {"hint": _keys(index)} if index else {}

    def documents(self, ids: Collection[str], *fields: str) -> Iterator[Document]:
        for batch in batches(ids, BATCH):
            yield from self.collection.find({"_id": {"$in": batch}}, fields or None, batch_size=BATCH)

    def record(self, document: Document) -> R | None:
        id = document["_id"]
        if ids := document.get("_parts"):
            parts = {part["_id"]: part["data"] for part in self._parts.find({"_id": {"$in": ids}})}
            if len(parts) < len(ids) and (current := list(self.documents([id]))) != [document]:
                return self.record(current[0]) if current else None  # written or deleted since it was read
            return decode(self.kind, id, b"".join(parts.get(part, b"") for part in ids))
        return decode(self.kind, id, document | {"id": id})

    @contextmanager
    def writing(self, records: Sequence[R]) -> Iterator[list[Document]]:
        """Give each record's fields, without `_id`. Afterwards, drop the parts that nothing names."""
        documents = [self._fields(record) for record in records]
        spilled = {r.id: d["_parts"] for r, d in zip(records, documents, strict=True) if "_parts" in d}
        parts = self._parts_of(spilled).union(*spilled.values())
        yield documents
        self._drop_unnamed(parts, spilled)

    def delete(self, ids: Collection[str], condition: Document) -> None:
        parts = self._parts_of(ids)
        write(self.collection, [DeleteOne({"_id": id} | condition) for id in ids])
        self._drop_unnamed(parts, ids)

    def _fields(self, record: R) -> Document:
        """Fields at their defaults are written too, so that filters and indexes see them."""
        fields = msgspec.structs.asdict(record)
        del fields["id"]
        try:
            document: Document = msgspec.to_builtins(fields, builtin_types=[bytes], str_keys=True)
            if len(bson.encode(document)) <= PART_BYTES:
                return document
        except (InvalidDocument, UnicodeEncodeError, OverflowError):
            pass
        data, name = encode(record), f"{self.kind.table}/{record.id}/{os.urandom(8).hex()}"
        parts = {f"{name}/{at}": data[at : at + PART_BYTES] for at in range(0, len(data), PART_BYTES)}
        write(self._parts, [InsertOne({"_id": id, "data": part}) for id, part in parts.items()])
        indexed = indexed_fields(self.kind)
        short = {
            key: mended(value) if key in indexed or _is_short(value) else None
            for key, value in fields.items()
        }
        return short | {"_parts": list(parts)}

    def _drop_unnamed(self, parts: set[str], ids: Collection[str]) -> None:
        if parts:
            write(self._parts, [DeleteOne({"_id": part}) for part in parts - self._parts_of(ids)])

    def _parts_of(self, ids: Collection[str]) -> set[str]:
        return {part for document in self.documents(ids, "_parts") for part in document.get("_parts", ())}


def key_of(field: str) -> str:
    return "_id" if field == "id" else field


def _keys(index: tuple[str, ...]) -> list[tuple[str, int]]:
    return [(key, 1) for key in dict.fromkeys(map(key_of, (*index, "id")))]


def _is_short(value: object) -> bool:
    if isinstance(value, str):
        return len(value) <= SHORT_CHARACTERS
    return isinstance(value, float) or (isinstance(value, int) and value.bit_length() < 64)
