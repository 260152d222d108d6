"""Reading a run of siblings as a list: which of them are rows, and which link in each is its post's."""

from collections import Counter
from collections.abc import Container
from itertools import takewhile

from selectolax.lexbor import LexborNode

from webwatch.pages.dates import MAY_BE_DATED
from webwatch.pages.elements import cells_of, lineage
from webwatch.pages.lists.clicks import HEADLINE, Click
from webwatch.pages.lists.entries import Entry, read_entry
from webwatch.pages.lists.heads import Heads, heads_above
from webwatch.pages.lists.proof import Candidate, most, prove
from webwatch.pages.lists.siblings import Branch
from webwatch.pages.markup import Markup
from webwatch.pages.regions import MENU_ITEM, Region

Linked = list[tuple[LexborNode, Click]]
"""Rows, each with its link."""
_WORDED = 10
"""The weight from which a link of another shape may be a post's, and not a button."""


def is_promising(markup: Markup, run: list[Branch]) -> bool:
    """A quick test that turns down most menus, and the parts of a page's layout, unread."""
    last, sample = run[-1], run[-12:]
    if last.node.tag == "tr":
        return True
    headlines = len(run) > 2 and sum(each.best.weight >= HEADLINE for each in sample) * 3 >= len(sample)
    named = last.size < 6 and last.best.weight > 0 and last.best.names_a_post
    if named and max(each.best.weight for each in sample) > MENU_ITEM:
        return True
    if (headlines or named) and not markup.regions.of(last.node.parent or last.node).aside:
        return True
    return sum(each.size < 30 and may_be_dated(each.node, *_rest(each.node)) for each in run[-3:]) > 1


def may_be_dated(*parts: LexborNode) -> bool:
    text = " ".join([part.text(separator=" ", skip_empty=True) for part in parts])
    return len(text) < 8000 and bool(MAY_BE_DATED.search(text))


def read_run(markup: Markup, run: list[Branch], region: Region) -> Candidate | None:
    rows = [each for each in run if markup.regions.is_watched(each.node) and not is_head(each.node)]
    if not rows:
        return None
    heads = heads_above(max(rows[:3], key=lambda row: row.best.weight).node)
    rows = [row for row in rows if heads.title is None or row.node.mem_id != heads.id] or rows
    linked = _first_halves(list(zip((row.node for row in rows), title_clicks(rows, heads), strict=True)))
    usual = _usual_shape(linked)
    linked = _alike(linked, usual)
    if heads.title is None and len(rows) > 1 and not _may_be_posts(linked):
        return None
    starts = {node.mem_id for node, click in linked if click.shape == usual}
    entries = [read_entry(markup, node, click, heads, _rest(node, starts)) for node, click in linked]
    entries = [entry for entry in entries if entry.title and not entry.is_neighbour]
    if most(entry.dated for entry in entries):
        entries = [entry for entry in entries if _fits_among_dated(entry, usual)]
    proof = prove(entries, heads, region, markup.source.url) if entries else None
    return Candidate(entries, proof, heads, region) if proof else None


def _usual_shape(linked: Linked) -> str:
    shapes = Counter[str]()
    for _, click in linked:
        shapes[click.shape] += 1 + min(click.weight, 20)
    return shapes.most_common(1)[0][0]


def _alike(linked: Linked, usual: str) -> Linked:
    """A row may link elsewhere, if its link stands where the others' do."""
    places = {_place(node, click) for node, click in linked[:30] if click.shape == usual}
    return [
        (node, click)
        for node, click in linked
        if click.shape == usual or (click.weight > 2 and (node.tag == "tr" or _place(node, click) in places))
    ]


def _may_be_posts(linked: Linked) -> bool:
    """What any proof needs of several rows with no heads, asked before they are read."""
    if len(linked) < 2:
        return False
    clicks = [click for _, click in linked[:12]]
    if most(click.has_id if len(clicks) > 2 else click.names_a_post for click in clicks):
        return True
    return most(may_be_dated(node, *_rest(node)) for node, _ in linked[:12])


def _fits_among_dated(entry: Entry, usual: str) -> bool:
    """A bar of buttons or page numbers is no row."""
    if entry.click is None or entry.click.shape == usual or entry.number is not None:
        return True
    return entry.click.weight >= (_WORDED if entry.dated else HEADLINE)


def title_clicks(rows: list[Branch], heads: Heads) -> list[Click]:
    """Each row's link to its post: a long title, in the shape that the other rows' titles have."""
    choices = [_in_column(row, heads.title) or row.clicks() or [row.best] for row in rows]
    if all(len(clicks) == 1 for clicks in choices):
        return [clicks[0] for clicks in choices]
    targets: dict[str, dict[str, int]] = {}
    for clicks in choices:
        for click in clicks:
            weights = targets.setdefault(click.shape, {})
            weights[click.target] = max(click.weight, 1, weights.get(click.target, 0))
    usual = {shape: min(sum(weights.values()) / len(rows), 40) for shape, weights in targets.items()}

    def merit(click: Click) -> float:
        titled = 35 if click.weight > 3 and click.is_titled else 0
        return min(click.weight, 40) + usual[click.shape] + titled

    return [max(clicks, key=merit) if len(clicks) > 1 else clicks[0] for clicks in choices]


def _first_halves(linked: Linked) -> Linked:
    """Where each post takes two rows of a table, the first of each pair."""
    firsts, seconds = linked[::2], linked[1::2]
    if len(firsts) != len(seconds) or linked[0][0].tag != "tr":
        return linked
    paired = all(
        (first.css_first("[rowspan]") or (len(firsts) > 1 and len(cells_of(first)) != len(cells_of(second))))
        and (one.shape != other.shape or one.target == other.target)
        for (first, one), (second, other) in zip(firsts, seconds, strict=True)
    )
    return firsts if paired else linked


def _in_column(row: Branch, column: int | None) -> list[Click]:
    if column is None or row.node.tag != "tr" or row.size == 1:
        return []
    names = [cell.mem_id for cell in cells_of(row.node)[column : column + 1]]
    cells = [cell for cell in row.children if cell.node.mem_id in names]
    return [click for cell in cells for click in cell.clicks() if click.weight]


def is_head(node: LexborNode) -> bool:
    """Column heads may be links that sort the list."""
    if node.tag == "th" and node.parent:
        node = node.parent
    return node.tag == "thead" or (node.tag == "tr" and node.css_first("td") is None)


def _place(row: LexborNode, click: Click) -> tuple[str | None, ...]:
    """The tags from a link up to its row."""
    return tuple(node.tag for node in takewhile(lambda node: node.mem_id != row.mem_id, lineage(click.node)))


def _rest(row: LexborNode, starts: Container[int] = ()) -> list[LexborNode]:
    """The siblings that carry a row on: a second `tr`, a `dd`, what follows a heading or a bare link."""
    rest: list[LexborNode] = []
    after = row.next if row.tag in ("tr", "dt", "h2", "h3", "h4", "a") else None
    while after and after.mem_id not in starts and after.tag not in ("br", "a"):
        if row.tag == "a" and after.is_element_node and after.css_first("a"):
            break
        if after.is_element_node or (after.text_content or "").strip():
            rest.append(after)
        after = after.next if len(rest) < (1 if row.tag == "tr" else 3) else None
    return rest
