"""What changed, and what was muted."""

from typing import Any, Literal

from msgspec import Struct

from webwatch.model.base import Record
from webwatch.model.reading import Attachment

Kind = Literal["baseline", "new", "updated", "removed"]


class Edit(Struct, frozen=True, omit_defaults=True):
    """One object that came (`after` alone), went (`before` alone) or was edited (both)."""

    before: str = ""
    after: str = ""


class Muted(Struct, frozen=True, omit_defaults=True):
    """An edit that was judged to be noise."""

    reason: str
    before: str = ""
    after: str = ""


class Change(Record, kw_only=True):
    """One event on one page or post."""

    table = "changes"
    indexes = (
        ("page", "detected"),
        ("site", "kind", "detected"),
        ("kind", "read", "subjects", "detected"),
        ("kind", "subjects", "detected"),
        ("kind", "read", "detected"),
        ("kind", "detected"),
        ("detected",),
    )

    site: str
    page: str
    """The id of its `PageState`."""
    url: str
    title: str
    kind: Kind
    detected: str
    """From `timestamp`."""
    is_post: bool = False
    """Alert rules match the whole of a post, and only the changed text of any other page."""
    edits: list[Edit] = []
    published: str | None = None
    category: str = ""
    text: str = ""
    attachments: list[Attachment] = []
    body: str = ""
    """The id of the `Body` of this version, if it was fetched."""
    keywords: list[str] = []
    summary: list[str] = []
    subjects: list[str] = []
    signals: dict[str, tuple[int, int]] = {}
    """Measures of an edited page, before and after."""
    read: bool = False
    completed: bool = False
    """It was stored without its body or an attachment, and written again when that arrived."""

    @property
    def added(self) -> list[str]:
        return [edit.after for edit in self.edits if edit.after]

    @property
    def removed(self) -> list[str]:
        return [edit.before for edit in self.edits if edit.before]

    def exported(self) -> dict[str, Any]:
        """The record that users get in exports, `--json` and the API."""
        return {
            "id": self.id,
            "site": self.site,
            "url": self.url,
            "title": self.title,
            "kind": self.kind,
            "added": self.added,
            "removed": self.removed,
            "published": self.published,
            "detected": self.detected,
            "category": self.category,
            "text": self.text,
            "attachments": [
                {"name": file.name, "url": file.url} | ({"error": file.error} if file.error else {})
                for file in self.attachments
            ],
            "keywords": self.keywords,
            "summary": self.summary,
            "subjects": self.subjects,
            "signals": self.signals,
        }
