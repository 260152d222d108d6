"""Fills in what a change is about: its keywords, summary, subjects and, for an edit, its signals."""

import logging
import re
from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct

from webwatch.analysis import collection
from webwatch.analysis.subjects import Sorter, is_first
from webwatch.config.schema import Config, Site
from webwatch.language.document import MAX_TEXT, Document
from webwatch.language.keywords import Term, candidates, keywords
from webwatch.language.morphemes import AnalyserError
from webwatch.language.signals import signals
from webwatch.language.summaries import summary
from webwatch.language.text import key
from webwatch.model.changes import Change
from webwatch.model.reading import Attachment
from webwatch.store import bodies
from webwatch.store.protocol import Store, StoreError
from webwatch.store.records import batches

BATCH = 100
"""Texts that are held in analysed form at once."""
THIN = 200
"""A shorter body only points to its attachments, so they are read too."""
UNREMEMBERED = 10_000
"""The terms of this many changes are kept between `analyse` and `remember`."""

_FORM = re.compile("서식|양식|신청서|동의서|원서|form", re.IGNORECASE)

logger = logging.getLogger(__name__)


class Analysis(Struct):
    keywords: list[str]
    summary: list[str]
    subjects: list[str]


class Analyst:
    """For one thread at a time. Loads the analyser and the subjects' model when first given a text."""

    def __init__(self, store: Store, config: Config) -> None:
        self.store, self.config = store, config
        self._sorter = Sorter(store, config)
        self._terms: dict[str, list[str]] = {}

    def describe(self, texts: Sequence[tuple[str, str]]) -> list[Analysis]:
        """Analyse titles and bodies that are no part of the collection."""
        documents = [Document(title, body, self.config.language) for title, body in texts]
        return self._analyses(documents, list(map(candidates, documents)))

    def analyse(self, changes: Sequence[Change]) -> None:
        """Fill them in place. Raises only `StoreError`: any other failure is logged, and costs no change."""
        for batch in batches(changes, BATCH):
            try:
                self._fill(batch)
            except StoreError:
                raise
            except AnalyserError as error:
                logger.error("%s", error)
                return
            except Exception:
                if len(batch) == 1:
                    logger.exception("Could not analyse %s", batch[0].url)
                else:
                    for change in batch:
                        self.analyse([change])

    def remember(self, changes: Sequence[Change]) -> None:
        """Count newly stored changes into what has been collected."""
        firsts = list(filter(is_first, changes))
        terms = [self._terms.pop(change.id, []) or list(map(key, change.keywords)) for change in firsts]
        collection.add(self.store, terms)

    def _fill(self, changes: Sequence[Change]) -> None:
        documents = list(map(self._document, changes))
        terms = list(map(candidates, documents))
        for change, found, analysis in zip(changes, terms, self._analyses(documents, terms), strict=True):
            change.keywords, change.summary = analysis.keywords, analysis.summary
            change.subjects = analysis.subjects
            if mapped := self._sorter.of_category(change):
                change.subjects = list(dict.fromkeys([mapped, *analysis.subjects]))
            if is_first(change) and len(self._terms) < UNREMEMBERED:
                self._terms[change.id] = list(found)
            if change.kind == "updated":
                change.signals = self._signals(change)

    def _analyses(self, documents: list[Document], terms: list[dict[str, Term]]) -> list[Analysis]:
        classifier = self._sorter.classifier()
        texts = collection.count(self.store, collection.TEXTS)
        uses = collection.uses(self.store, {name for found in terms for name in found})
        return [
            Analysis(keywords(found, uses, texts), summary(document), classifier.classify(document))
            for document, found in zip(documents, terms, strict=True)
        ]

    def _document(self, change: Change) -> Document:
        is_edited_page = change.kind == "updated" and not change.is_post
        changed = "\n".join(change.added or change.removed) if is_edited_page else ""
        return Document(change.title, self._body(change), self.config.language, changed=changed)

    def _body(self, change: Change) -> str:
        body = change.text
        if len(body) < THIN:
            files = sorted((file for file in change.attachments if file.text), key=_is_form)
            for file in files[:3]:
                if len(body) < 5 * THIN:
                    body += "\n" + bodies.text(self.store, file.text)[: 4 * MAX_TEXT]
        return body

    def _signals(self, change: Change) -> dict[str, tuple[int, int]]:
        history = self.store.scan(Change, {"page": change.page}, order="detected", reverse=True, limit=5)
        earlier = (old for old in history if old.id != change.id and old.detected <= change.detected)
        previous = next((old for old in earlier if old.kind != "removed"), None)
        if previous is None:
            return {}
        site = self.config.sites.get(change.site, self.config.defaults)
        measures = signals(previous.text, change.text, site.keywords, self.config.language.analyser)
        before, after = self._links(previous, site), self._links(change, site)
        if before is not None and after is not None:
            measures["links"] = (before, after)
        return measures

    def _links(self, change: Change, site: Site) -> int | None:
        from webwatch.pages.markup import Markup

        source = bodies.source(self.store, change.body) if change.body else None
        if source is None or "html" not in source.type:
            return None
        return len(Markup(source, site, datetime.fromisoformat(change.detected)).dom.css("a[href]"))


def _is_form(file: Attachment) -> bool:
    """A form to fill in says less than the notice that it comes with."""
    return _FORM.search(file.name) is not None and "공고" not in file.name
