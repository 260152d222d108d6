"""Keeps a watched site from steering the crawler into the owner's network."""

from ipaddress import ip_address
from typing import Any
from urllib.request import getproxies

from scrapy import Request
from scrapy.exceptions import CannotResolveHostError
from scrapy.utils.defer import maybe_deferred_to_future
from scrapy.utils.httpobj import urlparse_cached
from twisted.internet.error import DNSLookupError

from webwatch import urls
from webwatch.addresses import is_private
from webwatch.crawl.client import Client
from webwatch.crawl.failures import Forbidden


class PrivateAddresses:
    """A private address is fetched only if the owner named it, or named a site that is private itself.

    Names go through the reactor's caching resolver, so the connection is made to the address that was judged.
    """

    async def process_request(self, request: Request) -> None:
        client: Client = request.meta["client"]
        if client.site.proxy:
            request.meta["proxy"] = client.expand(client.site.proxy)
        name = urlparse_cached(request).hostname or ""
        if client.trusted and name.removeprefix("www.") in client.hosts:
            return
        address = await _resolve(name)
        if not address and not (client.trusted and (client.site.proxy or getproxies())):
            raise CannotResolveHostError(name)  # a second look-up would not be judged
        if address and is_private(address) and not await _is_inside(client, address):
            reason = "only an address in the configuration file may be private"
            if not client.trusted:
                reason = "to watch such sites from the web page, set allow_private = true under [serve]"
            raise Forbidden(f"{name} is a private address; {reason}")


async def _is_inside(client: Client, address: str) -> bool:
    if not client.trusted or ip_address(address).is_link_local:
        return False
    own = await _resolve(urls.host(client.site.url[0]))
    return bool(own) and is_private(own) and ip_address(own).is_loopback >= ip_address(address).is_loopback


async def _resolve(name: str) -> str:
    from twisted.internet import reactor

    installed: Any = reactor
    try:
        return str(await maybe_deferred_to_future(installed.resolve(name)))
    except DNSLookupError:
        return ""
