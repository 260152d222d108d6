"""Labels that several kinds of noise share, as fragments of regular expressions over lower-case text."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborNode

MONTH = (
    r"(?:jan(?:uary?|vier)?|feb(?:ruary?|rero|braio)?|février|mar(?:ch|zo|ço|s)?|märz|apr(?:ile?)?|a[bv]ril"
    r"|ma[yi]o?|maggio|jun(?:[ei]|[ih]o)?|jul(?:[yi]|[ih]o)?|juin|juillet|aug(?:ust)?|agosto|août"
    r"|sep(?:t|ti?emb(?:er|re))?|o[ck]t(?:ob(?:er|re)|ubre)?|nov(?:i?emb(?:er|re))?|enero"
    r"|d[eéi][cz](?:i?emb(?:er|re))?)"
)
DATE = (
    r"(?<![\d.,])(?:\d{2,4} ?[-./년年] ?\d\d? ?[-./월月] ?\d{1,4}(?: ?[일日])?|\d\d? ?[월月] ?\d\d? ?[일日]"
    rf"|\d\d?(?:st|nd|rd|th|er|\.| de)?[ -]{MONTH}\b\.?(?:(?:,| de)?[ -]\d{{4}})?"
    r"|\d\d? [^\s\d]{3,12} (?:20|25)\d\d)(?!\d)"
    rf"|\b{MONTH}\.? \d\d?(?:st|nd|rd|th)?(?![\d:])(?:,? \d{{4}})?"
)
DATED = re.compile(DATE)
DEADLINE = re.compile(
    r"마감|기한|기간|까지|접수|신청|제출|취소|환불|종료|일정|締切|期限|まで|截止|frist|\bbis\b|échéance"
    r"|limite|plazo"
    r"|deadline|\bdue\b|until|clos(?:es|ing)|expir|\bends?\b|\bby \w+ \d"
)
MONEY = re.compile(r"[$€£¥₩฿] ?\d|\d ?(?:[$€£원円元]|[만천억] ?원|(?:usd|eur|krw|chf)\b)")

_PARTS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_MODIFIER = re.compile(r"(?:has|no|not|with|without|is|tag|category|topic|section|page-template)[-_]|.*[:\[]")


def names(node: LexborNode) -> str:
    """What the page's author calls an element."""
    get = node.attributes.get
    return f"{get('id') or ''} {get('class') or ''}"


@lru_cache(maxsize=20_000)
def spelt_out(names: str) -> str:
    """One name a line, as plain words: `siteHeader ad_box` is `site header` and `ad box`.

    Names that describe a state or a topic (`has-sidebar`, `category-weather`) are left out.
    """
    return "\n".join(
        " ".join(_PARTS.findall(name)).lower().partition(" with ")[0]
        for name in names.split()
        if not _MODIFIER.match(name)
    )


def plain(node: LexborNode) -> str:
    return " ".join(node.text(separator=" ").lower().split())


def short_text(node: LexborNode, limit: int) -> str | None:
    """An element's text, a line for each run, unless it is longer than the limit. The cost is bounded."""
    lines, length = [], 0
    for count, inner in enumerate(node.traverse(include_text=True, skip_empty=True)):
        if text := inner.text_content:
            lines.append(text := text.strip())
            length += len(text)
        if length > limit or count > limit + 50:
            return None
    return "\n".join(lines)
