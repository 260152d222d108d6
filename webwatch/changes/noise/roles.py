"""The kinds of box whose content is not news, and the names and headings that nominate a box as one."""

import re
from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from webwatch.changes.noise.words import DATE, DEADLINE, MONEY
from webwatch.pages.elements import lineage, short_text
from webwatch.pages.lazy import regex
from webwatch.pages.tree.leaves import Object

MAX_TEASER = 500


class Role(NamedTuple):
    reason: str
    names: str
    """Matches a class or id, spelt out."""
    headings: str
    covers: Callable[[Object], bool]
    """Which objects of such a box are noise."""
    most: int = 20_000
    """Characters that such a box may hold."""
    needs: str = ""
    """A selector of something that it must hold."""
    least: int = 1
    """How many of those."""


def _anything(_: Object) -> bool:
    return True


def is_pictorial(leaf: Object) -> bool:
    return not leaf.pieces and all(
        r.kind == "image" or len(r.node.text(strip=True)) < 4 for r in leaf.references
    )


def is_linked(leaf: Object) -> bool:
    return sum(len(piece.text) for piece in leaf.pieces if not piece.linked) <= 3


def _brief(leaf: Object) -> bool:
    return len(leaf.text) < 60


def _no_terms(leaf: Object) -> bool:
    """It states no price and no deadline."""
    text = " ".join(piece.text for piece in leaf.pieces if not piece.linked).lower()
    return not (MONEY.search(text) or (DEADLINE.search(text) and re.search(r"\d", text)))


def _no_message(leaf: Object) -> bool:
    """It is a link, or a reading of the date, the weather or a market."""
    return is_linked(leaf) or (_brief(leaf) and _no_terms(leaf) and bool(_READING.search(leaf.text.lower())))


def is_teaser(leaf: Object) -> bool:
    """It is a link to a page, or the rest of an item that has one."""
    if any(_DOCUMENT.search(reference.address) for reference in leaf.references):
        return False
    return is_linked(leaf) or (_no_terms(leaf) and any(map(_is_item, islice(lineage(leaf.node), 4))))


def _is_item(node: LexborNode) -> bool:
    links = node.css("a[href]") if short_text(node, MAX_TEASER) is not None else []
    return any(node.tag in ("li", "article") or len(link.text(strip=True).encode()) >= 24 for link in links)


_DOCUMENT = regex(r"\.(?:pdf|hwpx?|docx?|xlsx?)\b", re.IGNORECASE)
_READING = regex(rf"^\W*(?:\w+\W+)?(?:{DATE}|\d\d?:\d\d)|\d ?[°℃℉]|[-+▲▼] ?[\d.,]+ ?%|[▲▼]")
_PART = r"(?!.*\b(?:card|modal|panel|entry|post|article|table|box|section|content|item|list|row|bbs|view)\b)"
_STORIES = r"(?:posts?|articles?|stor(?:y|ies)|news|products?|videos?|contents?|reads?|items?|entries)"
_SUGGESTED = (
    r"you (?:may|might) (?:also )?(?:like|enjoy).{0,9}|recommended for you"
    r"|(?:das könnte sie )?auch interess\w+|.{0,9}함께 ?(?:본|볼|보면).{0,12}"
)
MENU = Role(
    "the site's menu",
    r"\b(?:[glst]nb|(?:main|sub|top|site|mega|all)?(?:nav|menu)|navi|navbar|navigation|breadcrumbs?"
    r"|offcanvas)\b",
    "",
    is_teaser,
)
HEADER = Role(
    "the site's header",
    rf"^{_PART}(?:(?:site|global|main|top|app|\w\w?) ?)?(?:header|masthead|top ?bar)\b|^hd$",
    "",
    _no_message,
)
FOOTER = Role(
    "the site's footer",
    rf"^{_PART}(?:(?:site|global|main|page|app|\w\w?) ?)?(?:footer|colophon)\b|^(?:ft|foot)$",
    "",
    _no_terms,
)
SIDEBAR = Role(
    "teasers in a sidebar", r"\b(?:side ?bar|aside|(?:right|left|side) ?rail|widget area)\b", "", is_teaser
)
ADVERTISEMENT = Role(
    "an advertisement",
    r"\b(?:ads?|ad(?:box|slot|unit|wrap|area|banner|sense)|adsbygoogle|advert(?:s|isements?|ising|orial)?|dfp"
    r"|sponsored|werbung|taboola|outbrain|dable|mgid|revcontent|powerlink)\b",
    r"ads?|advertisements?|advertorial|sponsored(?: \w+)?|paid (?:content|post)|anzeige|(?:eigen)?werbung"
    r"|publicité|publicidade?|pubblicità|реклама|스폰서 ?(?:링크)?|파워링크|広告|广告|廣告|โฆษณา",
    _anything,
    3000,
)
POPULAR = Role(
    "a most-read box",
    r"\b(?:most ?(?:read|viewed|popular|shared|commented)|popular|trending|meistgelesen|recent comments"
    rf"|tag ?cloud|(?:random|rank(?:ing)?) ?{_STORIES}|{_STORIES} rank(?:ing)?)\b",
    r"(?:most|top)[ -](?:read|viewed|popular|shared|commented).{0,20}|(?:popular|trending)(?: \w+){0,2}"
    rf"|random {_STORIES}|(?:recent|latest) comments|meist\w+(?: \w+)?|les plus lus|lo más (?:leído|visto)"
    r"|mais lidas|i più letti|.{0,9}많이 ?(?:본|읽은).{0,12}|최[근신] ?댓글|(?:アクセス|人気記事)ランキング"
    r"|人気の?記事"
    r"|(?:실시간 ?|주간 ?|오늘의 ?)?(?:인기|랭킹) ?(?:기사|뉴스|글|게시[글물]|검색어|콘텐츠|상품)"
    r"|热门(?:文章|阅读|新闻)",
    is_teaser,
    5000,
    "a[href]",
    3,
)
RELATED = Role(
    "teasers beside an article",
    rf"\b(?:recirc\w*|yarpp|(?:related|recommend\w*|similar|more|best|hot) ?{_STORIES}"
    rf"|{_STORIES} (?:related|recommend\w*)|(?:prev|next) (?:next|post|article))\b|^related$",
    rf"(?:related|recommended|similar|more) {_STORIES}|{_SUGGESTED}|recommended|read (?:next|also)"
    r"|mehr zum thema|lesen sie auch|[àa] lire aussi|이 ?시[각간] ?주요 ?뉴스"
    r"|(?:추천|관련) ?(?:기사|뉴스|글|콘텐츠|상품)"
    r"|(?:関連|おすすめ)の?記事|(?:相关|推荐)(?:文章|阅读|新闻)",
    _anything,
    5000,
)
BANNER = Role(
    "a rotating banner",
    r"banner|\b(?:bnr|carousel|slider|slideshow|swiper|slick|bxslider|rolling|rotat\w+|random|promo\w*|hero"
    r"|popup ?zone|main ?visual|insta(?:gram)?|sponsors?|partners?)\b",
    "",
    is_pictorial,
)
ROLES = (
    ADVERTISEMENT,
    POPULAR,
    RELATED,
    Role("suggestions for the reader", "", _SUGGESTED, is_teaser, 5000, "a[href]", 3),
    Role(
        "the weather",
        r"\b(?:weather|wetter|meteo|tenki)\b",
        r"(?:오늘의 |현재 )?날씨|(?:today's |current )?weather|wetter|météo|天気|天气",
        _brief,
        800,
    ),
    Role("a market ticker", r"\b(?:(?:stock|market|price|crypto|coin)s? ?ticker|market ?bar)\b", "", _brief),
    Role(
        "a clock or countdown", r"\b(?:count ?down|timer|(?:live|server|world) ?clock)\b", "", _no_terms, 80
    ),
    Role(
        "a visitor counter",
        r"\b(?:visit(?:or)?s? ?(?:count\w*|cnt|stat\w*)|(?:hit|site|web) ?counter|who ?s? online|online users"
        r"|vvisit|histats|statcounter)\b|^visit$",
        r"(?:방문자|접속자) ?(?:수|집계|통계|현황)?|(?:visitors?|site) (?:counter|stat\w+)"
        r"|who(?: is|'s) online"
        r"|besucherzähler|アクセスカウンター?|访问统计|สถิติ\S*(?:เข้าชม|เยี่ยมชม)\S*",
        _no_terms,
        400,
    ),
    Role(
        "a cookie banner",
        r"\b(?:cookies? ?(?:banner|bar|notice|consent|law|popup|message|dialog)|consent ?(?:banner|bar"
        r"|manager)"
        r"|onetrust|cookiebot|cmplz|didomi|usercentrics|borlabs)\b",
        "",
        _anything,
    ),
    Role(
        "a form's spam trap", r"captcha|\bhoney ?pot\b|\bvalidation container|\bakismet\b", "", _anything, 400
    ),
    Role(
        "a sign-up prompt", r"newsletter|\b(?:sign ?up|subscri\w+|mailchimp)\b", "", _no_terms, 400, "input"
    ),
    Role(
        "a saying picked at random",
        r"\b(?:random (?:quote|tip|fact|text)|(?:quote|tip|word|verse) of the day|qotd|testimonials?"
        r"|slogan)\b",
        r"(?:quote|tip|word|verse|thought) of the day|did you know|오늘의 ?(?:명언|말씀|한마디)"
        r"|zitat des tages",
        _no_terms,
        600,
    ),
    Role("a portrait of a user", r"\b(?:gr)?avatars?\b", "", is_pictorial),
    Role("a share button", r"\b(?:share|sharing|sharedaddy|addthis|addtoany)\b", "", is_linked, 200),
    BANNER,
    MENU,
    HEADER,
    FOOTER,
    SIDEBAR,
)
FRAME = (MENU, HEADER, FOOTER, SIDEBAR)
