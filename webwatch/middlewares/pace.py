"""How fast each host is asked: the site's delay, Crawl-delay and Retry-After."""

import asyncio
from time import time

from scrapy import Request
from scrapy.exceptions import DownloadTimeoutError
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from webwatch.crawl.client import Client, header, header_time
from webwatch.crawl.failures import Refused

MAX_CRAWL_DELAY = 60.0
MAX_WAIT = 30.0
"""A longer Retry-After ends the host's part in this crawl."""
MAX_RETRY_AFTER = 86_400.0
MAX_SILENCES = 6
"""So many time-outs in a row end it too."""


class Pace:
    """Sites that share a host share the longest of their delays."""

    def __init__(self) -> None:
        self.closed_until: dict[str, float] = {}

    async def process_request(self, request: Request) -> None:
        client: Client = request.meta["client"]
        host = urlparse_cached(request).hostname or ""
        until = self.closed_until.get(host, 0)
        if self._is_closed(client, host):
            raise Refused(stay_away(until))
        if client.silences[host] >= MAX_SILENCES:
            raise Refused(
                f"{host} stopped answering within {client.site.timeout:g} s; the next crawl tries again"
            )
        if until > time():
            await asyncio.sleep(until - time())
        delay = max(client.site.delay, min(request.meta.get("crawl_delay", 0), MAX_CRAWL_DELAY))
        downloader = client.engine.downloader
        if delay > downloader.per_slot_settings.get(host, {}).get("delay", 0):
            downloader.per_slot_settings[host] = {"delay": delay, "concurrency": 1}
            if slot := downloader.slots.get(host):
                slot.delay, slot.concurrency = delay, 1

    def process_response(self, request: Request, response: Response) -> Response:
        client: Client = request.meta["client"]
        host = urlparse_cached(request).hostname or ""
        client.silences.pop(host, None)
        if response.status in (429, 503) and (asked := header(response, "Retry-After").strip()):
            until = time() + float(asked) if asked.isdecimal() else header_time(asked) or 0
            self.closed_until[host] = min(until, time() + MAX_RETRY_AFTER)
            self._is_closed(client, host)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if isinstance(exception, DownloadTimeoutError):
            request.meta["client"].silences[urlparse_cached(request).hostname or ""] += 1

    def _is_closed(self, client: Client, host: str) -> bool:
        """Whether for longer than is waited. If it is the site's own host, later crawls stay away too."""
        closed = self.closed_until.get(host, 0) > time() + MAX_WAIT
        if closed and host.removeprefix("www.") in client.hosts:
            client.retry_after = self.closed_until[host]
        return closed


def stay_away(until: float) -> str:
    return f"the server asked not to be visited for another {max(1, round((until - time()) / 60))} min"
