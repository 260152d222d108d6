"""One site's part in one crawl."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import json
from msgspec.structs import replace

from webwatch.config.schema import Site
from webwatch.crawl.client import Client
from webwatch.crawl.scope import Scope
from webwatch.model.base import digest
from webwatch.model.reading import Source
from webwatch.model.state import CatchUp, PageState, SiteState

if TYPE_CHECKING:
    from webwatch.crawl.frontier import Turn

MAX_NOTES = 5


@dataclass(eq=False)
class Visit:
    site: Site
    client: Client
    health: SiteState
    """As the last crawl left it."""
    started: float
    repair: Callable[[Source], Source]
    on_end: Callable[["Visit"], None]

    starts: dict[str, PageState] = field(default_factory=dict)
    backlog: dict[str, list[PageState]] = field(default_factory=dict)
    """The known pages that are due, by the start page that must answer first."""
    catch_ups: dict[str, list[CatchUp]] = field(default_factory=dict)
    listed: set[str] = field(default_factory=set)
    """The posts on the first page of a list."""
    moved: dict[str, float] = field(default_factory=dict)
    """For each list, when its posts last got new addresses."""
    wording: set[int] = field(default_factory=set)
    barren: Counter[str] = field(default_factory=Counter)

    depths: dict[str, int] = field(default_factory=dict)
    """The pages that were taken on, each with the shortest path found to it."""
    deeper: dict[int, dict[str, "Turn"]] = field(default_factory=dict)
    level: int = 0
    under_way: int = 1
    unstored: int = 0

    checked: int = 0
    changed: bool = False
    errors: list[str] = field(default_factory=list)
    """Of start pages."""
    failed: list[str] = field(default_factory=list)
    """Of all other pages."""
    notes: dict[str, None] = field(default_factory=dict)
    requests: int = 0

    @cached_property
    def scope(self) -> Scope:
        return Scope(self.site)

    @cached_property
    def rules(self) -> str:
        """A digest of all that decides how a page is read and where it leads."""
        site = self.site
        reading = (
            site.select,
            site.ignore,
            site.fields,
            site.post_url,
            site.encoding,
            site.timezone,
            site.render,
        )
        return digest(
            json.encode([reading, site.keywords, site.depth, site.backfill, site.allow, site.deny])
        )[:8]

    def page_id(self, *key: str) -> str:
        return digest(self.site.name, *key)

    def claim(self, state: PageState) -> bool:
        """Take a page on, unless it is under way, or waits with a path as short and a state as new."""
        known = self.depths.get(state.id)
        if known is not None:
            waiting = self.deeper.get(known, {}).get(state.id)
            if not waiting or (state.depth, -state.version) >= (known, -waiting.state.version):
                return False
        self.depths[state.id] = state.depth
        return True

    def admit(self, state: PageState) -> bool:
        if self.requests >= self.site.max_pages and state.role != "start" and state.id not in self.depths:
            self.note(f"stopped at max_pages = {self.site.max_pages}; the next crawl goes on from there")
            return False
        self.requests += state.id not in self.depths
        return self.claim(state)

    def note(self, text: str) -> None:
        """Tell the site's owner, once."""
        self.notes[text] = None

    def count(self, state: PageState) -> None:
        """Take note of how a check ended."""
        self.checked += 1
        if state.error:
            (self.errors if state.role == "start" else self.failed).append(f"{state.url}: {state.error}")
        if state.note:
            self.note(state.note)

    def end_if_idle(self) -> None:
        if not (self.under_way or self.unstored):
            self.on_end(self)

    def outcome(self) -> SiteState:
        """The site's health after this visit."""
        health = self.health
        notes = list(self.notes)[:MAX_NOTES]
        if self.failed:
            notes.append(f"{len(self.failed)} of {self.checked} pages failed, such as {self.failed[0]}")
        more = f" (and {len(self.errors) - 1} more)" if len(self.errors) > 1 else ""
        return replace(
            health,
            checked=self.started,
            succeeded=health.succeeded if self.errors else self.started,
            changed=self.started if self.changed else health.changed,
            failures=health.failures + 1 if self.errors else 0,
            error=self.errors[0] + more if self.errors else "",
            notes=notes,
            retry_after=self.client.retry_after,
            pages=self.checked,
        )
