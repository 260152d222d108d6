"""Versions of pages and the text of attachments, compressed and named by their content."""

import logging
import time
from collections.abc import Collection, Iterable

import zstandard
from msgspec.structs import replace

from webwatch.model.base import Body, digest
from webwatch.model.reading import Source
from webwatch.store.protocol import Store

logger = logging.getLogger(__name__)


def pack(source: Source) -> Body:
    id = digest(source.url, source.type, source.encoding, source.body)
    return Body(
        id=id, data=_compress(source.body), url=source.url, type=source.type, encoding=source.encoding
    )


def pack_text(text: str) -> Body:
    data = text.encode(errors="replace")
    return Body(id=digest(data), data=_compress(data))


def keep(store: Store, bodies: Iterable[Body]) -> None:
    """Write them as of now, so that pruning spares one that is about to be named again."""
    now = time.time()
    store.put([replace(body, stored=now) for body in bodies])


def source(store: Store, id: str) -> Source | None:
    """What `pack` was given, or None if it is absent or damaged."""
    body = store.get(Body, [id]).get(id) if id else None
    return unpack(body) if body else None


def unpack(body: Body) -> Source | None:
    data = _decompress(body)
    return None if data is None else Source(body.url, data, body.type, body.encoding)


def text(store: Store, id: str) -> str:
    """What `pack_text` was given, or nothing if it is absent or damaged."""
    return texts(store, [id]).get(id, "")


def texts(store: Store, ids: Collection[str]) -> dict[str, str]:
    bodies = store.get(Body, {id for id in ids if id})
    return {id: (_decompress(body) or b"").decode(errors="replace") for id, body in bodies.items()}


def _compress(data: bytes) -> bytes:
    return zstandard.ZstdCompressor(write_checksum=True).compress(data)


def _decompress(body: Body) -> bytes | None:
    try:
        return zstandard.decompress(body.data)
    except (zstandard.ZstdError, MemoryError) as error:
        logger.warning("Body %s is damaged, and is treated as absent: %s", body.id, error)
        return None
