"""What can be wrong with a configuration, and how it is told."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from webwatch.model.base import WebwatchError

MAX_SHOWN = 30


class Problem(NamedTuple):
    """One fault, at `[section.name] key`. A form can show `message` beside the field `key`."""

    message: str
    section: str = ""
    name: str = ""
    key: str = ""

    def __str__(self) -> str:
        table = ".".join(_bare(part) for part in (self.section, self.name) if part)
        place = " ".join(filter(None, [table and f"[{table}]", self.key and _bare(self.key)]))
        return f"{place}: {self.message}" if place else self.message


class ConfigError(WebwatchError):
    """The configuration cannot be read, used or edited. `problems` has each fault that has a place."""

    def __init__(self, message: str, problems: Sequence[Problem] = ()) -> None:
        super().__init__(message)
        self.problems = list(problems)

    @classmethod
    def at(cls, file: object, problems: Sequence[Problem]) -> "ConfigError":
        lines = [f"{file}: {problem}" for problem in problems[:MAX_SHOWN]]
        if len(problems) > MAX_SHOWN:
            lines.append(f"... and {len(problems) - MAX_SHOWN} more")
        if len(problems) > 1:
            lines.insert(0, f"{len(problems)} problems in the configuration")
        return cls("\n".join(lines), problems)


def quoted(value: object) -> str:
    """The value as TOML spells it, on one short line."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 80 else text[:77] + "..."


def suggestion(word: str, choices: Iterable[str], otherwise: str = "") -> str:
    """The closest choice as a question or, if none is close, `otherwise` or the choices."""
    from difflib import get_close_matches

    spelt = {choice.lower(): choice for choice in choices}
    if close := get_close_matches(word.lower(), spelt, n=1):
        return f"did you mean {quoted(spelt[close[0]])}?"
    return otherwise or "use one of " + ", ".join(spelt.values())


def unknown_site(name: str, sites: Iterable[str]) -> ConfigError:
    return ConfigError(
        f"There is no site {quoted(name)}; {suggestion(name, sites, '`webwatch status` lists them')}"
    )


def _bare(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else quoted(key)
