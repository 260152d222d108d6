"""The link to a list's next page."""

import re
from urllib.parse import parse_qsl, urlsplit

from selectolax.lexbor import LexborNode

from webwatch import urls
from webwatch.model.reading import Link
from webwatch.pages.handlers.links import handler_of, href_of, link_of, script_link
from webwatch.pages.lists.clicks import Click
from webwatch.pages.lists.entries import Entry
from webwatch.pages.markup import Markup

_REACH = 30
"""Clicks between a list and its page numbers."""
_PAGER = 50
"""An element with more words holds the list too, whose counters are no page numbers."""
_NUMBER = re.compile(
    r"\W*(?:page|페이지|현재 ?페이지|열린)?\W*(\d{1,6})\W*(?:page|페이지)?\W*", re.IGNORECASE
)
_CURRENT = re.compile(r"(?<![a-z])(?:on|active|cur|current|now|sel|selected|this|choice)(?![a-z])|현재", re.I)
_NEXT = re.compile(r"다음|next|older|weiter|nächste|^ ?[>›▶»→] ", re.IGNORECASE)
_NOT_NEXT = re.compile(r"last|end\b|마지막|끝|다음 ?글|slick|swiper|slide|owl|disabled|month", re.IGNORECASE)
_PAGE_FIELD = re.compile(
    r"(?:.*\.)?(?:c|n|cur|curr|current|now|move|goto)?_?page_?(?:no|num|number|index|idx)?", re.I
)


def next_page(markup: Markup, clicks: list[Click], entries: list[Entry]) -> Link | None:
    if selector := markup.site.fields.get("next"):
        node = markup.dom.css_first(selector)
        return _follow(markup, node.css_first("a, [onclick]") or node, None) if node else None
    numbers = page_numbers(clicks, entries)
    current = _current(markup, numbers) if numbers else 0
    if current + 1 in numbers:
        return _follow(markup, numbers[current + 1].node, current + 1)
    after = max((click.order for click in numbers.values()), default=_span(entries)[1])
    for click in clicks[after + 1 : after + (5 if numbers else 12)]:
        if len(click.text) < 25 and _is_arrow(click):
            link = _follow(markup, click.node, current + 1 if numbers else None)
            return None if numbers and _turns_back(click, numbers, current) else link
    node = markup.dom.css_first("link[rel=next]")
    return _follow(markup, node, None) if node else None


def page_numbers(clicks: list[Click], entries: list[Entry]) -> dict[int, Click]:
    """The numbered links just after a list, or else just before it."""
    first, last = _span(entries)
    inside = {node.mem_id for entry in (entries[0], entries[-1]) for node in entry.node.traverse()}
    for nearby in (clicks[last + 1 : last + 1 + _REACH + 20], clicks[max(0, first - _REACH) : first]):
        numbers: dict[int, Click] = {}
        for n, click in enumerate(nearby):
            number = _number(click.text)
            if number and click.node.mem_id not in inside and (numbers or n < _REACH):
                if numbers and number <= max(numbers):
                    break
                numbers[number] = click
            elif numbers and click.weight > 20:
                break
        if _look_like_pages(sorted(numbers)):
            return numbers
    return {}


def _look_like_pages(numbers: list[int]) -> bool:
    """Not years, and not the choices of how many rows a page shows."""
    if not numbers or 1990 < numbers[0] < 2100:
        return False
    if numbers[0] <= 2:
        return True
    if len(numbers) == 1:
        return numbers[0] % 5 == 1  # alone in the last block of five or ten
    return numbers[1] - numbers[0] <= 2


def _span(entries: list[Entry]) -> tuple[int, int]:
    orders = [entry.click.order for entry in entries if entry.click]
    return min(orders, default=0), max(orders, default=-1)


def _number(text: str) -> int:
    found = _NUMBER.fullmatch(text) if len(text) < 20 else None
    return int(found[1]) if found else 0


def _current(markup: Markup, numbers: dict[int, Click]) -> int:
    """The number that is marked, or that stands among the links without being one."""
    for number, click in numbers.items():
        nodes = [click.node, *click.node.iter()]
        if (holder := click.node.parent) and _number(holder.text().strip()) == number:
            nodes.append(holder)
        for node in nodes:
            attrs = node.attributes if node.is_element_node else {}
            if attrs.get("aria-current") or _CURRENT.search(f"{attrs.get('class')} {attrs.get('title')}"):
                return number
    holder = next(iter(numbers.values())).node
    for _ in range(3):
        holder = holder.parent or holder
        words = holder.text(separator=" ").split()
        if len(words) > _PAGER:
            break
        shown = set(map(_number, words))
        if plain := [n for n in sorted(shown - {0, *numbers}) if n - 1 in numbers or n + 1 in numbers]:
            return plain[0]
    for number, click in numbers.items():
        if not (click.href or click.token) or click.node.css_first("b, strong"):
            return number
    return next((_number(value) for _, value in _page_fields(markup)), 0) or 1


def _is_arrow(click: Click) -> bool:
    nodes = [click.node, *click.node.css("img, i, span")[:3]]
    if (holder := click.node.parent) and holder.tag in ("li", "span"):
        nodes.append(holder)
    words = [node.attrs.get(name) or "" for node in nodes for name in ("class", "title", "alt", "rel", "src")]
    label = " ".join([click.text, *words])
    return bool(_NEXT.search(label)) and not _NOT_NEXT.search(label)


def _turns_back(arrow: Click, numbers: dict[int, Click], current: int) -> bool:
    """On the last page the arrow often leads to that page again."""
    if arrow.target in {click.target for click in numbers.values()}:
        return True
    sent = {int(each) for each in re.findall(r"(?<!\d)\d{1,6}(?!\d)", arrow.target)}
    return current in sent and current + 1 not in sent


def _follow(markup: Markup, node: LexborNode, number: int | None) -> Link | None:
    link = (script_link(markup, node) if handler_of(node) else None) or _plain(markup, node)
    if link is None and number:
        link = _by_field(markup, number)
    return None if link and link.body is None and urls.key(link.url) == urls.key(markup.source.url) else link


def _plain(markup: Markup, node: LexborNode) -> Link | None:
    """`?page=2` beside a handler stands for the list's own address with that page."""
    alone = re.fullmatch(r"\?(\w+)=(\d+)", href_of(node))
    return _with(markup, alone[1], alone[2]) if alone and handler_of(node) else link_of(markup, node)


def _by_field(markup: Markup, number: int) -> Link | None:
    """With the paging function out of sight, the field that a form or the address has for the page."""
    for field in markup.dom.css("form input[type=hidden][name]"):
        name = field.attrs.get("name") or ""
        if _PAGE_FIELD.fullmatch(name) and (field.attrs.get("value") or "") in ("", "1", str(number - 1)):
            from webwatch.pages.handlers.actions import submit

            link = submit(markup, field, str(number))
            return link if link and link.body else _with(markup, name, str(number))
    return next((_with(markup, name, str(number)) for name, _ in _page_fields(markup)), None)


def _page_fields(markup: Markup) -> list[tuple[str, str]]:
    """Those of the list's own address."""
    return [
        field for field in parse_qsl(urlsplit(markup.source.url).query) if _PAGE_FIELD.fullmatch(field[0])
    ]


def _with(markup: Markup, name: str, value: str) -> Link:
    address, _, query = markup.source.url.partition("#")[0].partition("?")
    kept = [field for field in query.split("&") if field and field.partition("=")[0] != name]
    return Link(f"{address}?{'&'.join([*kept, f'{name}={value}'])}")
