"""Which of a page's runs of siblings are its lists of posts."""

from collections.abc import Iterator

from webwatch.pages.lists.candidates import HEADLINE, Candidate, Proof, is_at_home, is_promising, read_run
from webwatch.pages.lists.clicks import Click, width
from webwatch.pages.lists.entries import MAY_BE_DATED, read_entry
from webwatch.pages.lists.heads import Heads, heads_above
from webwatch.pages.lists.paging import page_numbers
from webwatch.pages.lists.regions import Regions
from webwatch.pages.lists.tree import Branch, grow, runs
from webwatch.pages.markup import Markup

Branches = dict[int, Branch]


def choose_lists(markup: Markup, clicks: list[Click], regions: Regions) -> list[Candidate]:
    """The main list first, then the others in the page's order."""
    branches = grow(clicks)
    found = _innermost(markup, branches, regions)
    if not any(each.proof >= Proof.DATES and not each.region.kind for each in found):
        found += _of_one_row(markup, branches, regions, found) or _without_links(markup, regions)
    found = _joined(sorted(found, key=_order), branches)
    found = [each for each in found if each.proof > Proof.LINKS or page_numbers(clicks, each.entries)]
    if not found:
        return []
    main = max(found, key=lambda each: each.score)
    if main.region.kind and main.proof < Proof.HEADS and not page_numbers(clicks, main.entries):
        return []
    others = [each for each in found if each is not main and each.region.id in (0, main.region.id)]
    if main.proof == Proof.HEADS or page_numbers(clicks, main.entries):
        return [main, *(each for each in others if _belongs_beside(main, each, branches))]
    headlines = _lone_headlines(markup, branches, regions, [main, *others])
    return [main, *sorted(others + headlines, key=_order)]


def _order(candidate: Candidate) -> int:
    click = candidate.entries[0].click
    return click.order if click else 0


def _innermost(markup: Markup, branches: Branches, regions: Regions) -> list[Candidate]:
    """A row that holds a list is a section of the page, unless its own run is the surer list."""
    promising = [run for run in runs(branches) if is_promising(run)]
    found: dict[Candidate, None] = {}
    held: dict[Branch, list[Candidate]] = {}
    for run in sorted(promising, key=lambda run: min(branch.height for branch in run)):
        region = regions.of(run[0].node.parent or run[0].node)
        rows = [
            branch
            for branch in run
            if regions.is_watched(branch.node)
            and all(_may_be_part_of_a_row(each) for each in held.get(branch, ()))
        ]
        candidate = read_run(markup, rows, region) if len(rows) > 1 else None
        if candidate is None:
            continue
        if candidate.proof < Proof.DATES:
            candidate.entries = [each for each in candidate.entries if branches[each.node.mem_id] not in held]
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
    if other.proof == Proof.HEADS:
        return True
    one, two = (branches.get(each.entries[0].node.mem_id) for each in (board, other))
    near = one and two and not set(one.ancestors(4)).isdisjoint(two.ancestors(4))
    return (
        bool(near)
        and other.proof >= min(board.proof, Proof.DATES)
        and not board.shapes.isdisjoint(other.shapes)
    )


def _lone_headlines(
    markup: Markup, branches: Branches, regions: Regions, lists: list[Candidate]
) -> list[Candidate]:
    """On a front page, the stories that stand outside its lists, such as the lead."""
    shapes = {shape for each in lists for shape in each.shapes}
    rows = {branches[entry.node.mem_id] for each in lists for entry in each.entries if entry.click}
    above = {ancestor for row in rows for ancestor in row.ancestors(60)}
    entries = []
    for link in list(branches.values()):
        click = link.own
        if not click or click.weight < HEADLINE or click.shape not in shapes or not click.has_id:
            continue
        chain = [link, *link.ancestors()]
        if not rows.isdisjoint(chain) or regions.of(link.node).kind or not is_at_home(markup, click):
            continue
        if len((click.node.parent or click.node).text(deep=False).split()) > 2:
            continue
        row = link
        for wider in chain[1:5]:
            if wider in above or any(
                each.weight >= HEADLINE and each.target != click.target for each in wider.clicks()
            ):
                break
            row = wider
        if len(row.node.text()) > 3000:
            row = link
        entry = read_entry(markup, row.node, click, Heads(), [])
        if width(entry.title) >= HEADLINE and regions.is_watched(row.node) and not entry.is_neighbour:
            rows.add(row)
            entries.append(entry)
    entries.sort(key=lambda entry: entry.click.order if entry.click else 0)
    return [Candidate(entries, Proof.HEADLINES, Heads(), lists[0].region)] if entries else []
