"""Numbers that count readers: views, comments, likes, downloads and visitors."""

import re
from functools import lru_cache
from itertools import compress, count
from operator import ne

from selectolax.lexbor import LexborNode

from webwatch.changes.noise import labels
from webwatch.changes.noise.hunks import Hunk, alike_without
from webwatch.changes.noise.steady import EDGE, MAX_PHRASE, Steady
from webwatch.changes.noise.words import MONEY, MONTH
from webwatch.pages.elements import called, closest, lineage, names, neighbour, short_text, spelt_out
from webwatch.pages.lazy import regex
from webwatch.pages.tree.leaves import Piece

COUNTER = "a view, comment or like counter"
UNLABELLED = "an unlabelled counter"
RANK = "a row number"
NUMBER = regex(r"[(\[]?\+?\d[\d,.\u202f ]*(?:[km만천万]|tsd\.)?\+?[)\]]?")

_COUNTED = (
    r"(?:조회|열람|비?추천|댓글|덧글|답글|좋아요|공감|스크랩|공유|다운로드|다운|방문자?|접속자|구독자"
    r"|팔로워|팔로잉)(?: ?횟?수)?|읽음|클릭수|재생 ?수"
    r"|(?:page ?)?views?|viewed|hits?|reads?|accesses|likes?|comments?|repl(?:y|ies)|shares|ratings|reviews"
    r"|(?:re)?tweets|upvotes|reactions|followers?|following|subscribers|download(?:s|ed)?|visit(?:or)?s"
    r"|(?:users?|guests?|members?) online"
    r"|aufrufe|zugriffe|kommentare?|klicks|bewertungen|vues|lectures|commentaires?|visitas|vistas"
    r"|coment[aá]rios|visualizações|visualizzazioni|commenti|просмотр\w*|комментари\w+"
    r"|閲覧数?|アクセス数|いいね|スキ|コメント数?|フォロワー|フォロー|评论数?"
    r"|(?:浏览|瀏覽|阅读|点击|點閱|访问)(?:[量数數率]|次[数數])?"
    r"|lượt xem|dilihat|(?:จำนวน)?(?:ผู้)?(?:เข้าชม|เปิดอ่าน|อ่าน)|[👍👎❤♥♡👁💬👏]\ufe0f?"
)
_FIGURE = r"\d+(?:[,.]\d{3})*(?:[,.]\d)?(?: ?(?:[km]\b|[만천万]))?"
_MEANS_MORE = (
    r"[\d,.:/~-]*\d|[^\W\d]"  # the figure or its word goes on
    rf"| ?(?:[%$€원일월년시명]|{MONTH}\b|(?:days?|hours?|weeks?|per|[ap]m)\b)"
    r"| ?(?:이상|이하|이내|미만|초과|달성|돌파|제한|한도|가능|작성|or (?:more|less|fewer)|以上)"
    r"|(?: [^\W\d]+){4}(?! ?[\w:])"  # a sentence goes on
)
_PHRASES = (
    rf"(?<![^\W\d])(?!shares)(?:{_COUNTED})[\s:：(\[]*{_FIGURE}(?:\s*(?:[회건개回件次]|times|ครั้ง))?"
    rf"(?!{_MEANS_MORE})[)\]]?",
    rf"^(?:(?:today|yesterday|total|오늘|어제|최대|전체)[\s:]*{_FIGURE}[\s/|·,]*){{2,4}}$",
    rf"(?:방문자|접속자|구독자|팔로워) ?수?[\s:]*{_FIGURE}\s*명(?= ?(?:$|[{EDGE}|/)]))",
    rf"(?:visitor (?:number|no\.)|besucher nr\.)\s*{_FIGURE}",
    rf"{_FIGURE}\s*(?:번째 방문|人目の(?:訪問者|お客様))",
    rf"(?:been accessed|\(visited)\s*{_FIGURE}\s*times?(?:, \d+ visits today)?",
    rf"{_FIGURE}\s*(?:people|others) (?:are )?(?:viewing|watching|like this)",
    rf"{_FIGURE}\s*명이 (?:이 \w+ )?(?:읽었|봤|보고 있|좋아합|좋아해|공감)",
    r"(?:we have|there (?:are|is)(?: currently)?)\s*\d+\s*"
    r"(?:user|guest|visitor)s?(?:\s*and \w+ members?)? online",
    rf"join {_FIGURE} other (?:subscribers|followers)|^\d+ (?:thoughts? on|responses? to)(?= ?[“\"])",
    r"\d+ (?:out )?of \d+ (?:people )?found this (?:\w+ )?helpful|\d+회 연결$",
    rf"(?<![\w.,:/-])(?:{_FIGURE}\)?|no|keine)\s*(?:[개명]의 ?|件の|회 ?|[次回])?(?:{_COUNTED})"
    rf"(?= ?(?:$|[{EDGE}|·•,)\]/]|\d))(?![\s:]*{_FIGURE}\s*$)",
)
LABELLED = regex("|".join(_PHRASES))
"""A counter with the words that make it one."""
MAY_BE_LABELLED = regex(r"\d|no|keine")
NO_COMMENTS = regex(r"(?:leave|add) (?:a )?(?:comment|reply)|kommentieren|discuss|댓글 ?(?:없음|달기)")
TO_COMMENTS = regex(r"#(?:comment|respond|disqus|repl|cmt)|/comments?\b")

_LABEL = regex(rf"\W*(?:(?:total|today|총|전체|누적|오늘|어제) ?)?(?:{_COUNTED})\W*")
_AMBIGUOUS = regex(r"추천|공유|방문(?!자)|shares|reviews|ratings")
_NAMED = regex(
    r"\b(?:hits?|(?:view|read|hit|like|comment|reply|cmt|share|follow(?:er)?|vote|down(?:load)?"
    r"|visit(?:or)?)s?"
    r" ?(?:count(?:er)?|cnt|num(?:ber)?)|(?:count|cnt|num) (?:view|read|comment|cmt)s?|likes?|comments?|cmt"
    r"|replies|followers?|upvotes?|reactions?|kudos|claps?|heart|eye|thumbs? ?up|pageviews)\b|\bviews$",
    re.MULTILINE,
)
_WHOLE = regex(r"(?P<bracket>[(\[]?)\+?(?P<digits>\d{1,9}|\d{1,3}(?:,\d{3})+|)[)\]]?")
_BRACKETED = regex(r"[(\[](?!(?:19|20)\d\d\b)(\d{1,6})회?[)\]]$")
_UNIT = regex(r"[%명석개건원]|(?:seats?|places?|left|cases)\b")
_QUANTITY = regex(r"\b(?:price|cost|fee|amount|stock|seats?|qty|quantity|cases|total|score|year|num)\b")


def is_counter(steady: Steady, piece: Piece, head: str) -> bool:
    """Whether a bare number counts readers, by its column's head, its label, its class or its icon."""
    if not head:
        return bool(_LABEL.fullmatch(steady.label.words.lower())) or _is_named_counter(piece)
    own_cell = "|" in piece.gap and not piece.linked
    return _heads_counter(head, piece.node) or (not own_cell and _is_named_counter(piece))


def _heads_counter(head: str, node: LexborNode) -> bool:
    """Some heads count readers only in a list of posts: elsewhere, 추천 is how many may be nominated."""
    return bool(_LABEL.fullmatch(head)) and (not _AMBIGUOUS.search(head) or labels.in_post_item(node))


def _is_named_counter(piece: Piece) -> bool:
    """By the classes, titles and icons of the elements that hold little but this number."""
    for node in lineage(piece.node, 3):
        if short_text(node, len(piece.text) + 12) is None:
            break
        if _marks_counter(node):
            return True
        if any(map(_marks_counter, node.css("i, svg, use, img, span:empty")[:4])):
            return True
    icon = piece.node.prev
    return bool(icon and icon.tag in ("i", "svg", "img") and _marks_counter(icon))


def _marks_counter(node: LexborNode) -> bool:
    get = node.attributes.get
    file = (get("src") or get("xlink:href") or get("href") or "")[-40:].rpartition("/")[2]
    caption = get("title") or get("aria-label") or get("alt") or ""
    return _names_counter(f"{names(node)} {file.replace(':', ' ')}", caption)


@lru_cache(maxsize=5000)
def _names_counter(classes: str, caption: str) -> bool:
    return bool(_NAMED.search(spelt_out(classes)) or _LABEL.fullmatch(re.sub(r"\d", "", caption.lower())))


def only_counted(old: LexborNode, new: LexborNode, columns: labels.Columns) -> bool:
    """Whether two rows differ only in counters that a label or a column's head names. It reads no objects."""
    return (new.tag == "tr" and _only_headed(old, new, columns)) or _only_labelled(old, new)


def is_recounted(before: str, after: str) -> bool:
    """Whether both texts are one labelled counter and no more."""
    return all(LABELLED.fullmatch(text) and not _AMBIGUOUS.search(text) for text in (before, after))


def _only_labelled(old: LexborNode, new: LexborNode) -> bool:
    before, after = _runs(old), _runs(new)
    if len(before) != len(after) or before == after or (new.tag == "tr" and not new.css_first("a")):
        return False
    differing = compress(count(), map(ne, before, after))
    for n in differing:
        left, right = after[max(n - 1, 0) : n], after[n + 1 : n + 2]
        was, now = (EDGE.join([*left, text, *right]).lower() for text in (before[n], after[n]))
        if len(after[n]) > MAX_PHRASE or _AMBIGUOUS.search(now):
            return False
        if was == now or LABELLED.sub("", was) != LABELLED.sub("", now):
            return False
    return True


def _runs(row: LexborNode) -> list[str]:
    return list(filter(None, row.text(separator=EDGE, strip=True).split(EDGE)))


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


def crept(hunk: Hunk, columns: labels.Columns) -> str:
    """A whole number that nothing names, beside a post's title or on a button."""
    was, now = _WHOLE.fullmatch(hunk.before), _WHOLE.fullmatch(hunk.after)
    if not (was and now) or MONEY.search(f"{hunk.context[-1:]}0{hunk.following[:4]}"):
        return ""
    bracketed = was["bracket"] or now["bracket"]
    if not bracketed and (hunk.is_labelled or columns.head(hunk.node)):
        return ""
    opens_row = hunk.following and not hunk.context.strip() and neighbour(hunk.node, "prev") is None
    if opens_row and labels.in_post_item(hunk.node):
        return RANK
    if _value(now) < _value(was) or _UNIT.match(hunk.following):
        return ""
    near = list(lineage(hunk.node, 2))
    if not bracketed and any(_QUANTITY.search(called(node)) for node in near):
        return ""
    return UNLABELLED if any(map(_is_reaction, near)) or labels.in_post_item(hunk.node) else ""


def _value(whole: re.Match[str]) -> int:
    return int(whole["digits"].replace(",", "") or 0)


def _is_reaction(node: LexborNode) -> bool:
    """A button that has an icon, or stands beside one that has."""
    return node.tag == "button" and (node.parent or node).css_first("button :is(svg, i, img)") is not None


def tallied(hunk: Hunk) -> str:
    """A number in brackets that rose, at the end of a link's text or as the times that a file was fetched."""
    was, now = _BRACKETED.search(hunk.before), _BRACKETED.search(hunk.after)
    if not now or not alike_without(_BRACKETED, hunk.before, hunk.after):
        return ""
    if was and int(was[1]) > int(now[1]):
        return ""
    if "회" in now[0]:
        return COUNTER if now.start() == 0 and hunk.node.css_first("a") else ""
    in_link = closest(hunk.node, ("a",), 3)
    return UNLABELLED if now.start() and in_link and (was or now[1] == "1") else ""
