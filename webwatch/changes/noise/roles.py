"""The kinds of box whose content is not news, and the names and headings that nominate a box as one."""

import re
from collections.abc import Callable
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from webwatch.changes.noise.words import DATE, DEADLINE, LONG_LINK, MONEY, link_length, unlinked
from webwatch.pages.elements import lineage, short_text
from webwatch.pages.filenames import OFFICE
from webwatch.pages.lazy import regex
from webwatch.pages.tree.leaves import Object

MAX_TEASER = 500

_DOCUMENT = regex(rf"\.(?:{OFFICE})\b", re.IGNORECASE)
_READING = regex(rf"^\W*(?:\w+\W+)?(?:{DATE}|\d\d?:\d\d)|\d ?[°℃℉]|[-+▲▼] ?[\d.,]+ ?%|[▲▼]")


class Role(NamedTuple):
    reason: str
    covers: Callable[[Object], bool]
    """Which objects of such a box are noise."""
    names: str = ""
    """Matches a class or id, spelt out."""
    headings: str = ""
    most: int = 20_000
    """Characters that such a box may hold."""
    needs: str = ""
    """A selector, of which it must hold `fewest` matches."""
    fewest: int = 1


def _anything(_: Object) -> bool:
    return True


def is_pictorial(leaf: Object) -> bool:
    if leaf.pieces:
        return False
    return all(each.kind == "image" or len(each.node.text(strip=True)) < 4 for each in leaf.references)


def is_linked(leaf: Object) -> bool:
    return sum(len(piece.text) for piece in leaf.pieces if not piece.linked) <= 3


def _brief(leaf: Object) -> bool:
    return len(leaf.text) < 60


def _no_terms(leaf: Object) -> bool:
    """It states no price and no deadline."""
    text = unlinked(leaf)
    return not (MONEY.search(text) or (DEADLINE.search(text) and re.search(r"\d", text)))


def _no_message(leaf: Object) -> bool:
    """It is a link, or a reading of the date, the weather or a market."""
    return is_linked(leaf) or (_brief(leaf) and _no_terms(leaf) and bool(_READING.search(leaf.text.lower())))


def is_teaser(leaf: Object) -> bool:
    """It is a link to a page, or the rest of an item that has one."""
    if any(_DOCUMENT.search(reference.address) for reference in leaf.references):
        return False
    if is_linked(leaf) and (not leaf.pieces or any(piece.linked for piece in leaf.pieces)):
        return True
    return _no_terms(leaf) and in_item(leaf)


def _navigates(leaf: Object) -> bool:
    """It is a teaser, or a tally or a sign that stands among them."""
    return is_teaser(leaf) or (not leaf.references and is_linked(leaf))


def in_item(leaf: Object) -> bool:
    """It is part of a small element with a link to a page."""
    return any(map(_is_item, lineage(leaf.node, 4)))


def _is_item(node: LexborNode) -> bool:
    links = node.css("a[href]") if short_text(node, MAX_TEASER) is not None else []
    return any(node.tag in ("li", "article") or link_length(link) >= LONG_LINK for link in links)


_PART = r"(?!.*\b(?:card|modal|panel|entry|post|article|table|box|section|content|item|list|row|bbs|view)\b)"
_STORIES = r"(?:posts?|articles?|stor(?:y|ies)|news|products?|videos?|contents?|reads?|items?|entries)"
_SUGGESTED = (
    r"you (?:may|might) (?:also )?(?:like|enjoy).{0,9}|recommended for you|recently viewed.{0,12}"
    r"|(?:customers|people|others) also \w+|(?:das könnte sie )?auch interess\w+"
    r"|.{0,9}함께 ?(?:본|볼|보면).{0,12}|(?:최근|오늘) 본 .{1,6}|추천 ?(?:검색어|키워드)"
)

MENU = Role(
    "the site's menu",
    _navigates,
    names=r"\b(?:[glst]nb|(?:main|sub|top|site|mega|all)?(?:nav|menu)|navi|navbar|navigation|breadcrumbs?"
    r"|offcanvas)\b",
)
HEADER = Role(
    "the site's header",
    _no_message,
    names=rf"^{_PART}(?:(?:site|global|main|top|app|\w\w?) ?)?(?:header|masthead|top ?bar)\b|^hd$",
)
FOOTER = Role(
    "the site's footer",
    _no_terms,
    names=rf"^{_PART}(?:(?:site|global|main|page|app|\w\w?) ?)?(?:footer|colophon)\b|^(?:ft|foot)$",
)
SIDEBAR = Role(
    "teasers in a sidebar", is_teaser, names=r"\b(?:side ?bar|aside|(?:right|left|side) ?rail|widget area)\b"
)
FRAME = (MENU, HEADER, FOOTER, SIDEBAR)

ADVERTISEMENT = Role(
    "an advertisement",
    _anything,
    names=r"\b(?:ads?|ad(?:box|slot|unit|wrap|area|banner|sense)|adsbygoogle|advert(?:s|isements?|ising|orial)?"
    r"|dfp|sponsored|werbung|taboola|outbrain|dable|mgid|revcontent|powerlink)\b",
    headings=r"ads?|advertisements?|advertorial|sponsored(?: \w+)?|paid (?:content|post)|anzeige"
    r"|(?:eigen)?werbung|publicité|publicidade?|pubblicità|реклама|스폰서 ?(?:링크)?|파워링크"
    r"|広告|广告|廣告|โฆษณา",
    most=3000,
)
POPULAR = Role(
    "a most-read box",
    is_teaser,
    names=r"\b(?:most ?(?:read|viewed|popular|shared|commented)|popular|trending|meistgelesen|recent comments"
    rf"|tag ?cloud|(?:random|rank(?:ing)?) ?{_STORIES}|{_STORIES} rank(?:ing)?)\b",
    headings=r"(?:most|top)[ -](?:read|viewed|popular|shared|commented).{0,20}"
    rf"|(?:popular|trending)(?: \w+){{0,2}}|random {_STORIES}|(?:recent|latest) comments"
    r"|meist\w+(?: \w+)?|les plus lus|lo más (?:leído|visto)|mais lidas|i più letti"
    r"|.{0,9}많이 ?(?:본|읽은).{0,12}|최[근신] ?댓글"
    r"|(?:실시간 ?|주간 ?|오늘의 ?)?(?:인기|랭킹) ?(?:기사|뉴스|글|게시[글물]|검색어|콘텐츠|상품)"
    r"|(?:アクセス|人気記事)ランキング|人気の?記事|热门(?:文章|阅读|新闻)",
    most=5000,
    needs="a[href]",
    fewest=3,
)
RELATED = Role(
    "teasers beside an article",
    _anything,
    names=rf"\b(?:recirc\w*|yarpp|(?:related|recommend\w*|similar|more|best|hot) ?{_STORIES}"
    rf"|{_STORIES} (?:related|recommend\w*)|(?:prev|next) (?:next|post|article))\b|^related$",
    headings=rf"(?:related|recommended|similar|more) {_STORIES}|{_SUGGESTED}|recommended|read (?:next|also)"
    r"|mehr zum thema|lesen sie auch|[àa] lire aussi"
    r"|이 ?시[각간] ?주요 ?뉴스|(?:추천|관련) ?(?:기사|뉴스|글|콘텐츠|상품)"
    r"|(?:関連|おすすめ)の?記事|(?:相关|推荐)(?:文章|阅读|新闻)",
    most=5000,
)
BANNER = Role(
    "a rotating banner",
    is_pictorial,
    names=r"banner|\b(?:bnr|carousel|slider|slideshow|swiper|slick|bxslider|rolling|rotat\w+|random|promo\w*"
    r"|hero|popup ?zone|(?:main|sub|top) ?visual|insta(?:gram)?|sponsors?|partners?)\b|^visual$",
)
WEATHER = Role(
    "the weather",
    _brief,
    names=r"\b(?:weather|wetter|meteo|tenki)\b",
    headings=r"(?:오늘의 |현재 )?날씨|(?:today's |current )?weather|wetter|météo|天気|天气",
    most=800,
)
VISITORS = Role(
    "a visitor counter",
    _no_terms,
    names=r"\b(?:visit(?:or)?s? ?(?:count\w*|cnt|stat\w*)|(?:hit|site|web) ?counter|who ?s? online"
    r"|online users|vvisit|histats|statcounter)\b|^visit$",
    headings=r"(?:방문자|접속자) ?(?:수|집계|통계|현황)?|(?:visitors?|site) (?:counter|stat\w+)"
    r"|who(?: is|'s) online|besucherzähler|アクセスカウンター?|访问统计|สถิติ\S*(?:เข้าชม|เยี่ยมชม)\S*",
    most=400,
)
COOKIES = Role(
    "a cookie banner",
    _anything,
    names=r"\b(?:cookies? ?(?:banner|bar|notice|consent|law|popup|message|dialog)"
    r"|consent ?(?:banner|bar|manager)|onetrust|cookiebot|cmplz|didomi|usercentrics|borlabs)\b",
)
SPAM_TRAP = Role(
    "a form's spam trap",
    _anything,
    names=r"captcha|\b(?:honey ?pot|validation container|akismet)\b",
    most=400,
)
SIGN_UP = Role(
    "a sign-up prompt",
    _no_terms,
    names=r"newsletter|\b(?:sign ?up|subscri\w+|mailchimp)\b",
    most=400,
    needs="input",
)
ROLES = (
    ADVERTISEMENT,
    POPULAR,
    RELATED,
    Role("suggestions for the reader", is_teaser, headings=_SUGGESTED, most=5000, needs="a[href]", fewest=3),
    WEATHER,
    Role(
        "a market ticker", _brief, names=r"\b(?:(?:stock|market|price|crypto|coin)s? ?ticker|market ?bar)\b"
    ),
    Role(
        "a clock or countdown",
        _no_terms,
        names=r"\b(?:count ?down|timer|(?:live|server|world) ?clock)\b",
        most=80,
    ),
    VISITORS,
    COOKIES,
    SPAM_TRAP,
    SIGN_UP,
    Role(
        "a saying picked at random",
        _no_terms,
        names=r"\b(?:random (?:quote|tip|fact|text)|(?:quote|tip|word|verse) of the day|qotd|testimonials?"
        r"|slogan)\b",
        headings=r"(?:quote|tip|word|verse|thought) of the day|did you know|zitat des tages"
        r"|오늘의 ?(?:명언|말씀|한마디)",
        most=600,
    ),
    Role("a portrait of a user", is_pictorial, names=r"\b(?:gr)?avatars?\b"),
    Role("a share button", _navigates, names=r"\b(?:share|sharing|sharedaddy|addthis|addtoany)\b", most=200),
    BANNER,
    *FRAME,
)
