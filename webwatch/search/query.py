"""The query language, of searches and of alert rules.

query   = all ("OR" all)*
all     = single ("AND"? single)*
single  = ("NOT" | "-") single | "(" query ")" | word | "phrase" | filter:value
"""

import re
import sys
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from math import inf
from unicodedata import east_asian_width
from zoneinfo import ZoneInfo

from webwatch.model.base import WebwatchError
from webwatch.search.conditions import And, Condition, Contains, During, Labelled, Not, Or
from webwatch.search.documents import Document
from webwatch.search.phrase import Phrase
from webwatch.wording import plain

MAX_QUERY_CHARACTERS = 2000
MAX_NESTING = 10
TIMEZONE = "Asia/Seoul"

_FILTERS = "site|subject|author|since|until|after|before|date"
_WORD_END = '(?![^ ()"“”])'
_TOKEN = re.compile(
    rf"""
      (?P<open>[(（]) | (?P<close>[)）])
    | (?P<or>OR{_WORD_END} | \|+) | (?P<and>AND{_WORD_END})
    | (?P<not>NOT{_WORD_END} | (?<![^\s(])-(?=[\w("“]))
    | (?:(?P<filter>{_FILTERS}):\s*)?
      (?: ["“”](?P<quoted>[^"“”]*)(?P<closed>["“”])? | (?P<bare>[^\s()（）"“”|]+) )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_COMMA = re.compile(
    r'["“”][^"“”]*["“”]?|(?<=\d),(?=\d{3})|(?!^)(?P<comma>[,，、])(?!\s*(?:$|[,)|]|OR\b|AND\b))',
    re.IGNORECASE,
)
_EMPTY_FILTER = re.compile(f"({_FILTERS}):", re.IGNORECASE)
_DATE = re.compile(r"(\d{4})(?:[-./] ?(\d\d?)(?:[-./] ?(\d\d?))?|(\d\d)(\d\d))?\.?")


class QueryError(WebwatchError):
    """The message is the reason, the query, and a caret under the place."""

    def __init__(self, reason: str, query: str = "", position: int = 0) -> None:
        super().__init__(reason, query, position)
        self.reason, self.query, self.position = reason, query, position

    def __str__(self) -> str:
        if not self.query:
            return self.reason
        shown = plain(self.query)
        before, after = shown[: self.position][-30:], shown[self.position :][:30]
        indent = sum(2 if east_asian_width(character) in "WF" else 1 for character in before)
        return f"{self.reason} (at character {self.position + 1})\n  {before}{after}\n  {' ' * indent}^"


@dataclass(frozen=True)
class Query:
    condition: Condition

    def matches(
        self,
        text: str,
        *,
        site: str = "",
        subjects: Collection[str] = (),
        author: str = "",
        time: float | None = None,
    ) -> bool:
        """What a search would say of this text. Without a `time`, in seconds, no date filter holds."""
        document = Document([text], site=site, subjects=subjects, author=author, time=time, limit=sys.maxsize)
        return self.condition.holds(document)


@lru_cache(maxsize=256)
def parse(text: str, timezone: str = TIMEZONE) -> Query:
    """Dates are days in `timezone`."""
    if len(text) > MAX_QUERY_CHARACTERS:
        raise QueryError(f"The query has {len(text):,} characters; the limit is {MAX_QUERY_CHARACTERS:,}.")
    return Query(_Parser(text, timezone).whole())


def parse_rule(text: str, timezone: str = TIMEZONE) -> Query:
    """A rule lists what is wanted, so a comma parts alternatives. In a search it is a pasted title's."""
    return parse(_COMMA.sub(lambda found: "|" if found["comma"] else found[0], text), timezone)


class _Parser:
    def __init__(self, text: str, timezone: str) -> None:
        self.text, self.timezone = text, timezone
        tokens = _TOKEN.finditer(re.sub(r"[\s\ufeff]", " ", text))
        # Punctuation that stands alone, as in a pasted title, is passed over.
        self.tokens = [t for t in tokens if t["filter"] or not t["bare"] or Phrase(t["bare"]).terms][::-1]
        self.last: re.Match[str] | None = None

    def whole(self) -> Condition:
        if not self.tokens:
            raise QueryError("The query has no word or number to look for.")
        condition = self.either(0)
        if self.tokens:
            raise self.error('This ")" has no "(" before it', self.tokens[-1])
        return condition

    def either(self, depth: int) -> Condition:
        parts = [self.every(depth)]
        while self.take("or"):
            parts.append(self.every(depth))
        return Or(parts) if len(parts) > 1 else parts[0]

    def every(self, depth: int) -> Condition:
        parts = [self.single(depth)]
        while self.tokens and not (self.tokens[-1]["or"] or self.tokens[-1]["close"]):
            self.take("and")
            parts.append(self.single(depth))
        return And(parts) if len(parts) > 1 else parts[0]

    def single(self, depth: int) -> Condition:
        if self.last and depth > MAX_NESTING:
            raise self.error(f"Brackets and NOT nest deeper than the limit of {MAX_NESTING}", self.last)
        if self.take("not"):
            return Not(self.single(depth + 1))
        if bracket := self.take("open"):
            inside = self.either(depth + 1)
            if not self.take("close"):
                raise self.error('This "(" is never closed', bracket)
            return inside
        if token := self.take("bare") or self.take("quoted"):
            return self.leaf(token)
        if self.last:
            raise self.error(f'A word must follow "{self.last[0]}"', self.last)
        raise self.error(f'A word must come before "{self.tokens[-1][0]}"', self.tokens[-1])

    def leaf(self, token: re.Match[str]) -> Condition:
        value, field = token["bare"] or token["quoted"], (token["filter"] or "").lower()
        if not token["bare"] and not token["closed"]:
            raise QueryError("This quotation mark is never closed", self.text, token.start("quoted") - 1)
        if (field and not value.strip()) or _EMPTY_FILTER.fullmatch(token[0]):
            raise self.error("This filter needs a value", token)
        if field in ("site", "subject", "author"):
            return Labelled(field, value)
        if field:
            return self.during(field, value, token)
        if not (phrase := Phrase(value)).terms:
            raise self.error("This phrase has no word or number to look for", token)
        return Contains(phrase)

    def during(self, field: str, value: str, token: re.Match[str]) -> During:
        try:
            start, stop = _period(value, self.timezone)
        except (ValueError, OverflowError):
            raise self.error("Write this date as 2026-03-02, 2026-03 or 2026", token) from None
        periods = {
            "since": (start, inf),
            "after": (stop, inf),
            "until": (-inf, stop),
            "before": (-inf, start),
        }
        return During(*periods.get(field, (start, stop)))

    def take(self, kind: str) -> re.Match[str] | None:
        if not self.tokens or self.tokens[-1][kind] is None:
            return None
        self.last = self.tokens.pop()
        return self.last

    def error(self, reason: str, token: re.Match[str]) -> QueryError:
        return QueryError(reason, self.text, token.start())


def _period(text: str, timezone: str) -> tuple[float, float]:
    """The start and end of a day, a month or a year."""
    if not (match := _DATE.fullmatch(text)):
        raise ValueError(text)
    numbers = [int(number) for number in match.groups() if number]
    year, month, day = [*numbers, 1, 1][:3]
    start = datetime(year, month, day, tzinfo=ZoneInfo(timezone))
    stop = start + timedelta(days=(366, 31, 1)[len(numbers) - 1])
    return start.timestamp(), (stop if len(numbers) == 3 else stop.replace(day=1)).timestamp()
