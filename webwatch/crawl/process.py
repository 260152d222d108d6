"""Runs a spider in this process, from any folder."""

import gc
from typing import Any

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.settings import Settings


def project_settings(**overrides: Any) -> Settings:
    settings = Settings()
    settings.setmodule("webwatch.settings", priority="project")
    settings.setdict(overrides, priority="cmdline")
    return settings


def run(spider: type[Spider], settings: Settings, **arguments: Any) -> Crawler:
    """Returns when it has finished. Twisted allows this once in a process."""
    process = AsyncCrawlerProcess(settings)
    crawler = process.create_crawler(spider)
    process.crawl(crawler, **arguments)
    process.start()
    if process.bootstrap_failed:
        raise SystemExit(1)
    gc.freeze()  # spares the collection at exit
    return crawler
