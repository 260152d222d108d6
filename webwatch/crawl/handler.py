"""The last step before the wire: the only place where a request holds a site's secrets."""

import re
from typing import Self
from urllib.parse import quote, unquote, urlsplit

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.internet import tcp
from w3lib.url import safe_url_string

from webwatch.crawl.client import Client
from webwatch.crawl.failures import FetchError
from webwatch.crawl.tls import TlsPolicy

READ_SIZE = 256 * 1024
"""Most pages then arrive in one read, not in three of Twisted's."""


class SiteHandler:
    """One of Scrapy's handlers for each TLS policy, so that no strict site reuses a lax connection."""

    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.handlers: dict[str, HTTP11DownloadHandler] = {}
        tcp.Client.bufferSize = READ_SIZE

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def download_request(self, request: Request) -> Response:
        client: Client = request.meta["client"]
        site = client.site
        if request.meta.get("playwright"):
            return await (self.handlers.get("browser") or self._open_browser()).download_request(request)
        handler = self.handlers.get(site.tls) or self._open(site.tls)
        special = site.headers or site.cookies or client.secrets or client.prepare
        if not special or not _is_own(request.url, client):
            return await handler.download_request(request)
        values = {name: client.expand(f"${{{name}}}") for name in client.secrets}
        response = await handler.download_request(_with_secrets(request, client, values))
        if location := response.headers.get("Location"):
            response.headers["Location"] = client.conceal(location)
        return response.replace(url=request.url) if values else response

    def _open(self, tls: str) -> HTTP11DownloadHandler:
        handler = self.handlers[tls] = HTTP11DownloadHandler.from_crawler(self.crawler)
        handler._contextFactory = TlsPolicy(tls)  # type: ignore[assignment]
        return handler

    def _open_browser(self) -> HTTP11DownloadHandler:
        from webwatch.crawl.browser import BrowserHandler

        return self.handlers.setdefault("browser", BrowserHandler(self.crawler))

    async def close(self) -> None:
        for handler in self.handlers.values():
            await handler.close()


def _is_own(url: str, client: Client) -> bool:
    """Whether it is a host and port that the owner named, and as safe a way to it."""
    asked = urlsplit(url)
    return any(
        asked.scheme in (own.scheme, "https")
        and asked.netloc.lower().removeprefix("www.") == own.netloc.lower().removeprefix("www.")
        for own in map(urlsplit, client.site.url)
    )


def _with_secrets(request: Request, client: Client, values: dict[str, str]) -> Request:
    url, body = request.url, request.body.decode()
    for name, value in values.items():
        url = re.sub(rf"(\$|%24)({{|%7B){name}(}}|%7D)", quote(unquote(value), safe=""), url)
        body = body.replace(f"${{{name}}}", value)
    wire = request.replace(url=safe_url_string(url), body=body, headers=request.headers.copy())
    for name, value in client.site.headers.items():
        wire.headers[name] = client.expand(value)
    if client.site.cookies:
        sent = (wire.headers.get("Cookie") or b"").decode("latin-1")
        renewed = {cookie.partition("=")[0] for cookie in sent.split("; ")}
        given = [f"{n}={client.expand(v)}" for n, v in client.site.cookies.items() if n not in renewed]
        wire.headers["Cookie"] = "; ".join(filter(None, [sent, *given]))
    try:
        return client.prepare(wire) if client.prepare else wire
    except Exception as error:
        raise FetchError(f"its spider's prepare() raised {type(error).__name__}") from None
