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
        r"(?:pub|publish(?:ed)?|reg(?:ist|ister)?|rgs|creat(?:ed?)?|crt|write|wrt|post(?:ed)?|frst|ins)"
        r"(?: \w+)? ?(?:date|dt|de|dttm|pnttm|ymd|at|time|day|on)|published|created|등록일|작성일|게시일",
        r"date|dt|de|dttm|pnttm|ymd|time|timestamp|날짜",
    ),
    "id": (
        r"(?:ntt|post|article|artcl|bbsctt|wr|pblanc) ?(?:id|sn|no|seq|idx)|^(?:id|idx|seq|uid|guid|uuid)$",
        r"id|idx|seq|sn|key|slug|(?<=\w )no",
    ),
    "text": (r"content|contents|body|cn", r"summary|description|desc|excerpt|내용"),
    "category": (r"category|ctgry|cate|분류",),
    "pinned": (r"pinned|sticky|fixed|(?:is )?(?:notice|top)(?: yn| at)?$",),
}
"""The words in a field's name, the surest first."""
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
    paths = dict.fromkeys(path for record in sample for path in record)
    values = {
        path: [value for record in sample if (value := record.get(path))]
        for path in paths
        if not _UNRELATED.search(_words(path))
    }
    columns = {role: path for role in _PATTERNS if (path := _best(role, values, len(sample)))}
    surely = _PATTERNS["title"][0].search(_words(columns.get("title", "")))
    return columns if title or surely or ("title" in columns and "date" in columns) else {}


def _best(role: str, values: dict[str, list[str]], records: int) -> str | None:
    """Of the fields with a fitting name and values: the least nested or, for a title, the most varied."""
    least = 1 if role in ("category", "pinned", "text") else records / 2
    for pattern in _PATTERNS[role]:
        fitting = [
            path
            for path, own in values.items()
            if len(own) >= least and pattern.search(_words(path)) and _FITS[role](own)
        ]
        if fitting and role == "title":
            return max(fitting, key=lambda path: sum(map(len, set(values[path]))))
        if fitting:
            return min(fitting, key=lambda path: path.count("."))
    return None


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
