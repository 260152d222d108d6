"""The differences of a post: its title, its body and its attachments, and nothing around them."""

import re

from selectolax.lexbor import LexborNode

from webwatch import urls
from webwatch.changes.difference import Delta, Difference, Judge, Log
from webwatch.changes.noise import addresses
from webwatch.changes.noise.places import Places
from webwatch.changes.noise.words import DEADLINE, MONEY, unlinked
from webwatch.changes.story import is_inset, running_text
from webwatch.model.changes import Edit
from webwatch.model.reading import Attachment
from webwatch.pages import scope
from webwatch.pages.elements import ids, within
from webwatch.pages.lazy import regex
from webwatch.pages.page import Page
from webwatch.pages.text import squeezed
from webwatch.pages.tree.leaves import Object
from webwatch.pages.words import NEIGHBOUR

MAX_NO_NEIGHBOUR = 25

_TURN = regex(r"(?:(?:[▲▼△▽◀▶←→«»]|prev(?:ious)?|next)(?: post| article)?[ :|]*)+")


def within_body(old: Page, new: Page, gone: list[Object], came: list[Object], log: Log) -> Difference:
    """An object that only crossed the edge of the body, as each version is read, has not changed."""
    was, now = _body(old), _body(new)
    judge = Judge(Places(old, was, as_post=True), Places(new, now, as_post=True), log)
    found = judge.difference(gone, came)
    inside = ids(was + now if new.site.select else running_text(old) + running_text(new))

    def in_body(delta: Delta) -> bool:
        return any(within(node, inside) for node in delta.nodes)

    scripted = [file.name for file in new.article.attachments if file.link is None]
    real = [
        delta
        for delta in found.real
        if (in_body(delta) or _states_terms(delta) or _replaces(delta, scripted))
        and not all(_is_neighbour(side.source) or is_inset(side.source) for side in delta.sides)
    ]
    return Difference(real, list(filter(in_body, found.stamps)))


def _states_terms(delta: Delta) -> bool:
    """A deadline or a price in the table of facts above the body."""
    if not (delta.before and delta.after) or delta.after.references:
        return False
    text = f"{delta.after.label.words} {delta.after.source.text}".lower()
    return bool(DEADLINE.search(text) or MONEY.search(text))


def _replaces(delta: Delta, files: list[str]) -> bool:
    """Whether the script that fetches one of these files is called with other arguments."""
    links = delta.references[1] if delta.references and delta.references[0] else []
    return any(name in link.name for link in links if link.kind == "link" for name in files)


def _is_neighbour(leaf: Object) -> bool:
    """The line for the next or previous post of the same board, or one that says there is none."""
    words = unlinked(leaf)
    turn = _TURN.match(words)
    if not leaf.references:
        return len(words) <= MAX_NO_NEIGHBOUR and bool(NEIGHBOUR.match(words, turn.end() if turn else 0))
    if not turn or turn.end() < len(words):
        return False
    places = [leaf.page.source.url, *(reference.url(leaf.page) for reference in leaf.references)]
    return len({re.sub(r"\?.*|\d+", "", place) for place in places}) == 1


def _body(page: Page) -> list[LexborNode]:
    return scope.roots(page) if page.site.select else page.article.nodes


def beside_body(old: Page, new: Page, told: list[Edit], changed: list[Object]) -> list[Edit]:
    """Edits of the title and the list of attachments that are not told yet."""
    if new.site.select:
        return []
    edits = []
    before, after = old.article.title, new.article.title
    moved = squeezed(" ".join(leaf.text for leaf in changed))
    if squeezed(before) != squeezed(after) and (squeezed(after) in moved or squeezed(before) in moved):
        edits.append(Edit(before, after))
    edits += _files(old.article.attachments, new.article.attachments)
    said = " ".join(f"{edit.before} {edit.after}" for edit in told)
    return [edit for edit in edits if not all(text in said for text in (edit.before, edit.after))]


def _files(before: list[Attachment], after: list[Attachment]) -> list[Edit]:
    gone, came = list(before), []
    for file in after:
        same = next((old for old in gone if old.name == file.name and _same_link(old, file)), None)
        if same:
            gone.remove(same)
        else:
            came.append(file)
    edits = []
    for file in came:
        namesake = next((old for old in gone if old.name == file.name), None)
        if namesake:
            gone.remove(namesake)
        edits.append(Edit(_described(namesake) if namesake else "", _described(file)))
    return edits + [Edit(before=_described(file)) for file in gone]


def _same_link(old: Attachment, new: Attachment) -> bool:
    return not (old.link and new.link) or addresses.same_file(_address(old), _address(new))


def _address(file: Attachment) -> str:
    if file.link and file.link.body:
        return file.link.url + ("&" if "?" in file.link.url else "?") + file.link.body
    return file.link.url if file.link else file.url


def _described(file: Attachment) -> str:
    return f"{file.name} <{urls.without_session(_address(file))}>"
