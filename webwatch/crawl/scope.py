"""Which addresses belong to a site."""

import re

from webwatch import urls
from webwatch.config.schema import Site
from webwatch.model.state import PageState

_NO_TEXT = re.compile(
    r"\.(png|jpe?g|gif|webp|svg|ico|bmp|css|js|woff2?|ttf|mp[34]|avi|mov|wmv|zip|egg|7z|exe|msi|dmg|apk)(\?|$)",
    re.IGNORECASE,
)


class Scope:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.directories: set[str] = set()
        for url in site.url:
            self.add(url)

    def add(self, url: str) -> None:
        """Take in the directory of a start page, or of the address that it redirects to."""
        self.directories.add(_path(url).rpartition("/")[0] + "/")

    def denies(self, url: str) -> bool:
        return any(re.search(pattern, url) for pattern in self.site.deny)

    def allows(self, url: str) -> bool:
        return any(re.search(pattern, url) for pattern in self.site.allow)

    def has_page(self, url: str) -> bool:
        path = _path(url) + "/"
        inside = any(path[: slash.end()] in self.directories for slash in re.finditer("/", path))
        return (inside or self.allows(url)) and not self.denies(url) and not _NO_TEXT.search(url)

    def has_post(self, post: PageState) -> bool:
        """Whether a post is fetched, and not only reported from its row."""
        depth = 1 if self.site.depth is None else self.site.depth
        if post.link is None or post.depth > depth or self.denies(post.link.url):
            return False
        return urls.same_site(post.link.url, post.referer) or self.allows(post.link.url)


def _path(url: str) -> str:
    return re.split("[?#]", urls.key(url))[0].removeprefix("http://").removeprefix("www.")
