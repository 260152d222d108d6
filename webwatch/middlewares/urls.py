"""The URL middleware: a page is asked for once in a crawl, and a stored post only when it is due."""

from collections.abc import AsyncIterator
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy_deltafetch import DeltaFetch


class UrlMiddleware(DeltaFetch):  # type: ignore[misc]
    """scrapy-deltafetch, answered by the store. It marks nothing itself: a post is seen once it is stored.

    What it lets through goes to the frontier, which knows a page by its key and sends it in its turn.
    """

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls(dir=None)
        middleware.crawler = crawler
        return middleware

    @property
    def db(self) -> set[bytes]:
        return self.crawler.spider.session.ledger.settled  # type: ignore[no-any-return]

    def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        return self.process_spider_output(None, start)

    async def process_spider_output(
        self, response: Response | None, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        spider = self.crawler.spider
        async for output in result:
            if isinstance(output, Request):
                for request in super().process_spider_output(response, [output], spider):
                    spider.session.frontier.add(request.meta["turn"])
            else:
                yield output
