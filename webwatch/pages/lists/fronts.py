"""The stories that stand outside any run of siblings, as many on a front page do."""

from collections import Counter

from webwatch.pages.lists.clicks import HEADLINE, Click
from webwatch.pages.lists.entries import read_entry
from webwatch.pages.lists.heads import Heads
from webwatch.pages.lists.proof import Candidate, Proof
from webwatch.pages.lists.regions import Region, Regions
from webwatch.pages.lists.tree import Branch, Branches
from webwatch.pages.markup import Markup

_OWN_STORIES = 6
"""Of one shape, to make a front of a page that has no list."""
_ANY_STORIES = 20
"""To make a front of a page that links to other sites' stories."""


def lone_stories(
    markup: Markup, branches: Branches, regions: Regions, lists: list[Candidate]
) -> list[Candidate]:
    rows = {branches[entry.node.mem_id] for each in lists for entry in each.entries if entry.click}
    links = [
        (branch, click)
        for branch in branches.values()
        if (click := branch.own) and click.weight >= HEADLINE // 2 and not regions.of(branch.node).kind
        if click.is_story and rows.isdisjoint([branch, *branch.ancestors()]) and _stands_alone(click)
    ]
    headlines = [click for _, click in links if click.weight >= HEADLINE]
    if len(headlines) < _ANY_STORIES:
        page = markup.source.url
        counts = Counter(click.shape for click in headlines if click.stays_on(page))
        shapes = {shape for shape, count in counts.items() if count >= _OWN_STORIES}
        shapes.update(*(each.shapes for each in lists))
        links = [(branch, click) for branch, click in links if click.shape in shapes and click.stays_on(page)]
    above = {ancestor for row in rows for ancestor in row.ancestors(60)}
    entries = []
    for link, click in sorted(links, key=lambda pair: (not pair[1].is_titled, pair[1].order)):
        row = _teaser(link, click, above)
        if rows.isdisjoint([link, *link.ancestors()]) and regions.is_watched(row.node):
            rows.add(row)
            entries.append((click.order, read_entry(markup, row.node, click, Heads(), [])))
    kept = [entry for _, entry in sorted(entries) if entry.title and not entry.is_neighbour]
    return [Candidate(kept, Proof.HEADLINES, Heads(), Region())] if kept else []


def holds_stories(row: Branch) -> bool:
    """Whether an element is a section with several stories, and so not one story's row."""
    return row.size > 1 and len({c.target for c in row.clicks() if c.weight >= HEADLINE and c.is_story}) > 1


def _stands_alone(click: Click) -> bool:
    holder = click.node.parent
    return holder is not None and len(holder.text(deep=False)[:500].split()) < 3


def _teaser(link: Branch, click: Click, above: set[Branch]) -> Branch:
    """The largest element that is about this story alone."""
    row = link
    for wider in link.ancestors(4):
        others = (each for each in wider.clicks() if each.target != click.target)
        if wider in above or wider.size > 8 or any(each.is_story for each in others):
            break
        if len(wider.node.text()) > len(click.text) + 1500 or wider.node.tag in ("body", "main"):
            break
        row = wider
    return row
