"""Parts the real differences between two versions' objects from the noise."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from webwatch import urls
from webwatch.changes import matching
from webwatch.changes.noise import addresses, drift, labels, masks, times
from webwatch.changes.noise.masks import Steady
from webwatch.changes.noise.places import Places
from webwatch.changes.sections import Sections
from webwatch.model.changes import Edit, Muted
from webwatch.pages.tree.leaves import Object, Reference

MAX_MUTED = 20
"""Muted edits that are kept to be shown, and no more than `MAX_MUTED_ALIKE` for one reason."""
MAX_MUTED_ALIKE = 5
MAX_MUTED_TEXT = 200


class Delta(NamedTuple):
    """An object that came, went or was edited."""

    before: Steady | None
    after: Steady | None
    references: tuple[list[Reference], list[Reference]] | None = None
    """Of an edited object: the links and images that differ."""
    headings: tuple[str, str] | None = None
    """Of an object that only moved: the headings that it stood under."""

    @property
    def sides(self) -> list[Steady]:
        return [side for side in (self.before, self.after) if side]

    @property
    def edit(self) -> Edit:
        if self.headings and self.after:
            return Edit(*(f"{heading}: {self.after.source.text}" for heading in self.headings))
        if self.before and self.after and self.references:
            label = self.after.label.words
            if label != self.before.label.words or not (
                label.endswith(":") or self.after.content[:1].isdigit()
            ):
                label = ""
            sides = zip((self.before, self.after), self.references, strict=True)
            texts = (steady.shown.describe(references) for steady, references in sides)
            return Edit(*(f"{label.rstrip(': ')}: {text}" if label else text for text in texts))
        return Edit(*(side.source.describe() if side else "" for side in (self.before, self.after)))


class Log:
    """What was muted."""

    def __init__(self) -> None:
        self.muted: list[Muted] = []
        self._counts: defaultdict[str, int] = defaultdict(int)

    def wants(self, reason: str) -> bool:
        return self._counts[reason] < MAX_MUTED_ALIKE and len(self.muted) < MAX_MUTED

    def add(self, reason: str, before: Object | None, after: Object | None) -> None:
        if self.wants(reason):
            texts = [side.text if side else "" for side in (before, after)]
            if texts[0] == texts[1]:
                texts = [_with_addresses(side) if side else "" for side in (before, after)]
            self.note(reason, *texts)

    def note(self, reason: str, before: str, after: str) -> None:
        self._counts[reason] += 1
        entry = Muted(reason, before[:MAX_MUTED_TEXT], after[:MAX_MUTED_TEXT])
        if before != after and entry not in self.muted:
            self.muted.append(entry)


def _with_addresses(leaf: Object) -> str:
    """As the page writes them, since resolving them would cost more than the rest of a quiet check."""
    addresses = (f"<{urls.without_session(reference.address)}>" for reference in leaf.references)
    return " ".join([leaf.text, *addresses]).strip()


@dataclass
class Difference:
    real: list[Delta] = field(default_factory=list)
    """In the new page's order, then what went."""
    stamps: list[Delta] = field(default_factory=list)
    """Times of the last update: noise alone, and worth telling beside a real change."""


class Judge:
    """Compares objects of one pair of versions."""

    def __init__(self, old: Places, new: Places, log: Log) -> None:
        self.old, self.new, self.log = old, new, log
        self.columns, self.sections = labels.Columns(), Sections()

    def settled(self, old: LexborNode, new: LexborNode) -> bool:
        """The quick answer for the commonest noise: two rows in which only counters moved."""
        if self.new.selected or not masks.only_counted(old, new, self.columns):
            return False
        if self.log.wants(masks.COUNTER):
            was, now = (" ".join(row.text(separator=" ").split()) for row in (old, new))
            self.log.note(masks.COUNTER, was, now)
        return True

    def mute(self, reason: str, delta: Delta) -> None:
        self.log.add(reason, *(side.source if side else None for side in (delta.before, delta.after)))

    def difference(self, before: list[Object], after: list[Object]) -> Difference:
        gone, came = self._outside_noise(before, after)
        if not (gone or came):
            return Difference()
        order = {id(steady): n for n, steady in enumerate(came + gone)}
        moves = [
            Delta(old, new, headings=headings)
            for old, new in matching.take(gone, came, matching.identity)
            if (headings := self.sections.moved(old.source, new.source))
        ]
        for places, side in ((self.old, gone), (self.new, came)):
            for steady in side:
                if not places.is_value(steady.source):
                    masks.mask(steady, self.columns)
        pairs = matching.take(gone, came, matching.identity)
        self._drop_blank(gone, came, rf"\w|{masks.AGE}")
        pairs += matching.pair(gone, came)
        self._drop_blank(gone, came, r"\w")
        found = self._weigh(pairs)
        found.real += moves
        if (gone or came) and not matching.is_regrouped(gone, came):
            found.real += [Delta(None, steady) for steady in came] + [Delta(steady, None) for steady in gone]
        found.real.sort(key=lambda delta: order[id(delta.after or delta.before)])
        return found

    def _outside_noise(self, before: list[Object], after: list[Object]) -> tuple[list[Steady], list[Steady]]:
        """Noisy places are set aside first, so that a teaser that goes cannot cancel a post that comes."""
        olds, news = ([(_exactly(leaf), leaf) for leaf in side] for side in (before, after))
        came, new_noise = _sift(self.new, news)
        copies = Counter(key for key, _ in olds)
        still = {key for key in new_noise if copies[key] == 1}  # at most moved, so where from is no matter
        gone, old_noise = _sift(self.old, [(key, leaf) for key, leaf in olds if key not in still])
        changed: defaultdict[str, tuple[list[Object], ...]] = defaultdict(lambda: ([], []))
        for side, (noise, other) in enumerate(((old_noise, new_noise), (new_noise, copies))):
            for key, (reason, leaf) in noise.items():
                if key not in other:
                    changed[reason][side].append(leaf)
        for reason, (was, now) in changed.items():
            for old, new in zip_longest(was, now):
                self.log.add(reason, old, new)
        return gone, came

    def _drop_blank(self, gone: list[Steady], came: list[Steady], content: str) -> None:
        """Leaves out the objects that are nothing but noise."""
        blanks = [
            [s for s in side if s.reason and not s.references and not re.search(content, s.content)]
            for side in (gone, came)
        ]
        for old, new in zip_longest(*blanks):
            self.log.add((new or old).reason, old.source if old else None, new.source if new else None)
        matching.remove(gone, came, blanks)

    def _weigh(self, pairs: list[tuple[Steady, Steady]]) -> Difference:
        differing = [_differing(old.references, new.references) for old, new in pairs]
        relinks = [
            [addresses.relink(a, b, self.old.page, self.new.page) for a, b in zip(was, now, strict=True)]
            if [r.kind for r in was] == [r.kind for r in now]
            else []
            for was, now in differing
        ]
        excuses = iter(addresses.reasons([relink for some in relinks for relink in some]))
        found = Difference()
        for (old, new), (was, now), some in zip(pairs, differing, relinks, strict=True):
            reason = new.reason or old.reason
            if some:
                judged = [(relink, next(excuses)) for relink in some]
                real = [r for r, excuse in judged if not excuse or _is_renamed(r.old, r.new)]
                was, now, reason = [r.old for r in real], [r.new for r in real], reason or judged[0][1]
            delta, same = Delta(old, new, (was, now)), old.content == new.content
            if not (same or was or now or self.new.is_value(new.source)):
                same = bool(reason := drift.drift(old, new, self.columns))
            if was or now or not same:
                edit = delta.edit
                found.real += [delta] * (edit.before != edit.after)
            elif reason:
                found.stamps += [delta] * (reason == times.STAMP)
                self.log.add(reason, old.source, new.source)
        return found


def _exactly(leaf: Object) -> Hashable:
    return *(piece.text for piece in leaf.pieces), *(reference.address for reference in leaf.references)


def _sift(
    places: Places, leaves: list[tuple[Hashable, Object]]
) -> tuple[list[Steady], dict[Hashable, tuple[str, Object]]]:
    """The objects that stand in no noisy place, and the others with their reasons."""
    kept, noise = [], {}
    for key, leaf in leaves:
        if reason := places.reason(leaf):
            noise[key] = reason, leaf
        else:
            kept.append(masks.whole(leaf))
    return kept, noise


def _differing(before: list[Reference], after: list[Reference]) -> tuple[list[Reference], list[Reference]]:
    was, now = ({(r.address, r.kind == "image" and r.name): r for r in side} for side in (before, after))
    return [r for key, r in was.items() if key not in now], [r for key, r in now.items() if key not in was]


def _is_renamed(old: Reference, new: Reference) -> bool:
    return new.kind == "image" and old.name != new.name
