"""From TOML's tables to a `Config`, noting every problem on the way."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin

from msgspec import Struct, ValidationError, convert, structs

from webwatch.config import checks
from webwatch.config.errors import Problem, quoted, suggestion
from webwatch.config.schema import (
    ALL_SITES,
    Alert,
    Cluster,
    Config,
    Language,
    Serve,
    Site,
    Stream,
    Subject,
)

S = TypeVar("S", bound=Struct)
Table = dict[str, Any]

SECTIONS = [name for name in Config.__struct_fields__ if name != "path"]
_WORDS = tuple[str, ...]
_EXPECTED: dict[Any, str] = {
    bool: "true or false, without quotes",
    int: "a whole number, without quotes",
    int | None: "a whole number, without quotes",
    float: "a number, without quotes",
    _WORDS: 'text in quotes, or a list such as ["one", "two"]',
    dict[str, str]: 'a table of text, such as { name = "value" }',
}
_REQUIRED = {
    "sites": ("url", 'url = "https://example.org/board"'),
    "alerts": ("to", 'to = "${SLACK_URL}"'),
    "streams": ("network", 'network = "mastodon"'),
}
_ANY_PLACEHOLDER = re.compile(r"(\$|%24)(\{|%7B)\w+(\}|%7D)", re.IGNORECASE)


def validate(data: Table, path: Path | None) -> tuple[Config, list[Problem]]:
    """The configuration, which is fit for use only if there are no problems."""
    reader = _Reader(data)
    for key in data:
        if key not in SECTIONS:
            known = key in keys(Site)
            remedy = "put it under [sites.NAME] or [defaults]" if known else suggestion(key, SECTIONS)
            reader.problems.append(Problem(f"is not a section; {remedy}", key=key))
    defaults = reader.single("defaults", Site)
    reader.problems += [
        Problem("belongs to one site; move it under [sites.NAME]", "defaults", key=key)
        for key in ("url", "from_web")
        if getattr(defaults, key)
    ]
    public = _without_secrets(defaults)
    config = Config(
        path=path,
        defaults=defaults,
        sites={
            name: _inherit(public if values.get("from_web") else defaults, name, values)
            for name, values in reader.named("sites", Site)
        },
        subjects={name: Subject(**values) for name, values in reader.named("subjects", Subject)},
        language=reader.single("language", Language),
        alerts={name: Alert(name=name, **values) for name, values in reader.named("alerts", Alert)},
        streams={
            name: Stream(name=name, **values)
            for name, values in reader.named("streams", Stream)
            if "network" in values
        },
        serve=reader.single("serve", Serve),
        cluster=reader.single("cluster", Cluster),
    )
    return config, [*reader.problems, *_references(config)]


@cache
def keys(kind: type[Struct]) -> dict[str, Any]:
    """The keys that its table may hold, with their types."""
    return {field.name: field.type for field in structs.fields(kind) if field.name != "name"}


def has_placeholder(value: object) -> bool:
    """Whether it holds `${NAME}`, even percent-encoded."""
    return bool(_ANY_PLACEHOLDER.search(str(value)))


class _Reader:
    """Gives the values that are right, and keeps a problem for each that is not."""

    def __init__(self, data: Table) -> None:
        self.data = data
        self.problems: list[Problem] = []

    def single(self, section: str, kind: type[S]) -> S:
        return kind(**self._values(kind, self._section(section, f"[{section}]"), section))

    def named(self, section: str, kind: type[Struct]) -> Iterator[tuple[str, Table]]:
        required, example = _REQUIRED.get(section, ("", 'words = ["one", "two"]'))
        for name, table in self._section(section, f"[{section}.NAME]").items():
            if not isinstance(table, dict):
                remedy = f"write a heading [{section}.NAME] and, under it, {example}"
                self.problems.append(Problem(f"is not a table; {remedy}", section, key=name))
                continue
            if section != "subjects" and (wrong := checks.name(name)):
                self.problems.append(Problem(wrong, section, name, "name"))
            if required and str(table.get(required, "")).strip() in ("", "[]"):
                self.problems.append(Problem(f"is required; add {example}", section, name, required))
            yield name, self._values(kind, table, section, name)

    def _section(self, section: str, heading: str) -> Table:
        if isinstance(table := self.data.get(section, {}), dict):
            return table
        self.problems.append(Problem(f"is not a table; write its heading as {heading}", key=section))
        return {}

    def _values(self, kind: type[Struct], table: Table, section: str, name: str = "") -> Table:
        values, types = {}, keys(kind)
        for key, given in table.items():
            value, wrong = _convert(given, types[key]) if key in types else (None, _unknown(key, types))
            check = checks.CHECKS.get(f"{section}.{key}") or checks.CHECKS.get(key)
            if not wrong and check and value != "":
                wrong = check(value)
            if not wrong and table.get("from_web") and has_placeholder(value):
                wrong = "${NAME} cannot be entered on the web page; write it in the file, without from_web"
            if wrong:
                self.problems.append(Problem(wrong, section, name, key))
            else:
                values[key] = value
        if values.get("every") and values.get("cron"):
            self.problems.append(
                Problem("cannot be set together with every; keep one", section, name, "cron")
            )
        return values


def _unknown(key: str, known: dict[str, Any]) -> str:
    if key == "name":
        return "is not a key; the name is in the heading, as in [sites.NAME]"
    return f"is not a key; {suggestion(key, known)}"


def _convert(given: Any, kind: Any) -> tuple[Any, str | None]:
    if isinstance(given, str) and kind == _WORDS:
        return (given.strip(),) if given.strip() else (), None
    try:
        return convert(given, kind), None
    except ValidationError:
        if get_origin(kind) is Literal:
            return None, f"cannot be {quoted(given)}; {suggestion(str(given), get_args(kind))}"
        return None, "must be " + _EXPECTED.get(kind, "text in quotes")


def _inherit(defaults: Site, name: str, values: Table) -> Site:
    """Tables merge by key. A site's own schedule, of either kind, replaces the default one."""
    for key, own in values.items():
        if isinstance(own, dict):
            fold = str.lower if key == "headers" else str
            taken = set(map(fold, own))
            values[key] = {k: v for k, v in getattr(defaults, key).items() if fold(k) not in taken} | own
    if "every" in values or "cron" in values:
        values = {"every": "", "cron": ""} | values
    return structs.replace(defaults, name=name, **values)


def _without_secrets(defaults: Site) -> Site:
    """The defaults that may be sent to a host which someone named on the web page."""
    private = {"headers", "cookies", "body"} | ({"proxy"} if "@" in defaults.proxy else set())
    return Site(
        **{
            key: value
            for key, value in structs.asdict(defaults).items()
            if key not in private and not has_placeholder(value)
        }
    )


def _references(config: Config) -> Iterator[Problem]:
    if ALL_SITES in config.sites:
        yield Problem("is taken by the spider for all sites; rename it", "sites", ALL_SITES, "name")
    for name, stream in config.streams.items():
        if name in config.sites:
            yield Problem("is also the name of a site; rename one", "streams", name, "name")
        if stream.rules and stream.network != "x":
            yield Problem('is only for network = "x"; choose posts with match', "streams", name, "rules")
    for name, alert in config.alerts.items():
        for site in alert.sites:
            if site not in config.sites and site not in config.streams:
                remedy = suggestion(site, config.sites, "add that site, or take it out of this alert")
                yield Problem(f"there is no site {quoted(site)}; {remedy}", "alerts", name, "sites")
