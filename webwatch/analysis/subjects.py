"""The subjects in force, and their model, which is made again when it has fallen behind."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from webwatch.analysis import collection
from webwatch.config.schema import Config
from webwatch.language.document import OPENING, Document
from webwatch.language.text import key
from webwatch.language.wordlists import SUBJECTS
from webwatch.model.base import digest
from webwatch.model.changes import Change
from webwatch.model.language import Lesson, SubjectModel
from webwatch.model.social import SocialPost
from webwatch.store.protocol import Store

if TYPE_CHECKING:
    from webwatch.language.learning import Example
    from webwatch.language.subjects import Classifier, Subjects

MODEL = "subjects"
LESSON_CHARACTERS = 5_000_000
"""A model is made from the newest lessons, up to this much text."""
SAMPLE_CHARACTERS = 800_000
"""And from this much each of the newest changes and of the newest social posts."""
SHORTEST = 40
"""No text counts for fewer characters than this."""

Text = tuple[str, str, list[str] | None]
"""A title, a body and, if they are known, its subjects."""


def words(config: Config) -> dict[str, tuple[str, ...]]:
    """Each subject in force, with its words: the user's, or else the built-in ones."""
    return {name: subject.words for name, subject in config.subjects.items()} or SUBJECTS


def names(config: Config) -> list[str]:
    return list(words(config))


class Sorter:
    """Gives texts their subjects."""

    def __init__(self, store: Store, config: Config) -> None:
        self.store, self.config = store, config
        self._classifier: Classifier | None = None

    @cached_property
    def _subjects(self) -> "Subjects":
        from webwatch.language.subjects import Subjects

        return Subjects(words(self.config), self.config.language)

    @cached_property
    def _settings(self) -> str:
        """A digest of those that a model depends on."""
        from webwatch.language.learning import VERSION

        categories = {name: site.categories for name, site in self.config.sites.items() if site.categories}
        return digest(repr((VERSION, words(self.config), self.config.language, categories)))

    @cached_property
    def _posts(self) -> int:
        return self.store.count(SocialPost)

    def of_category(self, change: Change) -> str | None:
        """The subject that the site's own category stands for."""
        if not change.category:
            return None
        site = self.config.sites.get(change.site, self.config.defaults)
        mapped = {key(category): subject for category, subject in site.categories.items()}
        return mapped.get(key(change.category)) or self._subjects.named_by(change.category)

    def classifier(self) -> "Classifier":
        """The current one. This takes a few seconds when the model must be made again."""
        from webwatch.language.learning import train
        from webwatch.language.subjects import Classifier

        basis = digest(self._settings, str(collection.count(self.store, collection.LESSONS)))
        collected = collection.count(self.store, collection.TEXTS) + self._posts
        if self._classifier is None or not _is_current(self._classifier.model, basis, collected):
            model = self.store.get(SubjectModel, [MODEL]).get(MODEL)
            if model is None or not _is_current(model, basis, collected):
                model = train(self._examples(), len(self._subjects.names))
                model = replace(model, id=MODEL, basis=basis, collected=collected)
                self.store.put([model])
            self._classifier = Classifier(self._subjects, model)
        return self._classifier

    def _examples(self) -> Iterator["Example"]:
        yield from self._read(self._lessons(), LESSON_CHARACTERS, taught=True)
        yield from self._read(self._changes(), SAMPLE_CHARACTERS)
        posts = self.store.scan(SocialPost, order="time", reverse=True)
        yield from self._read((("", post.content, None) for post in posts), SAMPLE_CHARACTERS)

    def _lessons(self) -> Iterator[Text]:
        """One that names only subjects that are gone teaches nothing."""
        for lesson in self.store.scan(Lesson, order="taught", reverse=True):
            if not lesson.subjects or any(name in self._subjects.names for name in lesson.subjects):
                yield lesson.title, lesson.text, lesson.subjects

    def _changes(self) -> Iterator[Text]:
        newest = self.store.scan(Change, order="detected", reverse=True, limit=SAMPLE_CHARACTERS // SHORTEST)
        for change in filter(is_first, newest):
            subject = self.of_category(change)
            yield change.title, change.text, [subject] if subject in self._subjects.names else None

    def _read(self, texts: Iterable[Text], room: int, taught: bool = False) -> Iterator["Example"]:
        from webwatch.language.learning import Example

        columns = {name: column for column, name in enumerate(self._subjects.names)}
        for title, text, subjects in texts:
            document = Document(title, text, self.config.language, OPENING)
            room -= max(SHORTEST, len(document.text))
            if room < 0:
                return
            labels = None if subjects is None else [columns[name] for name in subjects if name in columns]
            yield Example(self._subjects.evidence(document), labels, taught)


def is_first(change: Change) -> bool:
    """Whether it brings a text to the collection. A page that keeps changing must count only once."""
    return change.kind in ("baseline", "new")


def _is_current(model: SubjectModel, basis: str, collected: int) -> bool:
    """It is made again each time that the collection doubles, and later when it grows by a fifth."""
    growth = max(50, min(model.collected, 5000), model.collected // 5)
    return model.basis == basis and collected < model.collected + growth
