"""The body of a post on a board: all that lies between its title and the board's own furniture.

Length says nothing here, since a body may be two words or one image.
"""

from collections.abc import Collection

from webwatch.pages.articles import labels
from webwatch.pages.articles.facts import Facts
from webwatch.pages.articles.files import Offer
from webwatch.pages.articles.layout import Box, Layout, Line, Totals
from webwatch.pages.articles.roles import ASIDE, BODY, COMMENTS, FACTS, FILES, MENU

_IMAGE = 80
"""An image weighs as much as so many characters."""
_SLIGHT = 60
"""Text up to this weight may be a stray field above the body."""


class BoardPost:
    """`title` is the heading's line, and `files` the lines that offer attachments."""

    def __init__(self, layout: Layout, title: int, facts: Facts, files: Collection[int]) -> None:
        self.layout, self.lines, self.title, self.facts, self.files = (
            layout,
            layout.lines,
            title,
            facts,
            files,
        )
        self.boxes = [box for box in layout.boxes if box.start > title]
        self.turns = {n for n in range(title + 1, len(self.lines)) if leads_back(self.lines[n])}
        dates = Totals(n in facts.dates or n in facts.posted for n in range(len(self.lines)))
        titles = Totals(line.is_link and len(line.text) > 6 for line in self.lines)
        self.listed = layout.inside(box for box in self.boxes if _is_list(box, dates, titles))
        self.furniture = self._furniture()
        fields = layout.inside(box for box in self.boxes if self._is_field(box))
        self.weights = [
            0 if n <= title or self.furniture[n] or fields[n] else _weight(line)
            for n, line in enumerate(self.lines)
        ]
        self.weight = Totals(self.weights)
        self.end = self._end()

    def body(self) -> list[int]:
        heart = self._heart()
        return [n for n in range(self.title + 1, self.end) if (heart and n in heart) or self._is_content(n)]

    def own(self, offers: list[Offer]) -> list[Offer]:
        """The files of this post: those within it, and a list of attachments that follows it at once."""
        end, menus = self.end, self.layout.inside(box for box in self.boxes if box.roles & (MENU | COMMENTS))
        own = []
        for offer in offers:
            near = offer.line < self.end or (
                offer.line <= end + 8 * offer.listed and not self.listed[offer.line]
            )
            if near and (offer.listed or not menus[offer.line]):
                own.append(offer)
                end = max(end, offer.line + 1)
        return own

    def _furniture(self) -> list[bool]:
        """For each line, whether it is a fact, a file, a button or something else that the board adds."""
        marks = self.layout.inside(box for box in self.boxes if box.roles & ASIDE or self._lists_files(box))
        for n in range(self.title + 1, len(self.lines)):
            line = self.lines[n]
            marks[n] = (
                marks[n]
                or self.listed[n]
                or n in self.files
                or n in self.facts.lines
                or n in self.turns
                or (n - 1 in self.turns and line.is_link)
                or _is_label(line)
            )
        return marks

    def _lists_files(self, box: Box) -> bool:
        first = self.lines[box.start]
        labelled = first.box.tag != "p" and len(first.text) < 12 and labels.FILES.match(first.text)
        if not (box.roles & FILES or (labelled and box.tag in ("tr", "dl"))) or box.end - box.start > 200:
            return False
        others = [n for n in range(box.start, box.end) if n not in self.files and not self.lines[n].is_link]
        return not any(
            _weight(self.lines[n]) > _SLIGHT or labels.BODY.fullmatch(self.lines[n].text) for n in others
        )

    def _is_field(self, box: Box) -> bool:
        """A few short lines such as a department or a deadline: content, but no sign of where the body is."""
        lines = self.lines[box.start : min(box.end, box.start + 13)]
        if len(lines) > 12 or any(len(line.text) > _SLIGHT or line.images for line in lines):
            return False
        if box.tag in ("tr", "dl") and lines[0].box.tag in ("th", "dt"):
            return len(lines) > 1 and not any(labels.BODY.fullmatch(line.text) for line in lines)
        return bool(box.roles & FACTS) and not any(line.box.roles & BODY for line in lines)

    def _is_content(self, n: int) -> bool:
        """Whether a line outside the heart is part of the body, as a field that gives a deadline is."""
        line, seen, whole = self.lines[n], self.weight.before[n], self.weight.before[self.end]
        if self.furniture[n]:
            amid = seen >= _SLIGHT and whole - seen >= _SLIGHT
            return amid and n in self.facts.lines and not {n, n - 1} & self.facts.counters
        if self._is_value(n):
            return True
        if seen >= _SLIGHT or n - self.title >= 12:
            return not (line.is_link and line.text and seen > 0.85 * whole)
        bare = line.text.replace(",", "").strip("|ㅣ·/ ").isdecimal() or n in self.facts.dates
        return not (bare or (line.is_link and line.box.roles & FACTS))

    def _is_value(self, n: int) -> bool:
        return self.lines[n - 1].box.tag in ("th", "dt") and n - 1 != self.title

    def _end(self) -> int:
        """The first line past the post."""
        closing = {
            box.start
            for box in self.boxes
            if box.roles & COMMENTS and (box.end - box.start > 3 or self.weight.before[box.start] >= _SLIGHT)
        }
        menus = {box.start for box in self.boxes if box.roles & MENU or box.tag == "address"}
        around = list(self.lines[self.title].box.outward())
        frame = next((box for box in around if self.weight[box] > 0), self.layout.root)
        for n in range(self.title + 1, len(self.lines)):
            line, seen = self.lines[n], self.weight.before[n]
            if n in self.turns:
                if seen >= _SLIGHT or not self._body_follows(n, next(box for box in around if n in box)):
                    return n
            elif seen and (n in closing or (len(line.text) < 120 and labels.AFTERWORD.search(line.text))):
                if n not in frame or not self._amid_text(n):
                    return n
            elif (n not in frame or not seen) and _is_footer(line, n in menus and seen > 0):
                break
        else:
            n = len(self.lines)
        weight = self.weight.before
        return min(n, next(box.end for box in around if weight[min(box.end, n)] >= 0.7 * weight[n]))

    def _body_follows(self, turn: int, frame: Box) -> bool:
        """Whether these buttons stand above the body, as some boards have them."""
        for n in range(turn + 1, frame.end):
            line = self.lines[n]
            if labels.AFTERWORD.search(line.text) or labels.FOOTER.search(line.text):
                break
            if self.weights[n] and not line.is_link:
                own = (box for box in line.box.outward() if box.start > turn)
                if self.weights[n] >= _SLIGHT or any(box.roles & BODY for box in own):
                    return True
            if n > turn + 20:
                break
        return False

    def _amid_text(self, n: int) -> bool:
        """Whether a line is one more paragraph of the text before it."""
        box, before = self.lines[n].box, self.lines[n - 1].box
        return bool(self.weights[n - 1]) and (
            box is before or (box.tag == "p" and box.parent is before.parent)
        )

    def _heart(self) -> Box | None:
        """The innermost box with nearly all of the body. Nothing in it is furniture, whatever it looks like."""
        weight = self.weight.before[self.end]
        heavy = [box for box in self.boxes if box.end <= self.end and self.weight[box] >= 0.85 * weight > 0]
        named = [box for box in heavy if box.roles & BODY or box.tag == "td"]
        head = min((n for n in self.facts.labelled if n > self.title), default=-1)
        wide = [box for box in named if head not in box or self.weight.before[head] >= _SLIGHT]
        return (wide or heavy or [None])[-1]


def leads_back(line: Line) -> bool:
    """Whether a line leads back to the list, or to a neighbouring post."""
    text = line.text or line.alt or "".join(image.attrs.sget("alt") for image in line.images[:1])
    if labels.NEIGHBOUR.match(text):
        return "글" in text[:8] or line.is_link or line.box.tag in ("th", "dt")
    return line.is_link and len(text) < 30 and any(map(labels.BACK.match, (text, *text.split())))


def _is_label(line: Line) -> bool:
    """An icon, a tool's button, or the name of one of the post's parts."""
    text, parent = line.text, line.box.parent
    if not text or len(text) >= 20:
        return not (text or line.images)
    if line.is_link and (labels.TOOL.match(text) or labels.FACT.match(text)):
        return True
    hidden_heading = line.box.tag in ("h2", "h3") and parent and parent.roles & FACTS
    return bool(
        hidden_heading
        or labels.BODY.fullmatch(text)
        or (label := labels.FILES.match(text))
        and label.end() > len(text) - 6
    )


def _is_list(box: Box, dates: Totals, titles: Totals) -> bool:
    """Rows of a title and a date, as when the board's list is repeated under a post."""
    rows = min(dates[box], titles[box])
    return box.tag in ("table", "ul", "ol") and rows >= 2 and box.end - box.start <= 7 * (rows + 1)


def _is_footer(line: Line, opens_menu: bool) -> bool:
    return opens_menu or bool(labels.FOOTER.search(line.text))


def _weight(line: Line) -> float:
    return len(line.text) - 0.8 * line.linked + _IMAGE * bool(line.images)
