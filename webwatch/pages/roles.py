"""What an element's tag, class and id suggest that it is for. A hint only: wrappers are often misnamed.

These roles say where to read. Those of `changes.noise.roles` mute changes, and so take fewer names on trust.
"""

import re
from functools import lru_cache

from webwatch.pages.elements import hides, spelt
from webwatch.pages.lazy import regex

MENU, EXTRA, HIDDEN, COMMENTS, TITLE, FACTS, BODY, FILES, SLIDES, SIDE = (1 << n for n in range(10))
"""An `EXTRA` is set into a text and is no part of it. The links in a `SIDE` box are not the page's posts."""
ASIDE = MENU | EXTRA | HIDDEN | COMMENTS
"""Any role that puts an element outside the content."""

_WORDS = {
    MENU | SIDE: r"(?:main|sub|top|site)?(?:nav|navi|navbar|navigation|menu)s?|[glst]nb|\w*footer|foot|ft"
    r"|sidebar|aside|rail|breadcrumbs?|modal|dialog|popup|quick|skip|cookies?|masthead|sitemap",
    SIDE: r"\w+menu|dropdown|side|rank(?:ing)?|best|most|ticker|rolling",
    EXTRA | SIDE: r"recommend\w*|popular|trending|ads?|adv|advert\w*|sponsor\w*|banner",
    EXTRA: r"\w*share\w*|sharing|sns|social|related\w*|promo\w*|newsletter|subscri\w+|signup|tags|bio"
    r"|\w*caption|credits?|copyright|prev|next|prevnext|paging|pager|pagination|btns?|buttons?|toolbar"
    r"|satisf\w+|likes?|vote|outbrain|taboola|nocontent|noprint|cta|disclaimer|rollover|tooltip|recirc\w*",
    HIDDEN: r"blind|hidden|hide|displaynone|sronly|soundonly|screenreader\w*|visuallyhidden",
    COMMENTS | SIDE: r"comments?|commentlist|cmt|reply|replies|respond|disqus",
    TITLE: r"tit|title|ttl|subject|subj|sbj|headline|heading",
    FACTS: r"info|infor|meta|metadata|byline|author|writer|date|regdate|time|timestamp|hits?|views|count"
    r"|cate|category|badge|status|state|dday",
    SLIDES: r"gallery|slideshow|carousel",
    BODY: r"con|cont|conts|contents?|cnt|cn|body|txt|text|editor|memo|articlebody",
    FILES | SIDE: r"attach\w*",
    FILES: r"(?:add)?files?|filelist|atch|download",
}
_WORD = regex("|".join(f"({words})" for words in _WORDS.values()))
_ROLES = (0, *_WORDS)
"""By the group of `_WORD` that matched."""
_TAGS = {
    "nav": MENU, "footer": MENU, "aside": MENU, "dialog": MENU, "figcaption": EXTRA, "time": FACTS,
    "legend": HIDDEN,
}  # fmt: skip
_ARIA = {"navigation", "contentinfo", "complementary", "banner", "dialog", "alertdialog", "search"}
_TAB = regex(r"(?<![a-z])tab(?!le)|accordion", re.IGNORECASE)
"""What is closed there is one click away."""


def roles_of(tag: str, attributes: dict[str, str | None]) -> int:
    roles = _TAGS.get(tag, 0)
    if not attributes:
        return roles
    for key in ("class", "id", "itemprop"):
        if key in attributes:
            roles |= _of_names(attributes[key])
    if attributes.get("role") in _ARIA:
        roles |= MENU
    if ("style" in attributes or "hidden" in attributes) and hides(attributes) and not _is_tab(attributes):
        roles |= HIDDEN
    return roles


def _is_tab(attributes: dict[str, str | None]) -> bool:
    return any(_TAB.search(attributes.get(key) or "") for key in ("class", "id", "role"))


@lru_cache(maxsize=20_000)
def _of_names(names: str | None) -> int:
    roles = 0
    for name in (names or "").split():
        roles |= _of_name(name)
    return roles


@lru_cache(maxsize=20_000)
def _of_name(name: str) -> int:
    words = spelt(name)
    roles = _of_word(words[0] + words[1]) if len(words) > 1 else 0
    for word in words:
        roles |= _of_word(word)
    return roles


@lru_cache(maxsize=20_000)
def _of_word(word: str) -> int:
    found = _WORD.fullmatch(word)
    return _ROLES[found.lastindex or 0] if found else 0
