"""Takes out of an object what is noise whatever its value: counters, row numbers, ages and badges."""

import re

from webwatch.changes.noise import ages, counters, labels
from webwatch.changes.noise.addresses import ornament
from webwatch.changes.noise.steady import AGE, EDGE, MAX_PHRASE, Steady
from webwatch.changes.noise.words import DEADLINE
from webwatch.pages.lazy import regex
from webwatch.pages.words import PIN, ROW_NUMBER

MAX_MARK = 16
"""A longer piece of text is not a number, a badge or a pin."""

_BADGE = regex(r"\W*(?:new|hot|n|up|neu|nouveau|nuevo|새 ?글|새 ?게시[물글]|인기글?|마감 ?임박|新着|ใหม่)\W*")
_FILLER = regex(r"advertisement|anzeige|(?:loading|로딩 ?중) ?(?:\.\.\.|…)")


def mask(steady: Steady, columns: labels.Columns) -> None:
    """Take the noise out of a whole object."""
    kept = []
    for reference in steady.references:
        if reason := ornament(reference):
            steady.reason = reason
        else:
            kept.append(reference)
    steady.references = kept
    _erase_phrases(steady, columns)
    for n, piece in enumerate(steady.source.pieces):
        intact = steady.texts[n] == piece.text
        if intact and len(piece.text) <= MAX_MARK and (reason := _reason(steady, n, columns)):
            steady.texts[n] = AGE if reason == ages.RELATIVE else ""
            steady.reason = reason
    if steady.reason == counters.COUNTER:
        steady.references = [link for link in kept if not counters.TO_COMMENTS.search(link.address)]


def _reason(steady: Steady, n: int, columns: labels.Columns) -> str:
    """Why a short piece is noise as a whole."""
    pieces = steady.source.pieces
    piece, text = pieces[n], pieces[n].text.lower()
    if ages.is_marked(text, piece.node):
        return ages.RELATIVE
    if counters.NUMBER.fullmatch(text):
        head = columns.head(piece.node)
        if n == 0 and len(pieces) > 1 and ROW_NUMBER.fullmatch(head):
            return counters.RANK
        return counters.COUNTER if counters.is_counter(steady, piece, head) else ""
    if counters.NO_COMMENTS.fullmatch(text):
        return counters.COUNTER
    if len(pieces) == 1 and not piece.linked and _FILLER.fullmatch(text):
        return "a word in place of what scripts load"
    if len(pieces) > 1 and not any(other.linked for other in pieces):
        return ""
    own_cell = "|" in piece.gap and (n + 1 == len(pieces) or "|" in pieces[n + 1].gap)
    if _BADGE.fullmatch(text) and not (text == "n" and own_cell):  # there, N means no
        return "a badge"
    return "a pin" if n <= 1 < len(pieces) and PIN.fullmatch(text) else ""


def _erase_phrases(steady: Steady, columns: labels.Columns) -> None:
    """Ages and labelled counters, which may run across pieces."""
    line = _line(steady)
    if ages.MAY_BE_AGED.search(line):
        for found in reversed(list(ages.AGES.finditer(line))):
            n = line.count(EDGE, 0, found.start())
            if not (found["or_before"] and DEADLINE.search(steady.context(n, columns) + steady.texts[n])):
                _replace(steady.texts, found, AGE)
                steady.reason = ages.RELATIVE
        line = _line(steady)
    if counters.MAY_BE_LABELLED.search(line):
        for found in reversed(list(counters.LABELLED.finditer(line))):
            _replace(steady.texts, found, "")
            steady.reason = counters.COUNTER


def _line(steady: Steady) -> str:
    """Its short texts in lower case, each as long as it was. Only İ would grow."""
    phrases = (text if len(text) <= MAX_PHRASE else "…" for text in steady.texts)
    return EDGE.join(phrases).replace("İ", "I").lower()


def _replace(texts: list[str], found: re.Match[str], mark: str) -> None:
    """Put a mark in place of what was found in their line."""
    line, at = found.string, found.start()
    start = at - line.rfind(EDGE, 0, at) - 1
    for n, part in enumerate(found[0].split(EDGE), line.count(EDGE, 0, at)):
        texts[n] = texts[n][:start] + mark + texts[n][start + len(part) :]
        start, mark = 0, ""
