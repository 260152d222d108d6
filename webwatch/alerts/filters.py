"""A rule's `match` and `subjects`: which changes they admit, and what is wrong with them."""

from collections.abc import Callable
from datetime import datetime
from functools import cached_property

from webwatch.config.schema import Alert, Config
from webwatch.model.changes import Change
from webwatch.search.query import Query, QueryError, parse_rule

_HELD = "its alerts are held until that is corrected"


class Filter:
    def __init__(self, config: Config, rule: Alert) -> None:
        self._config, self._rule = config, rule
        self._query: Query | None = None
        self._unreadable = ""
        try:
            if rule.match.strip():
                self._query = parse_rule(rule.match, rule.timezone)
        except QueryError as error:
            self._unreadable = f"match: {error}; {_HELD}"

    def admits(self, change: Change, text: Callable[[], str]) -> bool:
        """`text` reads attachments from the store, so it is called only if the answer needs it."""
        subjects = self._rule.subjects
        if self._unreadable or (subjects and set(subjects).isdisjoint(change.subjects)):
            return False
        if self._query is None:
            return True
        detected = datetime.fromisoformat(change.detected).timestamp()
        return self._query.matches(text(), site=change.site, subjects=change.subjects, time=detected)

    @cached_property
    def error(self) -> str:
        """Why a change that it does not admit may be wanted all the same, or nothing."""
        from webwatch.analysis.labels import misnamed, unknown_subject

        if error := unknown_subject(self._config, self._rule.subjects):
            return f"subjects: {error} ({_HELD})"
        if self._query and (error := misnamed(self._config, self._query)):
            return f"match: {error} ({_HELD})"
        return self._unreadable


def filter_error(config: Config, rule: Alert) -> str:
    return Filter(config, rule).error
