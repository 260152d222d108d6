"""Labels that several kinds of noise share, as fragments of regular expressions over lower-case text."""

from selectolax.lexbor import LexborNode

from webwatch.pages.lazy import regex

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
DATED = regex(DATE)
DEADLINE = regex(
    r"마감|기한|기간|까지|접수|신청|제출|취소|환불|종료|일정|締切|期限|まで|截止|frist|\bbis\b|échéance"
    r"|limite|plazo"
    r"|deadline|\bdue\b|until|clos(?:es|ing)|expir|\bends?\b|\bby \w+ \d"
)
MONEY = regex(r"[$€£¥₩฿] ?\d|\d ?(?:[$€£원円元]|[만천억] ?원|(?:usd|eur|krw|chf)\b)")


def plain(node: LexborNode) -> str:
    return " ".join(node.text(separator=" ").lower().split())
