"""The body of a post on a board: all that lies between its title and the board's own furniture.

Length says nothing here, since a body may be two words or one image. In doubt, a line is kept.
"""

from collections.abc import Iterator

from webwatch.pages import words
from webwatch.pages.articles.facts import Facts
from webwatch.pages.articles.files import Offer
from webwatch.pages.articles.furniture import Furniture
from webwatch.pages.articles.layout import Box, Layout, Line, Totals
from webwatch.pages.elements import HEADINGS
from webwatch.pages.handlers.links import href_of
from webwatch.pages.roles import ASIDE, BODY, COMMENTS, FACTS, MENU

_IMAGE = 80
"""An image weighs as much as so many characters."""
_SLIGHT = 60
"""Text up to this weight may be a stray field above the body."""
_HEAD = 12
"""The lines within which a bare date or number is a fact about the post."""
_ASKS = "input[type=radio], input[type=password], textarea:not([readonly])"


class BoardPost:
    """`title` is the heading's line."""

    def __init__(self, layout: Layout, title: int, facts: Facts, offers: list[Offer]) -> None:
        self.layout, self.lines, self.title = layout, layout.lines, title
        self.facts, self.offers = facts, offers
        self.boxes = [box for box in layout.boxes if box.start > title]
        self.furniture = Furniture(layout, title, facts, {n for offer in offers for n in offer.lines})
        self.weights = [
            0 if n <= title or n in self.furniture or self.furniture.fields[n] else _weight(line)
            for n, line in enumerate(self.lines)
        ]
        self.weight = Totals(self.weights)
        self.end = self._end()

    def body(self) -> list[int]:
        moving = self.facts.counters.union(*(offer.lines for offer in self.offers if offer.listed))
        heart = self._heart(self.layout.count(moving))
        widgets = self.layout.inside(self._widgets(heart) if heart else ())
        return [
            n
            for n in range(self.title + 1, self.end)
            if n not in self.facts.counters
            and ((heart and n in heart) or (not widgets[n] and self._is_content(n)))
        ]

    def files(self) -> list[Offer]:
        """The files within the post, and a list of attachments that follows it at once."""
        aside = self.layout.inside(box for box in self.boxes if box.roles & (MENU | COMMENTS))
        own, end = [], self.end
        for offer in self.offers:
            reach = end + 8 if offer.listed else end
            follows = offer.line <= reach and not self.furniture.rows[offer.line]
            if (offer.line < self.end or follows) and (offer.listed or not aside[offer.line]):
                own.append(offer)
                end = max(end, offer.line + 1)
        return own

    def _heart(self, moving: Totals) -> Box | None:
        """The box with nearly all of the text. Nothing in it is furniture, whatever it looks like."""
        whole = self.weight.before[self.end]
        heavy = [box for box in self.boxes if box.end <= self.end and self.weight[box] >= 0.85 * whole > 0]
        still = [box for box in heavy if not moving[box]]
        named = [box for box in still if _is_for_text(box)]
        unnamed = [box for box in still if not any(n in box for n in self.facts.posted)]
        if named:
            return named[-1]
        if unnamed:
            return unnamed[0]
        return heavy[-1] if heavy else None

    def _widgets(self, heart: Box) -> Iterator[Box]:
        """The boxes below the text that ask the reader something or are mostly links: polls, tags."""
        for box in self.boxes:
            if heart.end <= box.start < self.end and box.parent and heart.start in box.parent:
                lines = self.lines[box.start : box.end]
                linked = 2 * sum(line.linked for line in lines) > sum(len(line.text) for line in lines)
                if (linked and box.tag != "p") or box.node.css_first(_ASKS):
                    yield box

    def _is_content(self, n: int) -> bool:
        """Whether a line outside the heart is part of the body, as a field that gives a deadline is."""
        line, seen, whole = self.lines[n], self.weight.before[n], self.weight.before[self.end]
        if n in self.furniture:
            return n in self.facts.lines and _SLIGHT <= seen <= whole - _SLIGHT
        is_button = line.is_link and line.text and not any(map(href_of, line.controls))
        if is_button and seen < _SLIGHT:
            return False
        if self.lines[n - 1].box.is_term and n - 1 != self.title:
            return True
        if seen >= _SLIGHT or n - self.title >= _HEAD:
            is_closing_link = line.is_link and line.text and line.box.tag != "p" and seen > 0.85 * whole
            return not is_closing_link
        bare = n in self.facts.dates or line.text.replace(",", "").strip("|ㅣ·/ ").isdecimal()
        return not (bare or (line.is_link and line.box.roles & FACTS))

    def _end(self) -> int:
        """The first line past the post."""
        weight, turns = self.weight.before, self.furniture.turns
        comments = {
            box.start
            for box in self.boxes
            if box.roles & COMMENTS and (box.size > 3 or weight[box.start] >= _SLIGHT)
        }
        menus = {box.start for box in self.boxes if box.roles & MENU or box.tag == "address"}
        around = list(self.lines[self.title].box.outward())
        frame = next((box for box in around if self.weight[box] > 0), self.layout.root)
        sheltered, stop = self._sheltered(), len(self.lines)
        for n in range(self.title + 1, stop):
            line, seen = self.lines[n], weight[n]
            if n in turns:
                if seen >= _SLIGHT or not self._body_follows(n, next(box for box in around if n in box)):
                    return n
            elif sheltered[n] or self._continues(n):
                continue
            elif seen and (n in comments or _is_afterword(line, seen)):
                return n
            elif (n not in frame or not seen) and ((seen and n in menus) or _is_footer(line)):
                stop = n
                break
        holder = next(box for box in around if weight[min(box.end, stop)] >= 0.7 * weight[stop])
        return min(stop, holder.end)

    def _sheltered(self) -> list[bool]:
        """For each line, whether it is in the box that opens the text, where no words end the post."""
        turns = self.layout.count(self.furniture.turns)
        return self.layout.inside(
            box
            for box in self.boxes
            if _is_for_text(box) and not box.roles & ASIDE and not turns[box]
            if self.weight[box] and self.weight.before[box.start] < _SLIGHT
        )

    def _continues(self, n: int) -> bool:
        """Whether a line is one more paragraph of the text before it."""
        box, before = self.lines[n].box, self.lines[n - 1].box
        sibling = box is before or (box.tag == "p" and box.parent is before.parent)
        return sibling and self.weights[n - 1] > 0

    def _body_follows(self, turn: int, frame: Box) -> bool:
        """Whether these buttons stand above the body, as some boards have them."""
        for n in range(turn + 1, min(frame.end, turn + 20)):
            line = self.lines[n]
            if words.AFTERWORD.search(line.text) or _is_footer(line):
                break
            if self.weights[n] and not line.is_link:
                own = (box for box in line.box.outward() if box.start > turn)
                if self.weights[n] >= _SLIGHT or any(box.roles & BODY for box in own):
                    return True
        return False


def _is_for_text(box: Box) -> bool:
    return bool(box.roles & BODY) or box.tag == "td"


def _is_afterword(line: Line, seen: float) -> bool:
    """Above the text, "댓글 3" is only a counter."""
    heads_comments = seen >= _SLIGHT and line.box.tag in HEADINGS and words.COMMENTS.fullmatch(line.text)
    return bool(heads_comments or (len(line.text) < 120 and words.AFTERWORD.search(line.text)))


def _is_footer(line: Line) -> bool:
    return bool(words.COPYRIGHT.search(line.text) or (line.is_link and words.POLICY.search(line.text)))


def _weight(line: Line) -> float:
    """What is linked counts for little."""
    weight = len(line.text) - 0.8 * line.linked
    if line.images:
        weight += _IMAGE / 5 if line.is_link else _IMAGE
    return weight
