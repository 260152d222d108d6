"""Which object of one version is which of the other."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import islice, pairwise
from typing import TypeVar

from webwatch.changes.noise import times
from webwatch.changes.noise.steady import Steady

T = TypeVar("T")
_WINDOW = 30
"""How many unmatched objects each new one is likened to, so that matching stays linear."""


def identity(steady: Steady) -> Hashable:
    names = tuple(reference.name for reference in steady.references if reference.kind == "image")
    return steady.content, steady.addresses, names, _label(steady)


def _label(steady: Steady) -> str:
    return re.sub(r"[\W\d]+", "", steady.label.words) if steady.label.bound else ""


def _place(steady: Steady) -> Hashable:
    node = steady.source.node
    return node.tag, node.attrs.get("class")


def by_key(
    before: Iterable[tuple[Hashable, T]], after: Iterable[tuple[Hashable, T]]
) -> Iterator[tuple[T, T]]:
    """The first of one side under a key goes with the first of the other, and so on."""
    waiting: defaultdict[Hashable, deque[T]] = defaultdict(deque)
    for key, old in before:
        waiting[key].append(old)
    for key, new in after:
        if same := waiting.get(key):
            yield same.popleft(), new


def take(
    gone: list[Steady], came: list[Steady], key: Callable[[Steady], Hashable]
) -> list[tuple[Steady, Steady]]:
    """Removes and returns the pairs that share a key. An empty key matches nothing."""
    if not (gone and came):
        return []
    pairs = list(by_key(((key(old), old) for old in gone), ((k, new) for new in came if (k := key(new)))))
    remove(gone, came, pairs)
    return pairs


def remove(gone: list[Steady], came: list[Steady], pairs: Iterable[Iterable[Steady]]) -> None:
    taken = {steady for both in pairs for steady in both}
    gone[:], came[:] = [s for s in gone if s not in taken], [s for s in came if s not in taken]


def pair(gone: list[Steady], came: list[Steady]) -> list[tuple[Steady, Steady]]:
    """Removes and returns the objects that are two versions of one, the surest matches first."""
    keys: tuple[Callable[[Steady], Hashable], ...] = (
        lambda s: s.label.bound and (_label(s), _place(s)),
        lambda s: (s.content, s.addresses),
        lambda s: s.addresses and (s.addresses, _place(s)),
        lambda s: s.content or tuple(reference.name for reference in s.references),
        lambda s: (times.shape(s), _place(s), len(s.references)),
        lambda s: times.shape(s) or (not s.references and "a time or a number"),
    )
    pairs = [both for key in keys for both in take(gone, came, key)]
    if is_regrouped(gone, came):
        return pairs
    pairs += _similar(gone, came)
    if len(gone) == len(came) == 1:
        pairs += take(gone, came, _place)
    return pairs


def _similar(gone: list[Steady], came: list[Steady]) -> list[tuple[Steady, Steady]]:
    if not (gone and came):
        return []
    waiting = {steady: _bigrams(steady) for steady in gone}
    pairs = []
    for new in came:
        own = _bigrams(new)
        scores = (
            (len(own & other) / (len(own | other) or 1), old)
            for old, other in islice(waiting.items(), _WINDOW)
        )
        likeness, old = max(scores, key=lambda score: score[0], default=(0, new))
        if likeness >= 0.4:
            pairs.append((old, new))
            del waiting[old]
    remove(gone, came, pairs)
    return pairs


def _bigrams(steady: Steady) -> set[tuple[str, str]]:
    return set(pairwise(steady.content[:2000]))


def is_regrouped(gone: list[Steady], came: list[Steady]) -> bool:
    """The same words and links, cut into other blocks."""
    was, now = (
        ("".join(s.content for s in side).replace("|", ""), sorted(a for s in side for a in s.addresses))
        for side in (gone, came)
    )
    return was == now
