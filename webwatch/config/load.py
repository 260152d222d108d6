"""Finding the configuration and reading it."""

import os
import re
import sys
import tomllib
from pathlib import Path
from typing import Any

from webwatch.config.errors import ConfigError, Problem
from webwatch.config.schema import Config
from webwatch.config.validate import validate

__all__ = ["FILE_NAME", "ConfigError", "load", "location", "parse", "read", "tables"]

FILE_NAME = "webwatch.toml"
MAX_BYTES = 50_000_000

_SYNTAX_REMEDIES = {
    r"\r.": "save the file with Unix or Windows line ends",
    "^```": "remove this line",
    "^[^\"'#]*[\xa0\u3000\u200b]": "the line has an unusual space; type it again",
    "[“”‘’]": 'use straight quotes (") in place of curly ones',
    r"^\s*\[[^\"'#]*([^\x00-\x7f]|\w \w)": 'put a name with Korean or spaces in quotes: [sites."이름"]',
    r"^[^\"'=#]*[^\x00-\x7f][^\"'=]*=": 'put a Korean key in quotes: "이름" = "value"',
    r'"[^"]*\\': "put text that has a backslash in single quotes: 'view\\.do'",
    r"=\s*(True|False|TRUE|FALSE)\b": "write true and false in lower case",
    r"^\s*https?://": 'put an address under a heading [sites.NAME], as url = "https://..."',
    r"=\s*[^\s\"'\[{]": 'put text in quotes: key = "text"',
    r"^\s*\w+\s*:": 'write key = "value"',
}


def load(path: Path | None = None) -> Config:
    """Read the file given, else that in WEBWATCH_CONFIG, the working directory or the deployed egg.

    A missing file is an empty configuration, unless WEBWATCH_CONFIG names it.
    """
    file = path.absolute() if path else location()
    if not path and not os.path.lexists(file):
        if os.environ.get("WEBWATCH_CONFIG"):
            raise ConfigError(f"{file} does not exist; create it, or correct WEBWATCH_CONFIG, which names it")
        if eggs := [Path(entry) for entry in sys.path if entry.endswith(".egg")]:
            from webwatch.config.egg import deployed_text

            if (text := deployed_text(eggs, FILE_NAME)) is not None:
                return parse(text, None)
    return parse(read(file), file)


def location() -> Path:
    """The file that commands read and edit. It may not exist yet."""
    return Path(os.environ.get("WEBWATCH_CONFIG") or FILE_NAME).expanduser().absolute()


def read(path: Path) -> str:
    """The file's text, which is empty if there is no such file."""
    if not os.path.lexists(path):
        return ""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ConfigError(f"{path}: is larger than the limit of {MAX_BYTES:,} bytes")
        return path.read_bytes().decode("utf-8-sig")
    except OSError as error:
        raise ConfigError(f"{path}: cannot be read: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ConfigError(f"{path}: line {line} is not UTF-8; save the file with that encoding") from None


def parse(text: str, path: Path | None = None) -> Config:
    """Raises one `ConfigError` with every problem in the text."""
    config, problems = validate(tables(text, path), path)
    if problems:
        raise ConfigError.at(path or FILE_NAME, problems)
    return config


def tables(text: str, path: Path | None) -> dict[str, Any]:
    """The text as TOML, unchecked."""
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        message = f"is not valid TOML: {error}{_syntax_remedy(text, str(error))}"
    except (RecursionError, ValueError):
        message = "is not valid TOML: a value is nested too deeply, or is too large"
    raise ConfigError.at(path or FILE_NAME, [Problem(message)])


def _syntax_remedy(text: str, error: str) -> str:
    if "twice" in error or "overwrite" in error:
        return "; each name, and each key under it, may appear once"
    number = re.search(r"at line (\d+)", error)
    line = text.split("\n")[int(number[1]) - 1 if number else -1][:500]
    return next((f"; {remedy}" for sign, remedy in _SYNTAX_REMEDIES.items() if re.search(sign, line)), "")
