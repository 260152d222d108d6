"""When each site is checked next, and who is checking it now."""

from msgspec import Struct, field

from webwatch.model.base import Record

NEVER = 1e11
"""The `due` of a paused site."""
BINS = 48
"""The 24 hours of a weekday, then the 24 of a weekend day, in the site's zone."""


class Habits(Struct, frozen=True, omit_defaults=True):
    """What has been learnt of a site, for each of the `BINS`. Both fade with age."""

    changes: tuple[float, ...] = (0.0,) * BINS
    hours: tuple[float, ...] = (0.0,) * BINS
    """For how long it was watched."""


class Plan(Record, kw_only=True):
    """A site's place in the schedule. The id is the site's name."""

    table = "plans"
    indexes = (("due",),)

    due: float = 0
    """The next check, or `NEVER`. It stays in the past while the check is under way."""
    paused: bool = False
    asked: bool = False
    """Someone asked for a check, and it has not started yet."""
    lease: str = ""
    """While the site is being crawled, the id of the `Lease`, which is also that of the `Run`."""
    node: str = ""
    """Where it is being crawled, or last was."""
    started: float = 0
    """When its last crawl was launched."""
    misses: int = 0
    """Crawls in a row that ended without a result for it."""
    rule: str = ""
    """A digest of the site's settings when `due` was worked out."""
    habits: Habits = field(default_factory=Habits)
    checked: float = 0
    """`SiteState.checked` when `habits` last learnt."""
    changed: float = 0
    """`SiteState.changed` at the same moment."""


class Lease(Record, kw_only=True):
    """A crawl under way. Its sites and their hosts are reserved for as long as this record exists."""

    table = "leases"

    owner: str
    """The scheduler that follows the crawl. Another may take over after `until`."""
    until: float
    node: str
    started: float
    deadline: float
    sites: dict[str, list[str]]
    """The sites that have no result yet, each with its hosts."""


class Host(Record, kw_only=True):
    """The crawl that last reserved a host. The id is the host's name."""

    table = "hosts"

    lease: str = ""


class Node(Record, kw_only=True):
    """A place where crawls run. The id is Scrapyd's address, or the name of the service's machine."""

    table = "nodes"

    seen: float = 0
    """When it last answered."""
    error: str = ""
    """Why it takes no crawls at present."""
