"""Remembers what is derived from each word or morpheme, since a few thousand make up most of any text."""

from collections.abc import Callable
from typing import TypeVar

MAX_REMEMBERED = 50_000

K = TypeVar("K")
V = TypeVar("V")


class _Memo(dict[K, V]):
    def __init__(self, derive: Callable[[K], V]) -> None:
        self.derive = derive

    def __missing__(self, key: K) -> V:
        if len(self) >= MAX_REMEMBERED:
            self.clear()
        value = self[key] = self.derive(key)
        return value


def remembered(derive: Callable[[K], V]) -> Callable[[K], V]:
    """As `lru_cache`, but quicker and smaller, since it keeps no order of use. It starts afresh when full."""
    return _Memo(derive).__getitem__
