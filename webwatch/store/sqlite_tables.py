"""How a record lies in a SQLite table: MessagePack, after one column for each indexed field."""

import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import compress
from operator import ne
from typing import Any

from webwatch.model.base import Record
from webwatch.store.protocol import R, Value, Where
from webwatch.store.records import (
    batches,
    decode,
    encode,
    index_for,
    indexed_fields,
    list_fields,
    mended,
)

SEPARATOR = "\x1f"
BATCH = 500
SHRUNK = 0.8
"""A record has shrunk when it is below this share of its stored size."""


def is_ready(connection: sqlite3.Connection, kind: type[Record]) -> bool:
    names = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
    return names >= {kind.table, *(_index_name(kind, index) for index in kind.indexes)}


def create(connection: sqlite3.Connection, kind: type[Record]) -> None:
    """Make the table, or add the indexes that it lacks."""
    table, fields = f'"{kind.table}"', indexed_fields(kind)
    columns = "".join(f'"{name}", ' for name in fields)
    connection.execute(f"CREATE TABLE IF NOT EXISTS {table} (id TEXT PRIMARY KEY, version, {columns}_record)")
    present = {row[1] for row in connection.execute(f"PRAGMA table_info({table})")}
    for name in set(fields) - present:
        connection.execute(f'ALTER TABLE {table} ADD COLUMN "{name}"')
        connection.execute(f'UPDATE {table} SET "{name}" = {_decoded(connection, kind, name)}')
    for index in kind.indexes:
        # A list cannot be sought, so it goes last, where it is tested without reading the row.
        keys = sorted([*index, "id"], key=lambda name: name in list_fields(kind))
        name = _index_name(kind, index)
        connection.execute(f'CREATE INDEX IF NOT EXISTS "{name}" ON {table} ({_quoted(keys)})')


def rows(connection: sqlite3.Connection, select: str, values: Collection[Value]) -> Iterator[Any]:
    """Run a statement that ends in `IN`, for any number of values."""
    for batch in batches(values, BATCH):
        yield from connection.execute(f"{select} ({','.join('?' * len(batch))})", batch).fetchall()


def read(connection: sqlite3.Connection, kind: type[R], ids: Collection[str]) -> dict[str, R]:
    found = rows(connection, f'SELECT id, CAST(_record AS BLOB) FROM "{kind.table}" WHERE id IN', ids)
    return {id: record for id, data in found if (record := decode(kind, id, data)) is not None}


def write(connection: sqlite3.Connection, kind: type[R], records: list[R]) -> None:
    """Set only the columns that differ, since SQLite rewrites each index on a column that is set.

    A record that shrinks is moved to the table's end, since SQLite never fills the room that it would leave.
    """
    table, fields = f'"{kind.table}"', indexed_fields(kind)
    latest = {record.id: record for record in records}
    columns = _quoted(("id", *fields))
    select = f"SELECT length(_record), {columns} FROM {table} WHERE id IN"
    stored = {row[1]: row for row in rows(connection, select, latest)}
    by_changed_fields, shrunk = defaultdict(list), []
    for id, record in latest.items():
        cells, data = [_cell(getattr(record, name)) for name in fields], encode(record)
        changed: tuple[str, ...] = ()
        if id in stored:
            size, _, *old_cells = stored[id]
            changed = tuple(compress(fields, map(ne, old_cells, cells)))
            if len(data) < SHRUNK * (size or 0):
                shrunk.append((id,))
        by_changed_fields[changed].append((id, *cells, record.version, data))
    connection.executemany(f"DELETE FROM {table} WHERE id = ?", shrunk)
    for changed, values in by_changed_fields.items():
        settings = ", ".join(f'"{name}" = excluded."{name}"' for name in (*changed, "version", "_record"))
        connection.executemany(
            f"INSERT INTO {table} ({columns}, version, _record) VALUES (?, ?, ?{', ?' * len(fields)}) "
            f"ON CONFLICT (id) DO UPDATE SET {settings}",
            values,
        )


def selection(
    connection: sqlite3.Connection, kind: type[Record], where: Where, order: str | None = None
) -> tuple[str, list[Value]]:
    """The `FROM` and `WHERE` of a query, and their parameters."""
    index = index_for(kind, where, order)
    tests, values = ["1"], list[Value]()
    for name, wanted in where.items():
        options: list[Value] = [*wanted] if isinstance(wanted, list) else [wanted]
        field = column(connection, kind, name)
        if name in list_fields(kind):
            holds_one = " OR ".join(f"instr({field}, ?)" for _ in options)
            tests.append(f"({holds_one or 0})")
            values += [_cell([option]) for option in options]
        else:
            tests.append(f"{field} IN ({','.join('?' * len(options))})")
            values += map(_cell, options)
    hint = f' INDEXED BY "{_index_name(kind, index)}"' if index else ""
    return f'FROM "{kind.table}"{hint} WHERE {" AND ".join(tests)}', values


def column(connection: sqlite3.Connection, kind: type[Record], name: str) -> str:
    """SQL for a field. One that no index names costs the decoding of each row that is looked at."""
    if name in ("id", "version", *indexed_fields(kind)):
        return f'"{name}"'
    return _decoded(connection, kind, name)


def _decoded(connection: sqlite3.Connection, kind: type[Record], name: str) -> str:
    def field(id: str, data: bytes) -> Any:
        return _cell(getattr(decode(kind, id, data), name, None))

    function = f"{kind.table}.{name}"
    connection.create_function(function, 2, field)
    return f'"{function}"(id, CAST(_record AS BLOB))'


def _cell(value: Any) -> Any:
    if isinstance(value, list | tuple):
        value = SEPARATOR + "".join(f"{item}{SEPARATOR}" for item in value)
    return mended(value) if isinstance(value, str) and not value.isascii() else value


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)


def _index_name(kind: type[Record], index: tuple[str, ...]) -> str:
    return f"{kind.table} by {', '.join(index)}"
