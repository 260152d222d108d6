"""The words with which boards label their parts."""

import re

from webwatch.pages.lazy import regex


def _spaced(words: str) -> str:
    """Labels are often spaced out to fill their cell: 제 목."""
    return re.sub(r"(?<=[가-힣])(?=[가-힣])", " ?", words)


_POSTED = _spaced(
    r"(?:최초 ?|기사 ?)?(?:등록|작성|게시|게재|입력|발행|보도|배포|공지|승인|송고)"
    r" ?(?:일자|일시|날짜|시간|일)?|공고일자?|날짜|일자|date|posted(?: on)?|published(?: on)?"
)
_CHANGED = _spaced(r"(?:최종 ?)?(?:수정|업데이트) ?(?:일자|일시|일)?|(?:last )?(?:updated|modified)")
_COUNTED = _spaced(r"조회 ?수?|추천 ?수?|비추천|댓글 ?수?|좋아요|읽음|글번호|번호|hits?|views?|read|likes?")
_AUTHOR = _spaced(r"작성자명?|등록자명?|등록인|글쓴이|게시자|writer|author")
_FILES = _spaced(r"첨부 ?(?:파일|문서|자료)?|파일 ?첨부|붙임 ?파일|파일|attach(?:ments?|ed files?)?|files?")
_TITLE = _spaced(r"(?:글|공고|게시물)? ?제목|공고명|title|subject")
_START, _END = r"[^\w]{0,3}", r"(?![가-힣a-z])[ :：|\]]*"


def _label(words: str) -> re.Pattern[str]:
    return regex(rf"{_START}(?:{words}){_END}", re.IGNORECASE)


POSTED, CHANGED, FILES, TITLE = map(_label, (_POSTED, _CHANGED, _FILES, _TITLE))
COUNTER = regex(_spaced(r"조회|읽음|\b(?:hits?|views?)\b"), re.IGNORECASE)
BODY = _label(_spaced(r"(?:상세|글|공고|본문)? ?내용|본문|contents?"))
FACT = _label(f"{_AUTHOR}|{_POSTED}|{_CHANGED}|{_COUNTED}")
"""At the start of a line: what a board notes about a post, and is no part of it."""
FACT_WITHIN = regex(
    rf"(?<![가-힣a-z])(?:(?:{_POSTED}|{_COUNTED})[ :：]*\d|(?:{_AUTHOR}) ?[:：])", re.IGNORECASE
)
OPENS_FACT = regex(rf"\s*(?:{_POSTED}|{_COUNTED}|{_AUTHOR})\s*(?:[:：]|\d[\d\s,.:/-]*$)", re.IGNORECASE)
BARE_DATE = regex(r"\s*[(\[|]?\s*\d{2,4}[-./]\d\d[-./]\d\d[\d\s.:)\]]*$")
POSTED_WITHIN = regex(rf"(?<![가-힣a-z])(?:{_POSTED})[ :：]*(?=\d)", re.IGNORECASE)
NEIGHBOUR = _label(
    _spaced(r"(?:이전|다음|윗|아랫|아래|앞|뒷) ?(?:글|게시글|게시물|기사)(?:이|은|보기)?")
    + r"|(?:이전|다음|prev|previous|next)(?: post| article)?\W*$"
)
BACK = _label(
    _spaced(r"(?:글|전체)? ?목록(?:으로|보기)?(?: ?(?:가기|이동|돌아가기))?|리스트|(?:back to )?list") + "$"
)
AFTERWORD = regex(
    r"만족하[십셨시]|만족도 ?(?:조사|평가)$|^(?:전체 ?)?댓글 ?(?:목록|쓰기|작성|달기|리스트)|^등록된 댓글"
    r"|공공누리.*(?:이용|활용|유형)"
    r"|^(?:콘텐츠|컨텐츠|페이지|자료|정보) ?(?:관리|담당|제공) ?(?:담당|책임|부서|자)"
)
COMMENTS = regex(r"(?:\d+ )?(?:(?:전체 ?)?댓글|comments?)[ (\[]*\d*[개건)\]]*", re.IGNORECASE)
COPYRIGHT = regex(r"copyright|all rights reserved", re.IGNORECASE)
POLICY = regex(r"개인정보 ?(?:처리|취급|보호) ?방침")
DUE = "마감|기간|기한|접수|신청|종료|deadline"
"""Words that make a date a deadline wherever it stands."""
OCCASION = regex(rf"{DUE}|시작|행사|개최|일시|due|clos(?:es|ing)", re.IGNORECASE)
"""Beside a date in a post, which is then not when it was posted."""
NOT_POSTED = regex(rf"{DUE}|모집|개찰|행사|due\b|clos|until|period", re.IGNORECASE)
"""The same in a list, where a column headed 일시 holds the posting date."""
POSTED_COLUMN = regex(
    r"등록|작성(?!자)|게시일|공고일|공지일|배포일|발행|입력|날짜|^일자|^date|posted|publi", re.IGNORECASE
)
TOOL = _label(
    _spaced(r"(?:본문 ?)?(?:인쇄|프린트|공유|스크랩|신고|수정|삭제|답변|답글|글쓰기)(?:하기)?|print|share")
    + "$"
)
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
