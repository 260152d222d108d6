"""The edits that the page and the API may make to the configuration.

Whatever says where a request goes is written with `from_web`, and never into a table that the file's owner
wrote, whose headers, cookies and `${NAME}` would then go there.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import structs

from webwatch import urls
from webwatch.addresses import is_private
from webwatch.alerts import trial
from webwatch.alerts.channels import ChannelError
from webwatch.config import edit, naming
from webwatch.config.errors import ConfigError, Problem
from webwatch.config.schema import Alert, Site
from webwatch.config.sitelists.read import SiteList, read_sites
from webwatch.config.validate import has_placeholder
from webwatch.crawl.previews import Preview, preview
from webwatch.web.visit import Visit

SITE_KEYS = {"select", "ignore", "keywords", "every", "cron", "encoding"}
"""What may be changed of any site. Of one added here, also `REACH_KEYS`."""
REACH_KEYS = {"depth", "backfill", "render"}
RULE_KEYS = {"match", "sites", "subjects", "digest", "removals", "health"}
_NUMERIC_HOST = re.compile(r"[0-9.]+|.*:.*|localhost")
_PRIVATE = "This is a private address. To watch it, set allow_private = true under [serve] in webwatch.toml."


def refusal(field: str, message: str) -> ConfigError:
    return ConfigError(f"{field}: {message}", [Problem(message, key=field)])


def try_site(visit: Visit, table: Mapping[str, Any]) -> tuple[Site, Preview]:
    """The site that `add_sites` would add, and how its page is read."""
    site = edit.trial(visit.config.path, _from_web(visit, table))
    with visit.desk.previews:
        return site, preview(site.url, site, visit.config.serve.allow_private)[0]


def read_list(visit: Visit, data: bytes) -> SiteList:
    """The sites in a list, less what may not be added here."""
    found = read_sites(data)
    kept = SiteList([], found.notes)
    for table in found.tables:
        if _is_forbidden(visit, table["url"]):
            kept.notes.append(f"{table['url']}: {visit.say(_PRIVATE)}")
            continue
        if table.pop("proxy", None):
            kept.notes.append(
                f"{table['url']}: " + visit.say("Its proxy was left out; set it in webwatch.toml.")
            )
        kept.tables.append(table)
    if not kept.tables:
        raise refusal("url", _PRIVATE)
    return kept


def add_sites(visit: Visit, tables: Sequence[Mapping[str, Any]], *, rename: bool = False) -> list[str]:
    """Returns the name of each, whether it is new or was already watched."""
    names = edit.add_sites(visit.config.path, [_from_web(visit, table) for table in tables], rename=rename)
    visit.reload()
    return names


def change_site(visit: Visit, site: Site, values: Mapping[str, Any]) -> None:
    changed = _differing(site, values)
    if locked := changed.keys() - SITE_KEYS - (REACH_KEYS if site.from_web else set()):
        raise refusal(min(locked), "This can be changed only in webwatch.toml.")
    _refuse_variables(changed)
    inherited = visit.config.defaults  # An emptied key is removed, unless a default would then show through.
    tidy = {
        key: value if value or value == 0 or getattr(inherited, key) else None
        for key, value in changed.items()
    }
    _update(visit, "sites", site.name, tidy)


def check_rule(visit: Visit, old: Alert | None, values: Mapping[str, Any]) -> Alert:
    """The rule as it would be. New addresses replace all the old ones, which are otherwise left alone."""
    _refuse_variables(_differing(old or Alert(), values) | {"to": values.get("to")})
    rule = structs.replace(old or Alert(), **values)
    if "to" in values:
        rule = structs.replace(rule, from_web=True)
    if not rule.to:
        raise refusal("to", "Say where the alerts should go.")
    found = trial.problems(visit.config, rule if "to" in values else structs.replace(rule, to=()))
    if found:
        parts = (text.partition(": ") for text in found)
        raise ConfigError("; ".join(found), [Problem(message, key=key) for key, _, message in parts])
    return rule


def save_rule(visit: Visit, name: str, values: Mapping[str, Any]) -> None:
    old = visit.config.alerts.get(name)
    check_rule(visit, old, {**values, "name": name})
    changed = {
        key: None if _same(value, getattr(Alert(), key)) else value
        for key, value in _differing(old or Alert(), values).items()
    }
    if not old and visit.config.defaults.timezone != Alert().timezone:
        changed["timezone"] = visit.config.defaults.timezone
    if "to" in values:
        changed |= {"to": values["to"], "from_web": True}
    _update(visit, "alerts", name, changed)


def try_rule(visit: Visit, rule: Alert) -> None:
    """Send a test message to each of its channels."""
    try:
        for address in rule.to:
            trial.try_channel(visit.config, address, from_web=rule.from_web)
    except ChannelError as error:
        raise refusal("to", str(error)) from None


def unused_rule_name(visit: Visit, wanted: str) -> str:
    return naming.unused(naming.from_title(wanted) or visit.say("Everything"), visit.config.alerts)


def remove(visit: Visit, section: str, name: str) -> None:
    edit.remove(visit.config.path, section, name)
    visit.reload()


def _update(visit: Visit, section: str, name: str, values: Mapping[str, Any]) -> None:
    edit.update(visit.config.path, section, name, values)
    visit.reload()


def _refuse_variables(values: Mapping[str, Any]) -> None:
    for key, value in values.items():
        if has_placeholder(value):
            raise refusal(key, "Environment variables can be used only in webwatch.toml.")


def _from_web(visit: Visit, table: Mapping[str, Any]) -> dict[str, Any]:
    if not table["url"].strip():
        raise refusal("url", "Paste at least one address.")
    if _is_forbidden(visit, table["url"]):
        raise refusal("url", _PRIVATE)
    _refuse_variables(table)
    return {**table, "from_web": True}


def _is_forbidden(visit: Visit, url: str) -> bool:
    """An early answer for the plain cases. The crawl checks each address that a name resolves to."""
    host = urls.host(naming.address(url))
    return not visit.config.serve.allow_private and bool(_NUMERIC_HOST.fullmatch(host)) and is_private(host)


def _differing(old: Site | Alert, values: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if not _same(value, getattr(old, key))}


def _same(given: Any, held: Any) -> bool:
    return bool((tuple(given) if isinstance(given, list) else given) == held)
