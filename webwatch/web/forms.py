"""Between what is typed into forms and the configuration's values."""

import re

from webwatch.config.errors import ConfigError
from webwatch.model.base import WebwatchError
from webwatch.store.protocol import StoreError


def problems(error: WebwatchError, fields: tuple[str, ...], otherwise: str = "") -> dict[str, str]:
    """What to show beside each field. What belongs to none of them goes under `otherwise`."""
    if isinstance(error, StoreError):
        raise error
    found = error.problems if isinstance(error, ConfigError) else []
    placed = {problem.key: problem.message for problem in found if problem.key in fields}
    return placed if found and len(placed) == len(found) else placed | {otherwise: str(error)}


def listed(typed: str) -> list[str]:
    return [word for part in re.split(r"[,，、;\n]", typed) if (word := part.strip())]


def any_of(typed: str) -> str:
    """A query for any of the keywords. One that is already written as a query stays as it is."""
    if re.search(r'["“():]|\b(OR|AND|NOT)\b|(^|\s)-', typed):
        return typed.strip()
    words = listed(typed)
    return " OR ".join(
        f'"{word}"' if " " in word else word for word in (words if words[1:] else typed.strip(" ,").split())
    )
