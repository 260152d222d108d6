"""robots.txt as RFC 9309 has it, for each site that obeys it."""

import asyncio

from protego import Protego
from scrapy import Request
from scrapy.utils.httpobj import urlparse_cached

from webwatch.crawl.client import Client
from webwatch.crawl.failures import FetchError, Forbidden, Refused
from webwatch.model.reading import Link
from webwatch.settings import BOT_NAME

MAX_SIZE = 512 * 1024


class Robots:
    """Scrapy's own middleware crawls everything when the file cannot be had, and has one policy for all."""

    def __init__(self) -> None:
        self.rules: dict[tuple[str, ...], asyncio.Future[Protego | str]] = {}

    async def process_request(self, request: Request) -> None:
        client: Client = request.meta["client"]
        site = client.site
        if not site.robots or request.meta.get("dont_obey_robotstxt"):
            return
        url = urlparse_cached(request)
        origin = f"{url.scheme}://{url.netloc}"
        route = origin, site.tls, site.proxy, site.name if site.headers or site.from_web else ""
        if route not in self.rules:
            self.rules[route] = asyncio.ensure_future(_read(client, origin))
        rules = await asyncio.shield(self.rules[route])
        if isinstance(rules, str):
            raise Refused(rules)
        if not rules.can_fetch(request.url, BOT_NAME):
            raise Forbidden("robots.txt forbids it; with the site's consent, set robots = false")
        request.meta["crawl_delay"] = rules.crawl_delay(BOT_NAME) or 0


async def _read(client: Client, origin: str) -> Protego | str:
    """The rules or, when they cannot be known and so nothing may be fetched, the reason."""
    request = client.request(Link(f"{origin}/robots.txt"), dont_obey_robotstxt=True, download_slot=origin)
    try:
        response = await client.fetch(request)
    except FetchError as error:
        return Protego.parse("") if "loop" in str(error) else f"{error} (at robots.txt)"
    if response.status >= 500 or response.status == 429:
        return f"robots.txt cannot be read, so nothing is fetched: {FetchError.of_status(response.status)}"
    body = response.body[:MAX_SIZE] if 200 <= response.status < 300 else b""
    return Protego.parse(body.decode("utf-8-sig", "replace"))
