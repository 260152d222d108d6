"""How long ago something was, as in "3분 전", and how it is spelt anew as it ages."""

from selectolax.lexbor import LexborNode

from webwatch.changes.noise import labels, times
from webwatch.changes.noise.hunks import Hunk, alike_without
from webwatch.changes.noise.steady import AGE, MAX_PHRASE
from webwatch.changes.noise.words import DEADLINE
from webwatch.pages.elements import called
from webwatch.pages.lazy import regex

RELATIVE = "a relative time"

_UNIT = (
    r"(?:(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|w(?:ee)?k|mo(?:nth)?|y(?:ea)?r)s?|[smhdwy]"
    r"|se[kcg]\w*|minut\w+|std|stunden?|tag(?:en)?|wochen?|monat(?:en)?|jahr(?:en)?|heures?|jours?|semaines?"
    r"|mois|ans?|horas?|d[ií]as?|semanas?|m[eê]s(?:es|[ei])?|a[ñn]n?[oi]s?|or[ae]|giorn[oi]|settiman[ae]"
    r"|uur|dag(?:en)?|weken|секунд\w*|минут\w*|час\w*|д(?:ень|ня|ней)|недел\w+|месяц\w*|phút|giờ|ngày|menit"
    r"|jam|hari)"
)
_SPAN = rf"(?:(?:\d+\+?|an?|one|a few|eine[mr]|une?|uma?|una)\s*{_UNIT}\b\.?,?\s*(?:(?:and|und)\s)?){{1,3}}"
_ASIAN_SPAN = (
    r"(?:약 ?)?(?:\d+\s*(?:초|분|시간|일|주일?|개월|달|년"
    r"|秒|分钟?|時間|小[时時]|日|天|週間|周|[かヶ个]月|年)\s*)"
    r"{1,3}|방금 ?|조금 ?|하루 ?|이틀 ?|한 ?(?:시간|달) ?"
)
AGES = regex(
    rf"\b(?:(?:about|over|almost|less than)\s)?{_SPAN}(?:ago|fa|geleden|atrás|назад|trước|(?:yang )?lalu)\b"
    rf"|\b(?:vor|il y a|hace|há)\s+(?:etwa\s)?{_SPAN}|\b(?:just now|moments ago|gerade eben|à l'instant)\b"
    r"|\b\d+ [^\W\d]+ (?:temu|önce|sitten)\b|\b(?:för \d+ [^\W\d]+ sedan|(?:před|منذ) \d+ [^\W\d]+)\b"
    r"|\d+\s*(?:วินาที|นาที|ชั่วโมง|วัน|สัปดาห์|เดือน|ปี)\s*ที่(?:แล้ว|ผ่านมา)"
    rf"|(?P<or_before>{_ASIAN_SPAN})[전前](?! ?[^\W\d])|방금(?! ?\w)|たった今|刚刚"
)
"""A match with the group `or_before` may also mean so long before a deadline."""
MAY_BE_AGED = regex(
    r"ago|fa\b|geleden|atrás|назад|trước|lalu|vor\s|il y a|hace|há|now|eben|instant"
    r"|temu|önce|sitten|sedan|před|منذ|ที่|[전前今刚]|방금"
)
_BARE = regex(_SPAN)
_CLIPPED = regex(r"\W*(?P<span>\d\d? ?(?P<unit>[smhdw]|min|hr|std|초|분|시간|일))\W*")
_DATING = regex(r"\b(?:age|ago|timeago|timestamp|date|posted|published)\b")
_POSTED = regex(r"(?:\W|posted|published|added|updated|on|am|등록일?|작성일?|입력|by .*)*")


def is_marked(text: str, node: LexborNode) -> bool:
    """Whether a span such as "3h" is marked as when something happened, and so is no duration."""
    if not _BARE.fullmatch(text):
        return False
    timed = node.tag == "time" and not node.attrs.sget("datetime").startswith("P")
    return timed or bool(_DATING.search(called(node)))


def aged(hunk: Hunk) -> str:
    if len(hunk.before) > MAX_PHRASE or DEADLINE.search(hunk.context):
        return ""
    return RELATIVE if hunk.respelt or _grew(hunk) or _became_date(hunk) else ""


def _grew(hunk: Hunk) -> bool:
    """A span that nothing names grew, into a larger unit or beside a post's title: "5m" is now "2h"."""
    was, now = _CLIPPED.fullmatch(hunk.before), _CLIPPED.fullmatch(hunk.after)
    if not (was and now) or hunk.is_labelled or hunk.node.tag == "td":
        return False
    if times.seconds(now["span"]) <= times.seconds(was["span"]):
        return False
    return was["unit"] != now["unit"] or labels.in_post_item(hunk.node)


def _became_date(hunk: Hunk) -> bool:
    """An age, "today" or a post's time of day gave way to another word or to a date."""
    before, after = hunk.before, hunk.after
    relative = times.RELATIVES.findall(before) not in ([], times.RELATIVES.findall(after))
    recent = ":" in before and ":" not in after and labels.in_post_item(hunk.node)
    if not (relative or recent) or not alike_without(times.TIMES, before, after):
        return False
    return AGE in before or bool(_POSTED.fullmatch(times.TIMES.sub("", before)))
