"""Time that passed: ages, countdowns, clocks and stamps. A deadline is none of these."""

import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from webwatch.changes.noise import labels, masks
from webwatch.changes.noise.hunks import Hunk, alike_without, bare
from webwatch.changes.noise.masks import AGE, Steady
from webwatch.changes.noise.words import DATE, DEADLINE
from webwatch.pages.dates import find_date
from webwatch.pages.elements import names, spelt_out
from webwatch.pages.lazy import regex
from webwatch.pages.page import Page

STAMP = "the time of the last update"

_RELATIVE = (
    r"\b(?:today|yesterday|(?:this|last) (?:week|month)|heute|(?:vor)?gestern|aujourd'hui|hier|hoy|ayer|oggi"
    r"|ieri|hoje|ontem|сегодня|вчера)\b"
    rf"|오늘|어제|그제|今日|昨日|今天|昨天|{AGE}"
)
_WEEKDAY = (
    r"\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|(?:mon|diens|donners|frei|sams"
    r"|sonn)tag"
    r"|mittwoch|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche|lunes|martes|miércoles|jueves|viernes|sábado"
    r"|domingo)\b|[월화수목금토일]요일|[(（][월화수목금토일月火水木金土日][)）]|[月火水木金土日]曜日|星期."
)
_CLOCK = (
    r"(?:(?:오전|오후|午前|午後|\bat|\bum|\bà) ?)?(?:(?:(?<=\d)t)?\d\d?:\d\d(?::\d\d(?:\.\d+)?)?"
    r"|\d\d?\.\d\d(?= uhr)"
    r"|\d\d?h\d\d|\d\d? ?[시時](?!간)(?: ?\d\d? ?[분分])?(?: ?\d\d? ?[초秒])?|\d\d?(?= ?[ap]\.?m\b))"
    r"(?: ?(?:[ap]\.?m\b\.?|uhr|น\.))?(?: ?(?:utc|gmt|[a-z]{1,2}[sd]t|ce?t|[ep]t|z)\b)?(?:\+\d\d:?\d\d)?"
)
_MOMENT = rf"(?:{DATE}|{_CLOCK}|{_WEEKDAY}|{_RELATIVE}|(?<![\d.,$])[01]\d[-./][0-3]\d(?![\d,]))"
_TIMES = regex(rf"{_MOMENT}(?:[ ,./|–-]*{_MOMENT})*\.?")
_RELATIVES = regex(_RELATIVE)
_STAMPED = regex(
    r"(?:updated?|modified|refreshed|generated|rendered|retrieved|accessed|checked|reviewed|cached|printed"
    r"|as (?:of|at)"
    r"|(?:current|server|local) (?:time|date)|time now|it is (?:now|currently)|\bstand|aktualisier\w+"
    r"|mise? à jour"
    r"|actuali[zs]\w+|aggiorna\w+|обновлено|업데이트|갱신|수정|현재|기준|조회|접속|출력|更新)"
    r" ?(?:일[시자]?|시[각간]|날짜|日時?|时间|on|am|le|el)?\W{0,4}\0"
    r"|\0\W{0,3}(?:기준|현재|갱신|업데이트|現在|時点|更新)\W*$"
)
_POSTED = regex(r"(?:\W|posted|published|added|updated|on|am|등록일?|작성일?|입력|by .*)*")
_COUNTDOWN = regex(
    r"\bd ?[-+] ?(?:\d+|day)\b|오늘 ?마감|내일 ?마감"
    r"|(?:\d+ ?(?:일|시간|분|초) ?|\d+:\d\d:\d\d ?)+(?:남음|남았\w+|후 ?(?:마감|종료))"
    r"|(?:마감|종료)(?:까지)? ?(?:\d+ ?(?:일|시간|분|초) ?)+전?$|(?:あと|残り|还剩|剩余) ?\d+ ?(?:日|天|時間)"
    r"|(?:\d+ ?(?:d|h|m|s|days?|hours?|hrs?|min\w*|sec\w*)\b,? ?)+(?:left|remaining|to go)"
    r"|\b(?:(?:ends?|closes|closing|starts?|expires) in|noch|dans|quedan) (?:\d+ ?"
    r"(?:d|h|m|s|days?|hours?|min\w*|se[ck]\w*|tage?n?|stunden?|jours?|días?)\b,? ?)+"
)
_SECONDS = (("d일日天tj", 86400), ("h시時", 3600), ("m분", 60))


def shape(steady: Steady) -> str:
    """The letters that stay when time passes and numbers move: equal for two versions of one object."""
    text = " ".join(steady.texts).lower()
    return re.sub(r"[\W\d]+", "", _TIMES.sub("", _COUNTDOWN.sub("", text)) if len(text) < 400 else text)


def aged(hunk: Hunk) -> str:
    """A post's time is spelt anew as it ages. A countdown runs down: only an extension sets it back."""
    before, after = hunk.before, hunk.after
    if len(before) > masks.MAX_PHRASE:
        return ""
    if alike_without(_COUNTDOWN, before, after) and not after.endswith("."):
        was, now = _COUNTDOWN.search(before), _COUNTDOWN.search(after)
        return "" if was and now and _left(now[0]) > _left(was[0]) else "a countdown"
    if hunk.respelt and not DEADLINE.search(hunk.context):
        return masks.RELATIVE
    relative = _RELATIVES.findall(before) not in ([], _RELATIVES.findall(after))
    recent = ":" in before and ":" not in after and labels.in_post_item(hunk.node)
    if (relative or recent) and alike_without(_TIMES, before, after):
        alone = AGE in before or _POSTED.fullmatch(_TIMES.sub("", before))
        return masks.RELATIVE if alone and not DEADLINE.search(hunk.context) else ""
    return ""


def _left(countdown: str) -> int:
    """In seconds."""
    total = 86400 * countdown.startswith("내일")
    countdown = re.sub(r"(\d+):(\d\d):(\d\d)", r"\1h \2m \3s ", countdown)
    for number, unit in re.findall(r"(\d{1,9}) ?(st|\w?)", countdown):
        seconds = next((seconds for letters, seconds in _SECONDS if unit[:1] in letters), 1)
        total += int(number) * (3600 if unit == "st" else seconds)
    return -total if "+" in countdown else total


def ticked(hunk: Hunk, old: Page, new: Page) -> str:
    """A clock, today's date, or a time that says when the page was made."""
    if len(hunk.before) > 400 or not alike_without(_TIMES, hunk.before, hunk.after):
        return ""
    before, after = (_unstamped(hunk, text) for text in hunk[:2])
    if before == after:
        return STAMP
    if DEADLINE.search(f"{hunk.context} {hunk.after} {hunk.following[:6]}"):
        return ""
    if len(bare(_TIMES.sub("", hunk.after))) > 12 or len(_TIMES.findall(hunk.after)) != 1:
        return ""
    named = re.search(
        r"\b(?:clock|today|now|(?:current|server) ?(?:date|time))\b", spelt_out(names(hunk.node))
    )
    ticking = re.search(r"\d:\d\d:(?!00|59)\d\d", hunk.after) and not labels.in_post_item(hunk.node)
    current = _is_now(hunk.after, new) and _day(hunk.before, old)[:10] <= _day("today", old)
    return "a clock or today's date" if named or ticking or current else ""


def _unstamped(hunk: Hunk, text: str) -> str:
    """The text in its context, without the times that a label marks as stamps."""
    line = f"{hunk.context} {text} {hunk.following if len(hunk.following) < 12 else ''}"
    times, marked = _TIMES.findall(line), _TIMES.sub("\0", line)
    stamps = {marked.count("\0", 0, found.end()) - 1 for found in _STAMPED.finditer(marked)}
    return "\0".join(time for n, time in enumerate(times) if n not in stamps)


def _day(text: str, page: Page) -> str:
    return find_date(text.upper(), page.now, page.site.timezone) or ""


def _is_now(text: str, page: Page) -> bool:
    """Whether it names the hour of the check or, with no hour, its day here or farther west."""
    now, found = page.now.astimezone(ZoneInfo(page.site.timezone)), _day(text, page)
    if found[11:]:
        return abs(datetime.fromisoformat(found) - now) < timedelta(hours=1)
    return found in (now.date().isoformat(), (now - timedelta(1)).date().isoformat())
