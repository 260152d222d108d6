"""Files, as a page's text and addresses name them."""

import re

from webwatch.pages.lazy import regex

MAX_NAME = 400
OFFICE = "hwpx?|pdf|docx?|xlsx?"
"""The types that notices and forms come in."""
_DOCUMENTS = f"{OFFICE}|hwt|hml|xls[mb]|pptx?|ppsx?|od[tsp]|rtf|txt|csv|zip|7z|rar|egg|alz|gz|dwg|epub"
_TYPES = f"{_DOCUMENTS}|jpe?g|png|gif|bmp|tiff?|webp|psd|mp[34]|wav|avi|wmv|mov|exe"
DOCUMENT_PATH = regex(rf"\.(?:{_DOCUMENTS})$", re.IGNORECASE)
_NAME = regex(rf".*\S\.(?:{_TYPES})(?![a-z]|\.\w)", re.IGNORECASE)
_TYPE_APART = regex(rf"(.*\S) ?[(\[]({_TYPES}) ?[,/|] ?[\d.,]+ ?[kmg]?b[)\]]", re.IGNORECASE)
_LEAD = regex(
    r"^(?:(?:첨부 ?파일|파일명?) ?\d* ?[:：]|첨부 ?파일 |다운로드 ?[:：]?|[a-z]{3,4} (?:파일|문서) )\s*"
)


def file_name(text: str) -> str:
    """The name in `첨부파일 : 공고문.hwp (24 KB)` or `공고문 [hwp, 24KB]`, if there is one."""
    text = text[:MAX_NAME]
    if "." in text and (found := _NAME.match(text)):
        return _LEAD.sub("", found[0]).strip()
    if text.endswith(("]", ")")) and (found := _TYPE_APART.match(text)):
        return f"{found[1]}.{found[2].lower()}"
    return ""
