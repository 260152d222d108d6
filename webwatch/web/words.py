"""The page's two languages. Texts are written in English, and `korean.toml` gives each its Korean."""

import re
import tomllib
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from importlib.resources import files
from typing import Any
from zoneinfo import ZoneInfo

LANGUAGES = ("en", "ko")
_SPANS = ((86400, "{count} day|{count} days"), (3600, "{count} hour|{count} hours"), (60, "{count} min"))


@cache
def korean() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("korean.toml").read_text("utf-8"))


def language_of(chosen: str, accepted: str) -> str:
    """The reader's own choice, else the first of ours that the browser lists."""
    offered = [chosen, *re.findall(r"(?:^|,)\s*([a-z]+)", accepted.lower())]
    return next((language for language in offered if language in LANGUAGES), "en")


@dataclass(frozen=True)
class Words:
    """Texts and times for one reader at one moment."""

    language: str
    zone: ZoneInfo
    now: float

    def __call__(self, text: str, /, **values: Any) -> str:
        """`one|many` chooses by `count`."""
        text = korean()["texts"].get(text, text) if self.language == "ko" else text
        if not values:
            return text
        one, _, many = text.partition("|")
        count = values.get("count", 1)
        return (one if count == 1 else many or one).format(**values | {"count": f"{count:,}"})

    def cause(self, text: str) -> str:
        """Other packages say in English why something failed. A known cause gets its Korean above that."""
        if self.language != "ko" or text in korean()["texts"]:
            return self(text)
        return next((f"{said}\n{text}" for sign, said in korean()["causes"].items() if sign in text), text)

    def note(self, text: str) -> str:
        """What an import left out."""
        for pattern, said in korean()["notes"].items() if self.language == "ko" else ():
            text = re.sub(pattern, said, text)
        return text

    def subject(self, name: str) -> str:
        """The built-in subjects have Korean names."""
        return korean()["subjects"].get(name, name) if self.language == "en" else name

    @property
    def today(self) -> date:
        return self.local(self.now).date()

    def local(self, time: float | str) -> datetime:
        if isinstance(time, str):
            return datetime.fromisoformat(time).astimezone(self.zone)
        return datetime.fromtimestamp(time, self.zone)

    def seconds(self, time: datetime) -> float:
        """A time without a zone is in the reader's. One outside the years that can be stored is moved in."""
        return min(max(time.replace(tzinfo=time.tzinfo or self.zone).timestamp(), 0), 1e11)

    def moment(self, time: float | str) -> str:
        return f"{self.local(time):%Y-%m-%d %H:%M}"

    def day(self, day: date) -> str:
        today = self.today
        if (today - day).days in (0, 1):
            return self("Today") if day == today else self("Yesterday")
        if self.language == "ko":
            year = "" if day.year == today.year else f"{day.year}년 "
            return f"{year}{day.month}월 {day.day}일 {'월화수목금토일'[day.weekday()]}요일"
        return f"{day:%A}, {day.day} {day:%B}" + ("" if day.year == today.year else f" {day.year}")

    def relative(self, time: float | str) -> str:
        ahead = self.local(time).timestamp() - self.now
        for seconds, text in _SPANS:
            if abs(ahead) >= seconds:
                span = self(text, count=round(abs(ahead) / seconds))
                return self("in {span}", span=span) if ahead > 0 else self("{span} ago", span=span)
        return self("in a moment") if ahead > 0 else self("just now")
