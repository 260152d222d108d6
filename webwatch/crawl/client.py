"""Fetching on behalf of one site."""

from collections import Counter
from collections.abc import Callable
from email.utils import parsedate_to_datetime
from functools import cached_property
from time import time
from typing import Any

from scrapy import Request
from scrapy.core.engine import ExecutionEngine
from scrapy.http import Response, TextResponse
from w3lib.encoding import resolve_encoding

from webwatch import urls
from webwatch.config import secrets
from webwatch.config.schema import Site
from webwatch.crawl.failures import FetchError, explain
from webwatch.model.reading import Link, Source

ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"


class Client:
    """Every request carries its client in `meta["client"]`, for the middlewares and the download handler."""

    def __init__(
        self,
        site: Site,
        engine: ExecutionEngine,
        *,
        allow_private: bool = False,
        prepare: Callable[[Request], Request] | None = None,
    ) -> None:
        self.site, self.engine, self.prepare = site, engine, prepare
        self.trusted = allow_private or not site.from_web
        """Whether the addresses that it names may be private ones."""
        self.retry_after = 0.0
        self.silences: Counter[str] = Counter()
        """For each host, its requests in a row that timed out."""

    @cached_property
    def hosts(self) -> set[str]:
        return {urls.host(url) for url in self.site.url}

    @cached_property
    def secrets(self) -> set[str]:
        """The names in the addresses and the body that the owner wrote."""
        written = " ".join([*self.site.url, self.site.post_url, self.site.body or ""])
        return set() if self.site.from_web else secrets.names(written)

    @cached_property
    def _concealed(self) -> list[str]:
        written = " ".join([*self.site.headers.values(), *self.site.cookies.values()])
        return sorted(self.secrets | secrets.names(written))

    def conceal(self, data: bytes) -> bytes:
        """Servers repeat a key or a session in their links and redirects."""
        if not self._concealed:
            return data
        return secrets.conceal_names(data.decode("latin-1"), self._concealed).encode("latin-1")

    def expand(self, written: str) -> str:
        return written if self.site.from_web else secrets.expand(written)

    def request(
        self, link: Link, *, referer: str = "", etag: str = "", modified: str = "", **meta: Any
    ) -> Request:
        headers = {
            "User-Agent": self.engine.settings["USER_AGENT"],
            "Accept": ACCEPT,
            "Accept-Language": "ko, en;q=0.8",
            "Cache-Control": "no-cache",
        }
        if referer and urls.host(referer) == urls.host(link.url):
            headers["Referer"] = referer
        if link.body is not None:
            is_json = link.body.lstrip().startswith(("{", "["))
            headers["Content-Type"] = "application/json" if is_json else "application/x-www-form-urlencoded"
        elif etag:
            headers["If-None-Match"] = etag
        elif modified:
            headers["If-Modified-Since"] = modified
        meta |= {
            "client": self,
            "cookiejar": self.site.name,
            "download_timeout": self.site.timeout,
            "verbatim_url": True,
        }
        method = "GET" if link.body is None else "POST"
        return Request(link.url, method=method, headers=headers, body=link.body, meta=meta, dont_filter=True)

    async def fetch(self, request: Request) -> Response:
        """Fetch a part of something that is being checked: a frame, an attachment, a list's next page."""
        try:
            return await self.engine.download_async(request)
        except Exception as error:
            raise explain(error, self.site) from None

    def source(self, response: Response) -> Source:
        """The body of a successful response."""
        from webwatch.pages.documents import is_document

        require_success(response)
        own = response.encoding if isinstance(response, TextResponse) else "utf-8"
        type = header(response, "Content-Type").partition(";")[0].strip().lower()
        body = response.body if is_document(response.body) else self.conceal(response.body)
        return Source(urls.without_session(response.url), body, type, encoding(self.site) or own)


def require_success(response: Response) -> None:
    if not 200 <= response.status < 300:
        raise FetchError.of_status(response.status)


def encoding(site: Site) -> str:
    """The site's own encoding, if it sets one, as browsers understand that name."""
    return site.encoding and (resolve_encoding(site.encoding) or site.encoding)


def header(response: Response, name: str) -> str:
    return (response.headers.get(name) or b"").decode("latin-1")


def header_time(value: str) -> float | None:
    try:
        return parsedate_to_datetime(value).timestamp()
    except (ValueError, OverflowError):
        return None


def validators(response: Response) -> dict[str, Any]:
    """A date in the future would hide every change until then, and one from this second the next change."""
    etag = header(response, "ETag")
    modified = "" if etag else header(response, "Last-Modified")
    usable = modified and (header_time(modified) or time()) < time() - 1
    return {"etag": etag if etag.isascii() else "", "modified": modified if usable else ""}
