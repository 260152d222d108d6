"""What the API takes and gives, as OpenAPI describes it. Times are ISO 8601."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from webwatch.config.checks import MAX_URL
from webwatch.model.changes import Kind
from webwatch.report.health import Health


class Shape(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Order(Shape):
    """What a client sends. The limit also makes each text be checked as Unicode."""

    model_config = ConfigDict(str_max_length=MAX_URL)


class Fault(Shape):
    field: str
    message: str


class Failure(Shape):
    error: str
    problems: list[Fault]


class File(Shape):
    name: str
    url: str
    error: str = ""


class Change(Shape):
    id: str
    site: str
    page: str = Field(description="The same for all versions of one page.")
    url: str
    title: str
    kind: Kind
    added: list[str]
    removed: list[str]
    published: str | None
    detected: str
    category: str
    text: str
    attachments: list[File]
    keywords: list[str]
    summary: list[str]
    subjects: list[str]
    signals: dict[str, tuple[int, int]]
    read: bool


class Changes(Shape):
    changes: list[Change]
    next: str | None = Field(description="The cursor of the next page.")


class ChangeEdit(Order):
    read: bool | None = None
    subjects: list[str] | None = None


class Edit(Shape):
    before: str = ""
    after: str = ""
    reason: str = Field("", description="Why it was muted.")


class Comparison(Shape):
    edits: list[Edit]
    muted: list[Edit]


class MutedPage(Shape):
    site: str
    url: str
    title: str
    detected: str
    muted: list[Edit]


class Hit(Shape):
    id: str
    kind: Literal["page", "post", "social"]
    site: str
    url: str
    title: str
    author: str
    time: str
    published: str | None
    text: str
    snippet: str
    highlights: list[tuple[int, int]] = Field(description="Offsets into the snippet, in code points.")
    attachment: File | None
    summary: list[str]
    subjects: list[str]


class Results(Shape):
    results: list[Hit]
    next: str | None = Field(description="The cursor of the next page. A short page can have one.")


class SiteKeys(Shape):
    select: list[str] = []
    ignore: list[str] = []
    keywords: list[str] = []
    every: str = ""
    cron: str = ""
    encoding: str = ""
    depth: int | None = None
    backfill: int = 1
    render: bool = False


class SiteChange(SiteKeys, Order):
    """Only the keys that are sent change."""

    paused: bool = False


class NewSite(SiteKeys, Order):
    url: str
    name: str = ""


class Site(SiteKeys):
    site: str
    url: list[str]
    from_web: bool
    health: Health
    checking: bool
    error: str
    notes: list[str]
    failures: int
    pages: int
    last_check: str | None
    last_success: str | None
    last_change: str | None
    next_check: str | None


class Imported(Shape):
    sites: list[str]
    notes: list[str] = Field(description="What could not be carried over.")


class RuleFilters(Shape):
    match: str = ""
    sites: list[str] = []
    subjects: list[str] = []
    digest: str = ""
    removals: bool = False
    health: bool = True


class RuleEdit(RuleFilters, Order):
    """Only the keys that are sent change."""

    to: list[str] = Field([], description="Apprise addresses. They replace all of the rule's own.")


class Rule(RuleFilters):
    name: str
    channels: list[str] = Field(description="Each channel's service. An address is never given back.")
    waiting: int
    error: str
