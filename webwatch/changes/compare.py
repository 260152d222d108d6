"""Compares a page with its baseline."""

from dataclasses import dataclass, field

from webwatch.changes import flapping, narrowing, placeholder, rotation
from webwatch.changes.difference import Difference, Judge, Log
from webwatch.changes.noise.places import Places
from webwatch.model.changes import Edit, Muted
from webwatch.model.history import History
from webwatch.pages.page import Page
from webwatch.pages.tree.reader import objects_in


@dataclass
class Comparison:
    old: Page
    new: Page
    """Both pages, with all that was read of them on the way."""
    history: History
    """To be stored after every comparison."""
    muted: list[Muted] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    """Real changes outside the rows of lists. Rows that came or went are not among them."""
    row_edits: dict[int, list[Edit]] = field(default_factory=dict)
    """Real changes inside rows that both versions have, by index in the new listing's rows."""
    muted_rows: set[int] = field(default_factory=set)
    """Rows of the new listing that are noise, or are not watched."""
    quiet: bool = False
    """Nothing but noise differs, rows included."""
    held: bool = False
    """A difference awaits a second check: nothing is reported, and the baseline stays."""

    @property
    def notice(self) -> str:
        return flapping.notice(self.history)


def compare(
    old: Page, new: Page, history: History, *, as_post: bool = False, partial: bool = False
) -> Comparison:
    """Raises `NotThePage` if the response only stands in for the page.

    With `as_post`, only the article counts. `partial` says that the reply may have been cut off.
    """
    old.was_parsed = True  # or it would not have become the baseline
    log = Log()
    versions = narrowing.versions(old, new, log)
    if versions is None:
        placeholder.require_selection(new)
        return Comparison(old, new, flapping.calm(history), log.muted, quiet=True)
    old, new = (version.page for version in versions)
    placeholder.require_selection(new)
    judge = Judge(Places(old, as_post=as_post), Places(new, as_post=as_post), log)
    if not judge.old.tops:  # a new selector for a new design: there is nothing to compare with
        return Comparison(old, new, History())
    same = narrowing.unchanged(*versions, judge.settled)
    before, after = objects_in(old, judge.old.tops, same), objects_in(new, judge.new.tops, same)
    found = judge.difference(before, after)
    rotating, history = rotation.mute_boxes(judge, [] if as_post else found.real, history)
    if rotating:
        found = judge.difference(before, after)
    quiet = Comparison(old, new, flapping.calm(history), log.muted, quiet=True)
    if not found.real:
        return quiet

    from webwatch.changes import lists, posts  # with the readers of lists and articles

    gone = [delta.before.source for delta in found.real if delta.before]
    came = [delta.after.source for delta in found.real if delta.after]
    shrunk = placeholder.vet_loss(old, new, gone, came)
    result = Comparison(old, new, history, log.muted)
    if as_post:
        body = posts.within_body(old, new, before, after, log)
        told = _edits(body)
        result.edits = posts.beside_body(old, new, told, gone + came) + told
        if not result.edits:
            return quiet
        found = body if body.real else found
    else:
        placeholder.vet_board(old, new, came)
        parts = lists.sort_out(old, new, judge, same, found)
        result.edits = _edits(parts.outside)
        result.row_edits, result.muted_rows = parts.row_edits, parts.muted_rows

    doubtful = (partial and _ends_early(old, new)) or (shrunk and not history.held)
    held, result.history = flapping.weigh(found.real, history, doubtful=doubtful)
    return Comparison(old, new, result.history, log.muted, held=True) if held else result


def _edits(found: Difference) -> list[Edit]:
    edits: dict[Edit, None] = {}
    card = ""
    for delta in found.real + found.stamps if found.real else []:
        edit = delta.edit
        if not (edit.before and edit.after) and (edit.before or edit.after) in card:
            continue  # a link around blocks has just told their text
        side = delta.after or delta.before
        card = edit.before + edit.after if side and not side.source.pieces else ""
        edits[edit] = None
    return list(edits)


def _ends_early(old: Page, new: Page) -> bool:
    """Healthy replies that end by a close are flagged too, but they end as the page did before."""
    before, after = old.html.rstrip(), new.html.rstrip()
    return len(after) < len(before) and after[-30:] != before[-30:] and "</html>" not in after[-200:].lower()
