"""`${NAME}`: read from the environment at the moment of use, and put back in whatever is kept or shown."""

import os
import re
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from urllib.parse import quote, quote_plus, unquote

from webwatch.config.errors import ConfigError
from webwatch.config.schema import PLACEHOLDER, Config

MIN_CONCEALED = 4
"""A shorter value is no secret, and would be found all over ordinary text."""


def names(text: str) -> set[str]:
    return set(PLACEHOLDER.findall(text))


def expand(text: str) -> str:
    """Fill in each `${NAME}`. Only for what the file's owner wrote, never for text from a page or a form."""
    return PLACEHOLDER.sub(lambda found: _value(found[1]), text)


def conceal(text: str, config: Config) -> str:
    """Turn the value of each variable that the configuration names back into `${NAME}`."""
    return conceal_names(text, config.variables)


def conceal_names(text: str, variables: Iterable[str]) -> str:
    return concealer(variables)(text)


def concealer(variables: Iterable[str]) -> Callable[[str], str]:
    """For many texts: it reads the environment once."""
    values = tuple(
        (name, value) for name in variables if len(value := os.environ.get(name, "")) >= MIN_CONCEALED
    )
    if not values:
        return str
    pattern, placeholders = _spellings(values)
    return partial(pattern.sub, lambda found: placeholders[found[0]])


def _value(name: str) -> str:
    if not (value := os.environ.get(name)):
        raise ConfigError(f"${{{name}}} has no value; set the environment variable {name}")
    return value


@lru_cache(maxsize=64)
def _spellings(values: tuple[tuple[str, str], ...]) -> tuple[re.Pattern[str], dict[str, str]]:
    """Each value as it is, and as it looks in an address or in a library's error message."""
    from w3lib.url import safe_url_string

    placeholders = {}
    for name, value in values:
        raw = os.fsencode(value)
        in_query = safe_url_string(b"?" + raw)[1:]
        for spelling in (
            value,
            in_query,
            quote(raw),
            quote(raw, ""),
            quote_plus(raw),
            unquote(value),
            repr(raw)[2:-1],
        ):
            if len(spelling) >= MIN_CONCEALED:
                placeholders[spelling] = f"${{{name}}}"
        placeholders[f"${{{name}}}"] = f"${{{name}}}"
    longest_first = sorted(placeholders, key=len, reverse=True)
    return re.compile("|".join(map(re.escape, longest_first))), placeholders
