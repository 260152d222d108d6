"""Parts of a page whose content is not news: menus, advertisements, teasers and widgets.

A name or heading only nominates a box. Its size, its links and the object itself must agree, because
wrappers are misnamed and tags are left open, and a muted post is the worst fault there is.
"""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from webwatch.changes.noise.words import DATED, DEADLINE, MONEY, names, plain, spelt_out
from webwatch.pages.markup import Markup
from webwatch.pages.tree import scope
from webwatch.pages.tree.leaves import UNSEEN, Object

MIN_STORY = 800
"""Bytes of running text that make a page an article."""
MAX_SELECTED_VALUE = 200
"""A selected element with no more text than this is a value, and none of its changes is muted."""


class Role(NamedTuple):
    reason: str
    names: str
    """Matches a class or id, spelt out."""
    headings: str
    covers: Callable[[Object], bool]
    """Which objects of such a box are noise."""
    most: int = 20_000
    """Characters that such a box may hold."""


def _anything(_: Object) -> bool:
    return True


def _pictorial(leaf: Object) -> bool:
    return not leaf.pieces and all(r.kind == "image" or len(r.node.text(strip=True)) < 4 for r in leaf.references)


def _linked(leaf: Object) -> bool:
    return sum(len(piece.text) for piece in leaf.pieces if not piece.linked) <= 3


def _brief(leaf: Object) -> bool:
    return len(leaf.text) < 60


def _no_terms(leaf: Object) -> bool:
    """It states no price and no deadline."""
    text = " ".join(piece.text for piece in leaf.pieces if not piece.linked).lower()
    return not (MONEY.search(text) or (DEADLINE.search(text) and re.search(r"\d", text)))


def _no_message(leaf: Object) -> bool:
    heading = leaf.node.tag in ("h1", "h2") and len(leaf.text) > 5
    return _linked(leaf) or (len(leaf.text.encode()) < 45 and not heading and _no_terms(leaf))


def _teaser(leaf: Object) -> bool:
    """It is a link, or belongs to a short item that has one."""
    item = next((node for node in scope.lineage(leaf.node) if node.tag in ("li", "article")), None)
    return _linked(leaf) or bool(item and item.css_first("a[href]") and _no_terms(leaf))


_STORIES = r"(?:posts?|articles?|stor(?:y|ies)|news|products?|videos?|contents?|reads?|items?|entries)"
MENU = Role(
    "the site's menu",
    r"\b(?:[glst]nb|(?:main|sub|top|site|mega|all)?(?:nav|menu)|navi|navbar|navigation|breadcrumbs?|offcanvas)\b",
    "",
    _teaser,
)
HEADER = Role(
    "the site's header",
    r"^(?:(?:site|global|main|top) ?)?(?:header|masthead|top ?bar)(?: (?:wrap|wrapper|area|container))?$|^hd$",
    "",
    _no_message,
)
FOOTER = Role(
    "the site's footer",
    r"^(?:(?:site|global|main|page) ?)?(?:footer|foot|colophon)(?: (?:wrap|wrapper|area|container))?$|^ft$",
    "",
    _no_terms,
)
SIDEBAR = Role("teasers in a sidebar", r"\b(?:side ?bar|aside|(?:right|left|side) ?rail|widget area)\b", "", _teaser)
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
    r"|mais lidas|i più letti|.{0,9}많이 ?(?:본|읽은).{0,12}|최[근신] ?댓글|(?:アクセス|人気記事)ランキング|人気の?記事"
    r"|(?:실시간 ?|주간 ?|오늘의 ?)?(?:인기|랭킹) ?(?:기사|뉴스|글|게시[글물]|검색어|콘텐츠|상품)|热门(?:文章|阅读|新闻)",
    _anything,
    5000,
)
RELATED = Role(
    "teasers beside an article",
    rf"\b(?:recirc\w*|yarpp|(?:related|recommend\w*|similar|more|best|hot) ?{_STORIES}"
    rf"|{_STORIES} (?:related|recommend\w*)|(?:prev|next) (?:next|post|article))\b|^related$",
    rf"(?:related|recommended|similar|more) {_STORIES}|you (?:may|might) (?:also )?(?:like|enjoy).{{0,9}}"
    r"|recommended(?: for you)?|read (?:next|also)|(?:das könnte sie )?auch interess\w+|mehr zum thema"
    r"|lesen sie auch|[àa] lire aussi|.{0,9}함께 ?(?:본|볼).{0,12}|(?:추천|관련) ?(?:기사|뉴스|글|콘텐츠|상품)"
    r"|(?:関連|おすすめ)の?記事|(?:相关|推荐)(?:文章|阅读|新闻)",
    _anything,
    5000,
)
ROTATING = Role("teasers picked at random", "", "", _anything)
ROLES = (
    ADVERTISEMENT,
    POPULAR,
    RELATED,
    Role(
        "the weather",
        r"\b(?:weather|wetter|meteo|tenki)\b",
        r"(?:오늘의 |현재 )?날씨|(?:today's |current )?weather|wetter|météo|天気|天气",
        _brief,
        800,
    ),
    Role("a market ticker", r"\b(?:(?:stock|market|price|crypto|coin)s? ?ticker|market ?bar)\b", "", _brief),
    Role("a clock or countdown", r"\b(?:count ?down|timer|(?:live|server|world) ?clock)\b", "", _no_terms, 80),
    Role(
        "a visitor counter",
        r"\b(?:visit(?:or)?s? ?(?:count\w*|cnt|stat\w*)|(?:hit|site|web) ?counter|who ?s? online|online users"
        r"|vvisit|histats|statcounter)\b|^visit$",
        r"(?:방문자|접속자) ?(?:수|집계|통계|현황)?|(?:visitors?|site) (?:counter|stat\w+)|who(?: is|'s) online"
        r"|besucherzähler|アクセスカウンター?|访问统计|สถิติ\S*(?:เข้าชม|เยี่ยมชม)\S*",
        _no_terms,
        400,
    ),
    Role(
        "a cookie banner",
        r"\b(?:cookies? ?(?:banner|bar|notice|consent|law|popup|message|dialog)|consent ?(?:banner|bar|manager)"
        r"|onetrust|cookiebot|cmplz|didomi|usercentrics|borlabs)\b",
        "",
        _anything,
    ),
    Role("a form's spam trap", r"captcha|\bhoney ?pot\b|\bvalidation container|\bakismet\b", "", _anything, 400),
    Role("a portrait of a user", r"\b(?:gr)?avatars?\b", "", _pictorial),
    Role("a share button", r"\b(?:share|sharing|sharedaddy|addthis|addtoany)\b", "", _linked, 200),
    Role(
        "a rotating banner",
        r"banner|\b(?:bnr|carousel|slider|slideshow|swiper|slick|bxslider|rolling|popup ?zone|main ?visual)\b",
        "",
        _pictorial,
    ),
    MENU,
    HEADER,
    FOOTER,
    SIDEBAR,
)
_FRAME = (MENU, HEADER, FOOTER, SIDEBAR)
_LANDMARKS = {
    "nav": MENU, "navigation": MENU, "menubar": MENU, "header": HEADER, "banner": HEADER,
    "footer": FOOTER, "contentinfo": FOOTER, "aside": SIDEBAR, "complementary": SIDEBAR,
}  # fmt: skip
_NAMES = [(role, re.compile(role.names, re.MULTILINE)) for role in ROLES]
_HEADINGS = [(role, re.compile(rf"\W*(?:{role.headings})\W*")) for role in ROLES if role.headings]
_NOTICES = re.compile(
    r"공지|공고|알림|채용|입찰|모집|첨부|자료|notice|announce|alert|vacanc|jobs|tender|download|document|attach"
    r"|bekanntmach|お知らせ|公告|通知|ประกาศ"
)
_FIGURES = re.compile(r"\d\d\D+\d")
_FRONT = re.compile(r"\w+://[^/]*/?(?:(?:\w+/)?(?:index|main|home|default)(?:\.\w+)?)?")
_CONTENT = "main, [role=main], #content, #contents, #main-content, [itemprop=articleBody]"
_SECTIONS = frozenset(("main", "article", "section", "li", "blockquote", "figure", "a"))


class Places:
    """Says why an object of one page is noise by where it stands.

    `tops` are the elements being watched. Without `around`, nothing is muted for being a menu, sidebar
    or banner, since a post's own files and pictures may be so named.
    """

    def __init__(self, page: Markup, tops: list[LexborNode] | None = None, *, around: bool = True) -> None:
        self.page, self.around = page, around
        self.selected = scope.matches(page, page.site.select)
        self.tops = scope.roots(page) if tops is None else tops
        self._edges: dict[int, tuple[Role, ...]] = dict.fromkeys(scope.ids(self.tops + self.selected), ())
        self._roles = dict(self._edges)

    def reason(self, leaf: Object) -> str:
        for role in self.roles(leaf.node):
            if role.covers(leaf):
                return role.reason
        return ""

    def is_value(self, leaf: Object) -> bool:
        """Whether the user selected this very thing, so that all its changes count."""
        return bool(self._values) and any(scope.within(piece.node, self._values) for piece in leaf.pieces)

    def rotates(self, box: LexborNode) -> None:
        self._roles = {**self._edges, box.mem_id: (ROTATING,)}
        self._edges[box.mem_id] = (ROTATING,)

    def announces(self, box: LexborNode) -> bool:
        """Whether a box is named or headed as one of notices, jobs or files."""
        near = islice(scope.lineage(box), 3)
        return any(_NOTICES.search(f"{_heading(node)} {names(node).lower()}") for node in near)

    def is_beside_article(self, box: LexborNode) -> bool:
        """Whether the page is a story and the box no part of it. On a front, such boxes are the news."""
        return self._story is not None and not self._is_front and not scope.within(self._story, {box.mem_id})

    def roles(self, node: LexborNode) -> tuple[Role, ...]:
        """Those of the element and of the boxes around it, up to what is watched."""
        unknown: list[LexborNode] = []
        roles: tuple[Role, ...] = ()
        for above in scope.lineage(node):
            if above.mem_id in self._roles:
                roles = self._roles[above.mem_id]
                break
            unknown.append(above)
        for box in reversed(unknown):
            heading = _heading(box)
            if SIDEBAR in roles and _NOTICES.search(heading):
                roles = tuple(role for role in roles if role is not SIDEBAR)
            for role in _nominated(box, heading):
                if role not in roles and self._fits(role, box, heading):
                    roles = (role, *roles)
            self._roles[box.mem_id] = roles
        return roles

    @cached_property
    def size(self) -> int:
        return sum(map(size, self.tops))

    @cached_property
    def _is_front(self) -> bool:
        return bool(_FRONT.fullmatch(self.page.source.url))

    @cached_property
    def _story(self) -> LexborNode | None:
        """The element whose own paragraphs or lines make a text of some length."""
        holders = {p.mem_id: p for node in self.page.dom.css("p + p, br + br") if (p := node.parent)}
        for holder in holders.values():
            lines = [holder.text(deep=False, strip=True), *(p.text(strip=True) for p in holder.iter() if p.tag == "p")]
            if sum(len(line.encode()) for line in lines) >= MIN_STORY:
                return holder
        return None

    @cached_property
    def _values(self) -> set[int]:
        links = 1 if len(self.selected) == 1 else 0
        return scope.ids(
            node
            for node in self.selected
            if size(node) <= MAX_SELECTED_VALUE and len(node.css("a[href]")) <= links + (node.tag == "a")
        )

    def _fits(self, role: Role, box: LexborNode, heading: str) -> bool:
        if not self.around and (role in _FRAME or role.covers is _pictorial):
            return False
        own = size(box)
        if own > role.most or box.css_first(_CONTENT):
            return False
        if role is RELATED and not (self.is_beside_article(box) or not self.around):
            return False
        if role not in _FRAME:
            return own < 200 or (2 * own < self.size and not _NOTICES.search(heading))
        if role in (HEADER, FOOTER) and any(above.tag in _SECTIONS for above in scope.lineage(box.parent)):
            return False
        if role is SIDEBAR:
            return 2 * own < self.size and not self._is_front and not _NOTICES.search(heading)
        if box.css_first("th") or _dates(box) >= 3:
            return False
        return 2 * own < self.size or own < 200 or (own < 0.95 * self.size and _is_all_labels(box))


def size(node: LexborNode) -> int:
    """The characters that an element shows."""
    return len(node.text(strip=True)) - sum(len(code.text(strip=True)) for code in node.css("script, style"))


def _dates(box: LexborNode) -> int:
    lines = box.text(separator="\n", strip=True).lower().split("\n")
    return sum(bool(DATED.search(line[:80])) for line in filter(_FIGURES.search, filter(None, lines)))


def _is_all_labels(box: LexborNode) -> bool:
    """Short links and little else, which a list of posts is not."""
    links = sorted(len(link.text(strip=True).encode()) for link in box.css("a"))
    return sum(links) > size(box) * 0.7 and links[len(links) * 3 // 4] < 32


def _nominated(box: LexborNode, heading: str) -> tuple[Role, ...]:
    landmark = _LANDMARKS.get(box.attrs.get("role") or box.tag or "")
    roles = _named(names(box)) + (_headed(heading) if heading else ())
    return (*roles, landmark) if landmark else roles


@lru_cache(maxsize=20_000)
def _named(names: str) -> tuple[Role, ...]:
    words = spelt_out(names)
    return tuple(role for role, pattern in _NAMES if pattern.search(words))


@lru_cache(maxsize=5000)
def _headed(heading: str) -> tuple[Role, ...]:
    return tuple(role for role, pattern in _HEADINGS if pattern.fullmatch(heading))


def _heading(box: LexborNode) -> str:
    """The few words that open a box, if nothing else in it is headed alike."""
    if box.tag not in ("div", "section", "aside", "article", "dl", "li"):
        return ""
    children = (child for child in box.iter(skip_empty=True) if child.tag not in UNSEEN)
    first = next(children, None)
    if first is None or first.tag in ("a", "ul", "ol") or (second := next(children, None)) is None:
        return ""
    if len(first.text(strip=True)) > 40 or not (text := plain(first)):
        return ""
    title = first.css_first("h1, h2, h3, h4, h5, dt")
    if title is None:
        return text if first.css_first("a") is None and (second.css_first("h1, h2") is None) else ""
    rivals = [other for other in box.css(title.tag or "") if other.css_first("a") is None]
    return plain(title) if len(rivals) <= 1 else ""
