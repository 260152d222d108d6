"""The things on a page that can be clicked, as candidates for a post's link."""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from webwatch import urls
from webwatch.pages.elements import HEADINGS, lineage, text_of
from webwatch.pages.filenames import OFFICE
from webwatch.pages.handlers.links import handler_of, href_of, token_of
from webwatch.pages.lazy import lazy
from webwatch.pages.markup import Markup
from webwatch.pages.text import width

HEADLINE = 26
"""The width from which a link's text is a headline, and not a menu's item."""
_CLICKABLE = (
    "a, [onclick], [data-href], [data-url], td input[type=submit],"
    ":is(tr, td, li, button):is([data-id], [data-idx], [data-seq], [data-no])"
)
TITLE_CLASS = re.compile(r"tit|subj|sbj|headline|heading", re.IGNORECASE)
_FILE_NAME = re.compile(rf"\.(?:{OFFICE}|pptx?|zip|jpe?g|png|txt)\b(?! ?[가-힣 ]{{7}})", re.IGNORECASE)
_SLUG = re.compile(r"[^/?]*[^\W\d][-_][^\W\d][^/?_-]*[-_][^/?_-]+[-_][^/?]|(?:%[0-9A-Fa-f]{2}){9}")
_STORY = re.compile(r"(?<![%\d])\d{5}|/20\d\d/\d\d/|(?:[-_][^/_-]+){4}|(?:%[0-9A-Fa-f]{2}){18}")
_POST_WORD = re.compile(
    r"view|read|detail|show|artic|artcl|ntt|wr_id|srl|idx|seq|[?&](?:u?id|no|num|p)=\d|/\d+(?:/|\.html?)?(?:\?|$)"
)
_HOST, _ESCAPE, _FRAGMENT = re.compile(r"^(?:\w+:)?//[^/]*"), re.compile("%.."), re.compile(r"#(?![/!]).*")
_VARYING = re.compile(r"(?<=/)[^/.]*\d[^/.]*|\d+|;.*")
_LIST_PAGE = re.compile(r"[^?]*list[^/?]*\?(?!.*=(?:view|read|detail))")


@dataclass
class Click:
    node: LexborNode
    order: int
    text: str
    weight: int
    """How much it looks like a title, from 0."""

    @lazy
    def href(self) -> str:
        return href_of(self.node)

    @lazy
    def token(self) -> str:
        return token_of(self.node)

    @lazy
    def target(self) -> str:
        """Equal for two clicks that lead to the same post."""
        return _FRAGMENT.sub("", self.href) + self.token

    @lazy
    def has_slug(self) -> bool:
        return any(_SLUG.match(part) for part in self.href.partition("?")[0][-300:].split("/"))

    @lazy
    def shape(self) -> str:
        """Equal for the links that one template writes."""
        if not self.href:
            return handler_of(self.node).partition("(")[0] + "()"
        if self.has_slug:
            return "slug"
        path, _, query = self.href.partition("#")[0].partition("?")
        path = _VARYING.sub("", path)
        return path + "?" + "&".join(field.partition("=")[0] for field in query.split("&")[:2])

    @property
    def template(self) -> str:
        """Stricter than `shape`: every parameter, and every word of the query, is the same."""
        return re.sub(r"\d+", "0", self.href or handler_of(self.node))

    @lazy
    def has_id(self) -> bool:
        path = _ESCAPE.sub("", _HOST.sub("", self.href))
        return bool(re.search(r"\d", path) or self.token or self.has_slug)

    @lazy
    def names_a_post(self) -> bool:
        if not self.href:
            return bool(re.search(r"(?:^|,)[A-Za-z_-]*\d+(?:,|$)", self.token))
        href = self.href.lower()
        return bool(_POST_WORD.search(href)) and self.has_id and not _LIST_PAGE.match(href)

    @property
    def names_a_file(self) -> bool:
        return bool(_FILE_NAME.search(self.text))

    @lazy
    def is_story(self) -> bool:
        """Its address is one article's: it has a long number or many words, and is not a file's."""
        path = _HOST.sub("", self.href).partition("?")[0]
        return bool(_STORY.search(path[-300:]) or self.names_a_post) and not _FILE_NAME.search(self.href)

    @property
    def is_titled(self) -> bool:
        """The markup around or inside it calls it a title."""
        for node in lineage(self.node, 3):
            if node.tag in ("tr", "li"):
                break
            if node.tag in HEADINGS or TITLE_CLASS.search(node.attributes.get("class") or ""):
                return True
        return self.node.css_first("h2, h3, h4, h5") is not None

    @property
    def words_beside(self) -> int:
        """In the text that runs into it and on from it."""
        beside = " ".join((node and node.text_content) or "" for node in (self.node.prev, self.node.next))
        return len(re.findall(r"[^\W\d]{2,}", beside[:1000]))

    def stays_on(self, page: str) -> bool:
        """Whether it leads to the page's own site, under any of its host names."""
        host = urls.host(self.href) if "//" in self.href[:8] else ""
        return not host or _domain(host) == _domain(urls.host(page))


def _domain(host: str) -> list[str]:
    """A guess, which spares each reading of a list the load of the public suffix list."""
    labels = host.split(".")
    under_country = len(labels) > 2 and len(labels[-1]) == 2 and len(labels[-2]) <= 3
    return labels[-3 if under_country else -2 :]


def find_clicks(markup: Markup) -> list[Click]:
    """In the page's order, without those of its plain menus."""
    clicks: list[Click] = []
    seen = {link.mem_id for links in markup.regions.menus.values() for link in links}
    for node in markup.dom.css(_CLICKABLE):
        if node.mem_id in seen:
            continue
        seen.add(node.mem_id)
        text = text_of(node) or node.attrs.sget("aria-label")
        clicks.append(Click(node, len(clicks), text, _weight(node, text)))
    return clicks


def _weight(node: LexborNode, text: str) -> int:
    if not text or text.strip("[]() ").isdigit():
        return 0
    weight = min(width(text), 60)
    if weight < 8:
        return weight
    if "." in text and _FILE_NAME.search(text):
        return 3
    return weight if node.tag == "a" else weight // 2
