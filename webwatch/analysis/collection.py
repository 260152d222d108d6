"""What has been collected: how many texts, and how many used each term."""

from collections import Counter
from collections.abc import Collection, Iterable

from webwatch.model.base import Count
from webwatch.store.protocol import Store

TEXTS = "language:texts"
LESSONS = "language:lessons"
"""Rises whenever something is taught."""
_TERM = "term:"


def count(store: Store, name: str) -> int:
    found = store.get(Count, [name]).get(name)
    return found.value if found else 0


def uses(store: Store, terms: Collection[str]) -> dict[str, int]:
    """How many collected texts had each term among their strongest."""
    found = store.get(Count, [_TERM + term for term in terms])
    return {name.removeprefix(_TERM): counted.value for name, counted in found.items()}


def add(store: Store, texts: Collection[Iterable[str]]) -> None:
    """Count these texts, each given as its strongest terms, in one write."""
    if texts:
        store.increment({TEXTS: len(texts), **Counter(_TERM + term for terms in texts for term in terms)})
