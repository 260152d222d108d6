"""Which of a record's fields is a post's title, link, date or id."""

import re
from collections.abc import Callable
from functools import lru_cache

Record = dict[str, str]
"""Values by dotted path."""

_NAMES = {
    "title": (r"title|subject|headline|sj|ttl|tit|subj|제목|공고명", r"name|nm|사업명"),
    "link": (r"link|href|permalink|링크", r"url|uri"),
    "date": (
        r"(?:pub|publish|published|reg|regist|register|rgs|creat|create|created|crt|write|wrt|post|posted|frst|ins)"
        r"(?: \w+)? ?(?:date|dt|de|dttm|pnttm|ymd|at|time|day|on)|published|created|등록일|작성일|게시일",
        r"date|dt|de|dttm|pnttm|ymd|time|timestamp|날짜",
    ),
    "id": (r"(?:ntt|post|article|artcl|bbsctt|wr|pblanc) ?(?:id|sn|no|seq|idx)|^(?:id|idx|seq|uid|guid|uuid)$",
           r"id|idx|seq|sn|key|slug|(?<=\w )no"),
    "text": (r"content|contents|body|cn", r"summary|description|desc|excerpt|내용"),
    "category": (r"category|ctgry|cate|분류",),
    "pinned": (r"pinned|sticky|fixed|(?:is )?(?:notice|top)(?: yn| at)?$",),
}  # fmt: skip
_PATTERNS = {
    role: [re.compile(rf"(?<!\w)(?:{words})(?!\w)") for words in ranks] for role, ranks in _NAMES.items()
}
_UNRELATED = re.compile(
    r"\b(?:img|image|thumb\w*|photo|icon|avatar|file|atch|attach\w*|user|author|writer|member|dept|row|rnum|page"
    r"|total|count|cnt|hit|views?|start|end|begin|bgn|close|deadline|upd\w*|mod\w*|last|now|server|links)\b"
)
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[가-힣]+")
_ADDRESS = re.compile(r"https?://|[./?]\S*$|\w[\w./-]*(?:\?\S+|\.(?:do|jsp|php|aspx?|html?))$")
_SAMPLE = 200


def find_columns(records: list[Record], title: str = "") -> dict[str, str]:
    """The path of each field that was recognised.

    Without a `title` path, records must have a title, or a name and a date, to be posts at all.
    """
    sample = records[:_SAMPLE]
    paths = list(dict.fromkeys(path for record in sample for path in record))
    columns = {}
    for role, patterns in _PATTERNS.items():
        fitting = (
            (rank, path)
            for rank, pattern in enumerate(patterns)
            for path in paths
            if pattern.search(_words(path)) and not _UNRELATED.search(_words(path))
        )
        ranked = []
        for rank, path in fitting:
            values = [value for record in sample if (value := record.get(path))]
            if values and (role in ("category", "pinned", "text") or 2 * len(values) >= len(sample)):
                if _FITS[role](values):
                    size = sum(map(len, set(values))) if role == "title" else 0
                    ranked.append((rank, path.count(".") > 1, -size, path.count("."), path))
        if ranked:
            columns[role] = min(ranked)[-1]
    titled = "title" in columns and (
        _PATTERNS["title"][0].search(_words(columns["title"])) or "date" in columns
    )
    return columns if titled or title else {}


def _varies(values: list[str]) -> bool:
    """A pinned post may be listed twice."""
    return len(set(values)) > len(values) / 2


_FITS: dict[str, Callable[[list[str]], bool]] = {
    "title": lambda values: not all(value.isdecimal() for value in values),
    "link": lambda values: _varies(values) and all(map(_ADDRESS.match, values)),
    "date": lambda values: all(len(value) >= 8 and any(map(str.isdigit, value)) for value in values),
    "id": lambda values: _varies(values) and all(" " not in value for value in values),
    "text": lambda values: any(len(value) > 5 and not value.isdecimal() for value in values),
    "category": lambda values: not any(value.isdecimal() for value in values),
    "pinned": lambda values: all(len(value) <= 5 for value in values),
}


@lru_cache(maxsize=4096)
def _words(path: str) -> str:
    return " ".join(_WORDS.findall(path)).lower()
