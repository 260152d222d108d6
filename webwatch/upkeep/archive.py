"""The export file: gzipped JSON lines. A heading, then `[table, record]` for each record, then a count."""

import gzip
import io
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO

from msgspec import DecodeError, Raw, Struct, json

from webwatch.model.base import Record, WebwatchError
from webwatch.store.protocol import FORMAT, check_format
from webwatch.store.records import MAX_RECORD_BYTES
from webwatch.upkeep.tables import kinds

GZIP = b"\x1f\x8b"
OPENING = b'{"webwatch_export"'
END = "end"
BUFFER = 2**18
MAX_LINE_BYTES = 6 * MAX_RECORD_BYTES
"""JSON spends up to six bytes on one."""


class ArchiveError(WebwatchError):
    """The export cannot be written, or is cut off, damaged or not an export."""


class Heading(Struct, frozen=True, kw_only=True, rename={"format": "webwatch_export"}):
    format: int = FORMAT
    id: str
    began: float


def is_export(start: bytes) -> bool:
    """Whether a file that starts like this is meant as one. It may have been unpacked."""
    return start.startswith((GZIP, OPENING))


def write(file: IO[bytes], heading: Heading, records: Iterable[Record]) -> Counter[str]:
    """Returns how many each table gave."""
    counts: Counter[str] = Counter()
    with io.BufferedWriter(gzip.GzipFile("", "wb", 1, file), BUFFER) as packed:
        packed.write(json.encode(heading) + b"\n")
        for record in records:
            packed.write(json.encode((record.table, record)) + b"\n")
            counts[record.table] += 1
        packed.write(json.encode((END, counts.total())) + b"\n")
    return counts


class Archive:
    """An export in a file that can be read more than once."""

    def __init__(self, file: IO[bytes], name: str) -> None:
        self.name = name
        file.seek(0)
        self._file = gzip.GzipFile(fileobj=file, mode="rb") if file.read(2) == GZIP else file
        file.seek(0)
        with self._explained():
            line = self._next_line(rewind=True)
            if not line.startswith(OPENING):
                raise ArchiveError(
                    f"{name} is not a webwatch export. If it is a list of sites, unpack it first."
                )
            check_format(json.decode(line)["webwatch_export"], name)
            self.heading = json.decode(line, type=Heading)

    def records(self) -> Iterator[Record]:
        """All of them, from the start. Only its end shows that the file is whole."""
        decoders = {table: json.Decoder(kind) for table, kind in kinds().items()}
        pair = json.Decoder(tuple[str, Raw])
        with self._explained():
            self._next_line(rewind=True)
            while True:
                table, value = pair.decode(self._next_line())
                if table == END:
                    break
                if table not in decoders:
                    raise DecodeError(f"this version of webwatch has no table {table[:40]!r}")
                yield decoders[table].decode(value)
            if json.decode(value) != self._line - 2:
                raise DecodeError("the count of records is wrong")
            if self._file.read(1):  # Reading to the end also tests gzip's checksum.
                raise DecodeError("more follows the end of the export")

    def _next_line(self, *, rewind: bool = False) -> bytes:
        if rewind:
            self._file.seek(0)
            self._line = 0
        self._line += 1
        line = self._file.readline(MAX_LINE_BYTES)
        if len(line) == MAX_LINE_BYTES:
            raise DecodeError(f"the line is over the limit of {MAX_LINE_BYTES // 2**20} MB")
        if not line.endswith(b"\n"):
            raise EOFError
        return line

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except EOFError:
            raise ArchiveError(f"{self.name} is cut off at line {self._line:,}.") from None
        except (DecodeError, UnicodeDecodeError, TypeError, RecursionError, zlib.error, OSError) as error:
            raise ArchiveError(
                f"{self.name} is damaged, at or before line {self._line:,}: {error}."
            ) from None
