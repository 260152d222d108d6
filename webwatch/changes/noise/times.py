"""Time that passed: countdowns, clocks and stamps. A deadline is none of these."""

import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from webwatch.changes.noise import labels
from webwatch.changes.noise.hunks import Hunk, alike_without, residue
from webwatch.changes.noise.steady import AGE, MAX_PHRASE, Steady
from webwatch.changes.noise.words import DATE, DEADLINE
from webwatch.pages.elements import called
from webwatch.pages.lazy import regex
from webwatch.pages.page import Page

STAMP = "the time of the last update"
COUNTDOWN = "a countdown"

_RELATIVE = (
    r"\b(?:today|yesterday|(?:this|last) (?:week|month)|heute|(?:vor)?gestern|aujourd'hui|hier|hoy|ayer|oggi"
    r"|ieri|hoje|ontem|сегодня|вчера)\b"
    rf"|오늘|어제|그제|今日|昨日|今天|昨天|{AGE}"
)
_WEEKDAY = (
    r"\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?"
    r"|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche"
    r"|lunes|martes|miércoles|jueves|viernes|sábado|domingo)\b"
    r"|[월화수목금토일]요일|[(（][월화수목금토일月火水木金土日][)）]|[月火水木金土日]曜日|星期."
)
_CLOCK = (
    r"(?:(?:오전|오후|午前|午後|\bat|\bum|\bà) ?)?"
    r"(?:(?:(?<=\d)t)?\d\d?:\d\d(?::\d\d(?:\.\d+)?)?|\d\d?\.\d\d(?= uhr)"
    r"|\d\d?h\d\d|\d\d? ?[시時](?!간)(?: ?\d\d? ?[분分])?(?: ?\d\d? ?[초秒])?|\d\d?(?= ?[ap]\.?m\b))"
    r"(?: ?(?:[ap]\.?m\b\.?|uhr|น\.))?(?: ?(?:utc|gmt|[a-z]{1,2}[sd]t|ce?t|[ep]t|z)\b(?: 20\d\d\b)?)?"
    r"(?:\+\d\d:?\d\d)?"
)
_MOMENT = rf"(?:{DATE}|{_CLOCK}|{_WEEKDAY}|{_RELATIVE}|(?<![\d.,$])[01]\d[-./][0-3]\d(?![\d,]))"
TIMES = regex(rf"{_MOMENT}(?:[ ,./|–-]*{_MOMENT})*\.?")
RELATIVES = regex(_RELATIVE)
_STAMPED = regex(
    r"(?:updated?|modified|edited|refreshed|generated|rendered|retrieved|accessed|checked|reviewed|cached"
    r"|printed|last (?:sync|buil[dt]|chang|publish)\w*|as (?:of|at)|(?:current|server|local) (?:time|date)"
    r"|time now(?: is)?|it is (?:now|currently)|\bstand|aktualisier\w+|zuletzt \w+|letzte änderung"
    r"|mise? à jour|dernière modification|actuali[zs]\w+|aggiorna\w+|обновлено"
    r"|업데이트|갱신|수정|편집|현재|기준|조회|접속|출력|更新)"
    r" ?(?:일[시자]?|시[각간]|날짜|日時?|时间|on|am|le|el)?\W{0,4}\0"
    r"|\0\W{0,3}(?:기준|현재|갱신|업데이트|現在|時点|更新)\W*$"
)
_COUNTDOWN = regex(
    r"\bd ?[-+] ?(?:\d+|day)\b|오늘 ?마감|내일 ?마감"
    r"|(?:\d+ ?(?:일|시간|분|초) ?|\d+:\d\d:\d\d ?)+(?:남음|남았\w+|후 ?(?:마감|종료))"
    r"|(?:마감|종료)(?:까지)? ?(?:\d+ ?(?:일|시간|분|초) ?)+전?$|(?:あと|残り|还剩|剩余) ?\d+ ?(?:日|天|時間)"
    r"|(?:\d+ ?(?:d|h|m|s|days?|hours?|hrs?|min\w*|sec\w*)\b,? ?)+(?:left|remaining|to go)"
    r"|^\d+ days? (?:until|till)\b"
    r"|\b(?:(?:ends?|closes|closing|starts?|expires) in|noch|dans|quedan) (?:\d+ ?"
    r"(?:d|h|m|s|days?|hours?|min\w*|se[ck]\w*|tage?n?|stunden?|jours?|días?)\b,? ?)+"
)
_VISA = regex(r"비자|체류|visa")
_OCCASION = regex(
    r"휴[관무강]|면접|시험|행사|개최|발표|교육|공연|일시|\b(?:closed|exam|event|interview|meeting)\b"
)
_CLOCK_NAME = regex(r"\b(?:clock|today|now|(?:current|server) ?(?:date|time))\b")
_UNITS = (
    (("st", "h", "시", "時"), 3600),
    (("d", "t", "j", "일", "日", "天"), 86400),
    (("m", "분"), 60),
    (("w",), 604800),
)


def shape(steady: Steady) -> str:
    """The letters that stay when time passes and numbers move: equal for two versions of one object."""
    text = " ".join(steady.texts).lower()
    return re.sub(r"[\W\d]+", "", TIMES.sub("", _COUNTDOWN.sub("", text)) if len(text) < 400 else text)


def counted_down(hunk: Hunk) -> str:
    """A countdown runs down: only an extension sets it back."""
    before, after = hunk.before, hunk.after
    if len(before) > MAX_PHRASE or after.endswith(".") or not alike_without(_COUNTDOWN, before, after):
        return ""
    was, now = _COUNTDOWN.search(before), _COUNTDOWN.search(after)
    if was and now and seconds(now[0]) > seconds(was[0]):
        return ""
    return "" if _VISA.search(hunk.line(after)) and not labels.in_post_item(hunk.node) else COUNTDOWN


def is_plain_countdown(before: str, after: str) -> bool:
    """Whether both texts are a countdown in words and no more, and it ran down. "D-2" may be a visa."""
    in_words = all(_COUNTDOWN.fullmatch(text) and not text.startswith("d") for text in (before, after))
    return in_words and seconds(after) <= seconds(before)


def seconds(span: str) -> int:
    """The length of a span of time or a countdown. A number with no unit is of days, and "D+3" is past."""
    total = 86400 if span.startswith("내일") else 0
    span = re.sub(r"(\d+):(\d\d):(\d\d)", r"\1h \2m \3s ", span)
    for number, unit in re.findall(r"(\d{1,9})\s*([^\W\d]*)", span):
        length = next((length for starts, length in _UNITS if (unit or "d").startswith(starts)), 1)
        total += int(number) * length
    return -total if "+" in span else total


def ticked(hunk: Hunk, old: Page, new: Page) -> str:
    """A clock, today's date, or a time that says when the page was made."""
    if len(hunk.before) > 400 or not alike_without(TIMES, hunk.before, hunk.after):
        return ""
    if _unstamped(hunk, hunk.before) == _unstamped(hunk, hunk.after):
        return STAMP
    line = f"{hunk.context} {hunk.after} {hunk.following[:6]}"
    if DEADLINE.search(line) or _OCCASION.search(line):
        return ""
    if len(residue(TIMES, hunk.after)) > 12 or len(TIMES.findall(hunk.after)) != 1:
        return ""
    named = _CLOCK_NAME.search(called(hunk.node))
    ticking = re.search(r"\d:\d\d:(?!00|59)\d\d", hunk.after) and not labels.in_post_item(hunk.node)
    current = is_now(hunk.after, new) and _day(hunk.before, old)[:10] <= _day("today", old)
    return "a clock or today's date" if named or ticking or current else ""


def _unstamped(hunk: Hunk, text: str) -> str:
    """The text in its context, without the times that a label marks as stamps."""
    line = f"{hunk.context} {text} {hunk.following if len(hunk.following) < 12 else ''}"
    times, marked = TIMES.findall(line), TIMES.sub("\0", line)
    stamps = {marked.count("\0", 0, found.end()) - 1 for found in _STAMPED.finditer(marked)}
    return "\0".join(time for n, time in enumerate(times) if n not in stamps)


def _day(text: str, page: Page) -> str:
    return page.date(text.upper()) or ""


def is_now(text: str, page: Page) -> bool:
    """Whether it names the hour of the check or, with no hour, its day here or farther west."""
    now, found = page.now.astimezone(ZoneInfo(page.site.timezone)), _day(text, page)
    if found[11:]:
        return abs(datetime.fromisoformat(found) - now) < timedelta(hours=1)
    return found in (now.date().isoformat(), (now - timedelta(1)).date().isoformat())
