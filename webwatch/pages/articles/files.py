"""The links and buttons that offer files, and the files' names."""

import re
from dataclasses import dataclass
from itertools import islice
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from webwatch.model.reading import Attachment
from webwatch.pages import words
from webwatch.pages.articles.layout import Layout, Line
from webwatch.pages.elements import lineage, preceding, text_of
from webwatch.pages.filenames import DOCUMENT_PATH, MAX_NAME, file_name
from webwatch.pages.handlers.links import handler_of, href_of, link_of
from webwatch.pages.markup import Markup
from webwatch.pages.roles import FILES
from webwatch.pages.text import collapsed

_DOWNLOAD = re.compile(r"down(?!load[s/])|file_?(?:get|id|sn|no|seq)|getfile|attach(?!ment_id)|atch")
_OTHER_USE = re.compile(
    r"(?:미리|바로|문서) ?(?:보기|듣기)|뷰어|음성|점자|(?:전체|일괄|모두|압축|선택).{0,6}(?:다운|받기|저장)"
    r"|preview|viewer|download all",
    re.IGNORECASE,
)
_OTHER_ADDRESS = re.compile(r"preview|viewer|print", re.IGNORECASE)
_VERB = re.compile(r"(?:첨부 ?)?(?:파일)? ?(?:다운로드|다운 ?받기|내려 ?받기|받기|download)", re.IGNORECASE)
_BADGE = re.compile(r"(?:[a-z]{3,4})?(?:한글|엑셀|이미지|첨부|파일|문서|아이콘| )*", re.IGNORECASE)
_SIZE = re.compile(r"\s*[(\[]\s*[\d.,]+ ?[kmg]?(?:b|bytes?)?\s*[)\]].*", re.IGNORECASE)


@dataclass
class Offer:
    line: int
    lines: range
    """The lines that are about this file alone: its name, size, counter and buttons."""
    node: LexborNode
    name: str
    own: bool
    """The control is the file's own link, and no button beside it."""
    listed: bool
    """It stands under a label, or in a box, for attachments."""


def find_offers(layout: Layout, start: int, stop: int, title: int) -> list[Offer]:
    """The files in a range of lines. Above the title, only those listed as attachments count."""
    lines, offers = layout.lines, []
    listed = layout.inside(box for box in layout.boxes if box.roles & FILES and box.start >= start)
    for n in range(start, min(stop, len(lines))):
        line = lines[n]
        label = words.FILES.match(line.text or line.alt)
        if label and not line.is_link and (len(line.text) - label.end() < 6 or line.controls):
            for under in range(n, min(_end_of_label(line, n), len(lines))):
                listed[under] = True
        for node in line.controls:
            if (n > title or listed[n]) and (named := _name_of(node, listed=listed[n])):
                offers.append(Offer(n, _extent(lines, n), node, *named, listed[n]))
    return _without_buttons(offers)


def _end_of_label(label: Line, n: int) -> int:
    """The first line past those that a label for attachments names: the rest of the box that it opens."""
    first_file = n if label.controls else n + 1
    row = next((box for box in label.box.outward() if box.end > first_file), label.box)
    return min(row.end, n + 60) if row.start >= n else n + 2


def _without_buttons(offers: list[Offer]) -> list[Offer]:
    """Among listed files with their types, a link with none is a file only if it is fetched as they are."""
    ways = {_way(offer) for offer in offers if offer.listed and file_name(offer.name)}
    return [
        offer
        for offer in offers
        if not (ways and offer.listed)
        or file_name(offer.name)
        or (offer.own and (_way(offer) in ways or DOCUMENT_PATH.search(_way(offer))))
    ]


def _way(offer: Offer) -> str:
    """The path or the function that fetches it."""
    return href_of(offer.node).partition("?")[0] or handler_of(offer.node).partition("(")[0]


def chosen_offers(nodes: list[LexborNode]) -> list[Offer]:
    """The files of the elements that a selector chose: links, or boxes of links."""
    offers = []
    for node in nodes:
        for control in node.css("a, button, [onclick], option[value]:not([value=''])") or [node]:
            if not _OTHER_USE.match(text := text_of(control)):
                named = _name_of(control, listed=True) or (_SIZE.sub("", text) or "file", True)
                offers.append(Offer(0, range(0), control, *named, listed=True))
    return offers


def _name_of(node: LexborNode, *, listed: bool) -> tuple[str, bool] | None:
    """The name of the file that a control fetches, and whether the control is that file's own link."""
    attributes, text = node.attributes, text_of(node)
    href = attributes.get("href") or ""
    if len(text) > MAX_NAME or href.startswith("mailto:"):
        return None
    path = href.partition("?")[0].partition("#")[0]
    if name := file_name(text):
        if _OTHER_USE.search(text.replace(name, "")):
            return None
        return _without_badge(node, name), not _OTHER_ADDRESS.search(path)
    fetches = _DOWNLOAD.search(f"{href} {attributes.get('onclick')}".lower()) or _VERB.search(text)
    if not (listed or fetches or DOCUMENT_PATH.search(path) or "download" in attributes):
        return None
    hints = [attributes.get("download") or "", attributes.get("title") or ""]
    hints += [image.attrs.sget("alt") for image in node.css("img")[:2]]
    if _OTHER_USE.search(" ".join([text, *hints, attributes.get("class") or ""])):
        return None
    if not listed and _OTHER_ADDRESS.search(path):
        return None
    said = _SIZE.sub("", _VERB.sub("", text)).strip(" []()")
    if name := next(filter(None, map(file_name, hints)), "") or ("" if said else _name_beside(node)):
        return name, False
    if DOCUMENT_PATH.search(path):
        return said or unquote(path.rpartition("/")[2]), bool(said)
    if said and href and node.prev and words.FILES.fullmatch(text_of(node.prev)):
        return said, True
    if listed and fetches and not words.FILES.fullmatch(said) and (said or _DOWNLOAD.search(href.lower())):
        return said or text or hints[1] or "file", bool(said)
    return None


def _without_badge(node: LexborNode, name: str) -> str:
    """An icon's words may run into the name: `<i>HWP</i>공고문.hwp`."""
    if "://" in name:
        return name.rpartition("/")[2]
    runs = [collapsed(run) for run in node.text(separator="\0", skip_empty=True).split("\0")]
    own = next(filter(None, map(file_name, runs)), name)
    return own if _BADGE.fullmatch(name.removesuffix(own)) else name


def attachments(offers: list[Offer], markup: Markup) -> list[Attachment]:
    """One for each file. A button beside a name is the same file, and may be the only way to fetch it."""
    files: dict[str, list[Attachment]] = {}
    links = set()
    for offer in offers:
        link = link_of(markup, offer.node)
        file = Attachment(name=offer.name, url=markup.opens(link), link=link)
        namesakes = files.setdefault(offer.name, [])
        if link and link in links:
            continue
        if namesakes and namesakes[-1].link is None:
            namesakes[-1] = file
        elif not namesakes or (link and offer.own):
            namesakes.append(file)
        links.add(link)
    return [file for namesakes in files.values() for file in namesakes]


def _extent(lines: list[Line], n: int) -> range:
    """The lines of the list item or cell around a file's link, if it holds little else."""
    for box in islice(lines[n].box.outward(), 4):
        if box.tag in ("li", "dd") and box.size <= 8:
            return range(box.start, box.end)
    return range(n, n + 1)


def _name_beside(node: LexborNode) -> str:
    """The name that stands just before a bare download button."""
    for around in lineage(node, 3):
        for sibling in islice(preceding(around), 8):
            if sibling.tag == "select":
                return ""
            if len(text := text_of(sibling)) < MAX_NAME and (name := file_name(text)):
                return name
    return ""
