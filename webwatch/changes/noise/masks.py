"""Takes out of an object what is noise whatever its value: counters, row numbers, ages and badges."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, count, islice
from operator import ne

from selectolax.lexbor import LexborNode

from webwatch.changes.noise import labels
from webwatch.changes.noise.addresses import ornament
from webwatch.changes.noise.words import DEADLINE, MONTH
from webwatch.pages.elements import lineage, names, short_text, spelt_out
from webwatch.pages.lazy import regex
from webwatch.pages.tree.leaves import Object, Piece, Reference
from webwatch.pages.words import PIN, ROW_NUMBER

AGE = "\ue000"
"""Stands where an age such as "3분 전" was."""
MAX_PHRASE = 90
"""A longer run of text is prose, whose figures are content."""
COUNTER = "a view, comment or like counter"
RELATIVE = "a relative time"
NUMBER = regex(r"[(\[]?\+?\d[\d,.\u202f ]*(?:[km만천万]|tsd\.)?\+?[)\]]?")

_EDGE = "\x1f"
_COUNTED = (
    r"(?:조회|열람|추천|댓글|덧글|답글|좋아요|공감|스크랩|공유|다운로드|다운|방문자?|접속자|구독자|팔로워"
    r"|팔로잉)"
    r"(?: ?횟?수)?|읽음|클릭수|(?:page ?)?views?|viewed|hits?|reads?|likes?|comments?|repl(?:y|ies)|shares"
    r"|ratings|reviews|bewertungen"
    r"|retweets|upvotes|reactions|followers?|following|subscribers|download(?:s|ed)?|visit(?:or)?s"
    r"|(?:users?|guests?|members?) online|aufrufe|zugriffe|kommentare?|klicks|vues|lectures|commentaires?"
    r"|visitas|vistas|comentarios|comentários|visualizações|visualizzazioni|commenti|просмотр\w*"
    r"|комментари\w+|閲覧数?|アクセス数|いいね|スキ|コメント数?|フォロワー|フォロー"
    r"|(?:浏览|瀏覽|阅读|点击|點閱|访问)"
    r"(?:[量数數率]|次[数數])?|评论数?|lượt xem|dilihat|(?:จำนวน)?(?:ผู้)?(?:เข้าชม|เปิดอ่าน|อ่าน)"
)
_FIGURE = r"\d+(?:[,.]\d{3})*(?:[,.]\d)?(?: ?(?:[km]\b|[만천万]))?"
_NO_UNIT = (
    rf"(?![\d,.:/~-]*\d|[^\W\d]| ?(?:[%$€원일월년시]|명|{MONTH}\b|(?:days?|hours?|weeks?|per|[ap]m)\b)"
    r"| ?(?:이상|이하|미만|초과|달성|돌파|or (?:more|less|fewer)|以上)|(?: [^\W\d]+){4}(?! ?[\w:]))"
)
_LABELLED = regex(
    rf"(?<![^\W\d])(?!shares)(?:{_COUNTED}|besucher nr\.)[\s:：(\[]*{_FIGURE}"
    rf"(?:\s*(?:회|건|개|回|件|次|times|ครั้ง))?{_NO_UNIT}[)\]]?"
    r"|\d+ (?:people|others) (?:are )?(?:viewing|watching|like this)|\d[\d,]*\s*人目の(?:訪問者|お客様)"
    rf"|^(?:(?:today|yesterday|total|오늘|어제|최대|전체)[\s:]*{_FIGURE}[\s/|·,]*){{2,4}}$"
    r"|\d+ (?:out )?of \d+ (?:people )?found this (?:\w+ )?helpful"
    rf"|(?:방문자|접속자|구독자|팔로워) ?수?[\s:]*{_FIGURE}\s*명(?= ?(?:$|[{_EDGE}|/)]))"
    rf"|(?<![\w.,:/-])(?:{_FIGURE}|no|keine)\s*(?:[개명]의 ?|件の|회 ?|[次回])?(?:{_COUNTED})"
    rf"(?= ?(?:$|[{_EDGE}|·•,)\]/]|\d))(?![\s:]*{_FIGURE}\s*$)"
)
_LABEL = regex(rf"\W*(?:(?:total|today|총|전체|누적|오늘|어제) ?)?(?:{_COUNTED})\W*")
_AMBIGUOUS = regex(r"추천|공유|shares|reviews|ratings")
_NAMED = regex(
    r"\b(?:hits?|(?:view|read|hit|like|comment|reply|cmt|share|follow(?:er)?|vote|down(?:load)?"
    r"|visit(?:or)?)s?"
    r" ?(?:count(?:er)?|cnt|num(?:ber)?)|(?:count|cnt|num) (?:view|read|comment|cmt)s?|likes?|comments?|cmt"
    r"|replies|followers?|upvotes?|reactions?|kudos|claps?|heart|eye|thumbs? ?up|pageviews)\b|\bviews$",
    re.MULTILINE,
)
_NO_COMMENTS = regex(r"(?:leave|add) (?:a )?(?:comment|reply)|kommentieren|discuss|댓글 ?(?:없음|달기)")
_TO_COMMENTS = regex(r"#(?:comment|respond|disqus|repl|cmt)|/comments?\b")
_BADGE = regex(r"\W*(?:new|hot|n|up|neu|nouveau|nuevo|새 ?글|새 ?게시[물글]|인기글?|마감 ?임박|新着|ใหม่)\W*")

_UNIT = (
    r"(?:(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|w(?:ee)?k|mo(?:nth)?|y(?:ea)?r)s?|[smhdwy]"
    r"|se[kcg]\w*|minut\w+|std|stunden?|tag(?:en)?|wochen?|monat(?:en)?|jahr(?:en)?|heures?|jours?|semaines?"
    r"|mois|ans?|horas?|d[ií]as?|semanas?|m[eê]s(?:es|[ei])?|a[ñn]n?[oi]s?|or[ae]|giorn[oi]|settiman[ae]"
    r"|uur|dag(?:en)?|weken|секунд\w*|минут\w*|час\w*|д(?:ень|ня|ней)|недел\w+|месяц\w*|phút|giờ|ngày|menit"
    r"|jam|hari)"
)
_SPAN = rf"(?:(?:\d+|an?|one|a few|eine[mr]|une?|uma?|una)\s*{_UNIT}\b\.?,?\s*(?:(?:and|und)\s)?){{1,3}}"
_AGES = regex(
    rf"\b(?:(?:about|over|almost|less than)\s)?{_SPAN}(?:ago|fa|geleden|atrás|назад|trước|(?:yang )?lalu)\b"
    rf"|\b(?:vor|il y a|hace|há)\s+(?:etwa\s)?{_SPAN}|\b(?:just now|moments ago|gerade eben|à l'instant)\b"
    r"|\d+\s*(?:วินาที|นาที|ชั่วโมง|วัน|สัปดาห์|เดือน|ปี)\s*ที่(?:แล้ว|ผ่านมา)"
    r"|(?P<or_before>(?:약 ?)?(?:\d+\s*(?:초|분|시간|일|주일?|개월|달|년|秒|分钟?|時間|小[时時]|日|天|週間"
    r"|周|[かヶ个]月|年)\s*)"
    rf"{{1,3}}|방금 ?|조금 ?|하루 ?|이틀 ?|한 ?(?:시간|달) ?)[전前](?! ?[^\W\d])|방금(?! ?\w)|たった今|刚刚"
)
_SHORT_AGE = regex(_SPAN)
_MAY_BE_AGED = regex(
    r"ago|fa\b|geleden|atrás|назад|trước|lalu|vor\s|il y a|hace|há|now|eben|instant|ที่|[전前今刚]|방금"
)
_MAY_COUNT = regex(r"\d|no|keine")


@dataclass(slots=True, eq=False)
class Steady:
    """An object without its noise."""

    source: Object
    texts: list[str]
    """One for each piece of the source."""
    references: list[Reference]
    label: labels.Label
    reason: str = ""
    """Why something was taken out."""

    @property
    def content(self) -> str:
        """Its text without white space, the cells of a row kept apart."""
        gaps = (piece.gap for piece in self.source.pieces)
        return "".join(map(str.__add__, gaps, self.texts)).replace(" ", "").rstrip("|")

    @property
    def addresses(self) -> tuple[str, ...]:
        return tuple(reference.address for reference in self.references)

    @property
    def shown(self) -> Object:
        """The object as an edit of it is told. A cell that held only noise is left out."""
        kept: list[Piece] = []
        for piece, text in zip(self.source.pieces, self.texts, strict=True):
            if kept and not kept[-1].text and "|" in piece.gap:
                kept.pop()
            kept.append(piece._replace(text=piece.text if self.texts == [AGE] else text.replace(AGE, "")))
        return Object(self.source.page, kept, self.references)


def whole(leaf: Object) -> Steady:
    return Steady(leaf, [piece.text for piece in leaf.pieces], leaf.references, labels.label(leaf))


def mask(steady: Steady, columns: labels.Columns) -> None:
    """Take the noise out of a whole object."""
    leaf, kept = steady.source, []
    for reference in steady.references:
        if reason := ornament(reference):
            steady.reason = reason
        else:
            kept.append(reference)
    steady.references = kept
    _erase(steady, columns)
    for n, piece in enumerate(leaf.pieces):
        if steady.texts[n] == piece.text and len(piece.text) <= 16 and (reason := _judge(steady, n, columns)):
            steady.texts[n], steady.reason = AGE * (reason == RELATIVE), reason
    if steady.reason == COUNTER:
        steady.references = [reference for reference in kept if not _TO_COMMENTS.search(reference.address)]


def only_counted(old: LexborNode, new: LexborNode, columns: labels.Columns) -> bool:
    """Whether two rows differ only in counters that a label or a column's head names. It reads no objects."""
    return (new.tag == "tr" and _only_headed(old, new, columns)) or _only_labelled(old, new)


def _only_labelled(old: LexborNode, new: LexborNode) -> bool:
    before, after = (
        list(filter(None, row.text(separator=_EDGE, strip=True).split(_EDGE))) for row in (old, new)
    )
    if len(before) != len(after) or before == after or (new.tag == "tr" and not new.css_first("a")):
        return False
    for n in compress(count(), map(ne, before, after)):
        was, now = (
            _EDGE.join([*after[max(n - 1, 0) : n], text, *after[n + 1 : n + 2]]).lower()
            for text in (before[n], after[n])
        )
        if (
            len(after[n]) > MAX_PHRASE
            or _AMBIGUOUS.search(now)
            or _LABELLED.sub("", was) != _LABELLED.sub("", now)
        ):
            return False
    return True


def _only_headed(old: LexborNode, new: LexborNode, columns: labels.Columns) -> bool:
    before, after = list(old.iter()), list(new.iter())
    if len(before) != len(after):
        return False
    for was, now in zip(before, after, strict=True):
        if (a := was.text()) != (b := now.text()):
            numbers = NUMBER.fullmatch(a.strip()) and NUMBER.fullmatch(b.strip())
            if not (numbers and _heads_counter(columns.head(now), now)):
                return False
    return True


def context(steady: Steady, n: int, columns: labels.Columns) -> str:
    """What names the nth piece: its column's head, its label and the text just before it."""
    pieces = steady.source.pieces
    if head := columns.head(pieces[n].node):
        return head
    return " ".join(
        [steady.label.words, *(p.text for p in pieces[max(0, n - 4) : n] if not p.linked)]
    ).lower()[-80:]


def _judge(steady: Steady, n: int, columns: labels.Columns) -> str:
    """Why a short piece is noise as a whole."""
    pieces = steady.source.pieces
    piece, text = pieces[n], pieces[n].text.lower()
    if _SHORT_AGE.fullmatch(text) and _is_time(piece.node):
        return RELATIVE
    if not NUMBER.fullmatch(text):
        if _NO_COMMENTS.fullmatch(text):
            return COUNTER
        beside_link = len(pieces) == 1 or any(other.linked for other in pieces)
        own_cell = "|" in piece.gap and (n + 1 == len(pieces) or "|" in pieces[n + 1].gap)
        if _BADGE.fullmatch(text) and beside_link and (text != "n" or not own_cell):
            return "a badge"
        return "a pin" if PIN.fullmatch(text) and beside_link and n <= 1 < len(pieces) else ""
    head = columns.head(piece.node)
    if _heads_counter(head, piece.node) if head else _LABEL.fullmatch(steady.label.words.lower()):
        return COUNTER
    if n == 0 and ROW_NUMBER.fullmatch(head) and len(pieces) > 1:
        return "a row number"
    own_cell = "|" in piece.gap and not piece.linked
    return COUNTER if not (head and own_cell) and _is_named_counter(piece) else ""


def _heads_counter(head: str, node: LexborNode) -> bool:
    """Some heads count readers only in a list of posts: elsewhere, 추천 is how many may be nominated."""
    return bool(_LABEL.fullmatch(head)) and (not _AMBIGUOUS.search(head) or labels.in_post_item(node))


def _is_time(node: LexborNode) -> bool:
    """It is marked as when something happened, so "3h" is an age and not a duration."""
    named = re.search(r"\b(?:age|ago|timeago|timestamp|date|posted|published)\b", spelt_out(names(node)))
    return bool(named) or (node.tag == "time" and not node.attrs.sget("datetime").startswith("P"))


def _is_named_counter(piece: Piece) -> bool:
    """By the classes, titles and icons of the elements that hold little but this number."""
    for node in islice(lineage(piece.node), 3):
        if short_text(node, len(piece.text) + 12) is None:
            break
        if _names_counter(_marks(node)):
            return True
        icons = (icon for icon in node.css("i, svg, use, img, span:empty")[:4])
        if any(_names_counter(_marks(icon)) for icon in icons):
            return True
    icon = piece.node.prev
    return bool(icon and icon.tag in ("i", "svg", "img") and _names_counter(_marks(icon)))


def _marks(node: LexborNode) -> tuple[str, str]:
    get = node.attributes.get
    file = (get("src") or get("xlink:href") or get("href") or "")[-40:].rpartition("/")[2]
    return f"{names(node)} {file.replace(':', ' ')}", get("title") or get("aria-label") or get("alt") or ""


@lru_cache(maxsize=5000)
def _names_counter(marks: tuple[str, str]) -> bool:
    return bool(_NAMED.search(spelt_out(marks[0])) or _LABEL.fullmatch(re.sub(r"\d", "", marks[1].lower())))


def _erase(steady: Steady, columns: labels.Columns) -> None:
    """Labelled counters and ages, which may run across pieces."""
    texts = steady.texts
    line = _EDGE.join(text if len(text) <= MAX_PHRASE else "…" for text in texts).replace("İ", "I").lower()
    kinds = (_MAY_BE_AGED, _AGES, AGE, RELATIVE), (_MAY_COUNT, _LABELLED, "", COUNTER)
    for quick, pattern, mark, reason in kinds:
        for found in reversed(list(pattern.finditer(line)) if quick.search(line) else []):
            start, end = found.span()
            n = line.count(_EDGE, 0, start)
            if found.lastgroup and DEADLINE.search(context(steady, n, columns) + texts[n]):
                continue  # "3일 전" also means three days before
            offset = start - line.rfind(_EDGE, 0, start) - 1
            for step, part in enumerate(found[0].split(_EDGE)):
                at, text = (0 if step else offset), texts[n + step]
                texts[n + step] = text[:at] + ("" if step else mark) + text[at + len(part) :]
            line = line[:start] + mark + _EDGE * found[0].count(_EDGE) + line[end:]
            steady.reason = reason
