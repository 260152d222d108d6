"""The keys of `webwatch.toml`. Values keep `${NAME}` as typed."""

import re
from functools import cached_property
from pathlib import Path
from typing import Literal

from msgspec import Struct, field, json

PLACEHOLDER = re.compile(r"\$\{(\w+)\}", re.ASCII)
ALL_SITES = "newsites"
"""The name of the spider that crawls every site."""

Network = Literal["mastodon", "bluesky", "x"]
Mode = Literal["auto", "full", "refresh", "discover"]


class Site(Struct, frozen=True, kw_only=True):
    name: str = ""
    url: tuple[str, ...] = ()
    depth: int | None = None
    backfill: int = 1
    max_pages: int = 5000
    allow: tuple[str, ...] = ()
    """Regular expressions: a link that matches one is in scope."""
    deny: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()

    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    fields: dict[str, str] = {}
    """Overrides. In a list: row, title, link, date, category, pinned, next. In a post: post_title,
    post_date, post_body, post_attachments. CSS selectors or, for JSON, dotted paths."""
    post_url: str = ""
    """A template for a post's address, filled from the row's token: `view.do?id={0}`."""
    categories: dict[str, str] = {}
    """The site's own categories, mapped to subjects."""
    encoding: str = ""
    timezone: str = "Asia/Seoul"
    render: bool = False

    delay: float = 1.0
    timeout: float = 30.0
    robots: bool = True
    headers: dict[str, str] = {}
    cookies: dict[str, str] = {}
    body: str | None = None
    """Fetches the start pages by POST: form-encoded fields, or JSON."""
    proxy: str = ""
    tls: Literal["strict", "legacy", "unverified"] = "strict"

    every: str = ""
    cron: str = ""
    from_web: bool = False
    """Entered through the web page or API: no `${NAME}`, and no private addresses."""


class Subject(Struct, frozen=True, kw_only=True):
    words: tuple[str, ...] = ()


class Language(Struct, frozen=True, kw_only=True):
    analyser: Literal["mecab", "komoran", "okt", "kkma", "hannanum"] = "mecab"
    dictionary: tuple[str, ...] = ()
    stop_words: tuple[str, ...] = ()


class Alert(Struct, frozen=True, kw_only=True):
    name: str = ""
    to: tuple[str, ...] = ()
    match: str = ""
    sites: tuple[str, ...] = ()
    subjects: tuple[str, ...] = ()
    removals: bool = False
    health: bool = True
    digest: str = ""
    """The time of day, `09:00`, at which one message carries all that is waiting."""
    timezone: str = "Asia/Seoul"
    from_web: bool = False


class Stream(Struct, frozen=True, kw_only=True):
    name: str = ""
    network: Network
    url: str = ""
    token: str = ""
    timeline: str = "public"
    rules: tuple[str, ...] = ()
    """In X's own syntax: which posts it sends."""
    match: str = ""
    idle: float = 90.0


class Serve(Struct, frozen=True, kw_only=True):
    password: str = ""
    hosts: tuple[str, ...] = ()
    """Further names by which the web page may be addressed."""
    allow_private: bool = False


class Cluster(Struct, frozen=True, kw_only=True):
    nodes: tuple[str, ...] = ()
    project: str = "webwatch"
    username: str = ""
    password: str = ""


class Config(Struct, frozen=True, kw_only=True, dict=True):
    path: Path | None = None
    """The file, which may not exist yet. None when the configuration came from an egg or a cluster."""
    defaults: Site = field(default_factory=Site)
    sites: dict[str, Site] = {}
    subjects: dict[str, Subject] = {}
    language: Language = field(default_factory=Language)
    alerts: dict[str, Alert] = {}
    streams: dict[str, Stream] = {}
    serve: Serve = field(default_factory=Serve)
    cluster: Cluster = field(default_factory=Cluster)

    @cached_property
    def variables(self) -> list[str]:
        """The environment variables that it names."""
        return sorted(set(PLACEHOLDER.findall(json.encode(self, enc_hook=str).decode())))
