"""What an element's tag, class and id suggest that it is for. A hint only: wrappers are often misnamed."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborNode

from webwatch.pages.elements import is_hidden, spelt_out

MENU, EXTRA, HIDDEN, COMMENTS, TITLE, FACTS, BODY, FILES, SLIDES = (1 << n for n in range(9))
ASIDE = MENU | EXTRA | HIDDEN | COMMENTS
"""Any role that puts an element outside the content."""

_WORDS = {
    MENU: r"(?:main|sub|top|site)?(?:nav|navi|navbar|navigation|menu)s?|[glst]nb|\w*footer|foot|ft|sidebar"
    r"|aside|rail|breadcrumbs?|modal|dialog|popup|quick|skip|cookies?|masthead|sitemap",
    EXTRA: r"\w*share\w*|sharing|sns|social|related\w*|recommend\w*|popular|trending|ads?|adv|advert\w*"
    r"|sponsor\w*|promo\w*|banner|newsletter|subscri\w+|signup|tags|bio|\w*caption|credits?|copyright"
    r"|prev|next|prevnext|paging|pager|pagination|btns?|buttons?|toolbar|satisf\w+|likes?|vote|outbrain"
    r"|taboola|nocontent|noprint|cta|disclaimer|rollover|tooltip|recirc\w*",
    HIDDEN: r"blind|hidden|hide|sronly|soundonly|screenreader\w*|visuallyhidden",
    COMMENTS: r"comments?|commentlist|cmt|reply|replies|respond|disqus",
    TITLE: r"tit|title|ttl|subject|subj|sbj|headline|heading",
    FACTS: r"info|infor|meta|metadata|byline|author|writer|date|regdate|time|timestamp|hits?|views|count"
    r"|cate|category|badge|status|state|dday",
    SLIDES: r"gallery|slideshow|carousel",
    BODY: r"con|cont|conts|contents?|cnt|cn|body|txt|text|editor|memo|articlebody",
    FILES: r"(?:add|attach)?files?|filelist|attach\w*|atch|download",
}
_ROLE = {role: re.compile(words) for role, words in _WORDS.items()}
_TAGS = {
    "nav": MENU, "footer": MENU, "aside": MENU, "dialog": MENU, "figcaption": EXTRA, "time": FACTS,
    "legend": HIDDEN,
}  # fmt: skip
_ARIA = {"navigation", "contentinfo", "complementary", "banner", "dialog", "alertdialog", "search"}
_TAB = re.compile(r"(?<![a-z])tab(?!le)|accordion", re.IGNORECASE)
"""What is closed there is one click away."""


def roles_of(node: LexborNode, tag: str, attributes: dict[str, str | None]) -> int:
    roles = _TAGS.get(tag, 0)
    if not attributes:
        return roles
    for key in ("class", "id", "itemprop"):
        if names := attributes.get(key):
            roles |= _named(names)
    if attributes.get("role") in _ARIA:
        roles |= MENU
    if ("hidden" in attributes or "style" in attributes) and is_hidden(node):
        names = " ".join(attributes.get(key) or "" for key in ("class", "id", "role"))
        roles |= 0 if _TAB.search(names) else HIDDEN
    return roles


@lru_cache(maxsize=20_000)
def _named(names: str) -> int:
    roles = 0
    for name in spelt_out(names).splitlines():
        parts = name.split()
        for word in (*parts, "".join(parts[:2])):
            roles |= _word(word)
    return roles


@lru_cache(maxsize=20_000)
def _word(word: str) -> int:
    return sum(role for role, words in _ROLE.items() if words.fullmatch(word))
