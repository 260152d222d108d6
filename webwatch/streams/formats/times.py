"""The ways in which a post's time is written."""

import re
from datetime import UTC, datetime, tzinfo
from email.utils import parsedate_to_datetime

from webwatch.model.base import timestamp
from webwatch.streams.events import UnreadableError

_NUMBER = re.compile(r"\d{9,19}(\.\d+)?")
_YEAR_FIRST = re.compile(
    r"(\d{4}) ?[-./년] ?(\d\d?) ?[-./월] ?(\d\d?) ?[.일]?"
    r"(?:[ T]*(?P<before>오전|오후)? ?(?P<hour>\d\d?)(?P<rest>:\d\d(?::\d\d(?:[.,]\d+)?)?) ?(?P<after>[AP]M)?"
    r" ?(?P<zone>Z|UTC|GMT|KST|[+-]\d\d(?::?\d\d)?)?)?"
)
_ZONES = {"UTC": "Z", "GMT": "Z", "KST": "+09:00"}
_SECONDS = (10**8, 10**10)
"""A number from 1973 to 2286 is a time. A larger one counts thousandths, millionths or billionths."""


def moment(value: object, zone: tzinfo = UTC) -> str:
    """As a `timestamp`. A time that names no zone is in `zone`."""
    try:
        written = _parse(str(value).strip())
        return timestamp((written if written.tzinfo else written.replace(tzinfo=zone)).timestamp())
    except (ValueError, OverflowError, OSError):
        raise UnreadableError(
            f'the time {str(value)[:40]!r} cannot be read; write it as "2024-03-01T09:30:00+09:00"'
        ) from None


def _parse(text: str) -> datetime:
    if _NUMBER.fullmatch(text):
        return _from_number(text)
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        found = _YEAR_FIRST.fullmatch(text.upper())
        return _from_parts(found) if found else _from_mail_form(text)


def _from_number(text: str) -> datetime:
    if len(text) in (12, 14) and text.startswith("20"):  # 20240301093000
        return datetime.fromisoformat(f"{text[:8]}T{text[8:]}")
    seconds, (low, high) = float(text), _SECONDS
    while seconds >= high:
        seconds /= 1000
    if seconds < low:
        raise ValueError(text)
    return datetime.fromtimestamp(seconds, UTC)


def _from_parts(found: re.Match[str]) -> datetime:
    hour, zone = int(found["hour"] or 0), found["zone"] or ""
    if half := found["before"] or found["after"]:
        hour = hour % 12 + (12 if half in ("오후", "PM") else 0)
    day = f"{found[1]}-{found[2]:0>2}-{found[3]:0>2}"
    return datetime.fromisoformat(f"{day}T{hour:02}{found['rest'] or ''}{_ZONES.get(zone, zone)}")


def _from_mail_form(text: str) -> datetime:
    """`12 Jul 2019`, `Fri, 12 Jul 2019 23:40:37 +0000`, or Twitter's `Fri Jul 12 23:40:37 +0000 2019`."""
    if re.fullmatch(r"\d\d? [A-Za-z]+ \d{4}", text):
        return parsedate_to_datetime(f"{text} 00:00")
    if not re.fullmatch(r"[A-Za-z]{3},? .* (?:[+-]\d{4}|GMT|UTC)(?: \d{4})?", text):
        raise ValueError(text)  # The parser below would pass over a PM, or a zone that it does not know.
    return parsedate_to_datetime(text)
