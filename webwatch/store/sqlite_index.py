"""The TK index on SQLite: FTS5 holds each term's entries in the order of their keys, which are its rowids."""

import sqlite3
from collections.abc import Collection, Sequence

from webwatch.model.search import HASH_BITS, AllOf, Entry, Terms
from webwatch.store.sqlite_tables import rows

# A table with no content forgets a row only when it is told the row's terms, so `entries` keeps them.
SCHEMA = """
    CREATE TABLE entries (key INTEGER PRIMARY KEY, id TEXT UNIQUE, revision, source, marks, terms);
    CREATE VIRTUAL TABLE postings USING fts5(
        terms, content = '', columnsize = 0, detail = none, tokenize = "ascii tokenchars '+#:'"
    );
    INSERT INTO postings (postings, rank) VALUES ('automerge', 8);
"""


def write(connection: sqlite3.Connection, entries: Sequence[Entry]) -> None:
    latest = {entry.id: entry for entry in sorted(entries, key=lambda entry: entry.revision)}
    replaced = []
    select = "SELECT id, key, revision, source, marks, terms FROM entries WHERE id IN"
    for row in rows(connection, select, list(latest)):
        old = Entry(*row)
        if old.revision > latest[old.id].revision or old == latest[old.id]:
            del latest[old.id]
        else:
            replaced.append((old.key, old.terms))
    # FTS5 writes out a segment whenever a rowid is lower than the one before, hence the sorting.
    replaced.sort()
    connection.executemany("INSERT INTO postings (postings, rowid, terms) VALUES ('delete', ?, ?)", replaced)
    connection.executemany("DELETE FROM entries WHERE key = ?", [(key,) for key, _ in replaced])
    placed = sorted(_placed(connection, latest.values()).items())
    connection.executemany(
        "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)",
        [(key, entry.id, entry.revision, entry.source, entry.marks, entry.terms) for key, entry in placed],
    )
    connection.executemany(
        "INSERT INTO postings (rowid, terms) VALUES (?, ?)", [(key, entry.terms) for key, entry in placed]
    )


def find(
    connection: sqlite3.Connection, terms: Terms, start: int, stop: int, limit: int
) -> list[tuple[int, str]]:
    return connection.execute(
        "SELECT key, id FROM postings CROSS JOIN entries ON key = postings.rowid "
        "WHERE postings MATCH ? AND postings.rowid >= ? AND postings.rowid < ? "
        "ORDER BY postings.rowid DESC LIMIT ?",
        (_expression(terms), start, stop, limit),
    ).fetchall()


def read(connection: sqlite3.Connection, ids: Collection[str]) -> dict[str, Entry]:
    found = rows(connection, "SELECT id, key, revision, source, marks FROM entries WHERE id IN", ids)
    return {row[0]: Entry(*row) for row in found}


def _placed(connection: sqlite3.Connection, entries: Collection[Entry]) -> dict[int, Entry]:
    """Give each entry its key or, if that is taken, the next free one in the same second."""
    select, low = "SELECT key FROM entries WHERE key IN", 2**HASH_BITS - 1
    placed: dict[int, Entry] = {}
    waiting = [(entry.key, entry) for entry in entries]
    while waiting:
        taken = {key for (key,) in rows(connection, select, [key for key, _ in waiting])}
        clashes = []
        for key, entry in waiting:
            if key in taken or key in placed:
                clashes.append((key & ~low | (key + 1) & low, entry))
            else:
                placed[key] = entry
        waiting = clashes
    return placed


def _expression(terms: Terms) -> str:
    if isinstance(terms, str):
        return '"' + terms.replace('"', '""') + '"'
    operator = " AND " if isinstance(terms, AllOf) else " OR "
    return f"({operator.join(map(_expression, terms.parts))})"
