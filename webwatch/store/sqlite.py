"""The embedded store."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from webwatch.model.base import Count, Record
from webwatch.model.search import Entry, Terms
from webwatch.store import sqlite_index, sqlite_tables
from webwatch.store.protocol import R, Value, Where
from webwatch.store.records import batches, by_kind, distinct
from webwatch.store.sqlite_file import Database

SCAN_BATCH = 100


class SqliteStore:
    def __init__(self, path: Path) -> None:
        self.location = str(path.absolute())
        self._database = Database(path.absolute(), sqlite_index.SCHEMA)
        self._ready: set[type[Record]] = set()

    def get(self, kind: type[R], ids: Collection[str]) -> dict[str, R]:
        with self._holding(kind).reading() as connection:
            return sqlite_tables.read(connection, kind, ids)

    def insert(self, records: Sequence[R]) -> set[str]:
        written: set[str] = set()
        for kind, group in by_kind(records).items():
            with self._holding(kind).writing() as connection:
                present = sqlite_tables.read(connection, kind, [record.id for record in group])
                absent = [record for record in distinct(group) if record.id not in present]
                sqlite_tables.write(connection, kind, absent)
            written.update(record.id for record in absent)
        return written

    def put(self, records: Sequence[R]) -> None:
        for kind, group in by_kind(records).items():
            with self._holding(kind).writing() as connection:
                sqlite_tables.write(connection, kind, group)

    def swap(self, records: Sequence[R]) -> set[str]:
        written: set[str] = set()
        for kind, group in by_kind(records).items():
            with self._holding(kind).writing() as connection:
                select = f'SELECT id, version FROM "{kind.table}" WHERE id IN'
                versions = dict(sqlite_tables.rows(connection, select, [r.id for r in group if r.version]))
                # Version 0 also replaces a damaged record, and only decoding tells which those are.
                present = sqlite_tables.read(connection, kind, [r.id for r in group if not r.version])
                versions |= {id: record.version for id, record in present.items()}
                won = [record for record in distinct(group) if record.version == versions.get(record.id, 0)]
                sqlite_tables.write(connection, kind, [replace(r, version=r.version + 1) for r in won])
            for record in won:
                record.version += 1
                written.add(record.id)
        return written

    def increment(self, amounts: Mapping[str, int]) -> None:
        with self._holding(Count).writing() as connection:
            counts = sqlite_tables.read(connection, Count, amounts)
            for id, amount in amounts.items():
                counts.setdefault(id, Count(id=id)).value += amount
            sqlite_tables.write(connection, Count, list(counts.values()))

    def delete(self, kind: type[R], ids: Collection[str], *, below: tuple[str, Value] | None = None) -> None:
        with self._holding(kind).writing() as connection:
            query = f'DELETE FROM "{kind.table}" WHERE id = ?'
            if below:
                query += f" AND {sqlite_tables.column(connection, kind, below[0])} < ?"
            connection.executemany(query, [(id, below[1]) if below else (id,) for id in ids])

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
        with self._holding(kind).reading() as connection:
            query, values = sqlite_tables.selection(connection, kind, where or {}, order)
            field = sqlite_tables.column(connection, kind, order)
            for test, bound in ((">=", start), ("<", stop)):
                if bound is not None:
                    query += f" AND {field} {test} ?"
                    values.append(bound)
            if after:
                query += f" AND ({field}, id) {'<' if reverse else '>'} (?, ?)"
                values += after
            direction = "DESC" if reverse else "ASC"
            # Only ids are sorted. The open cursor keeps one snapshot for the records that are read under it.
            query = f"SELECT id {query} ORDER BY {field} {direction}, id {direction} LIMIT ?"
            with closing(connection.execute(query, [*values, -1 if limit is None else limit])) as cursor:
                for ids in batches((id for (id,) in cursor), SCAN_BATCH):
                    found = sqlite_tables.read(connection, kind, ids)
                    yield from (found[id] for id in ids if id in found)

    def count(self, kind: type[R], where: Where | None = None) -> int:
        with self._holding(kind).reading() as connection:
            query, values = sqlite_tables.selection(connection, kind, where or {})
            return int(connection.execute(f"SELECT count(*) {query}", values).fetchall()[0][0])

    def index(self, entries: Sequence[Entry]) -> None:
        if entries:
            with self._database.writing() as connection:
                sqlite_index.write(connection, entries)

    def find(self, terms: Terms, start: int, stop: int, limit: int) -> list[tuple[int, str]]:
        with self._database.reading() as connection:
            return sqlite_index.find(connection, terms, start, stop, limit)

    def entries(self, ids: Collection[str]) -> dict[str, Entry]:
        with self._database.reading() as connection:
            return sqlite_index.read(connection, ids)

    def ping(self) -> None:
        """A file has no server to wait for."""

    def close(self) -> None:
        self._database.close()

    def _holding(self, kind: type[Record]) -> Database:
        """The database, once it has the table for this kind."""
        if kind not in self._ready:
            with self._database.reading() as connection:
                ready = sqlite_tables.is_ready(connection, kind)
            if not ready:
                with self._database.writing() as connection:
                    sqlite_tables.create(connection, kind)
            self._ready.add(kind)
        return self._database
