"""The MongoDB connection: opening it quickly or not at all, and explaining failures without credentials."""

import atexit
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import pymongo
from bson.errors import BSONError
from pymongo import IndexModel, MongoClient, ReadPreference, WriteConcern
from pymongo.collection import Collection
from pymongo.errors import BulkWriteError, ConnectionFailure, OperationFailure, PyMongoError
from pymongo.read_concern import ReadConcern
from pymongo.synchronous import monitor

from webwatch.store.protocol import FORMAT, StoreError, check_format

CONNECT_SECONDS = 3
CLOSE_SECONDS = 1
OPERATION_SECONDS = 45
"""Longer than an election. Until then pymongo retries, and the server applies a retried write only once."""
INDEXING_SECONDS = 3600
DUPLICATE_KEY = 11000

Document = dict[str, Any]


class Server:
    def __init__(self, uri: str) -> None:
        self.location = without_credentials(uri)
        self._ready: dict[str, Collection[Document]] = {}
        try:
            self._client: MongoClient[Document] = MongoClient(uri, timeoutMS=OPERATION_SECONDS * 1000)
            self._database = self._client.get_default_database(
                "webwatch",
                write_concern=WriteConcern("majority", j=True),
                read_concern=ReadConcern("majority"),
                read_preference=ReadPreference.PRIMARY,
            )
        except (PyMongoError, ValueError, OSError):
            # pymongo's message may quote a part of the password.
            raise StoreError(
                "MONGO_URI is not valid, or names a host or file that cannot be found. Write it as "
                "mongodb://user:password@host:27017/webwatch, with any @ : / ? % in the password escaped."
            ) from None
        try:
            with self.explained():
                self._check_format()
        except StoreError:
            self.close()
            raise

    def collection(self, name: str, indexes: Sequence[list[tuple[str, int]]] = ()) -> Collection[Document]:
        """The collection, once it has these indexes."""
        if name not in self._ready:
            collection = self._database[name]
            present = [index["key"] for index in collection.index_information().values()] if indexes else []
            if missing := [IndexModel(keys) for keys in indexes if keys not in present]:
                with pymongo.timeout(INDEXING_SECONDS):
                    collection.create_indexes(missing)
            self._ready[name] = collection
        return self._ready[name]

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except (PyMongoError, BSONError, UnicodeEncodeError, OverflowError) as error:
            raise StoreError(f"MongoDB at {self.location} {_cause(error)}") from None

    def ping(self) -> None:
        """Any member will do, so an election does not fail it."""
        with pymongo.timeout(CONNECT_SECONDS):
            self._client.admin.command("ping", read_preference=ReadPreference.NEAREST)

    def close(self) -> None:
        with pymongo.timeout(CLOSE_SECONDS):  # It tells the server, which may be gone.
            self._client.close()
        # At exit, pymongo would wait half a second for the closed client's daemon threads to wake and end.
        if wait := getattr(monitor, "_shutdown_resources", None):
            atexit.unregister(wait)

    def _check_format(self) -> None:
        meta = self.collection("meta")
        self.ping()
        if stored := meta.find_one({"_id": "format"}):
            check_format(stored["version"], f"MongoDB at {self.location}")
        else:
            meta.update_one({"_id": "format"}, {"$setOnInsert": {"version": FORMAT}}, upsert=True)


def write(collection: Collection[Document], operations: Sequence[Any]) -> tuple[int, set[int]]:
    """Apply them all. Return how many took effect, and the places of those that met an existing `_id`."""
    if not operations:
        return 0, set()
    try:
        result = collection.bulk_write(operations, ordered=False).bulk_api_result
    except BulkWriteError as error:
        result = dict(error.details)
        if result["writeConcernErrors"] or any(e["code"] != DUPLICATE_KEY for e in result["writeErrors"]):
            raise
    done = result["nInserted"] + result["nUpserted"] + result["nMatched"]
    return done, {error["index"] for error in result["writeErrors"]}


def without_credentials(uri: str) -> str:
    """The hosts and the database. Options go too, since some hold secrets."""
    return re.sub(r"(?<=://).*@", "", uri, flags=re.DOTALL).partition("?")[0]


def _cause(error: Exception) -> str:
    if isinstance(error, ConnectionFailure):
        reason = re.split(r" \(configured timeouts|, Timeout:", str(error))[0]
        return f"cannot be reached: {reason}. Check MONGO_URI, and that the server is running."
    if isinstance(error, OperationFailure) and error.details:
        failures = [*error.details.get("writeConcernErrors", []), *error.details.get("writeErrors", [])]
        failure = next((each for each in failures if each["code"] != DUPLICATE_KEY), error.details)
        return f"refused an operation: {failure.get('errmsg')}"
    return f"failed: {error}"
