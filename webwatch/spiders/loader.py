"""Gives each configured site a spider of its name."""

import builtins
import sys

from scrapy import Spider
from scrapy.spiderloader import SpiderLoader

from webwatch.config.load import ConfigError, load
from webwatch.spiders.base import SiteSpider


class SiteLoader(SpiderLoader):
    def list(self) -> builtins.list[str]:
        try:
            return [*dict.fromkeys([*super().list(), *load().sites])]
        except ConfigError as error:
            sys.exit(str(error))

    def load(self, spider_name: str) -> type[Spider]:
        """A name that is no site's is refused by the spider, which can say what was meant."""
        if spider_name in super().list():
            return super().load(spider_name)
        return type("Site", (SiteSpider,), {"name": spider_name})
