"""The spider behind a preview. Run as a module, it answers the order on its standard input."""

import asyncio
import sys
from collections.abc import AsyncIterator
from typing import Any

from msgspec import msgpack
from scrapy import Spider

from webwatch import urls
from webwatch.changes.placeholder import NotThePage, vet
from webwatch.changes.rows import advice
from webwatch.config.schema import Site
from webwatch.crawl import process
from webwatch.crawl.client import Client
from webwatch.crawl.desk import Desk
from webwatch.crawl.previews import Order, Preview
from webwatch.crawl.reading import read
from webwatch.model.base import WebwatchError
from webwatch.model.reading import Link
from webwatch.pages.page import Page


class Previewer(Spider):
    name = "preview"
    order: Order
    previews: list[Preview]

    async def start(self) -> AsyncIterator[Any]:
        self.desk = Desk()
        self.previews += await asyncio.gather(*map(self._preview, self.order.sites))
        yield None

    async def _preview(self, site: Site) -> Preview:
        found = Preview({"url": site.url[0]})
        client = Client(site, self.crawler.engine, allow_private=self.order.allow_private)
        try:
            if (url := urls.resolve("", site.url[0])) is None:
                raise WebwatchError("it is not a web address; it should begin with http:// or https://")
            found.source = client.source(await client.fetch(client.request(Link(url, site.body))))
            async with self.desk:
                page, _ = await read(client, self.desk, found.source)
                found.source = page.source
                found.record |= describe(page)
        except WebwatchError as error:
            found.record["error"] = str(error)
        except Exception as error:
            found.record["error"] = f"internal error: {error!r}"
        return found


def describe(page: Page) -> dict[str, Any]:
    rows = page.listing.rows if page.kind != "post" else []
    record = {
        "kind": page.kind,
        "title": page.title,
        "published": page.article.published if page.kind == "post" else None,
        "text": page.article.text,
        "attachments": [{"name": file.name, "url": file.url} for file in page.article.attachments],
        "posts": [
            {
                "title": r.title,
                "url": r.url,
                "published": r.published,
                "pinned": r.pinned,
                "category": r.category,
            }
            for r in rows
        ],
        "next": page.listing.next.url if rows and page.listing.next else None,
        "advice": advice(rows),
    }
    try:
        vet(page)
    except NotThePage as error:
        record["error"] = str(error)
    return record


def previews(order: Order) -> list[Preview]:
    found: list[Preview] = []
    settings = process.project_settings(
        ITEM_PIPELINES={}, EXTENSIONS={"webwatch.crawl.account.Account": None}
    )
    process.run(Previewer, settings, order=order, previews=found)
    return found


if __name__ == "__main__":
    sys.stdout.buffer.write(msgpack.encode(previews(msgpack.decode(sys.stdin.buffer.read(), type=Order))))
