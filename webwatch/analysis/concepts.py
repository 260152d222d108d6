"""Concept maps of collected pages. `refresh` reads pages and is slow; `concepts` reads one record."""

import logging
from collections.abc import Iterable
from datetime import UTC, datetime
from heapq import nsmallest

from webwatch import urls
from webwatch.config.schema import Config, Site
from webwatch.language.concepts import LinkedPage, combined, relations
from webwatch.model.base import WebwatchError, digest
from webwatch.model.language import ConceptMap, Relation
from webwatch.model.state import PageState
from webwatch.store import bodies
from webwatch.store.protocol import Store, StoreError

MAX_PAGES = 300
"""Of each site: its start pages, then the shallowest ordinary pages, then the newest posts."""
MAX_RELATIONS = 2000
"""The strongest are kept, for each site and for all together."""
ALL = "*"

logger = logging.getLogger(__name__)


def concepts(store: Store, site: str | None = None, threshold: int = 1, limit: int = 50) -> list[Relation]:
    """The strongest relations of at least that weight, as of the last `refresh`."""
    kept = store.get(ConceptMap, [site or ALL]).get(site or ALL)
    return [relation for relation in kept.relations if relation.weight >= threshold][:limit] if kept else []


def refresh(store: Store, config: Config, sites: Iterable[str] | None = None) -> None:
    """Make the maps of these sites, or of all, again where their pages have changed."""
    for name in config.sites if sites is None else sites:
        _refresh_site(store, config, config.sites[name])
    maps = store.get(ConceptMap, config.sites).values()
    found = combined(relation for kept in maps for relation in kept.relations)
    store.put([ConceptMap(id=ALL, relations=found[:MAX_RELATIONS])])


def _refresh_site(store: Store, config: Config, site: Site) -> None:
    own = store.scan(PageState, {"site": site.name}, order="due")  # the order that has an index
    known = (state for state in own if state.body and not state.alias)
    states = nsmallest(MAX_PAGES, known, key=lambda it: (it.role == "post", it.depth, -it.seen, it.id))
    basis = digest(repr(config.language), *(state.body for state in states))
    if (kept := store.get(ConceptMap, [site.name]).get(site.name)) and kept.basis == basis:
        return
    pages = {urls.key(state.url): _linked(store, site, state) for state in states}
    for state in states:
        # A list may open its posts by script, so that no anchor leads to them.
        listed = store.get(PageState, state.board.rows).values() if state.board else ()
        pages[urls.key(state.url)].links.extend((urls.key(post.url), post.title) for post in listed)
    found = relations(pages, config.language)
    store.put([ConceptMap(id=site.name, basis=basis, relations=found[:MAX_RELATIONS])])


def _linked(store: Store, site: Site, state: PageState) -> LinkedPage:
    from webwatch.pages.page import Page

    try:
        if source := bodies.source(store, state.body):
            page = Page(source, site, datetime.fromtimestamp(state.checked, UTC))
            return LinkedPage(state.title or page.title, [(urls.key(a.url), a.text) for a in page.anchors])
    except StoreError:
        raise
    except WebwatchError as error:
        logger.warning("%s is left without links among the concepts: %s", state.url, error)
    return LinkedPage(state.title, [])
