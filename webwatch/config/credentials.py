"""Credentials written out in the configuration, which an egg would carry to every Scrapyd node."""

import re
from collections.abc import Iterator
from typing import Any

from webwatch.config.errors import Problem
from webwatch.config.schema import PLACEHOLDER

_REMEDY = "holds a credential; write ${NAME} in its place, and set NAME in Scrapyd's environment"
_SECRET_NAME = re.compile(
    r"pass(word|wd)?$|pwd?$|secret|token|(api|service|access|private|app|crtfc|subscription)[-_]?key"
    r"|auth(orization|[-_]?key)?$|sess(ion)?[-_]?(id)?$|^sid$|cookie|signature|credential",
    re.IGNORECASE,
)
_PASSWORD_IN_ADDRESS = re.compile(r"://[^\s/@:\"']*:[^\s/@\"']+@")
_FIELD = re.compile(r"""(?<![\w-])([\w-]+)(?:=|"\s*:\s*")([^\s&;#"]+)""")
_RANDOM = re.compile(r"(?<![^\W_])(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{20,}", re.IGNORECASE)
_AUTH_SCHEME = re.compile(r"^(bearer|basic|token)\s*", re.IGNORECASE)
_OPEN_CHANNEL = re.compile(r"(json|xml|form|mailto)s?://")


def literal_credentials(data: dict[str, Any]) -> Iterator[Problem]:
    """Where the tables of a valid configuration hold one. The value is never quoted."""
    for section, content in data.items():
        if section in ("defaults", "serve", "cluster"):
            content = {"": content}
        elif section not in ("sites", "alerts", "streams"):
            continue
        for name, table in content.items():
            for key, value in table.items():
                if any(_is_credential(key, item) for item in (value if isinstance(value, list) else [value])):
                    yield Problem(_REMEDY, section, name, key)


def has_password(text: str) -> bool:
    """Whether an address in the text has a password before its host."""
    return bool(_PASSWORD_IN_ADDRESS.search(PLACEHOLDER.sub("", text)))


def _is_credential(key: str, value: Any) -> bool:
    match key:
        case "password" | "token":
            return bool(PLACEHOLDER.sub("", value))
        case "cookies":
            return any(_is_secret_field(name, text) or _is_random(text) for name, text in value.items())
        case "headers":
            return any(_is_secret_field(name, text) or has_password(text) for name, text in value.items())
        case "to":
            # Most services' addresses are a token and little else.
            whole = not _OPEN_CHANNEL.match(value) and not PLACEHOLDER.search(value)
            return whole or _in_address(value) or _is_random(value)
        case "url" | "post_url" | "proxy" | "nodes" | "body":
            return _in_address(value)
    return False


def _in_address(text: str) -> bool:
    return has_password(text) or any(_is_secret_field(name, value) for name, value in _FIELD.findall(text))


def _is_secret_field(name: str, value: str) -> bool:
    """Boards name their menus `key=123`, so a plain key is a credential only if it looks random."""
    literal = _AUTH_SCHEME.sub("", PLACEHOLDER.sub("", value))
    if PLACEHOLDER.search(value) or (name.lower().endswith("key") and not _SECRET_NAME.search(name)):
        return _is_random(value)
    return bool(literal and _SECRET_NAME.search(name))


def _is_random(text: str) -> bool:
    return bool(_RANDOM.search(PLACEHOLDER.sub("", text)))
