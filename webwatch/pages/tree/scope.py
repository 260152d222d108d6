"""The part of a page that a site's `select` and `ignore` leave to be watched."""

from collections.abc import Container, Iterable, Iterator

from selectolax.lexbor import LexborNode

from webwatch.pages.page import Page


def lineage(node: LexborNode | None) -> Iterator[LexborNode]:
    """The element, then each element around it."""
    while node is not None and node.is_element_node:
        yield node
        node = node.parent


def ids(nodes: Iterable[LexborNode]) -> set[int]:
    """Nodes are told apart by address, since `==` compares their whole markup."""
    return {node.mem_id for node in nodes}


def within(node: LexborNode | None, outer: Container[int]) -> bool:
    return any(above.mem_id in outer for above in lineage(node))


def around(nodes: Iterable[LexborNode]) -> set[int]:
    """The ids of the elements and of all that hold them."""
    found: set[int] = set()
    for node in nodes:
        for above in lineage(node):
            if above.mem_id in found:
                break
            found.add(above.mem_id)
    return found


def matches(page: Page, wanted: tuple[str, ...]) -> list[LexborNode]:
    """The elements that match any of the selectors, each once, in the page's order."""
    found = page.dom.css(", ".join(wanted)) if wanted else []
    return list({node.mem_id: node for node in found}.values())


def ignored(page: Page) -> set[int]:
    return ids(matches(page, page.site.ignore))


def roots(page: Page) -> list[LexborNode]:
    """The outermost watched elements."""
    whole = page.dom.body or page.dom.root
    chosen = matches(page, page.site.select) if page.site.select else [whole] if whole else []
    outer, left_out = ids(chosen), ignored(page)
    return [node for node in chosen if not within(node.parent, outer) and not within(node, left_out)]
