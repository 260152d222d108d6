"""What a search gives."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct

from webwatch.model.base import timestamp
from webwatch.model.changes import Change
from webwatch.model.reading import Attachment
from webwatch.model.social import SocialPost
from webwatch.search.documents import FIRST_ATTACHMENT, Document
from webwatch.search.phrase import Phrase
from webwatch.search.snippets import Snippet, best_passage, snippet

TITLE_WIDTH = 500


class Hit(Struct, frozen=True, kw_only=True):
    id: str
    """Of the `Change` or the `SocialPost`."""
    kind: Literal["page", "post", "social"]
    time: str
    """The `timestamp` by which it is ordered and filtered."""
    url: str
    site: str
    """For a social post, its network."""
    text: str
    snippet: Snippet
    marked_title: Snippet
    title: str = ""
    author: str = ""
    published: str | None = None
    """As the site gave it, perhaps a date alone."""
    day: str | None = None
    """To show in place of `time`, when that stands for a date with no hour."""
    attachment: Attachment | None = None
    """The one that the snippet is from."""
    summary: list[str] = []
    subjects: list[str] = []

    def exported(self) -> dict[str, Any]:
        """The record that users get in `--json` and the API."""
        file = self.attachment
        return {
            "id": self.id,
            "kind": self.kind,
            "site": self.site,
            "url": self.url,
            "title": self.title,
            "author": self.author,
            "time": self.time,
            "published": self.published,
            "text": self.text,
            "snippet": self.snippet.text,
            "highlights": self.snippet.highlights,
            "attachment": {"name": file.name, "url": file.url} if file else None,
            "summary": self.summary,
            "subjects": self.subjects,
        }


class Results(Struct, frozen=True):
    hits: list[Hit]
    cursor: str | None = None
    """Gives the next page, if any. A search that ran out of time gives a short page and a cursor."""


def hit(record: Change | SocialPost, document: Document, phrases: Sequence[Phrase]) -> Hit:
    place, passage = best_passage(document, phrases)
    shared: dict[str, Any] = {
        "id": record.id,
        "url": record.url,
        "time": timestamp(document.time or 0),
        "snippet": snippet(passage, phrases, named=place >= FIRST_ATTACHMENT),
        "marked_title": snippet(next(document.passages()), phrases, TITLE_WIDTH),
    }
    if isinstance(record, SocialPost):
        return Hit(kind="social", site=record.network, author=record.user, text=record.content, **shared)
    return Hit(
        kind="post" if record.is_post else "page",
        site=record.site,
        title=record.title,
        text=record.text,
        published=record.published,
        day=record.published if record.kind != "updated" and "T" not in (record.published or "") else None,
        attachment=record.attachments[place - FIRST_ATTACHMENT] if place >= FIRST_ATTACHMENT else None,
        summary=record.summary,
        subjects=record.subjects,
        **shared,
    )
