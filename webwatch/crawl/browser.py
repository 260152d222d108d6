"""scrapy-playwright, started only when a site needs it, with a browser that has no network of its own."""

import asyncio
import os
import shutil

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

PAGES_AT_ONCE = 4
_OFFLINE = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-proxy-server",
]


class BrowserHandler(ScrapyPlaywrightDownloadHandler):  # type: ignore[misc]
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        browser = os.environ.get("WEBWATCH_BROWSER") or next(
            filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
        )
        self.config.launch_options = {
            "executable_path": browser,
            "args": _OFFLINE,
        } | self.config.launch_options
        self.started: asyncio.Future[None] | None = None
        self.room = asyncio.Semaphore(PAGES_AT_ONCE)

    async def download_request(self, request: Request) -> Response:
        self.started = self.started or asyncio.ensure_future(self._maybe_launch_in_thread())
        await self.started
        async with self.room, asyncio.timeout(3 * request.meta["download_timeout"]):
            response: Response = await super().download_request(request)
        return response
