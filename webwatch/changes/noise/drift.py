"""Differences that are known for noise only when both versions are seen."""

import re

from webwatch.changes.noise import ages, counters, labels, times
from webwatch.changes.noise.hunks import Hunk, alike_without, hunks
from webwatch.changes.noise.steady import Steady
from webwatch.pages.elements import is_hidden
from webwatch.pages.lazy import regex

_SERVING = (
    r"(?:generated|rendered|loaded|created|executed|processed|(?:page|query|request) took|page load"
    r"|(?:load|execution|render|response) time|(?:실행|처리|로딩|소요) ?시간)"
    r"\D{0,12}\d+[.,]?\d* ?(?:ms|s|sec\w*|초)(?![^\W\d])",
    r"\(\d+[.,]\d+ ?(?:sec\w*|초)\)|time: 0\.\d+ ?s",
    r"\d+ (?:db |sql |database )?queries|queries: \d+|memory(?: usage)?\W+[\d.]+ ?[km]i?b",
    r"(?:(?:ray|request|trace|session|correlation) id|served by)\W{1,3}[a-z_.-]*\d[\w.-]*",
    r"(?:server|node|build)\W{1,3}(?:[a-z_.-]+\d|\d+[a-z]|\d{4})[\w.-]*",
    r"powered by \D{1,24}\d+\.[\d.]+|\.php on line \d+",
    r"(?:your ip|접속 ?ip|ip address is)\D{0,14}[\d.:a-f]{7,}",
    r"(?:©|\(c\)|copyright)\D{0,12}(?:\d{4} ?[-–~] ?)?\d{4}",
    r"\b\d\d? ?[-+×*] ?\d\d? ?= ?\??$",  # a sum that a form asks for
)
_SERVED = regex("|".join(_SERVING))
_VOTES = regex(r"(?:참여|평균|평점)[ :]*[\d,.]+")
_TYPOGRAPHY = str.maketrans("‘’‚“”„–—‐‑", "'''\"\"\"----")
_TOKEN = regex(r"(?=.*\d)[\w+/=.:-]{8,}", re.ASCII)


def drift(old: Steady, new: Steady, columns: labels.Columns) -> str:
    """Why the difference between two texts is noise. Empty if any of it may be real."""
    only_links = all(piece.linked or len(piece.text) == 1 for piece in new.source.pieces)
    if only_links and sorted(old.texts) == sorted(new.texts):
        return "links in another order"
    reason = ""
    for hunk in hunks(old, new, columns):
        found = (
            times.counted_down(hunk)
            or ages.aged(hunk)
            or counters.crept(hunk, columns)
            or counters.tallied(hunk)
            or times.ticked(hunk, old.source.page, new.source.page)
            or _incidental(hunk)
        )
        if not found:
            return ""
        if reason != times.STAMP:
            reason = found
    return reason


def _incidental(hunk: Hunk) -> str:
    before, after = hunk.before, hunk.after
    if before != after and before.translate(_TYPOGRAPHY) == after.translate(_TYPOGRAPHY):
        return "other quotation marks or dashes"
    if len(before) > 200:
        return ""
    was, now = hunk.line(before), hunk.line(after)
    if alike_without(_SERVED, was, now) or alike_without(_SERVED, before, after):
        return "a detail of how the page was served"
    if re.search("만족하[십셨시]", now) and alike_without(_VOTES, was, now):
        return "votes on the page"
    if _TOKEN.fullmatch(before) and _TOKEN.fullmatch(after) and is_hidden(hunk.node):
        return "a hidden token"
    return ""
