"""What both back ends need to know of a record: its bytes, its indexes and how it is selected."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Any, TypeVar, get_origin

import msgspec

from webwatch.model.base import Record
from webwatch.store.protocol import R, StoreError, Where

MAX_RECORD_BYTES = 64 * 2**20

T = TypeVar("T")
logger = logging.getLogger(__name__)


def encode(record: Record) -> bytes:
    """MessagePack, within the size limit."""
    try:
        data = msgspec.msgpack.encode(record)
    except UnicodeEncodeError:
        data = msgspec.msgpack.encode(mended(msgspec.to_builtins(record, builtin_types=[bytes])))
    if len(data) > MAX_RECORD_BYTES:
        raise StoreError(
            f"Record {record.id} of {record.table} takes {len(data):,} bytes, "
            f"over the limit of {MAX_RECORD_BYTES // 2**20} MB."
        )
    return data


def mended(value: Any) -> Any:
    """The value with `?` for each lone surrogate, which UTF-8 cannot hold."""
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    if isinstance(value, dict):
        return {mended(key): mended(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [mended(item) for item in value]
    return value


def decode(kind: type[R], id: str, data: bytes | dict[str, Any]) -> R | None:
    """The record in MessagePack or in a document, or None if it is damaged."""
    try:
        if isinstance(data, dict):
            return msgspec.convert(data, kind, builtin_types=[bytes], str_keys=True)
        return msgspec.msgpack.decode(data, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, TypeError) as error:
        logger.warning("Record %s of %s is damaged, and is treated as absent: %s", id, kind.table, error)
        return None


@cache
def indexed_fields(kind: type[Record]) -> tuple[str, ...]:
    return tuple(sorted({name for index in kind.indexes for name in index} - {"id", "version"}))


@cache
def list_fields(kind: type[Record]) -> frozenset[str]:
    fields = msgspec.structs.fields(kind)
    return frozenset(field.name for field in fields if get_origin(field.type) in (list, tuple))


def index_for(kind: type[Record], where: Where, order: str | None) -> tuple[str, ...] | None:
    """The first index that is filtered on all but its last field, and filtered or ordered on that.

    Choosing here gives both back ends the same plan, whatever their statistics say. A count has no order.
    """
    if unknown := {*where, order or "id"} - set(kind.__struct_fields__):
        raise StoreError(f"{kind.__name__} has no field {', '.join(sorted(unknown))}.")
    for index in kind.indexes:
        *leading, last = index
        if set(leading) <= where.keys() and (last in where or last == order or (leading and not order)):
            return index
    return None


def by_kind(records: Sequence[R]) -> dict[type[R], list[R]]:
    groups: dict[type[R], list[R]] = {}
    for record in records:
        groups.setdefault(type(record), []).append(record)
    return groups


def distinct(records: Sequence[R]) -> list[R]:
    """The first record of each id."""
    first: dict[str, R] = {}
    for record in records:
        first.setdefault(record.id, record)
    return list(first.values())


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch
