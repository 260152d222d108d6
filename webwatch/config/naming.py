"""Addresses as people paste them, and the names that sites get."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator
from functools import cache
from itertools import chain, count
from urllib.parse import parse_qsl, unquote, urlsplit

from tldextract import TLDExtract

from webwatch.config.checks import MAX_NAME
from webwatch.config.schema import ALL_SITES, PLACEHOLDER

_BARE_ADDRESS = re.compile(r"(localhost|\d+(\.\d+){3}|([\w-]+\.)+([a-zA-Z]{2,}|한국))(:\d+)?([/?#]|$)")
_EMPTY_WORD = re.compile(
    r"www\d*|m|web|site|home|main|index|default|list|lists|view|page|pages|front|portal|user|cop|ex|common"
    r"|ko|kor|kr|korean|en|eng|html?|bbs|board|brd|select|sub|subview|contents?|article|artcl|api|do",
)
_BOARD_PARAMETER = re.compile(r"bbs|board|brd|table|cb|menu|mid|cat", re.IGNORECASE)


def address(text: str) -> str:
    """Without the spaces and brackets around it, and with a scheme if it had none."""
    text = text.strip().strip("<>\u200b\ufeff")
    return f"https://{text}" if _BARE_ADDRESS.match(text) else text


def is_address(text: str) -> bool:
    return bool(re.fullmatch(r"https?://\S+", address(text), re.IGNORECASE))


def from_title(title: str) -> str:
    """The nearest valid name, which is empty if the title has nothing to offer."""
    text = "".join(letter if letter.isprintable() and letter not in ",/\\" else " " for letter in title)
    return " ".join(text.split())[: MAX_NAME - 10].strip(" .-")


def from_url(url: str, taken: Collection[str]) -> str:
    """`snu-cse-notice` for `https://cse.snu.ac.kr/community/notice/list.do`."""
    try:
        parts = urlsplit(PLACEHOLDER.sub("", url))
    except ValueError:
        return unused("site", taken)
    host = _suffixes()(parts.hostname or "")
    labels = [] if host.ipv4 or host.ipv6 else [host.domain, *_telling(host.subdomain)]
    steps = [re.sub(r"\.\w+$", "", step) for step in unquote(parts.path).partition(";")[0].split("/")]
    path = [word for step in steps for word in _telling(step) if not re.search(r"\d", word)]
    name = _joined([*labels, *path[-1:]]) or "site"
    ids = [value for key, value in parse_qsl(parts.query) if _BOARD_PARAMETER.search(key)]
    ids += filter(str.isdigit, reversed(steps))
    return unused(name, taken, *(_joined([name, id]) for id in ids[:1]))


def unused(name: str, taken: Collection[str], *others: str) -> str:
    """The name, else the first of the others that is free, else the name with a number."""
    # Halving finds a free number at once, where a list adds thousands of one name.
    first = bisect_left(range(len(taken) + 2), True, 2, key=lambda number: f"{name}-{number}" not in taken)
    candidates = chain([name], others, (f"{name}-{number}" for number in count(first)))
    return next(free for free in candidates if free not in taken and free != ALL_SITES)


def _telling(text: str) -> Iterator[str]:
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())
    return (word for word in words if not _EMPTY_WORD.fullmatch(word))


def _joined(words: list[str]) -> str:
    return re.sub(r"[\W_]+", "-", "-".join(dict.fromkeys(words)).lower())[:60].strip("-")


@cache
def _suffixes() -> TLDExtract:
    return TLDExtract(suffix_list_urls=(), cache_dir=None)
