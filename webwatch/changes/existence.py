"""The existence parser: whether a page holds information."""

import unicodedata

from webwatch.changes.noise.places import Places
from webwatch.config.schema import Site
from webwatch.pages.elements import HEADINGS
from webwatch.pages.page import Page
from webwatch.pages.text import squeezed
from webwatch.pages.tree.leaves import Object
from webwatch.pages.tree.reader import objects

_LABELS = HEADINGS | {"caption", "legend", "option", "label", "button"}


def holds_information(page: Page) -> bool:
    """It has content of its own and, if its site sets `keywords`, one of those. A list always does.

    Its own content is text, an image or a file outside menus, headers, footers and advertisements.
    """
    places, leaves = Places(page), objects(page)
    if page.site.keywords and not _has_keyword(page, [leaf for leaf in leaves if not places.reason(leaf)]):
        return page.kind == "list"
    if any(_informs(leaf) and not places.reason(leaf) for leaf in leaves):
        return True
    return page.kind == "list" or bool(page.article.attachments)


def _informs(leaf: Object) -> bool:
    if leaf.pieces:
        return any(not piece.linked and piece.node.tag not in _LABELS for piece in leaf.pieces)
    return all(reference.kind == "image" for reference in leaf.references)


def _has_keyword(page: Page, own: list[Object]) -> bool:
    texts = (leaf.text + " ".join(reference.name for reference in leaf.references) for leaf in own)
    return mentions_keywords(page.site, "\0".join(texts))


def mentions_keywords(site: Site, text: str) -> bool:
    """Whatever the case and spacing. True for a site that sets no keywords."""
    if not site.keywords:
        return True
    folded = _folded(text)
    return any(_folded(keyword) in folded for keyword in site.keywords)


def _folded(text: str) -> str:
    return squeezed(unicodedata.normalize("NFKC", text).casefold())
