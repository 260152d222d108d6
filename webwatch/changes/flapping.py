"""A page that goes back to what it was: the return counts at its second check in a row."""

import re
from collections.abc import Iterable

from msgspec.structs import replace
from xxhash import xxh32_intdigest

from webwatch.changes.difference import Delta
from webwatch.changes.noise.steady import Steady
from webwatch.model.history import History

MAX_REMEMBERED = 100
UNSTABLE = "the page is unstable: it keeps switching between versions, so a return counts only once it lasts"


def weigh(deltas: list[Delta], history: History, *, doubtful: bool) -> tuple[bool, History]:
    """Whether a real difference must wait for a second check, and what to remember of it."""
    gone = [delta.before for delta in deltas if delta.before]
    came = [delta.after for delta in deltas if delta.after]
    signature = _signature(gone, came)
    known = set(history.gone)
    returns = signature == history.last or bool(came and all(mark(steady) in known for steady in came))
    if (returns or doubtful) and signature != history.held:
        flaps = history.flaps + 1 if history.held and returns else history.flaps
        return True, replace(history, held=signature, flaps=flaps)
    lasting = (steady for steady in gone if steady.references or not re.search(r"\d", steady.content))
    remembered = [*history.gone, *map(mark, lasting)][-MAX_REMEMBERED:]  # a figure may come round again
    return False, replace(history, held=0, flaps=0, last=_signature(came, gone), gone=remembered)


def calm(history: History) -> History:
    """After a check that agrees with the baseline."""
    return replace(history, held=0, flaps=history.flaps + 1 if history.held else 0)


def notice(history: History) -> str:
    return UNSTABLE if history.flaps else ""


def mark(steady: Steady) -> int:
    """A short name for an object. Addresses carry tokens, so text names it where there is some."""
    return xxh32_intdigest((steady.content or " ".join(steady.addresses)).encode(errors="replace"))


def _signature(gone: Iterable[Steady], came: Iterable[Steady]) -> int:
    sides = [sorted((mark(steady), *_files(steady)) for steady in side) for side in (gone, came)]
    return xxh32_intdigest(repr(sides).encode()) or 1


def _files(steady: Steady) -> list[str]:
    return [reference.url(steady.source.page) for reference in steady.references]
