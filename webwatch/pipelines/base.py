"""What the pipelines share."""

from typing import Any, Self

from scrapy.crawler import Crawler

from webwatch.crawl.session import Session


class Pipeline:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler: Any = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @property
    def session(self) -> Session:
        session: Session = self.crawler.spider.session
        return session
