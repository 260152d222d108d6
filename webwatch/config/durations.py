"""Lengths of time as users type them: `90m`, `1h30m`, `2 days`."""

import re

from webwatch.config.errors import quoted
from webwatch.model.base import WebwatchError

_UNITS = {
    name: size
    for size, names in {
        1: "s sec secs second seconds 초",
        60: "m min mins minute minutes 분",
        3600: "h hr hrs hour hours 시간",
        86400: "d day days 일",
        7 * 86400: "w week weeks 주",
        30 * 86400: "mo month months 개월",
        365 * 86400: "y year years 년",
    }.items()
    for name in names.split()
}
_PART = re.compile(r"(\d{1,9}(?:\.\d+)?)\s*([^\W\d]+)\s*")


class DurationError(WebwatchError, ValueError):
    """The text is not a length of time."""


def seconds(text: str) -> float:
    spelt = text.strip().lower()
    parts = _PART.findall(spelt)
    if not parts or _PART.sub("", spelt) or any(unit not in _UNITS for _, unit in parts):
        raise DurationError(
            f'{quoted(text)} is not a length of time; write a number and a unit, as in "90m", "6h" or "30d"'
        )
    return sum(float(number) * _UNITS[unit] for number, unit in parts)
