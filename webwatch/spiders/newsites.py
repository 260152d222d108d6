"""The spider for all sites."""

from webwatch.spiders.base import SiteSpider


class NewSites(SiteSpider):
    """Checks every site, or those in `-a site=A,B`, or the page in `-a url=URL`."""

    name = "newsites"

    def chosen(self) -> dict[str, str]:
        return self.arguments
