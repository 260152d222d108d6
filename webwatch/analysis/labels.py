"""The sites and subjects that a query or a rule asks for, and that the configuration lacks."""

from collections.abc import Iterable
from typing import get_args

from webwatch.analysis import subjects
from webwatch.config.errors import quoted, suggestion
from webwatch.config.schema import Config, Network
from webwatch.search.documents import label
from webwatch.search.query import Query


def misnamed(config: Config, query: Query) -> str:
    """What to say of its first `site:` or `subject:` that names none, or nothing."""
    known = {"site": [*config.sites, *get_args(Network)], "subject": subjects.names(config)}
    for wanted in query.condition.labels():
        if wanted.field in known and label(wanted.name) not in map(label, known[wanted.field]):
            return _unknown(wanted.field, wanted.name, known[wanted.field])
    return ""


def unknown_subject(config: Config, wanted: Iterable[str]) -> str:
    known = subjects.names(config)
    return next((_unknown("subject", name, known) for name in wanted if name not in known), "")


def _unknown(field: str, name: str, known: list[str]) -> str:
    remedy = suggestion(name, known, "`webwatch status` lists them" if field == "site" else "")
    return f"the configuration has no {field} {quoted(name)}; {remedy}"
