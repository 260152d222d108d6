"""The parts of a query. The index narrows a search by their `terms` and `period`; `holds` alone decides."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

from webwatch.model.search import AllOf, AnyOf, Terms
from webwatch.search.documents import Document, label
from webwatch.search.phrase import Phrase
from webwatch.search.terms import EVERYTHING, label_term


class Condition:
    def holds(self, document: Document) -> bool:
        raise NotImplementedError

    def terms(self) -> Terms:
        """What every document for which it holds is indexed under."""
        return EVERYTHING

    def period(self) -> tuple[float, float]:
        """The times between which every document for which it holds lies."""
        return -inf, inf

    def phrases(self) -> Iterator[Phrase]:
        """Those to highlight."""
        yield from ()

    def labels(self) -> Iterator["Labelled"]:
        """The sites, subjects and authors that it asks for, and not those that it excludes."""
        yield from ()


@dataclass
class Contains(Condition):
    phrase: Phrase

    def holds(self, document: Document) -> bool:
        return any(any(self.phrase.spans(passage)) for passage in document.passages())

    def terms(self) -> Terms:
        return _all_of(list(self.phrase.terms))

    def phrases(self) -> Iterator[Phrase]:
        yield self.phrase


@dataclass
class Labelled(Condition):
    field: str
    name: str

    def holds(self, document: Document) -> bool:
        return label(self.name) in map(label, filter(None, document.labels[self.field]))

    def terms(self) -> Terms:
        return label_term(self.field, self.name)

    def labels(self) -> Iterator["Labelled"]:
        yield self


@dataclass
class During(Condition):
    start: float
    stop: float

    def holds(self, document: Document) -> bool:
        return document.time is not None and self.start <= document.time < self.stop

    def period(self) -> tuple[float, float]:
        return self.start, self.stop


@dataclass
class Not(Condition):
    part: Condition

    def holds(self, document: Document) -> bool:
        return not self.part.holds(document)


@dataclass
class Group(Condition):
    parts: list[Condition]

    def phrases(self) -> Iterator[Phrase]:
        for part in self.parts:
            yield from part.phrases()

    def labels(self) -> Iterator[Labelled]:
        for part in self.parts:
            yield from part.labels()


class And(Group):
    def holds(self, document: Document) -> bool:
        return all(part.holds(document) for part in self.parts)

    def terms(self) -> Terms:
        return _all_of([part.terms() for part in self.parts])

    def period(self) -> tuple[float, float]:
        starts, stops = zip(*(part.period() for part in self.parts), strict=True)
        return max(starts), min(stops)


class Or(Group):
    def holds(self, document: Document) -> bool:
        return any(part.holds(document) for part in self.parts)

    def terms(self) -> Terms:
        parts = tuple(part.terms() for part in self.parts)
        return EVERYTHING if EVERYTHING in parts else AnyOf(parts)

    def period(self) -> tuple[float, float]:
        starts, stops = zip(*(part.period() for part in self.parts), strict=True)
        return min(starts), max(stops)


def _all_of(parts: list[Terms]) -> Terms:
    narrowing = tuple(part for part in dict.fromkeys(parts) if part != EVERYTHING) or (EVERYTHING,)
    return AllOf(narrowing) if len(narrowing) > 1 else narrowing[0]
