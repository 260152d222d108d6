"""The words that both the reading of a list and the muting of noise know."""

import re

from webwatch.pages.lazy import regex

ROW_NUMBER = regex(
    r"(?:글|게시)? ?번 ?호|순번|연번|n[or]\.?|num(?:ber)?|#|番号|序号|ลำดับ(?:ที่)?", re.IGNORECASE
)
"""The head of a column of row numbers."""
PIN = regex(
    r"\W*(?:\w{0,2} ?공지(?:사항|글)?|알림|필독|중요|고정|notice|pinned|sticky|top)\W*", re.IGNORECASE
)
"""What stands in place of a pinned row's number."""
NOTHING = regex(
    r"(?<!이전)(?<!다음)(?<!이전 )(?<!다음 )(?<!댓)(?<!답)"
    r"(?:게시물|글|자료|데이[터타]|내용|내역|결과|공고|목록|정보|기사|공지사항)[이가] ?(?:없|존재하지 ?않)"
    r"|\bno (?:posts?|results?|articles?|records?|items?|data|entries|notices)\b|nothing found",
    re.IGNORECASE,
)
"""A board's notice that it has no posts."""
