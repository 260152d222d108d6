"""Differences that are known for noise only when both versions are seen."""

import re
from itertools import islice

from webwatch.changes.noise import labels, times
from webwatch.changes.noise.hunks import Hunk, alike_without, hunks
from webwatch.changes.noise.masks import COUNTER, Steady
from webwatch.changes.noise.words import MONEY
from webwatch.pages.elements import is_hidden, lineage, names, spelt_out
from webwatch.pages.lazy import regex

_MACHINE = regex(
    r"(?:generated|rendered|loaded|created|executed|processed|took|(?:load|execution|render|response) time"
    r"|(?:실행|처리|로딩|소요) ?시간)\D{0,12}\d+[.,]?\d* ?(?:ms|s|sec\w*"
    r"|초)(?![^\W\d])|\(\d+[.,]\d+ ?(?:sec\w*|초)\)"
    r"|\d+ (?:db |sql |database )?queries|memory(?: usage)?\W+[\d.]+ ?[km]i?b"
    r"|(?:(?:ray|request|trace|session|correlation) id|served by|server|node|build)\W{1,3}[a-z_.-]*\d[\w.-]*"
    r"|(?:your ip|접속 ?ip|ip address is)\D{0,14}[\d.:a-f]{7,}"
    r"|(?:©|\(c\)|copyright)\D{0,12}(?:\d{4} ?[-–~] ?)?\d{4}"
    r"|\b\d\d? ?[-+×*] ?\d\d? ?= ?\??$"
)
_BRACKETED = regex(r"[(\[](?!(?:19|20)\d\d\b)(\d{1,6})회?[)\]]$")
_VOTES = regex(r"(?:참여|평균|평점)[ :]*[\d,.]+")
_DEGREES = regex(r"-?\d+(?:[.,]\d)? ?(?:°|℃|℉)")
_SKY = regex(r"날씨|맑음|흐림|구름|미세먼지|weather|sunny|cloud|rain|snow|wetter|sonnig|wolk|regen|晴|曇")
_TYPOGRAPHY = str.maketrans("‘’‚“”„–—‐‑", "'''\"\"\"----")
_TOKEN = regex(r"(?=.*\d)[\w+/=.:-]{8,}", re.ASCII)
_FIGURES = regex(r"\b(?:price|cost|fee|amount|stock|seats?|qty|quantity|cases|total|score|year|num)\b")


def drift(old: Steady, new: Steady, columns: labels.Columns) -> str:
    """Why the difference between two texts is noise. Empty if any of it may be real."""
    if sorted(old.texts) == sorted(new.texts) and all(
        p.linked or len(p.text) == 1 for p in new.source.pieces
    ):
        return "links in another order"
    reason = ""
    for hunk in hunks(old, new, columns):
        found = (
            times.aged(hunk)
            or _crept(hunk, columns)
            or _tallied(hunk)
            or times.ticked(hunk, old.source.page, new.source.page)
        )
        if not (found := found or _incidental(hunk)):
            return ""
        reason = times.STAMP if reason == times.STAMP else found
    return reason


def _crept(hunk: Hunk, columns: labels.Columns) -> str:
    """A whole number that nothing names, beside a post's title or on a button."""
    found = [re.fullmatch(r"([(\[]?)\+?(\d{1,9}|\d{1,3}(?:,\d{3})+|)[)\]]?", text) for text in hunk[:2]]
    if not (found[0] and found[1]) or MONEY.search(f"{hunk.context[-1:]}0{hunk.following[:4]}"):
        return ""
    was, now = (int(match[2].replace(",", "") or 0) for match in found if match)
    bracketed = bool(found[0][1] or found[1][1])
    last = "".join(hunk.context.split()[-1:])
    named = hunk.node.tag != "td" and len(last) < 12 and (last[-1:].isalpha() or last.endswith((":", "：")))
    if not bracketed and (named or columns.head(hunk.node)):
        return ""
    first = not hunk.context.strip() and labels.neighbour(hunk.node, "prev") is None and hunk.following
    if first and labels.in_post_item(hunk.node):
        return "a row number"
    if now < was or re.match(r"[%명석개건원]|(?:seats?|places?|left|cases)\b", hunk.following):
        return ""
    near = list(islice(lineage(hunk.node), 2))
    if not bracketed and any(_FIGURES.search(spelt_out(names(node))) for node in near):
        return ""
    on_button = any(node.tag == "button" and node.css_first("svg, i, img") for node in near)
    return "an unlabelled counter" if on_button or labels.in_post_item(hunk.node) else ""


def _tallied(hunk: Hunk) -> str:
    """A number in brackets that rose, at the end of a link's text or as the times that a file was fetched."""
    was, now = _BRACKETED.search(hunk.before), _BRACKETED.search(hunk.after)
    if (
        not now
        or (was and int(was[1]) > int(now[1]))
        or not alike_without(_BRACKETED, hunk.before, hunk.after)
    ):
        return ""
    if "회" in now[0]:
        return COUNTER if now.start() == 0 and hunk.node.css_first("a") else ""
    in_link = any(node.tag == "a" for node in islice(lineage(hunk.node), 3))
    return "an unlabelled counter" if now.start() and in_link and (was or now[1] == "1") else ""


def _incidental(hunk: Hunk) -> str:
    before, after = (f"{hunk.context} {text} {hunk.following[:12]}" for text in hunk[:2])
    if hunk.before != hunk.after and hunk.before.translate(_TYPOGRAPHY) == hunk.after.translate(_TYPOGRAPHY):
        return "other quotation marks or dashes"
    if len(hunk.before) > 200:
        return ""
    if alike_without(_MACHINE, before, after) or alike_without(_MACHINE, hunk.before, hunk.after):
        return "a detail of how the page was served"
    if re.search("만족하[십셨시]", after) and alike_without(_VOTES, before, after):
        return "votes on the page"
    if all(_DEGREES.search(text) and _SKY.search(text) and len(text) < 50 for text in (before, after)):
        return "the weather"
    if all(_TOKEN.fullmatch(text) for text in hunk[:2]) and is_hidden(hunk.node):
        return "a hidden token"
    return ""
