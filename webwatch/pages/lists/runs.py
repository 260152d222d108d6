"""Reading a run of siblings as a list: which of them are rows, and which link in each is its post's."""

from collections import Counter

from selectolax.lexbor import LexborNode

from webwatch.pages.lists.clicks import HEADLINE, Click
from webwatch.pages.lists.entries import MAY_BE_DATED, read_entry
from webwatch.pages.lists.heads import heads_above
from webwatch.pages.lists.proof import Candidate, most, prove
from webwatch.pages.lists.regions import Region
from webwatch.pages.lists.tree import Branch
from webwatch.pages.markup import Markup

_WORDED = 10
"""The weight from which a link of another shape may be a post's, and not a button."""


def is_promising(run: list[Branch], region: Region) -> bool:
    """A quick test that turns down most menus unread."""
    last, sample = run[-1], run[-12:]
    if last.node.tag == "tr":
        return True
    if not region.kind and sum(each.best.weight >= HEADLINE for each in sample) * 3 >= len(sample):
        return True
    texts = [each.node.text(separator=" ") for each in sample[-2:] if each.size < 30]
    if any(len(text) < 20_000 and MAY_BE_DATED.search(text) for text in texts):
        return True
    return not region.kind and last.size < 6 and last.best.names_a_post


def read_run(markup: Markup, run: list[Branch], region: Region) -> Candidate | None:
    rows = [each for each in run if not is_head(each.node)]
    if not rows:
        return None
    linked = [(row.node, click) for row, click in zip(rows, title_clicks(rows), strict=True)]
    shapes = Counter[str]()
    for _, click in linked:
        shapes[click.shape] += 1 + min(click.weight, 20)
    usual = shapes.most_common(1)[0][0]
    places = {_place(node, click) for node, click in linked[:30] if click.shape == usual}
    linked = [
        (node, click)
        for node, click in linked
        if click.shape == usual or (click.weight > 2 and (node.tag == "tr" or _place(node, click) in places))
    ]
    heads = heads_above(next(node for node, click in linked if click.shape == usual))
    starts = {node.mem_id for node, click in linked if click.shape == usual}
    entries = [read_entry(markup, node, click, heads, _rest(node, starts)) for node, click in linked]
    entries = [entry for entry in entries if entry.title and not entry.is_neighbour]
    if most(entry.dated for entry in entries):
        entries = [
            entry
            for entry in entries
            if (click := entry.click)
            and (
                click.shape == usual
                or entry.number is not None
                or click.weight >= (_WORDED if entry.dated else HEADLINE)
            )
        ]
    proof = prove(entries, heads, region, markup.source.url) if entries else None
    return Candidate(entries, proof, heads, region) if proof else None


def title_clicks(rows: list[Branch]) -> list[Click]:
    """Each row's link to its post: a long title, in the shape that the other rows' titles have."""
    choices = [row.clicks() or [row.best] for row in rows]
    targets: dict[str, dict[str, int]] = {}
    for clicks in choices:
        for click in clicks:
            weights = targets.setdefault(click.shape, {})
            weights[click.target] = max(click.weight, 1, weights.get(click.target, 0))
    usual = {shape: min(sum(weights.values()) / len(rows), 40) for shape, weights in targets.items()}

    def merit(click: Click) -> float:
        return (
            min(click.weight, 40) + usual[click.shape] + (25 if click.weight > 3 and click.is_titled else 0)
        )

    return [max(clicks, key=merit) if len(clicks) > 1 else clicks[0] for clicks in choices]


def is_head(node: LexborNode) -> bool:
    return node.tag == "thead" or (node.tag == "tr" and node.css_first("td") is None)


def _place(row: LexborNode, click: Click) -> tuple[str | None, ...]:
    """The tags from a link up to its row."""
    tags = []
    node: LexborNode | None = click.node
    while node and node.mem_id != row.mem_id:
        tags.append(node.tag)
        node = node.parent
    return tuple(tags)


def _rest(row: LexborNode, starts: set[int]) -> list[LexborNode]:
    """The siblings that carry a row on: a second `tr`, a term's `dd`, what follows a heading."""
    rest: list[LexborNode] = []
    after = row.next if row.tag in ("tr", "dt", "h2", "h3", "h4") else None
    while after and after.mem_id not in starts and len(rest) < (1 if row.tag == "tr" else 3):
        if after.is_element_node:
            rest.append(after)
        after = after.next
    return rest
