"""The URL middleware: a page is asked for once in a crawl, and a stored post only when it is due."""

from collections.abc import AsyncIterator
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy_deltafetch import DeltaFetch


class SeenBefore(DeltaFetch):  # type: ignore[misc]
    """scrapy-deltafetch, answered by the store. It marks nothing itself: a post is seen once it is stored."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls(dir=None)
        middleware.crawler = crawler
        return middleware

    @property
    def db(self) -> set[bytes]:
        return self.crawler.spider.session.ledger.settled  # type: ignore[no-any-return]

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        async for output in result:
            if not isinstance(output, Request):
                yield output
                continue
            for request in super().process_spider_output(response, [output], self.crawler.spider):
                yield request


class SeenInThisCrawl:
    """Hands requests to the frontier, which knows them by their canonical key and sends each in its turn."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        return self._items(start)

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        async for item in self._items(result):
            yield item

    async def _items(self, outputs: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for output in outputs:
            if isinstance(output, Request):
                self.crawler.spider.session.frontier.add(output)  # type: ignore[union-attr]
            else:
                yield output
