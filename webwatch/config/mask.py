"""Keeps the configuration's secrets out of whatever is shown, wherever they turn up."""

import re
from dataclasses import is_dataclass
from typing import Any
from urllib.parse import quote, unquote

from msgspec import Struct, structs

from webwatch.config.credentials import literals
from webwatch.config.schema import Config
from webwatch.config.secrets import concealer

HIDDEN = "•••"
MIN_HIDDEN = 6
"""A shorter value would be found all over ordinary text, so it is hidden only as an address's parameter."""

_LOGIN = re.compile(r"(?<=://)[^\s/?#]+(?=@)")
_HANDLES = {"id", "page", "site", "kind", "next", "detected", "time", "selector"}
"""Fields that we made, and that clients hand back."""


class Mask:
    def __init__(self, config: Config) -> None:
        self.config = config
        # Whoever sees a page knows its password, which may well be an ordinary word.
        found = literals(config) - {config.serve.password}
        spellings = {spelt for secret in found for spelt in (secret, quote(secret, ""), unquote(secret))}
        self._conceal = concealer(config.variables)
        self._secret = re.compile("|".join(map(_pattern, sorted(spellings, key=len, reverse=True))))

    def __call__(self, text: str) -> str:
        text = self._conceal(text)
        if self._secret.pattern:
            text = self._secret.sub(HIDDEN, text)
        return _LOGIN.sub(HIDDEN, text) if "@" in text else text

    def within(self, value: Any) -> Any:
        """A copy of a record, or of data for JSON, with each text masked."""
        match value:
            case str():
                return self(value)
            case list() | tuple():
                return [self.within(item) for item in value]
            case dict():
                return {key: item if key in _HANDLES else self.within(item) for key, item in value.items()}
            case Struct():
                return type(value)(**self.within(structs.asdict(value)))
            case _ if is_dataclass(value):
                return self.within(vars(value))
        return value


def _pattern(secret: str) -> str:
    """It starts with the secret itself, which lets `re` skip to where one could begin."""
    spelt = re.escape(secret)
    return spelt if len(secret) >= MIN_HIDDEN else rf"{spelt}(?<=={spelt})(?![^&#\s])"
