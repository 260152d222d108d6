"""Pages whose content is at another address: frames and redirects."""

from collections.abc import Mapping

from webwatch.model.reading import Source
from webwatch.pages.markup import Markup


def find_frames(markup: Markup) -> list[str]:
    return [url for node in markup.dom.css("frame[src]") if (url := markup.resolve(node.attrs.sget("src")))]


def with_frames(page: Markup, frames: Mapping[str, Source]) -> Source:
    return next(iter(frames.values()), page.source)
