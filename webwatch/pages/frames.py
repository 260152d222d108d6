"""Pages whose content is at another address: frames and redirects."""

import re
from collections.abc import Mapping

from selectolax.lexbor import LexborHTMLParser, LexborNode

from webwatch import urls
from webwatch.model.reading import Source
from webwatch.pages.elements import is_hidden, is_tiny, lineage, names
from webwatch.pages.markup import Markup

_PROMPT = 5
"""A refresh after more seconds than this is a reload or a time-out, not a redirect."""
_SMALL_PAGE = 10_000
_REFRESH = re.compile(r"""\s*(\d{1,6})[\d.]*\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)""", re.IGNORECASE)
_REDIRECT = re.compile(
    r"""\blocation(?:(?:\.href)?\s*=|\.(?:replace|assign)\s*\()\s*(['"])(.+?)\1\s*(?![\s+])"""
)
_CONDITIONAL = re.compile(r"\b(?:if|switch|alert|confirm)\s*\(|\bfunction\s+\w")
_COMMENT = re.compile(r"(?m)^\s*//.*")
_NOT_CONTENT = re.compile(
    r"(?<![a-z])(?:ads?|adserver|advert\w*|banner|videos?|vod|player|embed|movie|track\w*|pixel|analytics"
    r"|counter|log|login|sso|weather|maps?|likes?|share|comments?|reply|livere|satisf\w*|popup|blank|hidden"
    r"|session|widgets?|chat\w*|captcha|editor|smarteditor\w*|viewer|gnb|footer|sidebar|modal)(?![a-z])",
    re.IGNORECASE,
)
_APART = ("noscript", "aside", "footer", "nav")
_SHRUNK = re.compile(r"(?<![-\w])width\s*:\s*[01](?![\d.])", re.IGNORECASE)
_ADDRESSES = ("href", "src", "action", "data", "data-src", "data-href", "data-url")


def find_frames(markup: Markup) -> list[str]:
    """Where the page's content really is."""
    if target := _redirect(markup):
        return [target]
    return list(dict.fromkeys(url for _, url in _frames(markup, markup.dom)))


def merge_frames(page: Markup, frames: Mapping[str, Markup]) -> Source:
    """One page with the frames' content in place.

    Links are made absolute. Addresses within scripts cannot be, so the largest frame lends its base.
    """
    main = max(frames.values(), key=lambda frame: len(frame.html), default=None)
    if main is None:
        return page.source
    if _redirect(page):
        dom = _absolute(main)
    else:
        dom = _absolute(page)
        placed = [(node, frames[url]) for node, url in _frames(page, dom) if url in frames]
        if dom.body is None:
            title = dom.css_first("title")
            dom = LexborHTMLParser(
                f"<!doctype html>{title.html if title else ''}" + "<iframe></iframe>" * len(placed)
            )
            placed = list(zip(dom.css("iframe"), (frame for _, frame in placed), strict=True))
        for node, frame in placed:
            box = dom.create_node("div")
            box.inner_html = _content(_absolute(frame))
            node.replace_with(box)
    base = dom.create_node("base")
    base.attrs["href"] = main.base
    if dom.head:
        dom.head.insert_child(base)
    encoding = main.source.encoding
    return Source(
        page.source.url, (dom.html or "").encode(encoding, "xmlcharrefreplace"), "text/html", encoding
    )


def _frames(markup: Markup, dom: LexborHTMLParser) -> list[tuple[LexborNode, str]]:
    found = []
    for node in dom.css("frame[src], iframe[src]"):
        url = markup.resolve(node.attrs.sget("src"))
        if not url or urls.key(url) == urls.key(markup.source.url):
            continue
        if node.tag == "frame" or (_shows_content(node, url) and urls.same_site(url, markup.source.url)):
            found.append((node, url))
    return found


def _shows_content(node: LexborNode, url: str) -> bool:
    """A height says nothing: scripts often set it once the frame has loaded."""
    if is_tiny(node.attrs.sget("width").removesuffix("px")) or _NOT_CONTENT.search(url.partition("?")[0]):
        return False
    return not any(map(_is_no_content, lineage(node, 4)))


def _is_no_content(box: LexborNode) -> bool:
    if box.tag in _APART or is_hidden(box) or _SHRUNK.search(box.attrs.sget("style")):
        return True
    name = f"{names(box)} {box.attrs.sget('name')}".replace("editor", "")
    return box.tag != "body" and bool(_NOT_CONTENT.search(name))


def _redirect(markup: Markup) -> str | None:
    targets = [
        found[2]
        for node in markup.dom.css('meta[http-equiv="refresh" i]:not(noscript *)')
        if (found := _REFRESH.match(node.attrs.sget("content"))) and int(found[1]) <= _PROMPT
    ]
    if not targets and len(markup.source.body) < _SMALL_PAGE and "location" in markup.html:
        targets = _script_targets(markup)
    url = markup.resolve(targets[0]) if targets else None
    return url if url and urls.key(url) != urls.key(markup.source.url) else None


def _script_targets(markup: Markup) -> list[str]:
    """Where an all but empty page sends every visitor. A script that asks or warns first is no redirect."""
    dom, body = markup.dom, markup.dom.body
    if body is None or dom.css_first("button, input, iframe, table a"):
        return []
    if (
        sum(len(node.text(deep=False, strip=True)) for node in dom.css("body, body :not(script, style)"))
        > 200
    ):
        return []
    code = f"{_COMMENT.sub('', markup.code)};{body.attrs.sget('onload')}"
    return [] if _CONDITIONAL.search(code) else [found[2] for found in _REDIRECT.finditer(code)]


def _absolute(markup: Markup) -> LexborHTMLParser:
    dom = markup.dom_with_code.clone()
    for node in dom.css('base, meta[http-equiv="refresh" i]'):
        node.decompose()
    for node in dom.css("form:not([action])"):
        node.attrs["action"] = markup.source.url
    for key in _ADDRESSES:
        for node in dom.css(f"[{key}]"):
            written = node.attrs.sget(key).strip()
            if written and not written.startswith("#") and (url := markup.resolve(written)):
                node.attrs[key] = url
    return dom


def _content(dom: LexborHTMLParser) -> str:
    scripts = "".join(node.html or "" for node in dom.css("head script"))
    return scripts + ((dom.body and dom.body.inner_html) or "")
