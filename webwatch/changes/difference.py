"""Parts the real differences between two versions' objects from the noise."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from webwatch import urls
from webwatch.changes import matching
from webwatch.changes.noise import addresses, counters, drift, labels, masks, times, widgets
from webwatch.changes.noise.places import Places
from webwatch.changes.noise.steady import AGE, Steady, whole
from webwatch.changes.sections import Sections
from webwatch.model.changes import Edit, Muted
from webwatch.pages.text import collapsed
from webwatch.pages.tree.leaves import Object, Reference

MAX_MUTED = 20
"""Muted edits that are kept to be shown, and no more than `MAX_MUTED_ALIKE` for one reason."""
MAX_MUTED_ALIKE = 5
MAX_MUTED_TEXT = 200
MAX_WIDGET_EDITS = 100
"""Among more differences than this, none is looked into for being a widget's."""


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
    def nodes(self) -> list[LexborNode]:
        return [node for side in self.sides for node in side.source.nodes]

    @property
    def edit(self) -> Edit:
        if self.headings and self.after:
            return Edit(*(f"{heading}: {self.after.source.text}" for heading in self.headings))
        if self.before and self.after and self.references:
            label = _shared_label(self.before, self.after)
            sides = zip((self.before, self.after), self.references, strict=True)
            texts = (steady.shown.describe(references) for steady, references in sides)
            return Edit(*(label + text for text in texts))
        return Edit(*(side.source.describe() if side else "" for side in (self.before, self.after)))


def _shared_label(old: Steady, new: Steady) -> str:
    """What to put before both versions of a figure, or of a value whose label ends in a colon."""
    label = new.label.words
    if label and label == old.label.words and (label.endswith(":") or new.content[:1].isdigit()):
        return f"{label.rstrip(': ')}: "
    return ""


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
        if self.new.selected or not counters.only_counted(old, new, self.columns):
            return False
        if self.log.wants(counters.COUNTER):
            was, now = (collapsed(row.text(separator=" ")) for row in (old, new))
            self.log.note(counters.COUNTER, was, now)
        return True

    def drop(self, found: Difference, reason: Callable[[Delta], str]) -> None:
        """Mute each difference for which there is a reason."""
        kept = []
        for delta in found.real:
            if why := reason(delta):
                self._mute(why, delta)
            else:
                kept.append(delta)
        found.real = kept

    def _mute(self, reason: str, delta: Delta) -> None:
        self.log.add(reason, *(side.source if side else None for side in (delta.before, delta.after)))

    def difference(self, before: list[Object], after: list[Object]) -> Difference:
        """Each step takes what it can explain out of `gone` and `came`."""
        gone, came = self._outside_noise(before, after)
        if not (gone or came):
            return Difference()
        order = {steady: n for n, steady in enumerate(came + gone)}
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
        # A bare age is kept for now, since it may pair with the date that it became.
        self._drop_blank(gone, came, rf"\w|{AGE}")
        pairs += matching.pair(gone, came)
        self._drop_blank(gone, came, r"\w")
        found = self._weigh(pairs)
        found.real += moves
        if (gone or came) and not matching.is_regrouped(gone, came):
            found.real += [Delta(None, steady) for steady in came] + [Delta(steady, None) for steady in gone]
        if len(found.real) <= MAX_WIDGET_EDITS:
            self.drop(found, self._in_widget)
        found.real.sort(key=lambda delta: order[delta.sides[-1]])
        return found

    def _outside_noise(self, before: list[Object], after: list[Object]) -> tuple[list[Steady], list[Steady]]:
        """Noisy places are set aside first, so that a teaser that goes cannot cancel a post that comes."""
        olds, news = ([(_exactly(leaf), leaf) for leaf in side] for side in (before, after))
        came, new_noise = _sift(self.new, news)
        copies = Counter(key for key, _ in olds)
        still = {key for key in new_noise if copies[key] == 1}  # at most moved, so where from is no matter
        gone, old_noise = _sift(self.old, [(key, leaf) for key, leaf in olds if key not in still])
        went, arrived = _by_reason(old_noise, but=new_noise), _by_reason(new_noise, but=copies)
        for reason in went | arrived:
            for old, new in zip_longest(went[reason], arrived[reason]):
                self.log.add(reason, old, new)
        return gone, came

    def _in_widget(self, delta: Delta) -> str:
        sides = ((self.old, delta.before), (self.new, delta.after))
        return widgets.reason([(places, side.source) for places, side in sides if side])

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
        """Which of the objects that both versions have were really edited."""
        relinked = addresses.sift(
            [(old.references, new.references) for old, new in pairs], self.old.page, self.new.page
        )
        found = Difference()
        for (old, new), (was, now, excuse) in zip(pairs, relinked, strict=True):
            delta = Delta(old, new, (was, now))
            if was or now:
                reason, differs = "", True
            elif old.content == new.content:
                reason, differs = new.reason or old.reason or excuse, False
            else:
                reason = "" if self.new.is_value(new.source) else drift.drift(old, new, self.columns)
                differs = not reason
            if differs and (edit := delta.edit).before != edit.after:
                found.real.append(delta)
            elif reason:
                self._mute(reason, delta)
            if reason == times.STAMP:
                found.stamps.append(delta)
        return found


Noise = dict[Hashable, tuple[str, Object]]


def _exactly(leaf: Object) -> Hashable:
    return *(piece.text for piece in leaf.pieces), *(reference.address for reference in leaf.references)


def _sift(places: Places, leaves: list[tuple[Hashable, Object]]) -> tuple[list[Steady], Noise]:
    """The objects that stand in no noisy place, and the others with their reasons."""
    kept, noise = [], {}
    for key, leaf in leaves:
        if reason := places.reason(leaf):
            noise[key] = reason, leaf
        else:
            kept.append(whole(leaf))
    return kept, noise


def _by_reason(noise: Noise, *, but: Container[Hashable]) -> defaultdict[str, list[Object]]:
    found = defaultdict(list)
    for key, (reason, leaf) in noise.items():
        if key not in but:
            found[reason].append(leaf)
    return found
