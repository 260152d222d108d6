"""Changes to the configuration's text that leave the rest of it, comments included, as it was."""

import re
import tomllib
from collections.abc import Mapping
from typing import Any

import tomlkit

_HEADING = re.compile(r"^[ \t]*\[.*\][ \t]*(?:#.*)?$", re.MULTILINE)


def with_tables(text: str, section: str, tables: Mapping[str, Mapping[str, Any]]) -> str:
    """Add `[section.name]` tables that are not there yet."""
    if re.search(rf"^[ \t]*{section}[ \t]*=[ \t]*\{{", text, re.MULTILINE):
        document = tomlkit.parse(text)
        for name, table in tables.items():
            document[section][name] = _item(table)
        return document.as_string()
    blocks = [text.rstrip("\n")] if text.strip() else []
    for name, table in tables.items():
        lines = (f"{_key(key)} = {_item(value).as_string()}" for key, value in table.items())
        blocks.append("\n".join([f"[{section}.{_key(name)}]", *lines]))
    return "\n\n".join(blocks) + "\n"


def with_values(text: str, section: str, name: str, old: object, values: Mapping[str, Any]) -> str:
    """Set keys of the table whose content is `old`. A value of None removes its key."""
    start, end = _span(text, section, name, old)
    document = tomlkit.parse(text[start:end])
    table = document[section][name]
    for key, value in values.items():
        if value is None:
            table.pop(key, None)
        elif table.get(key) != value:
            table[key] = _item(value)
    return text[:start] + document.as_string() + text[end:]


def without_table(text: str, section: str, name: str, old: object) -> str:
    start, end = _span(text, section, name, old)
    document = tomlkit.parse(text[start:end])
    del document[section][name]
    before, after = text[:start] + document.as_string(), text[end:]
    if before.endswith("\n\n") or not before:
        after = after.lstrip("\n")
    return before + after if after else re.sub(r"\n+$", "\n", before)


def _span(text: str, section: str, name: str, content: object) -> tuple[int, int]:
    """The lines of the table if they stand together under their own heading, and otherwise the whole text.

    tomlkit is slow on a large file, and takes the comments above a heading for part of the table before it.
    """
    start, end = None, len(text)
    for heading in _HEADING.finditer(text):
        own = name in heading[0] and _table(heading[0], section, name) is not None
        if own and start is None:
            start = heading.start()
        elif not own and start is not None:
            end = heading.start()
            break
    lines = text[start:end].splitlines(keepends=True)
    while lines and lines[-1].lstrip()[:1] in ("", "#"):
        end -= len(lines.pop())
    if start is not None and _table(text[start:end], section, name) == content:
        return start, end
    return 0, len(text)


def _table(text: str, section: str, name: str) -> object:
    try:
        return tomllib.loads(text)[section][name]
    except (tomllib.TOMLDecodeError, KeyError, TypeError):
        return None


def _key(key: str) -> str:
    return tomlkit.key(key).as_string()


def _item(value: Any) -> Any:
    if not isinstance(value, Mapping):
        return tomlkit.item(list(value) if isinstance(value, tuple) else value)
    table = tomlkit.inline_table()
    table.update({key: _item(inner) for key, inner in value.items()})
    return table
