"""Gives each change its keywords, summary and subjects."""

import logging
from typing import Any, Self

from scrapy.crawler import Crawler

from webwatch.items import Checked

logger = logging.getLogger(__name__)


class AnalysePipeline:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler: Any = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_item(self, item: object) -> object:
        if isinstance(item, Checked):
            try:
                await self.crawler.spider.session.ledger.analyses.add([item])
            except Exception as error:  # the change matters more than its keywords
                logger.warning("%s is stored without keywords: %s", item.state.url, error)
        return item
