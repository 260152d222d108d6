"""The edits that were judged to be noise."""

from collections.abc import Iterator
from typing import Any

from webwatch.model.base import timestamp
from webwatch.model.state import PageState
from webwatch.store.protocol import Store


def muted_pages(
    store: Store, *, site: str | None = None, since: float = 0, limit: int | None = None
) -> Iterator[PageState]:
    """The pages on which something was muted, latest first. Each keeps only its last such comparison."""
    since = max(since, 1)
    if not site:
        return store.scan(PageState, order="muted_at", start=since, reverse=True, limit=limit)
    # Its own pages are far fewer than those that the index on `muted_at` would pass over.
    pages = (page for page in store.scan(PageState, {"site": site}, order="due") if page.muted_at >= since)
    return iter(sorted(pages, key=lambda page: (page.muted_at, page.id), reverse=True)[:limit])


def exported(page: PageState) -> dict[str, Any]:
    """The record that users get in `--json` and the API."""
    return {
        "site": page.site,
        "url": page.url,
        "title": page.title,
        "detected": timestamp(page.muted_at),
        "muted": [{"reason": edit.reason, "before": edit.before, "after": edit.after} for edit in page.muted],
    }
