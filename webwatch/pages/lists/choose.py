"""Which of a page's runs of siblings are its lists of posts."""

from itertools import zip_longest

from webwatch.pages.lists.alone import fills_the_page
from webwatch.pages.lists.clicks import Click
from webwatch.pages.lists.entries import read_entry
from webwatch.pages.lists.fronts import holds_stories, lone_stories, strays
from webwatch.pages.lists.heads import NO_HEADS, heads_above
from webwatch.pages.lists.paging import page_numbers
from webwatch.pages.lists.proof import Candidate, Proof
from webwatch.pages.lists.runs import is_promising, may_be_dated, read_run
from webwatch.pages.lists.siblings import MAX_CLICKS, Branch, Branches, grow, sibling_runs
from webwatch.pages.markup import Markup


def choose_lists(markup: Markup, clicks: list[Click]) -> list[Candidate]:
    """The main list first, then the others in the page's order."""
    branches = grow(clicks)
    found = _innermost(markup, branches)
    if not any(each.is_sure for each in found):
        found += _of_one_row(markup, branches, found) or _without_links(markup)
    found = _joined(found, branches)
    for each, following in zip_longest(found, found[1:]):
        numbers = page_numbers(clicks, each.entries).values()
        each.paged = any(following is None or click.order < following.order for click in numbers)
    proven = [each for each in found if each.proof > Proof.LINKS or each.paged]
    found = _in_content(markup, branches, proven) or _sole(markup, found)
    if (main := _main(found)) and main.proof != Proof.HEADLINES:
        found = _joined(found + strays(markup, branches, main, found), branches)
    if not any(each.is_board for each in found):
        found += lone_stories(markup, branches, found)
    main = _main(found)
    for branch in branches.values():
        branch.parent = None  # with no cycles they are freed at once, and the page's tree can be too
    return sorted(found, key=lambda each: (each is not main, each.order))


def _main(found: list[Candidate]) -> Candidate | None:
    return max(found, key=lambda each: each.score, default=None)


def _in_content(markup: Markup, branches: Branches, found: list[Candidate]) -> list[Candidate]:
    """The lists that the page is about, without those in its side boxes."""
    main = _main(found)
    if main is None:
        return []
    if main.proof == Proof.HEADS or (main.paged and not main.region.certain):
        return [each for each in found if each is main or _belongs_beside(main, each, branches)]
    misnamed = main.region.aside and not main.region.certain and fills_the_page(markup, main)
    wrapper = main.region.aside if misnamed else 0
    found = [each for each in found if each.region.aside in (0, wrapper)]
    if main.is_sure and len(main.entries) > 2:
        shapes = set[str]().union(*(each.shapes for each in found if each.is_sure))
        return [each for each in found if not shapes.isdisjoint(each.shapes)]
    return found


def _sole(markup: Markup, found: list[Candidate]) -> list[Candidate]:
    """An undated list, or one in a side box, on a page that has little else."""
    main = _main(found)
    return [main] if main and fills_the_page(markup, main) else []


def _innermost(markup: Markup, branches: Branches) -> list[Candidate]:
    """A row that holds a list is a section of the page, unless its own run is the surer list."""
    found: dict[Candidate, None] = {}
    held: dict[Branch, list[Candidate]] = {}
    for run in sorted(sibling_runs(branches), key=lambda run: sum(branch.size for branch in run)):
        rows = [
            row
            for row in run
            if row.size <= MAX_CLICKS and (row not in held or all(map(_may_be_part_of_a_row, held[row])))
        ]
        if len(rows) < 2 or not is_promising(markup, rows):
            continue
        candidate = read_run(markup, rows, markup.regions.of(run[0].node.parent or run[0].node))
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


def _of_one_row(markup: Markup, branches: Branches, found: list[Candidate]) -> list[Candidate]:
    taken = {entry.click.order for each in found for entry in each.entries if entry.click}
    for branch in branches.values():
        if branch.own is None or branch.own.order in taken or branch.own.text.isdigit():
            continue
        for row in _rows_around(markup, branch):
            if _has_like_sibling(row):
                break
            if one := read_run(markup, [row], markup.regions.of(row.node)):
                return [one]
    return []


def _has_like_sibling(row: Branch) -> bool:
    siblings = [each for each in (row.parent.children[:4] if row.parent else []) if each is not row]
    return any((each.node.tag, each.best.shape) == (row.node.tag, row.best.shape) for each in siblings)


def _rows_around(markup: Markup, link: Branch) -> list[Branch]:
    """The element that would be a link's row: the nearest `tr` or `li`, else the nearest with a date."""
    around: list[Branch] = []
    branch: Branch | None = link
    while branch and branch.best is link.own and branch.size <= 20 and len(around) < 6:
        around.append(branch)
        branch = branch.parent
    rows = [each for each in around if each.node.tag in ("tr", "li")][:1]
    if rows and rows[0].node.tag == "tr":
        return rows
    if not around or not link.best.names_a_post or markup.regions.of(link.node).aside:
        return []
    inner = [each for each in rows + around if each.node.tag not in ("body", "html")]
    return [each for each in inner if may_be_dated(each.node)][:3]


def _without_links(markup: Markup) -> list[Candidate]:
    """A board's table whose rows show nothing to click."""
    for table in markup.dom.css("table"):
        rows = [row for part in table.iter() if part.tag == "tbody" for row in part.iter() if row.tag == "tr"]
        heads = heads_above(rows[-1]) if rows else NO_HEADS
        if heads.plain_title is None or heads.posted is None or not (heads.numbered or len(rows) > 2):
            continue
        entries = [read_entry(markup, row, None, heads) for row in rows if markup.regions.is_watched(row)]
        if entries := [entry for entry in entries if entry.title and entry.published]:
            return [Candidate(entries, Proof.HEADS, heads, markup.regions.of(table))]
    return []


def _joined(found: list[Candidate], branches: Branches) -> list[Candidate]:
    """A grid's lines are one list."""
    joined: list[Candidate] = []
    for each in sorted(found, key=lambda each: each.order):
        if joined and _continues(joined[-1], each, branches):
            joined[-1].entries += each.entries
            joined[-1].paged = each.paged or joined[-1].paged
        else:
            joined.append(each)
    return joined


def _continues(first: Candidate, second: Candidate, branches: Branches) -> bool:
    last, following = first.entries[-1], second.entries[0]
    if last.click is None or following.click is None or last.click.shape != following.click.shape:
        return False
    if last.node.tag != following.node.tag or first.region != second.region:
        return False
    if len(second.entries) >= 7 or (len(second.entries) > 1 and first.proof != second.proof):
        return False
    one, other = (list(branches[each.node.mem_id].ancestors(2)) for each in (last, following))
    return one[-1] is other[-1] and one[0].node.tag == other[0].node.tag


def _belongs_beside(board: Candidate, other: Candidate, branches: Branches) -> bool:
    """Beside a board, only another board counts, or more of its own posts close by."""
    if other.region.aside not in (0, board.region.aside):
        return False
    if other.proof == Proof.HEADS:
        return True
    one, two = (branches.get(each.entries[0].node.mem_id) for each in (board, other))
    near = one and two and not set(one.ancestors(4)).isdisjoint(two.ancestors(4))
    return bool(near and other.proof >= min(board.proof, Proof.DATES) and board.shapes & other.shapes)
