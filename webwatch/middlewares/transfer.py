"""Three of Scrapy's middlewares, each with one thing mended."""

from typing import TYPE_CHECKING, Any

from scrapy import Request, Spider
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.downloadermiddlewares.redirect import RedirectMiddleware
from scrapy.http import Response

from webwatch import urls

if TYPE_CHECKING:
    from scrapy.downloadermiddlewares.cookies import CookiesMiddleware


class Decompression(HttpCompressionMiddleware):
    """Flags a gzip stream that was cut off: a whole one ends with its length."""

    async def process_response(
        self, request: Request, response: Response, spider: Spider | None = None
    ) -> Request | Response:
        coding = response.headers.get("Content-Encoding")
        if not coding or not response.body:
            return response
        decoded: Any = await super().process_response(request, response)
        if b"gzip" in coding and int.from_bytes(response.body[-4:], "little") != len(decoded.body):
            decoded.flags.append("partial")
        return decoded  # type: ignore[no-any-return]


class Redirects(RedirectMiddleware):
    """Keeps the Referer within a host, with no need for the referer middleware."""

    def _spider_opened(self) -> None:
        pass

    def handle_referer(self, request: Request, response: Response) -> None:
        if urls.host(request.url) != urls.host(response.url):
            request.headers.pop("Referer", None)


class Cookies:
    """Scrapy's cookie jars, loaded at the first cookie, with a suffix list that is never downloaded."""

    def __init__(self) -> None:
        self.inner: CookiesMiddleware | None = None

    def process_request(self, request: Request) -> None:
        if self.inner and request.meta["cookiejar"] in self.inner.jars:
            self.inner.process_request(request)

    def process_response(self, request: Request, response: Response) -> Response:
        if "Set-Cookie" in response.headers:
            if self.inner is None:
                from scrapy.downloadermiddlewares import cookies

                cookies._split_domain = urls.suffix_list()
                self.inner = cookies.CookiesMiddleware()
                self.inner.crawler = request.meta["client"].engine.crawler
            self.inner.process_response(request, response)
        return response
