"""A row's title: whole, and without badges."""

import re

from selectolax.lexbor import LexborNode

from webwatch.pages.lists.lines import Line
from webwatch.pages.text import collapsed, width

_MARK = re.compile(
    r"\W*(?:new|n|hot|h|새 ?글|신규|새로운 ?글|비밀글|첨부 ?파일(?: ?있음)?|파일 ?첨부|인기글?"
    r"|(?:일반|전체)? ?공지|D ?[-+] ?(?:\d+|day)"
    r"|새 ?창.{0,8}|제목|댓글 ?\d*개?|[\[(+]\d+[\])]?)\W*",
    re.IGNORECASE,
)
_NO_WORDS = re.compile(r"(?:\D{0,6}\d{2,4}[-./]\d\d?[-./]\d\d?)?[\W\d]*")
_DATE_PART = re.compile(r"\W*\d{2,4}[-./]\d\d[-./]\d\d[\W\d]*")
_INVITATION = re.compile(
    r"\W*(?:(?:자세히|상세|더|내용|본문|원문) ?보기|바로 ?가기|보기|다운로드"
    r"|(?:read|view|learn) more|more|view|details?|download)\W*",
    re.IGNORECASE,
)
_CUT = re.compile(r" ?(?:(?<!\.)\.{2,}|…|⋯|·{3})$")
_HINT = re.compile(
    r"[ ,:-]*(?:에 대한 .{0,8}보기|(?:상세|자세히|게시[글물]|내용) ?보기"
    r"|바로 ?가기|새 ?창.{0,8})\W*$"
)


def title_line(lines: list[Line], column: int | None) -> Line | None:
    """The line that holds the title: in the link if the link has words of its own, else in the row."""
    own = [line for line in lines if line.linked]
    if len(own) == 1 and column in (None, own[0].cell) and not _is_button(own[0].text):
        return own[0]
    worded = [line for line in lines if not _is_filler(line.text)]
    plain = [line for line in worded if line.role in ("", "title", "summary")]
    in_column = [line for line in plain if line.cell == column]
    linked = [line for line in plain if line.linked]
    choices = [line for line in in_column if line.linked] or in_column or linked
    choices = choices or [line for line in worded if line.linked] or plain or worded
    if not choices:
        return own[0] if own else None
    choices = [line for line in choices if line.role == "title"] or choices
    choices = [line for line in choices if line.role != "summary"] or choices
    if prominent := [line for line in choices if width(line.text) >= 10]:
        rank = min(line.rank for line in prominent)
        choices = [line for line in prominent if line.rank == rank]
    enough = min(max(width(line.text) for line in choices) * 0.6, 20)
    return next(line for line in choices if width(line.text) >= enough)


def whole_title(line: Line, lines: list[Line], link: LexborNode | None) -> str:
    parts = [part for part in line.parts if part.strip()]
    kept = parts[:]
    while len(kept) > 1 and (_MARK.fullmatch(kept[-1].strip()) or _DATE_PART.fullmatch(kept[-1])):
        kept.pop()
    while len(kept) > 1 and _MARK.fullmatch(kept[0].strip()):
        kept.pop(0)
    title = line.text
    if len(kept) < len(parts):
        start = line.parts.index(kept[0])
        end = len(line.parts) - line.parts[::-1].index(kept[-1])
        title = collapsed("".join(line.parts[start:end]))
    title = re.sub(r" \[\d{1,3}\]$", "", title)
    stem = _CUT.sub("", title)
    if stem == title or link is None:
        return title
    holders = [link, *link.css("[title], img[alt]"), link.parent or link]
    longer = [node.attrs.get("title") or node.attrs.get("alt") or "" for node in holders]
    longer += [other.text for other in lines if other.linked and other.role == line.role == "title"]
    for text in longer:
        text = _HINT.sub("", collapsed(text)[:500])
        if stem in text and not _CUT.search(text) and len(text) > len(stem):
            return text[text.index(stem) :]
    return title


def _is_button(text: str) -> bool:
    return not re.search(r"[^\W\d].|\d[-.]\d", text) or bool(_INVITATION.fullmatch(text))


def _is_filler(text: str) -> bool:
    return len(text) < 40 and bool(
        _NO_WORDS.fullmatch(text) or _MARK.fullmatch(text) or _INVITATION.fullmatch(text)
    )
