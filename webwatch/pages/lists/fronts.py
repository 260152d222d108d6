"""The posts that stand outside any run of siblings, as many on a front page do."""

from collections import Counter

from webwatch.pages.lists.clicks import HEADLINE, Click
from webwatch.pages.lists.entries import Entry, read_entry
from webwatch.pages.lists.heads import NO_HEADS
from webwatch.pages.lists.proof import Candidate, Proof, is_in_article
from webwatch.pages.lists.siblings import Branch, Branches
from webwatch.pages.markup import Markup
from webwatch.pages.regions import Region
from webwatch.pages.text import width

_OWN_STORIES = 6
"""Of one shape, to make a front of a page that has no list."""
_ANY_STORIES = 20
"""To make a front of a page that links to other sites' stories."""


def lone_stories(markup: Markup, branches: Branches, lists: list[Candidate]) -> list[Candidate]:
    rows = _rows(branches, lists)
    taken = {click.order for row in rows for click in row.clicks()}
    links = [
        (branch, click)
        for branch in branches.values()
        if (click := branch.own) and click.weight >= HEADLINE // 2 and click.order not in taken
        if click.is_story and _stands_alone(markup, click)
    ]
    headlines = [click for _, click in links if click.weight >= HEADLINE]
    if len(headlines) < _ANY_STORIES:
        page = markup.source.url
        counts = Counter(click.shape for click in headlines if click.stays_on(page))
        shapes = {shape for shape, count in counts.items() if count >= _OWN_STORIES}
        shapes.update(*(each.shapes for each in lists))
        links = [(branch, click) for branch, click in links if click.shape in shapes and click.stays_on(page)]
    kept = _teasers(markup, links, rows)
    return [Candidate(kept, Proof.HEADLINES, NO_HEADS, Region())] if kept else []


def strays(markup: Markup, branches: Branches, board: Candidate, lists: list[Candidate]) -> list[Candidate]:
    """A board's posts that stand alone close to it: one pinned or featured, or the last in a grid."""
    last = board.entries[-1]
    if last.click is None or not last.click.names_a_post:
        return []
    rows = _rows(branches, lists)
    near = list(branches[last.node.mem_id].ancestors(3))[-1]
    template, nearby = last.click.template, [near]
    for branch in nearby:
        nearby += [child for child in branch.children if child not in rows and child.best.weight >= 10]
    links = [
        (branch, click)
        for branch in nearby
        if (click := branch.own) and click.template == template
        if markup.regions.of(branch.node).aside == board.region.aside
    ]
    return [
        Candidate([entry], board.proof, NO_HEADS, board.region)
        for entry in _teasers(markup, links, rows, last.node.tag)
        if entry.dated or entry.node.css_first("img") or width(entry.title) >= HEADLINE
    ]


def _rows(branches: Branches, lists: list[Candidate]) -> set[Branch]:
    return {branches[entry.node.mem_id] for each in lists for entry in each.entries if entry.click}


def _teasers(
    markup: Markup, links: list[tuple[Branch, Click]], rows: set[Branch], tag: str | None = None
) -> list[Entry]:
    """A row for each link, in the page's order. Two links of one teaser give one."""
    above = {ancestor for row in rows for ancestor in row.ancestors(60)} if links else set()
    entries = {}
    for link, click in sorted(links, key=lambda pair: (not pair[1].is_titled, pair[1].order)):
        row = _teaser(link, click, above, tag)
        if rows.isdisjoint([link, *link.ancestors()]) and markup.regions.is_watched(row.node):
            rows.add(row)
            entries[click.order] = read_entry(markup, row.node, click, NO_HEADS)
    return [entry for _, entry in sorted(entries.items()) if entry.title and not entry.is_neighbour]


def holds_stories(row: Branch) -> bool:
    """Whether an element is a section with several stories, and so not one story's row."""
    if row.size <= 1:
        return False
    return len({click.target for click in row.clicks() if click.weight >= HEADLINE and click.is_story}) > 1


def _stands_alone(markup: Markup, click: Click) -> bool:
    """Not in a side box, a sentence or an article."""
    if markup.regions.of(click.node).aside:
        return False
    return click.words_beside < 3 and not is_in_article(click.node.parent or click.node)


def _teaser(link: Branch, click: Click, above: set[Branch], tag: str | None) -> Branch:
    """The largest element that is about this story alone, or the nearest with the tag of the other rows."""
    row = link
    for wider in link.ancestors(4):
        others = (each for each in wider.clicks() if each.target != click.target)
        if row.node.tag == tag or wider in above or wider.size > 8 or any(each.is_story for each in others):
            break
        if len(wider.node.text()) > len(click.text) + 1500 or wider.node.tag in ("body", "main"):
            break
        row = wider
    return row
