"""What has been learnt about subjects and concepts."""

from typing import Literal

from msgspec import Struct

from webwatch.model.base import Record


class Lesson(Record, kw_only=True):
    """The start of a text, and the subjects that the user gave it. The id is the text's digest."""

    table = "lessons"
    indexes = (("taught",),)

    title: str = ""
    text: str = ""
    subjects: list[str] = []
    """Empty when it was taught to fit none."""
    taught: float = 0


class SubjectModel(Record, kw_only=True):
    """A linear classifier as plain numbers. It can always be made again from lessons and collected text."""

    table = "subject_models"

    basis: str = ""
    """A digest of the settings and lessons that it was made from."""
    collected: int = 0
    """How many texts had been collected by then."""
    features: list[str] = []
    rarity: bytes = b""
    """Little-endian 16-bit floats: one for each feature, then one for any unknown feature."""
    weights: bytes = b""
    """Little-endian 16-bit floats: a row for each feature, a column for each subject."""
    trust: list[float] = []
    """How much each subject's own words count. Lessons take their place."""
    threshold: float = 0.5


class Relation(Struct, frozen=True):
    """Links between the pages of two keywords."""

    source: str
    target: str
    weight: int
    kind: Literal["general", "equal"]
    """`general`: the source is more general than the target. `equal`: they link to each other."""


class ConceptMap(Record, kw_only=True):
    """The strongest relations of the site that the id names, or of all sites."""

    table = "concepts"

    basis: str = ""
    """A digest of the pages that it was made from."""
    relations: list[Relation] = []
