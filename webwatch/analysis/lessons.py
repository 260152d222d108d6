"""Teaching subjects by example. The next analysis takes the lessons in."""

import time
from collections.abc import Sequence

from webwatch.analysis import collection, subjects
from webwatch.config.errors import quoted, suggestion
from webwatch.config.schema import Config
from webwatch.language.document import OPENING, Document
from webwatch.language.text import key, normalise
from webwatch.model.base import WebwatchError, digest
from webwatch.model.changes import Change
from webwatch.model.language import Lesson
from webwatch.search.index import index_changes
from webwatch.store.protocol import Store


class LessonError(WebwatchError):
    """The example cannot be learnt."""


def lesson(config: Config, title: str, text: str, named: Sequence[str]) -> Lesson:
    """An example of these subjects or, given none, of a text that fits none."""
    document = Document(title, text, config.language, OPENING)
    if not document.text.strip():
        raise LessonError("the text is empty")
    return Lesson(
        id=digest(document.text),
        title=document.title,
        text=document.text.partition("\n")[2],
        subjects=list(dict.fromkeys(_subject(name, subjects.names(config)) for name in named)),
        taught=time.time(),
    )


def teach(store: Store, lessons: Sequence[Lesson]) -> None:
    """Keep the lessons. One for the same text replaces the last."""
    store.put(list({lesson.id: lesson for lesson in lessons}.values()))
    store.increment({collection.LESSONS: 1})


def correct(store: Store, config: Config, change_id: str, named: Sequence[str]) -> Change:
    """Give a stored change these subjects, or none, and learn from it. Loads no model."""
    while True:
        change = store.get(Change, [change_id]).get(change_id)
        if change is None:
            raise LessonError(f"There is no change {quoted(change_id)}")
        example = lesson(config, change.title, change.text, named)
        change.subjects = example.subjects
        if store.swap([change]):
            break
    teach(store, [example])
    index_changes(store, [change])
    return change


def _subject(name: str, known: list[str]) -> str:
    if name in known:
        return name
    for subject in known:
        if key(normalise(subject)) == key(normalise(name)):
            return subject
    remedy = f"use one of {', '.join(known)}, or add [subjects.{quoted(name)}] to the configuration"
    raise LessonError(f"there is no subject {quoted(name)}; {suggestion(name, known, remedy)}")
