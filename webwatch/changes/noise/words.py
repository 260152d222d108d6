"""Words and measures that several kinds of noise share. The words are looked for in lower case."""

from selectolax.lexbor import LexborNode

from webwatch.pages.lazy import regex
from webwatch.pages.text import byte_length, collapsed
from webwatch.pages.tree.leaves import Object
from webwatch.pages.words import DUE

LONG_LINK = 24
"""The bytes from which a link's text is a title."""
LETTER = regex(r"[^\W\d_]")
MONTH = (
    r"(?:jan(?:uary?|vier)?|feb(?:ruary?|rero|braio)?|février|mar(?:ch|zo|ço|s)?|märz|apr(?:ile?)?|a[bv]ril"
    r"|ma[yi]o?|maggio|jun(?:[ei]|[ih]o)?|jul(?:[yi]|[ih]o)?|juin|juillet|aug(?:ust)?|agosto|août"
    r"|sep(?:t|ti?emb(?:er|re))?|o[ck]t(?:ob(?:er|re)|ubre)?|nov(?:i?emb(?:er|re))?|enero"
    r"|d[eéi][cz](?:i?emb(?:er|re))?)"
)
DATE = (
    r"(?<![\d.,])(?:\d{2,4} ?[-./년年] ?\d\d? ?[-./월月] ?\d{1,4}(?: ?[일日])?|\d\d? ?[월月] ?\d\d? ?[일日]"
    rf"|\d\d?(?:st|nd|rd|th|er|\.| de)?[ -]{MONTH}\b\.?(?:(?:,| de)?[ -]\d{{4}})?"
    r"|\d[./]\d\d?[./]\d{4}|\d\d? [^\s\d]{3,12} (?:20|25)\d\d)(?!\d)"
    rf"|\b{MONTH}\.? \d\d?(?:st|nd|rd|th)?(?![\d:])(?:,? \d{{4}})?"
)
DATED = regex(DATE)
DEADLINE = regex(
    rf"{DUE}|까지|제출|취소|환불|일정|締切|期限|まで|截止"
    r"|\bdue\b|until|clos(?:es|ing)|expir|\bends?\b|\bby \w+ \d|frist|\bbis\b|échéance|limite|plazo"
)
MONEY = regex(r"[$€£¥₩฿] ?\d|\d ?(?:[$€£원円元]|[만천억] ?원|(?:usd|eur|krw|chf)\b)")


def plain(node: LexborNode) -> str:
    return collapsed(node.text(separator=" ").lower())


def link_length(link: LexborNode) -> int:
    return byte_length(link.text(strip=True))


def unlinked(leaf: Object) -> str:
    """An object's words outside its links."""
    return " ".join(piece.text for piece in leaf.pieces if not piece.linked).lower()
