"""The piece of a document to show for a query. Highlights are offsets, so each medium escapes its own way."""

from collections.abc import Sequence
from itertools import islice

from msgspec import Struct

from webwatch.search.documents import TEXT, Document
from webwatch.search.passage import Passage
from webwatch.search.phrase import Phrase, Span

WIDTH = 160
LEAD = 40
"""Characters shown before the first highlight."""
SPANS_WEIGHED = 30


class Snippet(Struct, frozen=True):
    text: str
    highlights: list[Span]
    """In order, and apart."""

    def spans(self) -> list[tuple[str, bool]]:
        """The whole text in pieces, each with whether it is highlighted."""
        cuts = [0, *(cut for span in self.highlights for cut in span), len(self.text)]
        pieces = ((self.text[cuts[n] : cuts[n + 1]], n % 2 == 1) for n in range(len(cuts) - 1))
        return [piece for piece in pieces if piece[0]]


def best_passage(document: Document, phrases: Sequence[Phrase]) -> tuple[int, Passage]:
    """The attachment that has the most of what the title and text lack, or else the text. With its place."""
    passages = document.passages()
    title, text = islice(passages, 2)
    if not document.has_attachments:
        return TEXT, text
    lacking = [phrase for phrase in phrases if not any(phrase.spans(title)) and not any(phrase.spans(text))]
    best, most = (TEXT, text), 0
    for place, passage in enumerate(passages if lacking else (), TEXT + 1):
        if (count := sum(any(phrase.spans(passage)) for phrase in lacking)) > most:
            best, most = (place, passage), count
    return best


def snippet(
    passage: Passage, phrases: Sequence[Phrase], width: int = WIDTH, *, named: bool = False
) -> Snippet:
    """About `width` characters, from where the most phrases lie together.

    The first line of a `named` passage is shown beside the snippet, so it is left out if the rest matches.
    """
    if not (text := passage.text):
        return Snippet("", [])
    found = sorted(
        (*span, n)
        for n, phrase in enumerate(phrases)
        for span in islice(phrase.spans(passage), SPANS_WEIGHED)
    )
    if named and (name := text.find("\n") + 1) and found and found[-1][0] >= name:
        text, found = text[name:], [(at - name, end - name, n) for at, end, n in found if at >= name]

    def phrases_from(start: int) -> int:
        return len({n for at, _, n in found if start <= at < start + width - LEAD})

    first = max((at for at, _, _ in found[: 10 * SPANS_WEIGHED]), key=phrases_from, default=0)
    start = max(0, min(first - LEAD, len(text) - width))
    line = text.replace("\n", " ")
    if start:
        start = line.find(" ", start - 1, first) + 1 or start
    stop = start + width
    if stop < len(text):
        stop = max(line.rfind(" ", stop - 20, stop + 1), 0) or stop
    opening = "…" if start > 0 else ""
    closing = "…" if stop < len(text) else ""
    shift = len(opening) - start
    spans = [
        (max(at, start) + shift, min(end, stop) + shift) for at, end, _ in found if at < stop and end > start
    ]
    return Snippet(opening + line[start:stop] + closing, _merged(spans))


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, stop in spans:
        if merged and start <= merged[-1][1]:
            start, earlier_stop = merged.pop()
            stop = max(stop, earlier_stop)
        merged.append((start, stop))
    return merged
