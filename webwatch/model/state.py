"""What is known of each watched page, each site and each crawl."""

from typing import Literal

from msgspec import field

from webwatch.model.base import Record
from webwatch.model.changes import Muted
from webwatch.model.history import History
from webwatch.model.reading import Attachment, Link, Row

Role = Literal["start", "page", "post"]


class PageState(Record, kw_only=True):
    """A page or post of one site. It is stored when it is first linked to, before it is fetched."""

    table = "pages"
    indexes = (("site", "due"), ("fingerprint",))

    site: str
    role: Role
    link: Link | None
    url: str
    title: str = ""
    due: float = 0
    checked: float = 0
    changed: float = 0
    error: str = ""
    """Why the last check failed."""
    body: str = ""
    """The id of the baseline's `Body`."""
    fingerprint: str = ""
    row: Row | None = None
    attachments: list[Attachment] = []
    history: History = field(default_factory=History)
    muted: list[Muted] = []
    """What the last comparison that muted anything muted."""
    muted_at: float = 0


class SiteState(Record, kw_only=True):
    """A site's health after its last crawl. The id is the site's name."""

    table = "sites"

    checked: float = 0
    succeeded: float = 0
    changed: float = 0
    """When a crawl last found something other than a baseline."""
    failures: int = 0
    """Crawls in a row in which a start page failed."""
    error: str = ""
    """Why the last crawl failed, with the remedy if one is known."""
    notes: list[str] = []
    """What else the owner should know: a cap was reached, posts need a key, a page is unstable."""
    retry_after: float = 0
    """The server asked us to stay away until then."""
    pages: int = 0
    """Pages and posts that the last crawl checked."""


class Run(Record, kw_only=True):
    """One crawl, with its true result. The id is Scrapyd's job id, or the spider's `run` argument."""

    table = "runs"
    indexes = (("started",),)

    node: str
    started: float
    finished: float = 0
    sites: int = 0
    checked: int = 0
    changes: int = 0
    failed: int = 0
    error: str = ""
