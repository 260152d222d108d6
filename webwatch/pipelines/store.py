"""Commits each change, and passes on the record that feeds export."""

from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from webwatch.crawl.session import Session
from webwatch.items import Checked


class StorePipeline:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler: Any = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_item(self, item: object) -> object:
        if not isinstance(item, Checked):
            return item
        session: Session = self.crawler.spider.session
        visit, change = item.visit, item.state.pending
        try:
            stored = await session.save(item)
            if change is None or change.id not in stored:
                raise DropItem("it is a duplicate, or completes an earlier record")
            visit.changed |= change.kind != "baseline"
            return session.report(change)
        except DropItem:
            raise
        except Exception as error:
            session.stop(error)
            raise DropItem("the store failed") from None
        finally:
            visit.unstored -= 1
            visit.end_if_idle()
