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
        self.rules: dict[tuple[str, ...], asyncio.Future[Protego | str | None]] = {}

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
        if rules is None:
            return
        if isinstance(rules, str):
            raise Refused(rules)
        if not rules.can_fetch(request.url, BOT_NAME):
            raise Forbidden("robots.txt forbids it; with the site's consent, set robots = false")
        request.meta["crawl_delay"] = rules.crawl_delay(BOT_NAME) or 0


async def _read(client: Client, origin: str) -> Protego | str | None:
    """The rules, or None if there are none, or the reason why they cannot be known."""
    request = client.request(Link(f"{origin}/robots.txt"), dont_obey_robotstxt=True, download_slot=origin)
    try:
        response = await client.fetch(request)
    except FetchError as error:
        return None if "loop" in str(error) else f"{error} (at robots.txt)"
    if response.status >= 500 or response.status == 429:
        return f"robots.txt cannot be read, so nothing is fetched: {FetchError.of_status(response.status)}"
    if not 200 <= response.status < 300:
        return None
    return Protego.parse(response.body[:MAX_SIZE].decode("utf-8-sig", "replace"))
