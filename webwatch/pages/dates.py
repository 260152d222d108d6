"""Dates as sites write them, read in the site's zone."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from itertools import pairwise
from typing import NamedTuple
from zoneinfo import ZoneInfo

from webwatch.pages.lazy import regex
from webwatch.pages.text import collapsed

_MONTHS = [
    "jan(?:uary?)?", "feb(?:ruary?)?", "mar(?:ch)?|märz", "apr(?:il)?", "ma[yi]", "jun[ei]?", "jul[yi]?",
    "aug(?:ust)?", "sep(?:t|tember)?", "o[ck]t(?:ober)?", "nov(?:ember)?", "de[cz](?:ember)?",
]  # fmt: skip
_MONTH = "|".join(_MONTHS)
_OFFSETS = {
    "Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "KST": 9, "JST": 9, "CET": 1, "CEST": 2, "BST": 1,
    "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
}  # fmt: skip
_SECONDS = {
    "초": 1, "sec": 1, "분": 60, "min": 60, "시간": 3600, "hour": 3600, "hr": 3600, "일": 86400, "day": 86400,
    "주": 604800, "week": 604800, "달": 2592000, "개월": 2592000, "month": 2592000,
    "년": 31536000, "year": 31536000,
}  # fmt: skip
_DAYS_AGO = {"오늘": 0, "today": 0, "어제": 1, "yesterday": 1, "그제": 2, "그저께": 2}

MAY_BE_DATED = regex(
    r"\d(?:[-./:년월年月] ?\d| [-./] ?\d|\d{7}|(?:st|nd|rd|th)?,? [12]\d{3}"
    r"|(?:st|nd|rd|th|\.)?[ -][A-Za-zä]{3,9}[.,]?[ -]\d\d| ?[가-힣]{1,2} ?전)| ago|어제|오늘|방금|[oOr]day\b"
)
"""A quick test that most texts with no date fail."""
_DAY = regex(
    rf"""(?<![0-9A-Za-z])(?:
      (?P<y1>(?:19|20)\d\d)\ ?[-./년年]\ ?(?P<m1>\d\d?)\ ?[-./월月]\ ?(?P<d1>\d\d?)(?!\d)(?:\ ?[일日]|\.)?
    | (?<!\d[-./])(?:
        (?P<y2>\d\d)(?:(?P<mark>[-./])(?=\d\d(?P=mark)\d\d)|년\ ?|\.\ )(?P<m2>\d\d?)[-./월]\ ?(?P<d2>\d\d?)
          (?![-./]?\d)[일.]?
      | (?P<a>\d\d?)(?P<by>[-./])(?P<b>\d\d?)(?P=by)(?P<y3>(?:19|20)\d\d)(?!\d)
      | (?P<d4>\d\d?)(?:st|nd|rd|th|\.)?[ -](?P<m4>{_MONTH})[.,]?[ -](?P<y4>\d{{4}}|\d\d(?=\ \d\d:))(?![\d:])
      | (?P<count>\d{{1,3}}|an?(?=\ ))\ ?(?P<unit>{"|".join(_SECONDS)})(?:\ ?전(?![가-힣])|[a-z]*\ ago)
      | (?P<m6>\d\d(?=[-./]\d\d)|\d\d?(?=월|[-./]\d\d?\ \d\d?:))(?:[-./]|월\ ?)(?P<d6>\d\d?)(?![-./]?\d)[일.]?
      | (?P<y7>(?:19|20)\d\d)(?P<m7>[01]\d)(?P<d7>[0-3]\d)(?:(?P<clock>[0-2]\d[0-5]\d)(?:[0-5]\d)?)?(?!\d)
      | (?=\d\d?:\d\d|오[전후]\ ?\d\d?:)
      )
    | (?P<m5>{_MONTH})\.?\ (?P<d5>\d\d?)(?:st|nd|rd|th)?(?![\d:])(?:,?\ (?P<y5>(?:19|20)\d\d)(?!\d))?
    | 令和(?P<reiwa>\d\d?)年(?P<m8>\d\d?)月(?P<d8>\d\d?)日
    | (?P<word>{"|".join(_DAYS_AGO)}|방금(?:\ ?전)?|just\ now)
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_WEEKDAY = regex(r" ?(?:\((?:[월화수목금토일](?:요일)?|[A-Za-z]{3})\)\.?|[월화수목금토일]요일)")
_TIME = regex(
    rf"""(?:T|,?\ ?(?:at\ |[-|/]\ )?)(?:(?P<before>오전|오후|AM|PM)\ ?)?(?P<hour>[01]?\d|2[0-3])
    (?::(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?:\.\d+)?)?(?!\d)|시(?!간)(?:\ ?(?P<bun>[0-5]?\d)분)?)
    (?:\ ?(?P<after>[AaPp])\.?[Mm]\b\.?)?
    (?:\ ?(?:GMT|UTC)?(?P<sign>[-+])(?P<hours>0\d|1[0-4])(?:(?<![ ]\d\d:\d\d-\d\d):)?
         (?P<minutes>00|30|45)(?!\d)
      |\ ?(?P<zone>{"|".join(_OFFSETS)})\b)?""",
    re.VERBOSE,
)
_OPENS_FIELD = regex(
    r"(?:^|[|·ㅣ]|(?:[가-힣]{2} ?(?:일|일자|일시|시간)|날짜|일자|일시|입력|등록|작성|승인|수정"
    r"|date|posted|published|updated)(?: on)?)\W*$",
    re.IGNORECASE,
)
_CLOSES_FIELD = regex(r"[ )\]]*(?:$|[|·ㅣ]|조회|작성자|hits?\b|views?\b)", re.IGNORECASE)
_UNTIL = regex(r" ?(?:[~∼～〜]|부터|까지)")
_DASH = regex(r" ?[-–] ?")


class Found(NamedTuple):
    value: str | None
    """ISO 8601. None when it is too vague to name a day: "2개월 전"."""
    start: int
    end: int
    period: bool = False
    """It opens or closes a span of time, so it is not when something was posted."""


def find_date(text: str, now: datetime, zone: str) -> str | None:
    """The first date in a text: a date alone, or a time with the zone's offset."""
    return next((found.value for found in find_dates(collapsed(text), now, zone)), None)


def find_dates(text: str, now: datetime, zone: str) -> list[Found]:
    """Every date in a text whose white space is collapsed.

    A spelling that could be something else ("11.12", "08:55", "오늘") counts only as a field of its own,
    with or without a label, or when a day has a time.
    """
    dates = list(_scan(text, now, ZoneInfo(zone)))
    dashed = set()
    for first, second in pairwise(dates):
        if _DASH.fullmatch(text, first.end, second.start):
            dashed |= {first, second}
    return [
        found._replace(period=True) if found in dashed or _is_bound(text, found) else found for found in dates
    ]


def _is_bound(text: str, found: Found) -> bool:
    """Whether "~", "부터" or "까지" stands next to it."""
    return bool(_UNTIL.match(text, found.end) or _UNTIL.search(text, max(0, found.start - 2), found.start))


def _scan(text: str, now: datetime, zone: tzinfo) -> Iterator[Found]:
    end = 0
    for day in _DAY.finditer(text):
        if day.start() < end:
            continue
        end = (_WEEKDAY.match(text, day.end()) or day).end()
        clock = _TIME.match(text, end)
        end = clock.end() if clock else end
        unsure = not day[0] or (not clock and (day["m6"] or day["y7"] or day["word"] or _yearless(day)))
        if unsure and not _is_field(text, day.start(), end):
            continue
        try:
            if day[0] or clock:
                yield Found(_value(day, clock, now.astimezone(zone)), day.start(), end)
        except (ValueError, OverflowError, KeyError):
            continue


def _is_field(text: str, start: int, end: int) -> bool:
    return bool(_CLOSES_FIELD.match(text, end) and _OPENS_FIELD.search(text, max(0, start - 40), start))


def _yearless(day: re.Match[str]) -> bool:
    return bool(day["m5"] and not day["y5"])


def _value(day: re.Match[str], clock: re.Match[str] | None, now: datetime) -> str | None:
    if day["unit"]:
        unit = _SECONDS[day["unit"].lower()]
        then = now - timedelta(seconds=unit * (int(day["count"]) if day["count"].isdigit() else 1))
        if unit < _SECONDS["day"]:
            return then.isoformat(timespec="seconds")
        return then.date().isoformat() if unit == _SECONDS["day"] else None
    if day["word"] and day["word"].lower() not in _DAYS_AGO:
        return now.isoformat(timespec="seconds")
    if digits := day["clock"]:
        clock = _TIME.match(f"{digits[:2]}:{digits[2:]}")
    if not clock:
        return _day(day, now.date()).isoformat()
    moment = datetime.combine(_day(day, now.date()), _time(clock), _zone(clock) or now.tzinfo)
    if not day[0] and moment > now + timedelta(minutes=10):
        moment -= timedelta(days=1)
    return moment.astimezone(now.tzinfo).isoformat()


def _day(found: re.Match[str], today: date) -> date:
    """The groups `y1`, `m1`, `d1`, `y2` and so on hold the year, month and day of each spelling."""
    parts = {name[0]: value for name, value in found.groupdict().items() if value and name[-1].isdigit()}
    if not parts:
        return today - timedelta(_DAYS_AGO.get(found[0].lower(), 0))
    if found["by"]:
        day_first = found["by"] == "." or int(found["a"]) > 12
        parts["d"], parts["m"] = found.group("a", "b") if day_first else found.group("b", "a")
    if found["reiwa"]:
        parts["y"] = str(2018 + int(found["reiwa"]))
    month, day = _month(parts["m"]), int(parts["d"])
    if "y" not in parts:
        tomorrow = today + timedelta(1)
        is_ahead = (month, day) > (tomorrow.month, tomorrow.day)
        return date(tomorrow.year - 1 if is_ahead else tomorrow.year, month, day)
    year = int(parts["y"])
    if year < 100:
        year += 2000 if year <= today.year % 100 + 10 else 1900
    return date(year, month, day)


def _month(text: str) -> int:
    if text.isdigit():
        return int(text)
    return next(n for n, names in enumerate(_MONTHS, 1) if re.fullmatch(names, text, re.IGNORECASE))


def _time(clock: re.Match[str]) -> time:
    hour = int(clock["hour"])
    if half := clock["before"] or clock["after"]:
        is_afternoon = half in ("오후", "PM", "P", "p") or hour > 12
        hour = hour % 12 + (12 if is_afternoon else 0)
    return time(hour, int(clock["minute"] or clock["bun"] or 0), int(clock["second"] or 0))


def _zone(clock: re.Match[str]) -> tzinfo | None:
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"]))
        return timezone(-offset if clock["sign"] == "-" else offset)
    return timezone(timedelta(hours=_OFFSETS[clock["zone"]])) if clock["zone"] else None
