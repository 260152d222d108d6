"""The pages that a page links to, and the traps among them."""

import re
from collections import Counter
from time import time

from msgspec.structs import replace

from webwatch import urls
from webwatch.changes.compare import Comparison
from webwatch.changes.rows import board_key
from webwatch.crawl.ledger import Ledger
from webwatch.crawl.visit import Visit
from webwatch.model.reading import Link
from webwatch.model.state import PageState
from webwatch.pages.page import Page
from webwatch.pages.tree import objects

MAX_LINKS = 10_000
MAX_BARREN = 8
MAX_REPEATS = 3


async def linked_pages(
    ledger: Ledger, visit: Visit, state: PageState, page: Page, comparison: Comparison | None
) -> list[PageState]:
    """The pages that are first reached from here, or by a shorter path than before, stored as due."""
    depth = state.depth + 1
    wanted: dict[str, str] = {}
    for url in _onward(visit, state, page):
        id = visit.page_id(urls.key(url))
        if visit.depths.get(id, depth + 1) > depth and id not in visit.starts:
            wanted.setdefault(id, url)
    known = await ledger.pages(wanted)
    here = {"root": state.root, "depth": depth, "referer": page.source.url}
    found = [
        replace(other, role="page", rules="", due=0, **here)
        for other in known.values()
        if other.depth > depth or other.role == "start" or other.root not in visit.starts
    ]
    unknown = {id: url for id, url in wanted.items() if id not in known}
    news, fleeting = _arrivals(state, page, comparison) if unknown else (set(), set())
    for id, url in unknown.items():
        fresh = PageState(id=id, site=state.site, role="page", link=Link(url), url=urls.without_session(url))
        kind = "new" if url in news else "baseline"
        found.append(replace(fresh, kind=kind, fleeting=url in fleeting, seen=time(), **here))
    return await ledger.found(found)


def _arrivals(state: PageState, page: Page, comparison: Comparison | None) -> tuple[set[str], set[str]]:
    """The links that are news, and those that only took the place of others in a box that is muted."""
    if comparison is None:
        return {anchor.url for anchor in page.anchors if state.kind == "new" and not state.change}, set()
    before = {urls.key(anchor.url) for anchor in comparison.old.anchors}
    came = [anchor for anchor in page.anchors if urls.key(anchor.url) not in before]
    rotated = before - {urls.key(anchor.url) for anchor in page.anchors}
    told = " ".join(edit.after for edit in comparison.edits)
    news = {
        a.url
        for a in came
        if not rotated or (a.text and a.text in told) or urls.without_session(a.url) in told
    }
    return news, {anchor.url for anchor in came} - news


def _onward(visit: Visit, state: PageState, page: Page) -> list[str]:
    """Its links in scope, but for a list's posts and further pages, and a post's neighbours and files."""
    others = {urls.key(row.link.url) for row in page.listing.rows if row.link} if state.board else set()
    if state.role == "post" or page.kind == "post":
        others |= {urls.key(file.url) for file in page.article.attachments}
    is_post = state.role == "post"
    own_list = board_key(state.referer if is_post else page.source.url) if is_post or state.board else None
    own_shape = _shape(state.url) if is_post else None
    onward = []
    for url in dict.fromkeys(anchor.url for anchor in page.anchors):
        neighbour = is_post and _shape(url) == own_shape
        if (
            neighbour
            or urls.key(url) in others
            or not visit.scope.has_page(url)
            or board_key(url) == own_list
        ):
            continue
        if _repeats(url):
            visit.note(f"did not follow {url}: its path repeats itself")
        else:
            onward.append(url)
    if len(onward) > MAX_LINKS:
        visit.note(f"{state.url}: only the first {MAX_LINKS:,} links are followed")
    return onward[:MAX_LINKS]


def is_dead_end(visit: Visit, state: PageState, page: Page) -> bool:
    """Whether it is one more of a run of like addresses that add no words, as in a calendar."""
    wording = {hash(re.sub(r"\d+", "", leaf.text)) for leaf in objects(page)}
    shape = _shape(state.url)
    visit.barren[shape] = visit.barren[shape] + 1 if wording <= visit.wording else 0
    visit.wording |= wording
    if visit.barren[shape] <= MAX_BARREN or state.role == "start":
        return False
    if visit.barren[shape] == MAX_BARREN + 1:
        visit.note(f"stopped following links at {state.url}: such pages go on and add no text")
    return True


def _shape(url: str) -> str:
    return re.sub(r"\d+", "0", urls.key(url).partition("?")[0]) + "?" * ("?" in url) + _names(url)


def _names(url: str) -> str:
    fields = board_key(url).partition("?")[2].split("&")
    return "&".join(re.sub(r"=.*\d.*", "", field) for field in fields)


def _repeats(url: str) -> bool:
    segments = Counter(urls.key(url).partition("?")[0].split("/")[3:])
    return any(
        count > MAX_REPEATS for segment, count in segments.items() if segment and not segment.isdigit()
    )
