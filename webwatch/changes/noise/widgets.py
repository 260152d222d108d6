"""Small boxes that no name or heading gives away, known by what they say and hold.

Only what would otherwise be reported is looked at, so a quiet check pays nothing for them.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from webwatch.changes.noise import roles, times
from webwatch.changes.noise.places import Places
from webwatch.pages.elements import HEADINGS, lineage, neighbour, short_text
from webwatch.pages.lazy import regex
from webwatch.pages.text import collapsed
from webwatch.pages.tree.leaves import Object

MAX_WIDGET = 600

_COOKIES = regex(r"\bcookies\b|쿠키")
_CONSENT = regex(r"accept|agree|allow|got it|\bok\b|akzeptier|zustimm|동의|허용|확인")
_MAILING = regex(r"newsletter|subscribe|by e-?mail|inbox|mailing list|뉴스레터|소식지|구독")
_PROOF = regex(r"captcha|spam|are human|자동 ?(?:등록|입력|가입) ?방지|보안 ?문자|스팸")
_DEGREES = regex(r"\d ?[°℃℉]")
_SKY = regex(
    r"날씨|맑음|흐림|구름|미세먼지|晴|曇|weather|wetter|\b(?:sunny|cloud[sy]|rainy?|snowy?|sonnig|wolk|regen\b)"
)
_VISITS = regex(r"(?:(?:today|yesterday|total|all|max|오늘|어제|최대|전체)[\s:]*[\d,]+\s*명?[\s/|·]*){3,4}")
_TIMER = regex(
    r"(?:\D{0,20}(?:ends?|left|남은 ?시간|까지)\D{0,6}|(?=.*(?:\d ?s|초)))"
    r"(?:\d+ ?(?:d|days?|일|h|hrs?|hours?|시간|m|mins?|minutes?|분|s|secs?|seconds?|초)\b[ :]*){3,4}"
)


class _Box(NamedTuple):
    """An element around an object. Both texts are in lower case."""

    node: LexborNode
    text: str
    leaf: Object
    said: str


def reason(sides: list[tuple[Places, Object]]) -> str:
    """Why an object that came or went, or both versions of an edited one, belong to a widget."""
    for boxes in zip(*(_boxes(places, leaf) for places, leaf in sides), strict=False):
        if len(boxes) == 2 and _runs_down(boxes[0].text, boxes[1].text):
            return times.COUNTDOWN
        for role, shows in _WIDGETS:
            if all(shows(box) and role.covers(box.leaf) for box in boxes):
                return role.reason
    return ""


def _boxes(places: Places, leaf: Object) -> Iterator[_Box]:
    """From the object outwards, while they are a small part of what is watched."""
    said = leaf.text.lower()
    for node in lineage(leaf.node, 4):
        text = short_text(node, MAX_WIDGET)
        if text is None or node.mem_id in places.watched or not places.outweighs(len(text)):
            return
        yield _Box(node, collapsed(text.lower()), leaf, said)


def _runs_down(before: str, after: str) -> bool:
    timers = _TIMER.fullmatch(before) and _TIMER.fullmatch(after)
    return bool(timers) and times.seconds(after) < times.seconds(before)


def _asks_consent(box: _Box) -> bool:
    own = _COOKIES.search(box.said) or (box.leaf.node.tag == "button" and _COOKIES.search(box.text))
    return bool(own) and any(_CONSENT.search(button.text().lower()) for button in box.node.css("button"))


def _asks_address(box: _Box) -> bool:
    return bool(_MAILING.search(box.said) and box.node.css_first("input[type=email], input[name*=mail i]"))


def _asks_proof(box: _Box) -> bool:
    return len(box.text) < 80 and bool(_PROOF.search(box.text) and box.node.css_first("input"))


def _shows_weather(box: _Box) -> bool:
    if len(box.text) >= 50 or not _DEGREES.search(box.text):
        return False
    return bool(_SKY.search((box.node.html or "").lower()))


def _counts_visits(box: _Box) -> bool:
    """Today's, yesterday's and all, with no heading to say that they are of something else."""
    if not _VISITS.fullmatch(box.text):
        return False
    before = neighbour(box.node, "prev")
    return before is None or before.tag not in HEADINGS


_WIDGETS: tuple[tuple[roles.Role, Callable[[_Box], bool]], ...] = (
    (roles.COOKIES, _asks_consent),
    (roles.SIGN_UP, _asks_address),
    (roles.SPAM_TRAP, _asks_proof),
    (roles.WEATHER, _shows_weather),
    (roles.VISITORS, _counts_visits),
)
