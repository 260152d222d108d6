"""What is searched: the newest change of a page or post with its attachments, or a social post."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time

from webwatch.language.text import normalise
from webwatch.model.changes import Change
from webwatch.model.social import SocialPost
from webwatch.search.passage import Passage

MAX_CHARACTERS = 1_000_000
"""Of one document, attachments included. What follows is not searched."""

TITLE, TEXT, FIRST_ATTACHMENT = range(3)
"""Places among a document's passages."""


class Document:
    __slots__ = ("_passages", "_room", "_texts", "labels", "marks", "time")

    def __init__(
        self,
        texts: Sequence[str],
        *,
        site: str = "",
        subjects: Collection[str] = (),
        author: str = "",
        time: float | None = None,
        limit: int = MAX_CHARACTERS,
    ) -> None:
        self._texts, self._room = texts, limit
        self._passages: list[Passage] = []
        self.labels = {"site": [site], "subject": subjects, "author": [author]}
        self.time = time
        self.marks: Sequence[bytes] = ()
        """Those of each passage, if they are known."""

    @property
    def has_attachments(self) -> bool:
        return len(self._texts) > FIRST_ATTACHMENT

    def passages(self) -> Iterator[Passage]:
        """Each is prepared when it is first reached, so a match in the title spares the attachments."""
        for place, text in enumerate(self._texts):
            if place == len(self._passages):
                marks = self.marks[place] if place < len(self.marks) else b""
                self._passages.append(Passage(text, marks, self._room))
                self._room -= len(self._passages[place].text)
            yield self._passages[place]


def of_change(change: Change, bodies: Mapping[str, str]) -> Document:
    """`bodies` has the text of its attachments, by the ids that they give."""
    files = [f"{file.name}\n{bodies.get(file.text, '')}" for file in change.attachments]
    texts = [change.title, change.text, *files]
    return Document(texts, site=change.site, subjects=change.subjects, time=time_of(change))


def of_post(post: SocialPost) -> Document:
    written = datetime.fromisoformat(post.edited or post.time).timestamp()
    return Document(["", post.content], site=post.network, author=post.user, time=written)


def time_of(change: Change) -> float:
    """When it was published, if that is known and not in the future. For an edit, when it was detected."""
    detected = datetime.fromisoformat(change.detected).timestamp()
    if change.published and change.kind != "updated":
        with suppress(ValueError):
            return min(detected, _moment(change.published).timestamp())
    return detected


def label(name: str) -> str:
    """The one spelling of a site, subject or author."""
    return normalise(name).casefold().removeprefix("@")


def _moment(published: str) -> datetime:
    try:  # noon in UTC falls on the same date in nearly every zone
        return datetime.combine(date.fromisoformat(published), time(12), UTC)
    except ValueError:
        moment = datetime.fromisoformat(published)
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
