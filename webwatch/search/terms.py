"""A document's place in the TK index: its key in time, and its terms."""

from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from itertools import islice

from xxhash import xxh3_64_intdigest

from webwatch.model.base import digest
from webwatch.model.search import HASH_BITS
from webwatch.search.documents import label
from webwatch.search.passage import Passage

MAX_TERMS = 200_000
FEW_REPEATS = 500
"""Characters of terms below which repeats cost the store less than removing them would."""
LAST_SECOND = 2**32
EVERYTHING = "all:"
"""The term that every document has."""


def terms_of(labels: Mapping[str, Collection[str]], passages: Iterable[Passage]) -> str:
    terms = [EVERYTHING]
    for field, names in labels.items():
        for name in names:
            if name:
                terms.append(label_term(field, name))
    for passage in passages:
        if passage.text:
            terms.append(passage.terms())
    line = " ".join(terms)
    return line if len(line) < FEW_REPEATS else " ".join(islice(dict.fromkeys(line.split()), MAX_TERMS))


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
