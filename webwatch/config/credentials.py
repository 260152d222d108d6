"""Credentials that are written out in the configuration: kept out of eggs, and masked on the web page."""

import re
from collections.abc import Iterator
from typing import Any

from webwatch.config.errors import Problem
from webwatch.config.schema import PLACEHOLDER, Config

_KEYS = ("url", "post_url", "proxy", "body", "headers", "cookies", "to", "token", "password", "nodes")
_REMEDY = "holds a credential; write ${NAME} in its place, and set NAME in Scrapyd's environment"
_SECRET_NAME = re.compile(
    r"pass(word|wd)?$|pwd?$|secret|token|(api|service|access|private|app|crtfc|subscription)[-_]?key"
    r"|auth(orization|[-_]?key)?$|sess(ion)?[-_]?(id)?$|cookie|signature|credential",
    re.IGNORECASE,
)
_PASSWORD = re.compile(r"://[^\s/@:\"']*:(?!\d+\?)([^\s/\"']+)@")
_FIELD = re.compile(r"""(?<![\w-])([\w-]+)(?:=|"\s*:\s*")([^\s&;#"]+)""")
_RANDOM = re.compile(r"(?<![^\W_])(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{20,}", re.IGNORECASE)
_AUTH_SCHEME = re.compile(r"^(bearer|basic|token)\s+", re.IGNORECASE)
_OPEN_CHANNEL = re.compile(r"(json|xml|form|mailto)s?://")


def literals(config: Config) -> set[str]:
    """The credentials themselves."""
    return {secret for _, secret in _located(config)}


def literal_credentials(config: Config) -> list[Problem]:
    """Where each is first written. The value is never quoted."""
    places: dict[str, Problem] = {}
    for place, secret in _located(config):
        places.setdefault(secret, place)
    return list(dict.fromkeys(places.values()))


def passwords(text: str) -> list[str]:
    """Those that stand before the host of an address in the text."""
    return [found for found in _PASSWORD.findall(text) if _literal(found)]


def _located(config: Config) -> Iterator[tuple[Problem, str]]:
    for section in ("defaults", "sites", "alerts", "streams", "serve", "cluster"):
        content = getattr(config, section)
        for name, table in content.items() if isinstance(content, dict) else [("", content)]:
            for key in _KEYS:
                if value := getattr(table, key, None):
                    for item in value if isinstance(value, tuple) else [value]:
                        for secret in _secrets(key, item):
                            yield Problem(_REMEDY, section, name, key), secret


def _secrets(key: str, value: Any) -> list[str]:
    match key:
        case "password" | "token":
            return [value] if _literal(value) else []
        case "headers":
            return [secret for name, text in value.items() for secret in _field(name, text) + passwords(text)]
        case "cookies":
            return [secret for name, text in value.items() for secret in _field(name, text) + _random(text)]
        case "to":
            parts = _in_address(value) + _random(value)
            if _OPEN_CHANNEL.match(value) or PLACEHOLDER.search(value):
                return parts
            return [value, *parts]  # Most services' addresses are a token and little else.
    return _in_address(value)


def _in_address(text: str) -> list[str]:
    return passwords(text) + [
        secret for name, value in _FIELD.findall(text) for secret in _field(name, value)
    ]


def _field(name: str, value: str) -> list[str]:
    """Boards name their menus `key=123`, so a plain key is a credential only if it looks random."""
    if _SECRET_NAME.search(name) and not PLACEHOLDER.search(value):
        return [_AUTH_SCHEME.sub("", value)] if value else []
    return _random(value) if _SECRET_NAME.search(name) or name.lower().endswith("key") else []


def _random(text: str) -> list[str]:
    return _RANDOM.findall(_literal(text))


def _literal(text: str) -> str:
    return PLACEHOLDER.sub(" ", text).strip()
