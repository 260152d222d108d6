"""The SQLite file: making it, refusing a damaged one, lending connections and explaining failures."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from webwatch.store.protocol import FORMAT, StoreError, check_format

APPLICATION_ID = int.from_bytes(b"wwch")
PAGE_BYTES = 4096
BUSY_SECONDS = 60
SETTINGS = """
    PRAGMA synchronous = FULL;
    PRAGMA cache_size = -8000;
    PRAGMA wal_autocheckpoint = 8000;
    PRAGMA journal_size_limit = 67108864;
"""
RESTORE = "Nothing was changed. Restore it from a backup, or move it away to start afresh."


class Database:
    """A pool of connections, so that threads, and scans in progress, never wait for each other to read."""

    def __init__(self, path: Path, schema: str) -> None:
        self.path = path
        self._idle: list[sqlite3.Connection] = []
        self._closed = False
        try:
            with self._explained():
                self._prepare(schema)
        except StoreError:
            self.close()
            raise

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._explained():
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = self._connect()
            try:
                yield connection
            finally:
                self._idle.append(connection)
                if self._closed:
                    self.close()

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, which holds the write lock from its start."""
        with self.reading() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def close(self) -> None:
        self._closed = True
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    def _connect(self) -> sqlite3.Connection:
        address = f"{self.path.as_uri()}?mode=rw"
        connection = sqlite3.connect(
            address, uri=True, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        connection.executescript(SETTINGS)
        return connection

    def _prepare(self, schema: str) -> None:
        log = Path(f"{self.path}-wal")
        if log.exists() and not self.path.exists():
            raise StoreError(f"{self.path} is missing, but {log.name} remains. Restore it, or delete both.")
        if not self.path.exists():
            self._create(schema)
        # SQLite would take an empty file for a new database, and a cut last page for a whole one.
        size = self.path.stat().st_size
        if size < PAGE_BYTES or (size % PAGE_BYTES and not log.exists()):
            raise StoreError(f"{self.path} is damaged: it is cut short, or is not a database. {RESTORE}")
        with self.reading() as connection:
            if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
                raise StoreError(f"{self.path} is not a webwatch store. {RESTORE}")
            check_format(connection.execute("PRAGMA user_version").fetchone()[0], str(self.path))
            if connection.execute("PRAGMA journal_mode").fetchone()[0] != "wal":
                connection.execute("PRAGMA journal_mode = WAL")  # a copy made by VACUUM INTO

    def _create(self, schema: str) -> None:
        """Build it under another name, so that neither a crash nor a second process meets half a store."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        draft = Path(f"{self.path}-{os.urandom(4).hex()}")
        try:
            with closing(sqlite3.connect(draft)) as connection:
                connection.executescript(f"""
                    PRAGMA page_size = {PAGE_BYTES};
                    BEGIN;
                    PRAGMA application_id = {APPLICATION_ID};
                    PRAGMA user_version = {FORMAT};
                    {schema}
                    COMMIT;
                    PRAGMA journal_mode = WAL;
                """)
            try:
                self.path.hardlink_to(draft)
            except OSError:  # another process was first, or the file system has no hard links
                if not self.path.exists():
                    draft.rename(self.path)
        finally:
            draft.unlink(missing_ok=True)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, UnicodeEncodeError, OverflowError) as error:
            match getattr(error, "sqlite_errorcode", 0) & 0xFF:
                case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                    cause = f"is damaged: {error}. {RESTORE}"
                case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                    cause = f"cannot be used: {error}. Check that its disk has free space."
                case sqlite3.SQLITE_BUSY:
                    cause = f"was kept locked by another process for {BUSY_SECONDS} seconds."
                case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY:
                    cause = f"cannot be used: {error}. Check that it and its folder are writable."
                case _:
                    cause = f"cannot be used: {error}."
            raise StoreError(f"{self.path} {cause}") from error
