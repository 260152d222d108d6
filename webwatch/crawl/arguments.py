"""What a crawl was asked to do: the spider's `-a` arguments."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self, get_args
from uuid import uuid4

from msgspec.structs import replace

from webwatch import urls
from webwatch.config.errors import quoted, suggestion, unknown_site
from webwatch.config.load import load, parse
from webwatch.config.schema import Config, Mode, Site
from webwatch.model.base import WebwatchError, digest
from webwatch.store import bodies
from webwatch.store.connect import connect
from webwatch.store.protocol import Store


@dataclass(frozen=True)
class Arguments:
    site: str = ""
    url: str = ""
    mode: Mode = "auto"
    run: str = field(default_factory=lambda: uuid4().hex)
    config: str = ""
    """The id of a configuration in the store, which a cluster's nodes read in place of their own."""

    @classmethod
    def parse(cls, given: dict[str, str]) -> Self:
        """Scrapyd adds arguments of its own, which begin with an underscore."""
        values: dict[str, Any] = {name: value for name, value in given.items() if not name.startswith("_")}
        if "_job" in given:
            values.setdefault("run", given["_job"])
        for name in values:
            _require("argument", name, [known.name for known in fields(cls)])
        _require("mode", values.get("mode", "auto"), get_args(Mode))
        return cls(**values)

    def open(self, mongo_uri: str) -> tuple[Config, Store | None, list[Site]]:
        """The configuration, the sites to check and, if there are any, the store."""
        config = load()
        if not self.config:
            sites = self._sites(config)
            if not sites and config.path and not config.path.exists():
                raise WebwatchError(
                    f"there is no {config.path}; change folder, set WEBWATCH_CONFIG, or run: webwatch add URL"
                )
            return config, connect(config, mongo_uri or None) if sites else None, sites
        store = connect(config, mongo_uri or None)
        if not (text := bodies.text(store, self.config)):
            raise WebwatchError(
                f"{store.location} lacks this job's configuration; give every node one MONGO_URI"
            )
        config = parse(text, None)
        return config, store, self._sites(config)

    def _sites(self, config: Config) -> list[Site]:
        names = dict.fromkeys(filter(None, map(str.strip, self.site.split(","))))
        for name in names:
            if name not in config.sites:
                raise unknown_site(name, config.sites)
        sites = [config.sites[name] for name in names]
        if self.url and urls.resolve("", self.url) is None:
            raise WebwatchError(
                f"{self.url!r} is not a web address; it should begin with http:// or https://"
            )
        if self.url and (site := site_for(self.url, config)) not in sites:
            sites.append(site)
        return sites or list(config.sites.values())


def site_for(url: str, config: Config) -> Site:
    """The site that has this start page or, if none has, one made from the defaults."""
    for site in config.sites.values():
        if urls.key(url) in map(urls.key, site.url):
            return site
    return replace(config.defaults, name=f"{urls.host(url)}-{digest(urls.key(url))[:6]}", url=(url,))


def unwritable(feeds: Iterable[object]) -> str:
    """A change is exported once, so a file that cannot be written must stop the crawl before it finds any."""
    for feed in map(str, feeds):
        if not re.search(r"^\w\w+:|%", feed):
            try:
                Path(feed).parent.mkdir(parents=True, exist_ok=True)
                Path(feed).open("ab").close()
            except OSError as error:
                return f"{feed} cannot be written: {error.strerror}"
    return ""


def _require(what: str, name: str, choices: Collection[str]) -> None:
    if name not in choices:
        raise WebwatchError(f"there is no {what} {quoted(name)}; {suggestion(name, choices)}")
