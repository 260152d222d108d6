"""The body of a news article or a blog post: the run of prose that follows its title."""

import re
from collections import defaultdict
from itertools import islice

from webwatch import urls
from webwatch.pages.articles.layout import Box, Layout, Line, Totals
from webwatch.pages.elements import HEADINGS
from webwatch.pages.markup import Markup
from webwatch.pages.roles import ASIDE, BODY, COMMENTS, FACTS, HIDDEN, MENU, SLIDES
from webwatch.pages.text import width

_PARAGRAPHS = HEADINGS | {
    "p", "li", "ul", "ol", "blockquote", "pre", "dl", "dd", "dt", "figure", "tr", "tbody", "thead", "table",
}  # fmt: skip
_SENTENCE = re.compile(r"[.!?。…:][\"'”’)]?$")
_ADVERT = re.compile(r"\W*(?:advert\w*|anzeige|sponsored|광고|ad)\W*", re.IGNORECASE)
_PARAGRAPH = 80


def find_story(layout: Layout, title: int, markup: Markup) -> list[int]:
    """The lines of the body. `title` is the heading's line, or -1."""
    lines = layout.lines
    prose = [_prose(line) for line in lines]
    total = Totals(prose)
    weights, holders = _weigh(layout, prose, total, title), _holders(layout)
    held: dict[Box, float] = defaultdict(float)
    for holder, weight in zip(holders, weights, strict=True):
        held[holder] += weight
    if not any(held.values()):
        return []
    best = max(held, key=lambda box: held[box] * (1.3 if box.roles & BODY else 1))
    core = _widen(best, held, Totals(weights))
    insets = layout.inside(
        box
        for box in layout.boxes
        if box.start in core and title not in box and _looks_inset(box)
        if total[box] < 0.5 * total[core] and not (box.start <= best.start and best.end <= box.end)
    )
    kept = [
        n
        for n in range(title + 1 if title in core else core.start, core.end)
        if (not insets[n] and not _is_teaser(lines[n], markup)) or _is_picture(lines[n])
    ]
    look = _look(best)
    own = [n for n in kept if holders[n] is best or prose[n] > _PARAGRAPH or _look(holders[n]) == look]
    return [n for n in kept if own and (own[0] <= n <= own[-1] or (n in best and _is_picture(lines[n])))]


def find_content(layout: Layout) -> list[int]:
    """The lines of an ordinary page, without its menus."""
    lines = layout.lines
    text = Totals(line.unlinked for line in lines)
    links = Totals(line.menu or (line.is_link and len(line.text) < 20) for line in lines)
    count = Totals(line.menu or 1 for line in lines)
    menus = layout.inside(
        box
        for box in layout.boxes
        if (box.roles & (MENU | HIDDEN) and text[box] < 0.6 * text[layout.root])
        or (links[box] >= max(3, 0.85 * count[box]) and text[box] < 20)
    )
    return [n for n, line in enumerate(lines) if not menus[n] and (line.text or line.images)]


def _looks_inset(box: Box) -> bool:
    if box.tag == "figure":
        return not box.node.css_first("table, blockquote, pre")
    return bool(box.roles & (ASIDE | FACTS | SLIDES)) or box.tag in ("form", "header")


def _prose(line: Line) -> float:
    """How much running text a line holds."""
    if line.linked > 0.6 * len(line.text):
        return 0
    size = width(line.text) - line.linked
    return size if size > _PARAGRAPH or _SENTENCE.search(line.text[-2:]) else size / 3


def _weigh(layout: Layout, prose: list[float], total: Totals, title: int) -> list[float]:
    """Prose counts for less in an aside, above the title, and the further it lies from the title."""
    aside = layout.inside(
        box
        for box in layout.boxes
        if box.roles & (ASIDE | SLIDES) and title not in box
        if box.roles & COMMENTS or total[box] < 0.8 * total[layout.root]
    )
    weights, passed = [], 0.0
    for n, size in enumerate(prose):
        size *= (0.15 if aside[n] else 1) * (0.3 if n <= title else 1)
        weights.append(size / (1 + passed / 3000))
        passed += size if n > title else 0
    return weights


def _holders(layout: Layout) -> list[Box]:
    """For each line, the box whose paragraphs it is one of."""
    holder: dict[Box, Box] = {}
    for box in layout.boxes:
        passes = (box.tag in _PARAGRAPHS or box.size == 1) and not box.roles & ASIDE
        holder[box] = holder[box.parent] if passes and box.parent else box
    return [holder[line.box] for line in layout.lines]


def _widen(best: Box, held: dict[Box, float], weight: Totals) -> Box:
    """A body is often cut into parts that look alike, with pictures or advertisements between them."""
    look = _look(best)
    parts = [box for box, size in held.items() if size and _look(box) == look]
    core = best
    wider = (
        box
        for box in best.outward()
        if not box.parent or weight[box.parent] > weight[box] or box.tag == "article"
    )
    for depth, box in enumerate(islice(wider, 6)):
        alike = sum(weight[part] for part in parts if part.start in box and part.start not in core)
        own = held.get(box, 0) if box is not core else 0
        gain = weight[box] - weight[core]
        if not look[1] and depth > 2:  # with no class, boxes so far apart are alike by chance
            alike = 0
        if alike + own > max(0.5 * gain, 0.04 * weight[core]):
            core = box
        if box.tag == "article":
            break
    return core


def _look(box: Box) -> tuple[str, str]:
    return box.tag, "".join(box.node.attrs.sget("class").split()[:1])


def _is_picture(line: Line) -> bool:
    return bool(line.images) and not line.text and not line.controls


def _is_teaser(line: Line, markup: Markup) -> bool:
    """A line that only leads to another of the site's pages, or announces an advertisement."""
    if not line.is_link:
        return len(line.text) < 20 and bool(_ADVERT.fullmatch(line.text))
    hosts = {urls.host(node.attrs.sget("href")) for node in line.controls}
    return not (line.text and hosts - {"", urls.host(markup.source.url)})
