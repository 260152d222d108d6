"""Runs a page's scripts. All that the browser asks for is fetched by Scrapy, under the site's rules."""

from contextlib import suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING

from scrapy import Request

from webwatch import urls
from webwatch.crawl.client import Client, header
from webwatch.crawl.failures import FetchError
from webwatch.model.reading import Link, Source

if TYPE_CHECKING:
    from playwright.async_api import Page, Route

MAX_REQUESTS = 200
SETTLE_SECONDS = 10
_NEEDED = ("document", "script", "xhr", "fetch")
_NOT_PASSED_ON = ("cookie", "user-agent", "accept-encoding", "content-length", "host")


async def render(client: Client, source: Source) -> Source:
    if not find_spec("scrapy_playwright"):
        raise FetchError('render = true needs the extra: in the checkout, run pip install ".[render]"')
    from scrapy_playwright.page import PageMethod

    relay = Relay(client, source)
    request = client.request(
        Link(source.url),
        download_slot="browser",
        dont_retry=True,
        playwright=True,
        playwright_context=client.site.name,
        playwright_context_kwargs={"service_workers": "block", "timezone_id": client.site.timezone},
        playwright_page_init_callback=relay.attach,
        playwright_page_methods=[PageMethod(_settle)],
    )
    try:
        response = await client.engine.download_async(request)
    except Exception as error:
        said = str(error).partition("\n")[0] or "it took too long"
        raise FetchError(
            f"Chromium could not show it ({said}); is it on PATH or in WEBWATCH_BROWSER?"
        ) from None
    if relay.failure:
        raise FetchError(relay.failure)
    return Source(source.url, response.text.encode(), "text/html", "utf-8")


async def _settle(page: "Page") -> None:
    from playwright.async_api import TimeoutError

    with suppress(TimeoutError):
        await page.wait_for_load_state("networkidle", timeout=SETTLE_SECONDS * 1000)


class Relay:
    """Answers the browser: first with the page that is already here, then through the site's client."""

    def __init__(self, client: Client, source: Source) -> None:
        self.client, self.source = client, source
        self.count = 0
        self.failure = ""
        """Why one of the site's own scripts or answers is missing, so that the page is not whole."""

    async def attach(self, page: "Page", request: Request) -> None:
        await page.route("**", self.answer)

    async def answer(self, route: "Route") -> None:
        from playwright.async_api import Error

        with suppress(Error):  # the page may be closed by now
            self.count += route.request.resource_type in _NEEDED
            if route.request.resource_type not in _NEEDED or self.count > MAX_REQUESTS:
                await route.abort()
            elif self.count == 1:
                html = self.source.body.decode(self.source.encoding, "replace")
                await route.fulfill(body=html, content_type="text/html; charset=utf-8")
            else:
                await self._fetch(route)

    async def _fetch(self, route: "Route") -> None:
        asked = route.request
        request = self.client.request(Link(asked.url), download_slot=f"scripts {urls.host(asked.url)}")
        request = request.replace(method=asked.method, body=asked.post_data_buffer)
        request.headers.update({n: v for n, v in asked.headers.items() if n not in _NOT_PASSED_ON})
        try:
            response = await self.client.fetch(request)
            if response.status >= 500:
                raise FetchError.of_status(response.status)
        except FetchError as error:
            if not error.lasting and urls.same_site(asked.url, self.source.url):
                self.failure = f"{asked.url}, which its scripts need, failed: {error}"
            await route.abort()
        else:
            names = (name.decode() for name in response.headers)
            kept = [n for n in names if n == "Content-Type" or n.startswith("Access-Control")]
            headers = {name: header(response, name) for name in kept}
            await route.fulfill(status=response.status, headers=headers, body=response.body)
