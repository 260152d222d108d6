"""From a response to the whole page: scripts run, frames in place."""

import asyncio
from datetime import UTC, datetime

from webwatch import urls
from webwatch.crawl.client import Client
from webwatch.crawl.desk import Desk
from webwatch.crawl.failures import FetchError
from webwatch.model.reading import Link, Source
from webwatch.pages.documents import is_document
from webwatch.pages.page import Page, with_frames

MAX_FRAMES = 100
MAX_FRAME_DEPTH = 3


async def read(
    client: Client, desk: Desk, source: Source, *, hint: str = "", frames: bool = True
) -> tuple[Page, bool]:
    """The page, and whether any of it came from frames. The caller has a seat at the desk."""
    page = Page(source, client.site, datetime.now(UTC), hint)
    if _is_html(source) and not client.site.render and not (frames and page.frames):
        return page, False
    async with desk.away():
        if client.site.render and _is_html(source):
            from webwatch.crawl.rendering import render

            source = await render(client, source)
        page = await _parse(client, source, hint)
        if not (frames and page.frames):
            return page, False
        return await _parse(client, await _with_frames(client, page, {urls.key(source.url)}, 1), hint), True


def _is_html(source: Source) -> bool:
    return source.type == "text/html" and not is_document(source.body)


async def _parse(client: Client, source: Source, hint: str) -> Page:
    page = Page(source, client.site, datetime.now(UTC), hint)
    if not _is_html(source):
        await asyncio.to_thread(getattr, page, "bare")  # a document may take seconds
    return page


async def _with_frames(client: Client, page: Page, seen: set[str], depth: int) -> Source:
    """A frame that is gone is left out. Any other failure fails the check, lest its text seem removed."""
    fetched = {}
    for url in page.frames:
        if urls.key(url) in seen:
            continue
        if len(seen) > MAX_FRAMES:
            raise FetchError(
                f"it has more than the limit of {MAX_FRAMES} frames or sitemaps; watch the one you need"
            )
        seen.add(urls.key(url))
        try:
            source = client.source(await client.fetch(client.request(Link(url), referer=page.source.url)))
        except FetchError as error:
            if error.lasting:
                continue
            raise FetchError(f"its frame {url} failed: {error}") from None
        inner = await _parse(client, source, "")
        deeper = inner.frames and depth < MAX_FRAME_DEPTH
        fetched[url] = await _with_frames(client, inner, seen, depth + 1) if deeper else source
    return with_frames(page, fetched) if fetched else page.source
