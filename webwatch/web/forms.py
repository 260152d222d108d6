"""Between what is typed into forms and the configuration's values."""

import re

from webwatch.config.errors import ConfigError
from webwatch.model.base import WebwatchError
from webwatch.store.protocol import StoreError

_PART = re.compile(r'(?:"[^"]*"|[^,，、;\n])+')
_OPERATOR = re.compile(r'["“:]|\b(OR|AND|NOT)\b|(^|\s)-')


def problems(error: WebwatchError, fields: tuple[str, ...], otherwise: str = "") -> dict[str, str]:
    """What to show beside each field. What belongs to none of them goes under `otherwise`."""
    if isinstance(error, StoreError):
        raise error
    found = error.problems if isinstance(error, ConfigError) else []
    placed = {problem.key: problem.message for problem in found if problem.key in fields}
    return placed if found and len(placed) == len(found) else placed | {otherwise: str(error)}


def listed(typed: str) -> list[str]:
    return [word for part in _PART.findall(typed) if (word := part.strip())]


def any_of(typed: str) -> str:
    """A query for any of the keywords, which commas or else spaces part. One written as a query stays so."""
    words = listed(typed)
    if len(words) == 1 and not _OPERATOR.search(words[0]):
        words = words[0].split()
    return " OR ".join(word if word.isalnum() or _OPERATOR.search(word) else f'"{word}"' for word in words)
