"""Which of a row's dates, if any, is the day it was posted."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from webwatch.pages.dates import MAY_BE_DATED, find_date, find_dates
from webwatch.pages.lists.heads import POSTED, Heads
from webwatch.pages.lists.lines import Line
from webwatch.pages.markup import Markup

_NOT_POSTED = re.compile(
    r"기간|마감|종료|기한|접수|신청|모집|개찰|행사|deadline|due\b|clos|until|period", re.I
)
_STATUS = re.compile(r"(?:접수|모집|신청|행사)? ?(?:중|예정|마감|종료|완료)|closed", re.IGNORECASE)
_CALENDAR_LEAF = re.compile(
    r"(?P<day>\d\d?) (?P<month>20\d\d[-./] ?\d\d?)\.?|(20\d\d[-./]\d\d?|20\d\d)\.? (\d[\d./-]*)"
)


def posting_date(
    markup: Markup, row: LexborNode, title: str, lines: list[Line], heads: Heads
) -> tuple[bool, str | None]:
    """Whether the row shows any date beside its title, and the likeliest to be the posting date."""
    now, zone = markup.now, markup.site.timezone
    ranked = list(_ranked(markup, lines, heads))
    stamp = row.css_first("time[datetime]")
    if stamp and (exact := find_date(stamp.attrs.get("datetime") or "", now, zone)):
        ranked.append((5, exact))
    dated = bool(ranked)
    if len(title) < 30 and MAY_BE_DATED.search(title):
        whole = [each for each in find_dates(title, now, zone) if each.end - each.start >= len(title) - 6]
        ranked += [(3, each.value) for each in whole]
    usable = [(rank, value) for rank, value in ranked if value]
    return dated, max(usable, key=lambda pair: pair[0])[1] if usable else None


def _ranked(markup: Markup, lines: list[Line], heads: Heads) -> Iterator[tuple[int, str | None]]:
    """Each date with its claim. A deadline, or the end of a period, has no value."""
    texts = ["", *(line.text for line in lines), ""]
    for line, before, after in zip(lines, texts, texts[2:], strict=False):
        text = line.text
        leaf = _CALENDAR_LEAF.fullmatch(f"{text} {after}") if len(text) < 10 else None
        if leaf and (line.role == "date" or leaf["day"]):
            text = f"{leaf['month'] or leaf[3]}.{leaf['day'] or leaf[4]}"
        if len(text) > 80 or not MAY_BE_DATED.search(text):
            continue
        found = find_dates(text, markup.now, markup.site.timezone)
        if len(text) - sum(each.end - each.start for each in found) > 40:
            continue
        beside = before if len(before) < 8 and not _STATUS.fullmatch(before) else ""
        for start, each in zip([0, *(each.end for each in found)], found, strict=False):
            label = heads.names.get(line.cell) or text[start : each.start].strip()[-12:] or beside
            refused = (
                each.period or before.endswith("~") or after.startswith("~") or _NOT_POSTED.search(label)
            )
            rank = 4 * bool(POSTED.search(label)) + 2 * (each.end - each.start > 7) + (line.role == "date")
            yield rank, None if refused else each.value
