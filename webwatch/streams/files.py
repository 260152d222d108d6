"""Cuts a file into JSON objects: one a line, indented, in an array or as server-sent events.

Only the object in hand is held in memory.
"""

import codecs
import gzip
import io
import json
import re
import select
import time
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from webwatch.streams.events import UnreadableError

MAX_OBJECT = 20_000_000
"""Characters of one object, which may be a whole page of an API."""
CHUNK = 2**16
PAUSE_EVERY = 0.3
"""Seconds between pauses, when a pipe is slower than we are."""

_GZIP = b"\x1f"
_BETWEEN = re.compile(r"[\s,\[\]\ufeff\x1a\x1e]*")
_FIELD = re.compile(r"(event|data|id|retry|): ?(.*)")
_PREAMBLE = re.compile(r"(#|//|```).*|window\.YTD\.[\w.]+ =")
"""A comment, or the start of the archive that X gives its users."""
_BAD_BYTE = re.compile("[\udc80-\udcff]")
_DECODER = json.JSONDecoder(strict=False)
_LOOKAHEAD = 16
"""An error this near the end of what has been read may only be a word that is cut in two."""


class Item(NamedTuple):
    line: int
    value: dict[str, Any] | UnreadableError


def items(file: io.BufferedReader) -> Iterator[Item | None]:
    """None marks a pause: all that has come so far has been given, and the next read will wait."""
    cutter = _Cutter()
    try:
        for text in _texts(file):
            if text is None:
                yield from cutter.cut()
                yield None
            else:
                yield from cutter.feed(text)
    except (OSError, EOFError, zlib.error, UnicodeError) as error:
        yield from cutter.cut()
        yield Item(cutter.line, UnreadableError(f"the file is damaged or cut off from here on ({error})"))
    else:
        yield from cutter.cut(last=True)


def _texts(file: io.BufferedReader) -> Iterator[str | None]:
    source = gzip.GzipFile(fileobj=file) if file.peek(1).startswith(_GZIP) else file
    bytes_to_text = codecs.getincrementaldecoder(json.detect_encoding(source.peek(4)[:4]))("surrogateescape")
    decoder, paused = io.IncrementalNewlineDecoder(bytes_to_text, translate=True), time.monotonic()
    while data := source.read1(CHUNK):
        yield decoder.decode(data)
        if source is file and _is_quiet(file, until=paused + PAUSE_EVERY):
            yield None
            paused = time.monotonic()
    yield decoder.decode(b"", final=True)


def _is_quiet(file: io.BufferedReader, until: float) -> bool:
    try:
        return not select.select([file], [], [], max(until - time.monotonic(), 0))[0]
    except (OSError, ValueError):  # Windows cannot tell.
        return False


class _Cutter:
    def __init__(self) -> None:
        self.line = 1
        self._text, self._at = "", 0
        self._arrived: list[str] = []
        self._wanted = 0
        """How much more must arrive before the next try. It doubles, so a long object takes linear time."""
        self._resume: re.Pattern[str] | None = None
        """After an error, where to go on."""
        self._in_array = False
        self._indent = self._event = ""

    def feed(self, text: str) -> Iterator[Item]:
        self._arrived.append(text)
        self._wanted -= len(text)
        if self._wanted <= 0:
            yield from self.cut()

    def cut(self, *, last: bool = False) -> Iterator[Item]:
        self._text, self._at = "".join([self._text[self._at :], *self._arrived]), 0
        self._arrived.clear()
        while self._reach_next():
            line, text, start = self.line, self._text, self._at
            try:
                value, end = self._object(last) if text[start] == "{" else self._other(last)
                if _BAD_BYTE.search(text, start, end):
                    value = UnreadableError("it is not UTF-8; save the file as UTF-8")
            except EOFError:
                if len(text) - start <= MAX_OBJECT:
                    break
                cause = f"it is over the limit of {MAX_OBJECT:,} characters; write one object a line"
                value, end = self._refuse(cause)
            self._move(end)
            if value is not None:
                yield Item(line, value)
        held = len(self._text) - self._at
        self._wanted = min(held, MAX_OBJECT + 1 - held) if held > CHUNK else 0

    def _reach_next(self) -> bool:
        if self._resume:
            found = self._resume.search(self._text, self._at)
            self._move(found.start() if found else max(self._at, len(self._text) - len(self._indent) - 2))
            if not found:
                return False
            self._resume = None
        if (between := _BETWEEN.match(self._text, self._at)) and (gap := between[0]):
            if gap != "\n":
                self._in_array = gap.rfind("[") > gap.rfind("]") or (self._in_array and "]" not in gap)
            self._move(between.end())
            self._indent = gap.rpartition("\n")[2] if "\n" in gap else (self._indent + gap)[:80]
        return self._at < len(self._text)

    def _move(self, to: int) -> None:
        self.line += self._text.count("\n", self._at, to)
        self._at = to

    def _object(self, last: bool) -> tuple[Any, int]:
        """Raises `EOFError` if more must be read first."""
        try:
            return _DECODER.raw_decode(self._text, self._at)
        except json.JSONDecodeError as error:
            if not last and (error.msg.startswith("Unterm") or error.pos + _LOOKAHEAD > len(self._text)):
                raise EOFError from None
            return self._refuse(
                f"it is cut off, or is not valid JSON ({error.msg.removesuffix(' starting at')})"
            )
        except (ValueError, RecursionError):
            return self._refuse("it is nested too deeply, or has a number that is too long")

    def _other(self, last: bool) -> tuple[Any, int]:
        """A line of server-sent events, as an object in the form that Mastodon's WebSocket sends."""
        if self._in_array:
            self._resume = re.compile(r"[{\n\]]")
            return UnreadableError("it is not a JSON object"), self._at
        end = self._text.find("\n", self._at)
        if end < 0 and not last:
            raise EOFError
        if preamble := _PREAMBLE.match(self._text, self._at):
            return None, preamble.end()
        if not (field := _FIELD.match(self._text, self._at)):
            return self._refuse("it is not a JSON object; write one a line")
        if field[1] == "event":
            self._event = field[2].strip()
        if field[1] == "data":
            return {"event": self._event or "update", "payload": field[2].strip()}, field.end()
        return None, field.end()

    def _refuse(self, cause: str) -> tuple[UnreadableError, int]:
        """Go on at the next object that is as deep, the next of the array, or else the next line."""
        if self._text.startswith("{\n", self._at):
            self._resume = re.compile(rf"\n[ \t]{{0,{len(self._indent)}}}\{{")
        else:
            self._resume = re.compile(r"\n|, ?\{" if self._in_array else r"\n")
        return UnreadableError(cause), self._at
