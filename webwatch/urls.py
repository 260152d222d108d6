"""Addresses: the one a browser would fetch, and the key that says when two are the same page."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING
from urllib.parse import unquote, urljoin, urlsplit

from w3lib.url import canonicalize_url, safe_url_string

if TYPE_CHECKING:
    from tldextract import TLDExtract

MAX_LENGTH = 8000
_PATH_SESSION = re.compile(r";jsessionid=[^?#/;]*", re.IGNORECASE)
_INCIDENTAL = re.compile(
    r"(utm_\w+|fbclid|gclid|msclkid|jsessionid|phpsessid|aspsessionid\w*|session_?id|cfid|cftoken"
    r"|_?csrf(_?token)?)(=|$)",
    re.IGNORECASE,
)
_INDEX_PAGE = re.compile(r"/(index|default)\.(s?html?|php|jsp|aspx?)$", re.IGNORECASE)
_HOST = re.compile(r"[\w.:-]+", re.ASCII)
_PLACEHOLDER = re.compile(r"\$%7B(\w+)%7D")


def resolve(base: str, href: str, encoding: str = "utf-8") -> str | None:
    """The http(s) address that a browser would request for a link on a page, or None if it is not one.

    The path goes out in UTF-8 and the query in the page's encoding, unless that is UTF-16 or UTF-32.
    """
    if len(href) > MAX_LENGTH:  # such as an inline image, which would take a hundred times its size to quote
        return None
    if encoding.lower().startswith("utf"):
        encoding = "utf-8"
    path, mark, query = href.strip().partition("?")
    try:
        address, mark, query = urljoin(base, path.replace("\\", "/") + mark + query).partition("?")
        query = re.sub(r"[^\x00-\x7f]+", lambda found: _encodable(found[0], encoding), query)
        url = safe_url_string(address + mark + query, encoding)
        parts = urlsplit(url)
    except ValueError:
        return None
    if (
        parts.scheme not in ("http", "https")
        or not _HOST.fullmatch(parts.hostname or "")
        or len(url) > MAX_LENGTH
    ):
        return None
    return _PLACEHOLDER.sub(r"${\1}", url)


def _encodable(text: str, encoding: str) -> str:
    escaped = text.encode(encoding, "xmlcharrefreplace").decode(encoding)
    return escaped.replace("&#", "%26%23").replace(";", "%3B")


def without_session(url: str) -> str:
    """The address without session ids and tracking parameters, and otherwise as it was."""
    rest, hash_mark, fragment = _PATH_SESSION.sub("", url).partition("#")
    address, _, query = rest.partition("?")
    query = "&".join(field for field in query.split("&") if not _INCIDENTAL.match(unquote(field)))
    return address + ("?" + query if query else "") + hash_mark + fragment


@lru_cache(maxsize=50_000)
def key(url: str) -> str:
    """One name for all spellings of an absolute address. For identity only: it may not be fetchable."""
    try:
        parts = urlsplit(canonicalize_url(without_session(url), keep_fragments=True))
        port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    except ValueError:
        return url
    path = _INDEX_PAGE.sub("/", urlsplit(urljoin("http://host", "/." + parts.path)).path)
    query = f"?{parts.query}" if parts.query else ""
    route = f"#{parts.fragment}" if parts.fragment.startswith(("!", "/")) else ""
    name = parts.hostname or ""
    return f"http://{f'[{name}]' if ':' in name else name}{port}{path}{query}{route}"


@lru_cache(maxsize=50_000)
def host(url: str) -> str:
    """The host's name in lower case, without a port or a leading `www.`."""
    try:
        return (urlsplit(url).hostname or "").removeprefix("www.")
    except ValueError:
        return ""


def same_site(one: str, other: str) -> bool:
    """Whether two addresses are under one registered domain, as `n.example.go.kr` and `example.go.kr` are."""
    if host(one) == host(other):
        return True
    domain = suffix_list()(host(one)).top_domain_under_public_suffix
    return bool(domain) and domain == suffix_list()(host(other)).top_domain_under_public_suffix


@cache
def suffix_list() -> "TLDExtract":
    """The public suffix list that tldextract ships, which it would otherwise download."""
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
