"""Differences that are noise only when both versions are seen: time that passed, and counts that crept up."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import islice
from typing import NamedTuple
from zoneinfo import ZoneInfo

from selectolax.lexbor import LexborNode

from webwatch.changes.noise import labels, masks
from webwatch.changes.noise.masks import AGE, Steady
from webwatch.changes.noise.words import DATE, DEADLINE, MONEY, names, spelt_out
from webwatch.pages.dates import find_date
from webwatch.pages.markup import Markup
from webwatch.pages.tree.scope import lineage

STAMP = "the time of the last update"
MAX_PIECES = 200

_RELATIVE = (
    r"\b(?:today|yesterday|(?:this|last) (?:week|month)|heute|(?:vor)?gestern|aujourd'hui|hier|hoy|ayer|oggi|ieri|hoje|ontem|сегодня|вчера)\b"
    rf"|오늘|어제|그제|今日|昨日|今天|昨天|{AGE}"
)
_WEEKDAY = (
    r"\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|(?:mon|diens|donners|frei|sams|sonn)tag"
    r"|mittwoch|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche|lunes|martes|miércoles|jueves|viernes|sábado"
    r"|domingo)\b|[월화수목금토일]요일|[(（][월화수목금토일月火水木金土日][)）]|[月火水木金土日]曜日|星期."
)
_CLOCK = (
    r"(?:(?:오전|오후|午前|午後|\bat|\bum|\bà) ?)?(?:(?:(?<=\d)t)?\d\d?:\d\d(?::\d\d(?:\.\d+)?)?|\d\d?\.\d\d(?= uhr)"
    r"|\d\d?h\d\d|\d\d? ?[시時](?!간)(?: ?\d\d? ?[분分])?(?: ?\d\d? ?[초秒])?|\d\d?(?= ?[ap]\.?m\b))"
    r"(?: ?(?:[ap]\.?m\b\.?|uhr|น\.))?(?: ?(?:utc|gmt|[a-z]{1,2}[sd]t|ce?t|[ep]t|z)\b)?(?:\+\d\d:?\d\d)?"
)
_MOMENT = rf"(?:{DATE}|{_CLOCK}|{_WEEKDAY}|{_RELATIVE}|(?<![\d.,$])[01]\d[-./][0-3]\d(?![\d,]))"
_TIMES = re.compile(rf"{_MOMENT}(?:[ ,./|–-]*{_MOMENT})*\.?")
_RELATIVES = re.compile(_RELATIVE)
_STAMPED = re.compile(
    r"(?:updated?|modified|refreshed|generated|rendered|retrieved|accessed|checked|reviewed|cached|printed|as (?:of|at)"
    r"|(?:current|server|local) (?:time|date)|time now|it is (?:now|currently)|\bstand|aktualisier\w+|mise? à jour"
    r"|actuali[zs]\w+|aggiorna\w+|обновлено|업데이트|갱신|수정|현재|기준|조회|접속|출력|更新)"
    r" ?(?:일[시자]?|시[각간]|날짜|日時?|时间|on|am|le|el)?\W{0,4}\0|\0\W{0,3}(?:기준|현재|갱신|업데이트|現在|時点|更新)\W*$"
)
_POSTED = re.compile(r"(?:\W|posted|published|added|updated|on|am|등록일?|작성일?|입력|by .*)*")
_COUNTDOWN = re.compile(
    r"\bd ?[-+] ?(?:\d+|day)\b|오늘 ?마감|내일 ?마감|(?:\d+ ?(?:일|시간|분|초) ?)+(?:남음|남았\w+|후 ?(?:마감|종료))"
    r"|(?:마감|종료)(?:까지)? ?(?:\d+ ?(?:일|시간|분|초) ?)+전?$|(?:あと|残り|还剩|剩余) ?\d+ ?(?:日|天|時間)"
    r"|(?:\d+ ?(?:d|h|m|s|days?|hours?|hrs?|min\w*|sec\w*)\b,? ?)+(?:left|remaining|to go)"
    r"|\b(?:(?:ends?|closes|closing|starts?|expires) in|noch|dans|quedan) (?:\d+ ?"
    r"(?:d|h|m|s|days?|hours?|min\w*|se[ck]\w*|tage?n?|stunden?|jours?|días?)\b,? ?)+"
)
_SECONDS = (("d일日天tj", 86400), ("h시時", 3600), ("m분", 60))
_MACHINE = re.compile(
    r"(?:generated|rendered|loaded|created|executed|processed|took|(?:load|execution|render|response) time"
    r"|(?:실행|처리|로딩|소요) ?시간)\D{0,12}\d+[.,]?\d* ?(?:ms|s|sec\w*|초)(?![^\W\d])|\(\d+[.,]\d+ ?(?:sec\w*|초)\)"
    r"|\d+ (?:db |sql |database )?queries|memory(?: usage)?\W+[\d.]+ ?[km]i?b"
    r"|(?:(?:ray|request|trace|session|correlation) id|served by|server|node|build)\W{1,3}[a-z_.-]*\d[\w.-]*"
    r"|(?:your ip|접속 ?ip|ip address is)\D{0,14}[\d.:a-f]{7,}|(?:©|\(c\)|copyright)\D{0,12}(?:\d{4} ?[-–~] ?)?\d{4}"
    r"|\b\d\d? ?[-+×*] ?\d\d? ?= ?\??$"
)
_DEGREES = re.compile(r"-?\d+(?:[.,]\d)? ?(?:°|℃|℉)")
_SKY = re.compile(
    r"날씨|맑음|흐림|구름|미세먼지|weather|sunny|cloud|rain|snow|wetter|sonnig|wolk|regen|晴|曇"
)
_TYPOGRAPHY = str.maketrans("‘’‚“”„–—‐‑", "'''\"\"\"----")
_TOKEN = re.compile(r"(?=.*\d)[\w+/=.:-]{8,}", re.ASCII)
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_FIGURES = re.compile(r"\b(?:price|cost|fee|amount|stock|seats?|qty|quantity|cases|total|score|year|num)\b")


class _Hunk(NamedTuple):
    """Text that differs, in lower case, and what stands around it."""

    before: str
    after: str
    context: str
    following: str
    node: LexborNode
    respelt: bool
    """Both are the text of a `time` element with one and the same `datetime`."""


def shape(steady: Steady) -> str:
    """The letters that stay when time passes and numbers move: equal for two versions of one object."""
    text = " ".join(steady.texts).lower()
    return re.sub(r"[\W\d]+", "", _TIMES.sub("", _COUNTDOWN.sub("", text)) if len(text) < 400 else text)


def drift(old: Steady, new: Steady, columns: labels.Columns) -> str:
    """Why the difference between two texts is noise. Empty if any of it may be real."""
    if sorted(old.texts) == sorted(new.texts) and all(
        p.linked or len(p.text) == 1 for p in new.source.pieces
    ):
        return "links in another order"
    reason = ""
    for hunk in _hunks(old, new, columns):
        found = _aged(hunk) or _crept(hunk, columns) or _ticked(hunk, old.source.page, new.source.page)
        if not (found := found or _incidental(hunk)):
            return ""
        reason = STAMP if reason == STAMP else found
    return reason


def _hunks(old: Steady, new: Steady, columns: labels.Columns) -> Iterator[_Hunk]:
    before, after = old.texts, new.texts
    if len(before) == len(after):
        spans = [(n, n + 1, n, n + 1) for n in range(len(after))]
    elif max(len(before), len(after)) <= MAX_PIECES:
        spans = [code[1:] for code in SequenceMatcher(None, before, after, autojunk=False).get_opcodes()]
    else:
        spans = [(0, len(before), 0, len(after))]
    for a, b, c, d in spans:
        was, now = " ".join(before[a:b]).lower().strip(), " ".join(after[c:d]).lower().strip()
        if was != now or " ".join(before[a:b]).strip() != " ".join(after[c:d]).strip():
            side, start, end = (new, c, d) if d > c else (old, a, b)
            following = "".join(side.texts[end : end + 1]).lower()
            moments = {_moment(piece.node) for piece in old.source.pieces[a:b] + new.source.pieces[c:d]}
            respelt = len(moments) == 1 and "" not in moments and b > a and d > c
            node = side.source.pieces[start].node
            yield _Hunk(was, now, masks.context(side, start, columns), following, node, respelt)


def _moment(node: LexborNode) -> str:
    return next(
        (above.attrs.sget("datetime") for above in islice(lineage(node), 2) if above.tag == "time"), ""
    )


def _alike_without(pattern: re.Pattern[str], before: str, after: str) -> bool:
    return before != after and _bare(pattern.sub("", before)) == _bare(pattern.sub("", after))


def _bare(text: str) -> str:
    return re.sub(r"[\s()\[\]]", "", text)


def _aged(hunk: _Hunk) -> str:
    """A post's time is spelt anew as it gets older; a countdown runs down, and only an extension sets it back."""
    before, after = hunk.before, hunk.after
    if len(before) > masks.MAX_PHRASE:
        return ""
    if _alike_without(_COUNTDOWN, before, after):
        was, now = _COUNTDOWN.search(before), _COUNTDOWN.search(after)
        return "" if was and now and _left(now[0]) > _left(was[0]) else "a countdown"
    if hunk.respelt and not DEADLINE.search(hunk.context):
        return masks.RELATIVE
    relative = _RELATIVES.findall(before) not in ([], _RELATIVES.findall(after))
    recent = ":" in before and ":" not in after and labels.in_post_item(hunk.node)
    if (relative or recent) and _alike_without(_TIMES, before, after):
        alone = AGE in before or _POSTED.fullmatch(_TIMES.sub("", before))
        return masks.RELATIVE if alone and not DEADLINE.search(hunk.context) else ""
    return ""


def _left(countdown: str) -> int:
    """In seconds."""
    total = 86400 * countdown.startswith("내일")
    for number, unit in re.findall(r"(\d{1,9}) ?(st|\w?)", countdown):
        seconds = next((seconds for letters, seconds in _SECONDS if unit[:1] in letters), 1)
        total += int(number) * (3600 if unit == "st" else seconds)
    return -total if "+" in countdown else total


def _crept(hunk: _Hunk, columns: labels.Columns) -> str:
    """A whole number that nothing names, beside a post's title or on a button."""
    found = [re.fullmatch(r"([(\[]?)\+?(\d{1,9}|\d{1,3}(?:,\d{3})+|)[)\]]?", text) for text in hunk[:2]]
    if not (found[0] and found[1]) or MONEY.search(f"{hunk.context[-1:]}0{hunk.following[:4]}"):
        return ""
    was, now = (int(match[2].replace(",", "") or 0) for match in found if match)
    bracketed = bool(found[0][1] or found[1][1])
    if not bracketed and (
        columns.head(hunk.node)
        or (
            re.search(r"[:：]\s*$|[^\W\d]$", hunk.context[-2:])
            and len(hunk.context.split()[-1]) < 12
            and hunk.node.tag != "td"
        )
    ):
        return ""
    first = not hunk.context.strip() and labels.neighbour(hunk.node, "prev") is None and hunk.following
    if first and labels.in_post_item(hunk.node):
        return "a row number"
    if now < was or re.match(r"[%명석개건원]|(?:seats?|places?|left|cases)\b", hunk.following):
        return ""
    near = list(islice(lineage(hunk.node), 2))
    if not bracketed and any(_FIGURES.search(spelt_out(names(node))) for node in near):
        return ""
    on_button = any(node.tag == "button" and node.css_first("svg, i, img") for node in near)
    return "an unlabelled counter" if on_button or labels.in_post_item(hunk.node) else ""


def _ticked(hunk: _Hunk, old: Markup, new: Markup) -> str:
    """A clock, today's date, or a time that says when the page was made."""
    if len(hunk.before) > 400 or not _alike_without(_TIMES, hunk.before, hunk.after):
        return ""
    before, after = (_unstamped(hunk, text) for text in hunk[:2])
    if before == after:
        return STAMP
    if DEADLINE.search(f"{hunk.context} {hunk.after} {hunk.following[:6]}"):
        return ""
    if len(_bare(_TIMES.sub("", hunk.after))) > 12 or len(_TIMES.findall(hunk.after)) != 1:
        return ""
    named = re.search(
        r"\b(?:clock|today|now|(?:current|server) ?(?:date|time))\b", spelt_out(names(hunk.node))
    )
    ticking = re.search(r"\d:\d\d:(?!00|59)\d\d", hunk.after) and not labels.in_post_item(hunk.node)
    current = _is_now(hunk.after, new) and _day(hunk.before, old)[:10] <= _day("today", old)
    return "a clock or today's date" if named or ticking or current else ""


def _unstamped(hunk: _Hunk, text: str) -> str:
    """The text in its context, without the times that a label marks as stamps."""
    line = f"{hunk.context} {text} {hunk.following if len(hunk.following) < 12 else ''}"
    times, marked = _TIMES.findall(line), _TIMES.sub("\0", line)
    stamps = {marked.count("\0", 0, found.end()) - 1 for found in _STAMPED.finditer(marked)}
    return "\0".join(time for n, time in enumerate(times) if n not in stamps)


def _day(text: str, page: Markup) -> str:
    return find_date(text.upper(), page.now, page.site.timezone) or ""


def _is_now(text: str, page: Markup) -> bool:
    """Whether it names the day, and if it has one about the hour, of the check."""
    now = page.now.astimezone(ZoneInfo(page.site.timezone))
    found = _day(text, page)
    return found[:10] == now.date().isoformat() and (not found[11:] or abs(int(found[11:13]) - now.hour) <= 1)


def _incidental(hunk: _Hunk) -> str:
    before, after = (f"{hunk.context} {text} {hunk.following[:12]}" for text in hunk[:2])
    if hunk.before != hunk.after and hunk.before.translate(_TYPOGRAPHY) == hunk.after.translate(_TYPOGRAPHY):
        return "other quotation marks or dashes"
    if len(hunk.before) > 200:
        return ""
    if _alike_without(_MACHINE, before, after) or _alike_without(_MACHINE, hunk.before, hunk.after):
        return "a detail of how the page was served"
    if all(_DEGREES.search(text) and _SKY.search(text) and len(text) < 50 for text in (before, after)):
        return "the weather"
    if all(_TOKEN.fullmatch(text) for text in hunk[:2]) and _is_hidden(hunk.node):
        return "a hidden token"
    return ""


def _is_hidden(node: LexborNode) -> bool:
    attributes = node.attributes
    return "hidden" in attributes or bool(_HIDING.search(attributes.get("style") or ""))
