"""What each key's value must be, beyond its type. A check returns what is wrong and the remedy, or None.

A library is imported only by the check that needs it. Values that may hold a credential are never quoted.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from webwatch.config.durations import DurationError, seconds
from webwatch.config.errors import quoted, suggestion
from webwatch.config.schema import PLACEHOLDER

Check = Callable[[Any], str | None]

MAX_NAME = 100
MAX_URL = 8000
MIN_EVERY = 1.0
FIELDS = (
    *("row", "title", "link", "date", "category", "pinned", "next"),
    *("post_title", "post_date", "post_body", "post_attachments"),
)
_ADDRESS = re.compile(
    r"(?P<scheme>[a-z]+)://(?:[^\s/?#]*@)?(?:\[[\da-f:.]+\]|[\w.${}-]+)"
    r"(?::(?P<port>\d{0,5})|:\$\{\w+\})?(?:[/?#][^\x00-\x1f]*)?",
    re.IGNORECASE,
)
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_JSON_PATH = re.compile(r"[\w$@*-]+(\.[\w$@*-]+)*|\.")


def name(text: str) -> str | None:
    if len(text) > MAX_NAME:
        return f"a name has at most {MAX_NAME} characters; shorten it"
    if not text.strip(".") or text != text.strip() or text.startswith("-") or not text.isprintable():
        return "a name is visible text that starts with neither a space nor a hyphen; rename it"
    if found := re.search(r"[,/\\]", text):
        return f"a name cannot hold {quoted(found[0])}; rename it"
    return None


def _address(*schemes: str) -> Check:
    def check(text: str) -> str | None:
        found = _ADDRESS.fullmatch(text)
        if len(text) > MAX_URL:
            return f"must have at most {MAX_URL} characters"
        if found and found["scheme"].lower() in schemes:
            return "must have a port of at most 65535" if int(found["port"] or 0) > 65535 else None
        if PLACEHOLDER.match(text):
            return None
        if text.lower().startswith(tuple(f"{scheme}://" for scheme in schemes)):
            return "is not a valid address; check its host name and port"
        return "must be an address that starts with " + " or ".join(f"{scheme}://" for scheme in schemes)

    return check


def _between(low: float, high: float) -> Check:
    return lambda number: None if low <= number <= high else f"must be from {low} to {high}, not {number}"


def _each(check: Check) -> Check:
    def check_all(values: tuple[Any, ...]) -> str | None:
        for number, value in enumerate(values, 1):
            if wrong := check(value):
                return f"item {number}: {wrong}" if len(values) > 1 else wrong
        return None

    return check_all


def _word(text: str) -> str | None:
    return None if text.strip() else "is empty; remove it"


@lru_cache(maxsize=1024)
def _selector(text: str) -> str | None:
    from selectolax.lexbor import LexborHTMLParser, SelectolaxError

    try:
        LexborHTMLParser("<p>").css(text)
    except SelectolaxError:
        what = "XPath, not a CSS selector" if text.startswith(("/", "./")) else "not a CSS selector"
        return f'{quoted(text)} is {what}; write one such as "#content" or "table.list tr"'
    return None


def _fields(table: dict[str, str]) -> str | None:
    for field, text in table.items():
        if field not in FIELDS:
            return f"there is no field {quoted(field)}; {suggestion(field, FIELDS)}"
        if not _JSON_PATH.fullmatch(text) and (wrong := _selector(text)):
            return f"{field}: {wrong}"
    return None


def _pattern(text: str) -> str | None:
    try:
        re.compile(text)
    except (re.error, OverflowError, RecursionError) as error:
        return f"{quoted(text)} is not a regular expression ({error}); put \\ before ? * + ( ) [ ] as text"
    return _word(text)


def _template(text: str) -> str | None:
    if re.search(r"\{\w*\}", PLACEHOLDER.sub("", text)):
        return None
    return 'has no place for the post\'s id; mark it with {0}, as in "view.do?id={0}"'


@lru_cache(maxsize=1024)
def _timezone(text: str) -> str | None:
    from zoneinfo import ZoneInfo, available_timezones

    try:
        ZoneInfo(text)
    except (KeyError, ValueError, OSError):
        remedy = suggestion(text, available_timezones(), 'write a name such as "Asia/Seoul" or "UTC"')
        return f"there is no time zone {quoted(text)}; {remedy}"
    return None


def _encoding(text: str) -> str | None:
    try:
        "a".encode(text)
    except (LookupError, ValueError):
        return f"there is no encoding {quoted(text)}; {suggestion(text, ['utf-8', 'euc-kr', 'cp949'])}"
    return None


def _every(text: str) -> str | None:
    try:
        fits = MIN_EVERY <= seconds(text) <= seconds("1y")
        return None if fits else f"must be at least {MIN_EVERY:g}s, and at most 1y"
    except DurationError as error:
        return str(error)


@lru_cache(maxsize=1024)
def _cron(text: str) -> str | None:
    from datetime import datetime

    from cronsim import CronSim, CronSimError

    try:
        next(CronSim(text, datetime(2000, 1, 1)))
    except (CronSimError, StopIteration) as error:
        cause = str(error).lower() or "it never comes"
        return f'{quoted(text)} is not a cron schedule ({cause}); "0 9 * * 1-5" is 09:00 on weekdays'
    return None


def _time_of_day(text: str) -> str | None:
    if re.fullmatch(r"([01][0-9]|2[0-3]):[0-5][0-9]", text):
        return None
    return f'{quoted(text)} is not a time of day; write two digits for each part, as in "09:00" or "18:30"'


def _headers(table: dict[str, str]) -> str | None:
    for header, value in table.items():
        if not _HEADER_NAME.fullmatch(header):
            return 'a name holds only Latin letters, digits and hyphens; write each as Name = "value"'
        if re.search(r"[\r\n\0]", value):
            return f"the value of {header} has a line break; put it on one line"
    return None


def _cookies(table: dict[str, str]) -> str | None:
    if any(re.search(r"[\r\n\0]", cookie + value) for cookie, value in table.items()):
        return "a cookie has a line break; put it on one line"
    return None


def _channel(text: str) -> str | None:
    if re.match(r"\w+://", text) or PLACEHOLDER.match(text):
        return None
    return 'must be an Apprise address, such as "mailtos://user:${PASSWORD}@example.org" or "${SLACK_URL}"'


def _timeline(text: str) -> str | None:
    if re.fullmatch(r"public|local|remote|home|(#|hashtag:|list:)\w+", text):
        return None
    return f'cannot be {quoted(text)}; write "public", "local", "remote", "home", "#TAG" or "list:ID"'


web_address = _address("http", "https")

CHECKS: dict[str, Check] = {
    "url": _each(web_address),
    "depth": _between(0, 100),
    "backfill": _between(1, 100_000),
    "max_pages": _between(1, 10_000_000),
    "allow": _each(_pattern),
    "deny": _each(_pattern),
    "keywords": _each(_word),
    "select": _each(_selector),
    "ignore": _each(_selector),
    "fields": _fields,
    "post_url": _template,
    "encoding": _encoding,
    "timezone": _timezone,
    "delay": _between(0, 3600),
    "timeout": _between(0.1, 3600),
    "headers": _headers,
    "cookies": _cookies,
    "proxy": web_address,
    "every": _every,
    "cron": _cron,
    "words": _each(_word),
    "dictionary": _each(_word),
    "to": _each(_channel),
    "digest": _time_of_day,
    "timeline": _timeline,
    "rules": _each(_word),
    "idle": _between(0.1, 86400),
    "nodes": _each(web_address),
    "streams.url": _address("http", "https", "ws", "wss"),
}
"""By key or, where sections differ, by `section.key`."""
