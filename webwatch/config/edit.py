"""Editing `webwatch.toml`: one writer at a time, checked before it is written, and replaced in one step."""

import os
import shutil
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from webwatch import urls
from webwatch.config import document, naming
from webwatch.config.credentials import literals
from webwatch.config.errors import ConfigError, Problem, quoted, suggestion
from webwatch.config.load import read, tables
from webwatch.config.schema import Site
from webwatch.config.validate import Table, validate

LOCK_SECONDS = 30


def add_sites(
    path: Path | None, urls_or_tables: Iterable[str | Mapping[str, Any]], *, rename: bool = False
) -> list[str]:
    """Add sites, all or none, and return the name of each.

    A table holds a site's keys and, optionally, its `name`. A site that is already there, with the same
    addresses and keys, is not added again. A name that is taken is an error or, with `rename`, gets a number.
    """
    with _editing(path) as draft:
        sites, added, names = dict(draft.section("sites")), {}, []
        watching = defaultdict(list)
        for name, table in sites.items():
            watching[_pages(table)].append(name)
        for entry in urls_or_tables:
            wanted, table = _site(entry)
            twins = watching[_pages(table)]
            same = [twin for twin in twins if _covers(sites[twin], table)]
            if wanted and not rename:
                same = [twin for twin in same if twin == wanted]
            if same:
                names.append(same[0])
                continue
            if wanted in sites and not rename:
                raise draft.error(Problem("is taken; choose another", "sites", wanted, "name"))
            name = naming.unused(wanted, sites) if wanted and rename else wanted or _named(table, sites)
            sites[name] = added[name] = table
            twins.append(name)
            names.append(name)
        draft.add("sites", added)
    return names


def trial(path: Path | None, entry: str | Mapping[str, Any]) -> Site:
    """The site that `add_sites` would add, with the file's defaults applied. Nothing is written."""
    name, table = _site(entry)
    found = tables(read(path), path) if path else {}
    name = name or _named(table, found.get("sites", {}))
    config, problems = validate({"defaults": found.get("defaults", {}), "sites": {name: table}}, path)
    if problems:
        raise ConfigError.at(path, problems)
    return config.sites[name]


def update(path: Path | None, section: str, name: str, values: Mapping[str, Any]) -> None:
    """Set keys of `[section.name]`, which is made if it is not there. A value of None removes its key."""
    with _editing(path) as draft:
        if (old := draft.section(section).get(name)) is None:
            draft.add(section, {name: {key: value for key, value in values.items() if value is not None}})
        else:
            draft.text = document.with_values(draft.text, section, name, old, values)


def remove(path: Path | None, section: str, *names: str) -> None:
    """Remove each `[section.name]`, all or none. Sites also leave the alerts that name them."""
    with _editing(path) as draft:
        known = draft.section(section)
        for name in dict.fromkeys(names):
            if name not in known:
                remedy = suggestion(name, known, f"the names are in the [{section}.NAME] headings")
                noun = section.removesuffix("s")
                raise draft.error(Problem(f"there is no {noun} {quoted(name)}; {remedy}"))
            draft.text = document.without_table(draft.text, section, name, known[name])
        if section == "sites":
            _unsubscribe(draft, set(names))


def _unsubscribe(draft: "_Draft", sites: set[str]) -> None:
    """An alert that is left with no site would take them all, so that is refused."""
    for rule, alert in draft.section("alerts").items():
        named = _listed(alert.get("sites"))
        others = [site for site in named if str(site) not in sites]
        if named and not others:
            message = f"names only {', '.join(map(quoted, named))}; change or remove this alert first"
            raise draft.error(Problem(message, "alerts", rule, "sites"))
        if others != named:
            draft.text = document.with_values(draft.text, "alerts", rule, alert, {"sites": others})


class _Draft:
    """The file's text while it is edited. `section` answers for the text as it was found."""

    def __init__(self, path: Path, text: str) -> None:
        self.path, self.text = path, text
        self._found = tables(text, path)

    def section(self, section: str) -> dict[str, Table]:
        found = self._found.get(section, {})
        if not isinstance(found, dict) or not all(isinstance(table, dict) for table in found.values()):
            raise self.error(*validate(self._found, self.path)[1])
        return found

    def add(self, section: str, new: Mapping[str, Table]) -> None:
        if new:
            self.text = document.with_tables(self.text, section, new)

    def error(self, *problems: Problem) -> ConfigError:
        return ConfigError.at(self.path, problems)


@contextmanager
def _editing(path: Path | None) -> Iterator[_Draft]:
    if path is None:
        raise ConfigError("This configuration was deployed; edit webwatch.toml, then deploy it again")
    file = path.resolve()
    try:
        with FileLock(file.with_name(f".{file.name}.lock"), timeout=LOCK_SECONDS):
            before = read(file)
            draft = _Draft(path, before.replace("\r\n", "\n"))
            yield draft
            config, problems = validate(tables(draft.text, path), path)
            if problems:
                raise draft.error(*problems)
            after = draft.text.replace("\n", "\r\n") if "\r\n" in before else draft.text
            if after != before:
                _replace(file, after.encode(), private=any(s not in before for s in literals(config)))
    except Timeout:
        raise ConfigError(f"{path}: another program is editing it; try again") from None
    except UnicodeEncodeError:
        raise ConfigError(f"{path}: the new text is not valid Unicode; type it again in UTF-8") from None
    except OSError as error:
        raise ConfigError(f"{path}: cannot be written: {error.strerror}") from None


def _replace(file: Path, data: bytes, *, private: bool) -> None:
    """A new file, and one that gains a credential, can be read by its owner alone."""
    new = file.with_name(f".{file.name}.new")
    try:
        with new.open("wb") as stream:
            if file.exists() and not private:
                shutil.copymode(file, new)
            else:
                new.chmod(0o600)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        new.replace(file)
    finally:
        new.unlink(missing_ok=True)


def _site(entry: str | Mapping[str, Any]) -> tuple[str, Table]:
    """The name that was asked for, if any, and the table to write."""
    given = {"url": entry} if isinstance(entry, str) else entry
    addresses = [naming.address(url) for url in _addresses(given)]
    table = {"url": addresses[0] if len(addresses) == 1 else addresses}
    table |= {key: value for key, value in given.items() if key not in ("url", "name") and value is not None}
    return (given.get("name") or "").strip(), table


def _named(table: Table, taken: Collection[str]) -> str:
    return naming.from_url(next(iter(_addresses(table)), ""), taken)


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [] if value is None else [value]


def _addresses(table: Mapping[str, Any]) -> list[str]:
    return [str(url) for url in _listed(table.get("url"))]


def _pages(table: Table) -> frozenset[str]:
    return frozenset(map(urls.key, _addresses(table)))


def _covers(site: Table, wanted: Table) -> bool:
    """Whether a site on the same pages already has the keys that are asked for."""
    compared = {"select", "body", *wanted} - {"url", "from_web"}
    return all(_listed(site.get(key)) == _listed(wanted.get(key)) for key in compared)
