"""A document's place in the TK index: its key in time, and its terms."""

from functools import lru_cache
from itertools import islice

from xxhash import xxh3_64_intdigest

from webwatch.model.base import digest
from webwatch.model.search import HASH_BITS
from webwatch.search.documents import Document, label

MAX_TERMS = 200_000
LAST_SECOND = 2**32
EVERYTHING = "all:"
"""The term that every document has."""


def terms_of(document: Document) -> str:
    terms = [EVERYTHING]
    for field, names in document.labels.items():
        terms += [label_term(field, name) for name in names if name]
    for passage in document.passages():
        if passage.text:
            terms += passage.terms()
    return " ".join(islice(dict.fromkeys(terms), MAX_TERMS))


@lru_cache(maxsize=10_000)
def label_term(field: str, name: str) -> str:
    return f"{field}:{digest(label(name))[:12]}"


def key_of(id: str, seconds: float) -> int:
    return first_key(seconds) | xxh3_64_intdigest(id.encode(errors="replace")) >> (64 - HASH_BITS)


def key_range(start: float, stop: float) -> tuple[int, int]:
    """Keys that take in every time from `start` to `stop`."""
    return first_key(start), first_key(stop) + 2**HASH_BITS


def first_key(seconds: float) -> int:
    return int(min(max(seconds, 0), LAST_SECOND)) << HASH_BITS


def seconds_of(key: int) -> int:
    return key >> HASH_BITS
