"""Which of a row's dates, if any, is the day it was posted."""

import re
from collections.abc import Iterator
from itertools import groupby

from selectolax.lexbor import LexborNode

from webwatch.pages.dates import MAY_BE_DATED, find_dates
from webwatch.pages.lists.heads import Heads
from webwatch.pages.lists.lines import Line
from webwatch.pages.markup import Markup
from webwatch.pages.text import collapsed
from webwatch.pages.words import NOT_POSTED, POSTED_COLUMN

_ON_SHOW = re.compile(r"게[시재] ?기간")
"""The one period that starts on the day of posting."""
_STATUS = re.compile(r"(?:접수|모집|신청|행사)? ?(?:중|예정|마감|종료|완료)|closed", re.IGNORECASE)
_PIECE = re.compile(r"[\d./ -]{1,11}|[A-Za-z]{3}\.?")
_DAY_FIRST = re.compile(r"(\d\d?) (20\d\d[-./] ?\d\d?)\.?")
_LOOSE = re.compile(r"(?:(20\d\d|\d\d)(?:\D+|(?=\d{4}$)))?(\d\d?)(?:\D+|(?<=\d{4}))(\d\d?)\.?")


def posting_date(
    markup: Markup, row: LexborNode, title: str, lines: list[Line], heads: Heads
) -> tuple[bool, str | None]:
    """Whether the row shows any date beside its title, and the likeliest to be the posting date.

    Of dates with an equal claim it is the earliest, since deadlines, events and edits all come later.
    """
    ranked = list(_ranked(markup, _fields(lines, heads), heads))
    stamp = row.css_first("time[datetime]")
    if stamp and (exact := markup.date(stamp.attrs.sget("datetime"))):
        ranked.append((5, exact))
    dated = bool(ranked)
    if len(title) < 30 and MAY_BE_DATED.search(title):
        found = find_dates(title, markup.now, markup.site.timezone)
        ranked += [(3, each.value) for each in found if each.end - each.start >= len(title) - 6]
    usable = [(rank, value) for rank, value in ranked if value]
    return dated, min(usable, key=lambda pair: (-pair[0], pair[1][:10]))[1] if usable else None


def _fields(lines: list[Line], heads: Heads) -> list[tuple[Line, str]]:
    """The row's texts, parted at bars. A date in pieces, as on a calendar's leaf, is put together."""
    fields = []
    for (_, are_pieces), group in groupby(lines, lambda line: (line.cell, bool(_PIECE.fullmatch(line.text)))):
        first, *others = group
        is_date = first.role == "date" or first.cell == heads.posted
        if are_pieces and (whole := _put_together([first, *others], is_date)):
            fields.append((first, whole))
            continue
        for line in (first, *others):
            text = line.text if len(line.parts) == 1 else collapsed(" ".join(line.parts))
            fields += [(line, part.strip()) for part in text.split("|")]
    return fields


def _put_together(pieces: list[Line], is_date: bool) -> str:
    """Where the markup says that it is a date, any spelling will do: 3/5, 260305, 2026 03 05."""
    text = " ".join(piece.text for piece in pieces)
    if found := _DAY_FIRST.fullmatch(text):
        return f"{found[2]}.{found[1]}"
    if is_date and (found := _LOOSE.fullmatch(text)):
        return ".".join(number.zfill(2) for number in found.groups() if number)
    return text if is_date and len(pieces) == 3 else ""


def _ranked(markup: Markup, fields: list[tuple[Line, str]], heads: Heads) -> Iterator[tuple[int, str | None]]:
    """Each date with its claim. A deadline, or the end of a period, has no value."""
    texts = ["", *(text for _, text in fields), ""]
    for (line, text), before, after in zip(fields, texts, texts[2:], strict=False):
        if len(text) > 80 or not MAY_BE_DATED.search(text):
            continue
        found = find_dates(text, markup.now, markup.site.timezone)
        if len(text) - sum(each.end - each.start for each in found) > 40:
            continue
        head = re.split("[/(]", heads.names.get(line.cell, ""))[0]
        beside = before if len(before) < 8 and not _STATUS.fullmatch(before) else ""
        for start, each in zip([0, *(each.end for each in found)], found, strict=False):
            label = head or text[start : each.start].strip()[-12:] or beside
            spans = each.period or before.endswith("~") or after.startswith("~")
            refused = (spans or NOT_POSTED.search(label)) and not _ON_SHOW.search(label)
            claims = (
                (4, POSTED_COLUMN.search(label)),
                (2, each.end - each.start > 7),
                (1, line.role == "date"),
            )
            rank = sum(claim for claim, holds in claims if holds)
            yield rank, None if refused else each.value
