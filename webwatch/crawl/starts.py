"""What the store knows of sites when their visits begin."""

from msgspec.structs import replace

from webwatch import urls
from webwatch.crawl.visit import Visit
from webwatch.model.reading import Link
from webwatch.model.state import CatchUp, PageState
from webwatch.store.protocol import Store


def load(store: Store, visits: dict[str, Visit], due: float | None) -> None:
    """Give each visit its start pages, the pages that are due by then, and the paging that is owed."""
    known = {}
    for page in store.scan(PageState, {"site": list(visits)}, order="due", stop=due):
        if page.role == "start":
            known[page.site, page.url, page.link and page.link.body] = page
        else:
            visits[page.site].backlog.setdefault(page.root, []).append(page)
    for catch_up in store.scan(CatchUp, {"site": list(visits)}):
        visits[catch_up.site].catch_ups.setdefault(catch_up.page, []).append(catch_up)
    added = []
    for name, visit in visits.items():
        for url in visit.site.url:
            start = known.get((name, url, visit.site.body))
            if start is None:
                start = _start(visit, url)
                added.append(start)
            visit.starts[start.id] = start
    stored = store.get(PageState, [start.id for start in added])
    for start in added:
        if old := stored.get(start.id):  # under another spelling, or as a page that was linked to
            own = replace(old, role="start", link=start.link, url=start.url, root=start.id, depth=0)
            if old.link and old.link.body != visits[start.site].site.body:  # a first visit again
                own = replace(own, body="", board=None, rules="")
            visits[start.site].starts[start.id] = own


def _start(visit: Visit, url: str) -> PageState:
    link = Link(urls.resolve(url, url) or url, visit.site.body)
    id = visit.page_id(urls.key(link.url))
    return PageState(
        id=id, site=visit.site.name, role="start", link=link, url=url, root=id, seen=visit.started
    )
