"""What is known of each watched page, each site and each crawl."""

from typing import Literal

from msgspec import Struct, field

from webwatch.model.base import Record
from webwatch.model.changes import Change, Edit, Kind, Muted
from webwatch.model.history import History
from webwatch.model.reading import Attachment, Link, Row

Role = Literal["start", "page", "post"]


class Board(Struct, kw_only=True, omit_defaults=True):
    """What a page that lists posts remembers of them."""

    rows: list[str] = []
    """The ids of the posts on its first page."""
    parameters: frozenset[str] = frozenset()
    """The parameters that tell its posts apart."""
    renamed: dict[str, str] = {}
    """For posts that got a new address: the id that the address gives, and the id that they keep."""
    moved: float = 0
    """When its posts last got new addresses. Those that had left the first page could not follow."""
    backfill: int = 1
    """How many of its pages were collected."""
    overflow: Link | None = None
    """Its second page, while pinned rows fill the first."""


class PageState(Record, kw_only=True):
    """A page or post of one site. It is stored when it is first linked to, before it is fetched."""

    table = "pages"
    indexes = (("site", "due"), ("fingerprint",), ("unfinished",), ("muted_at",))

    site: str
    role: Role
    link: Link | None
    url: str
    title: str = ""
    root: str = ""
    """The id of the start page that leads here."""
    referer: str = ""
    depth: int = 0
    kind: Kind = "baseline"
    """What its first record is."""

    seen: float = 0
    due: float = 0
    checked: float = 0
    changed: float = 0
    error: str = ""
    """Why the last check failed."""
    note: str = ""
    """What the site's owner should know about it."""
    misses: int = 0
    """Checks in a row that were answered 404 or 410."""

    body: str = ""
    """The id of the baseline's `Body`."""
    received: str = ""
    """The digest of the last bytes that were compared."""
    content: str = ""
    """The digest of those bytes without their scripts and styles."""
    etag: str = ""
    modified: str = ""
    trusted: int = 0
    """Checks in a row that were answered 304."""
    fetched: float = 0
    """When the server last sent its body."""
    rules: str = ""
    """The digest of the rules under which it was last read in full, at `surveyed`."""
    surveyed: float = 0
    rendered: bool = False
    framed: bool = False
    reread: bool = False
    """Its rows must be read at each check, since the forms that open them expire."""
    empty: bool = False
    """It holds no information."""
    leads_on: bool = False
    """Other pages were first reached from it."""
    fleeting: bool = False
    """Its link came in a box whose links rotate."""
    dead_end: bool = False
    """Its links lead into a trap."""
    history: History = field(default_factory=History)
    muted: list[Muted] = []
    """What the last comparison that muted anything muted."""
    muted_at: float = 0

    board: Board | None = None
    row: Row | None = None
    row_edits: list[Edit] = []
    """Edits of its row that await a record."""
    row_version: str = ""
    """The digest of the last edits of its row, so that a replay does not report them again."""
    attachments: list[Attachment] = []

    change: str = ""
    """The id of its last record."""
    owed: bool = False
    """That record lacks the body or an attachment."""
    fingerprint: str = ""
    """Equal for duplicates."""
    event: str = ""
    """Equal for duplicates that were edited in the same way."""
    alias: str = ""
    """The id of the page that it duplicates."""
    pending: Change | None = None
    """A change that is committed, but may not have reached the changes, the index or the outbox."""
    unfinished: bool = False
    """Whether there is a pending change, in a form that can be indexed."""


class CatchUp(Record, kw_only=True):
    """Where paging back through a list must go on."""

    table = "catchups"
    indexes = (("site",),)

    site: str
    page: str
    """The id of the list's `PageState`."""
    link: Link
    kind: Kind
    since: float
    """Posts seen before then show where it ends."""
    left: int = 0
    """For a backfill, the pages still to collect."""
    anchored: bool = False
    """Such a post was on the page before."""
    tail: bool = False
    """The list runs oldest first. This stays, pointing at its last page."""
    oldest: str = ""
    """The oldest posting date on the first page, before the burst."""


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
    stale_validators: bool = False
    """Its server was caught answering 304 for a page that had changed."""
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
