"""Which of a page's runs of siblings are its lists of posts."""

from collections.abc import Iterable, Iterator

from webwatch.pages.lists.clicks import Click
from webwatch.pages.lists.entries import MAY_BE_DATED, read_entry
from webwatch.pages.lists.fronts import holds_stories, lone_stories
from webwatch.pages.lists.heads import Heads, heads_above
from webwatch.pages.lists.paging import page_numbers
from webwatch.pages.lists.proof import Candidate, Proof
from webwatch.pages.lists.regions import Regions
from webwatch.pages.lists.runs import is_promising, read_run
from webwatch.pages.lists.tree import MAX_CLICKS, Branch, Branches, grow, sibling_runs
from webwatch.pages.markup import Markup


def choose_lists(markup: Markup, clicks: list[Click], regions: Regions) -> list[Candidate]:
    """The main list first, then the others in the page's order."""
    branches = grow(clicks)
    found = _innermost(markup, branches, regions)
    if not any(
        each.proof == Proof.HEADS or (each.proof == Proof.DATES and not each.region.kind) for each in found
    ):
        found += _of_one_row(markup, branches, regions, found) or _without_links(markup, regions)
    found = _joined(sorted(found, key=lambda each: each.order), branches)
    paged = [each for each in found if page_numbers(clicks, each.entries)]
    found = [each for each in found if each.proof > Proof.LINKS or each in paged[-1:]]
    main = max(found, key=lambda each: each.score * (3 if each in paged else 1), default=None)
    if main and (main.proof == Proof.HEADS or main in paged):
        return [main, *(each for each in found if each is not main and _belongs_beside(main, each, branches))]
    wrapper = main.region.id if main and main.region.kind and _fills_the_page(markup, main, clicks) else 0
    found = [each for each in found if each.region.id in (0, wrapper)]
    found += lone_stories(markup, branches, regions, found)
    return sorted(found, key=lambda each: (each is not main, each.order))


def _fills_the_page(markup: Markup, candidate: Candidate, clicks: list[Click]) -> bool:
    """A list is no side box, whatever its wrapper is called, on a page with little else but links."""

    def size(texts: Iterable[str]) -> int:
        return sum(len("".join(text.split())) for text in texts)

    rest = size(node.text() for node in markup.dom.css("body")) - size(click.text for click in clicks)
    rest -= size(node.text() for node in markup.dom.css("body script, body style"))
    return size(entry.node.text() for entry in candidate.entries) * 2 > rest


def _innermost(markup: Markup, branches: Branches, regions: Regions) -> list[Candidate]:
    """A row that holds a list is a section of the page, unless its own run is the surer list."""
    found: dict[Candidate, None] = {}
    held: dict[Branch, list[Candidate]] = {}
    for run in sorted(sibling_runs(branches), key=lambda run: sum(branch.size for branch in run)):
        region = regions.of(run[0].node.parent or run[0].node)
        rows = [
            branch
            for branch in run
            if all(_may_be_part_of_a_row(each) for each in held.get(branch, ())) and branch.size <= MAX_CLICKS
        ]
        if len(rows) < 2 or not is_promising(rows, region):
            continue
        candidate = read_run(markup, [branch for branch in rows if regions.is_watched(branch.node)], region)
        if candidate is None:
            continue
        if candidate.proof < Proof.DATES:
            candidate.entries = [
                each for each in candidate.entries if not holds_stories(branches[each.node.mem_id])
            ]
        for entry in candidate.entries:
            for inner in held.get(branches[entry.node.mem_id], ()):
                found.pop(inner, None)
        if candidate.entries:
            found[candidate] = None
            for ancestor in run[0].ancestors():
                held.setdefault(ancestor, []).append(candidate)
    return list(found)


def _may_be_part_of_a_row(inner: Candidate) -> bool:
    return inner.proof < Proof.DATES and len(inner.entries) < 5


def _of_one_row(
    markup: Markup, branches: Branches, regions: Regions, found: list[Candidate]
) -> list[Candidate]:
    taken = {entry.click.order for each in found for entry in each.entries if entry.click}
    for branch in branches.values():
        if branch.own is None or branch.own.order in taken or not branch.own.weight:
            continue
        for row in _rows_around(branch):
            if regions.is_watched(row.node) and (one := read_run(markup, [row], regions.of(row.node))):
                return [one]
    return []


def _rows_around(link: Branch) -> Iterator[Branch]:
    """The element that would be a link's row: the nearest `tr` or `li`, else the nearest with a date."""
    around = [each for each in (link, *link.ancestors(5)) if each.best is link.own and len(each.children) < 8]
    rows = [each for each in around if each.node.tag in ("tr", "li")][:1]
    if rows and rows[0].node.tag == "tr":
        yield rows[0]
    elif link.best.names_a_post:
        dated = [each for each in rows + around if MAY_BE_DATED.search(each.node.text(separator=" ")[:2000])]
        yield from dated[:3]


def _without_links(markup: Markup, regions: Regions) -> list[Candidate]:
    """A board's table whose rows show nothing to click."""
    for table in markup.dom.css("table"):
        rows = [row for part in table.iter() if part.tag == "tbody" for row in part.iter() if row.tag == "tr"]
        heads = heads_above(rows[-1]) if rows else Heads()
        if heads.title is None or not (heads.numbered or heads.names[heads.title] == "제목"):
            continue
        entries = [read_entry(markup, row, None, heads, []) for row in rows if regions.is_watched(row)]
        if entries := [entry for entry in entries if entry.title and entry.published]:
            return [Candidate(entries, Proof.HEADS, heads, regions.of(table))]
    return []


def _joined(found: list[Candidate], branches: Branches) -> list[Candidate]:
    """A grid's lines are one list."""
    joined: list[Candidate] = []
    for each in found:
        if joined and _continues(joined[-1], each, branches):
            joined[-1].entries += each.entries
        else:
            joined.append(each)
    return joined


def _continues(first: Candidate, second: Candidate, branches: Branches) -> bool:
    last, following = first.entries[-1], second.entries[0]
    if last.click is None or following.click is None or last.click.shape != following.click.shape:
        return False
    one, other = (list(branches[each.node.mem_id].ancestors(2)) for each in (last, following))
    alike = (
        last.node.tag == following.node.tag and first.proof == second.proof and first.region == second.region
    )
    return alike and one[-1] is other[-1] and one[0].node.tag == other[0].node.tag and len(second.entries) < 7


def _belongs_beside(board: Candidate, other: Candidate, branches: Branches) -> bool:
    """Beside a board, only another board counts, or more of its own posts close by."""
    if other.region.id not in (0, board.region.id):
        return False
    if other.proof == Proof.HEADS:
        return True
    one, two = (branches.get(each.entries[0].node.mem_id) for each in (board, other))
    near = one and two and not set(one.ancestors(4)).isdisjoint(two.ancestors(4))
    return (
        bool(near)
        and other.proof >= min(board.proof, Proof.DATES)
        and not board.shapes.isdisjoint(other.shapes)
    )
