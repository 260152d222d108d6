"""Changes and muted edits as the terminal shows them: one card each, with a bar down its side."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import TypeVar

from rich.text import Text

from webwatch.cli.terminal import console, local
from webwatch.model.changes import Change, Edit, Muted
from webwatch.model.reading import Attachment
from webwatch.model.state import PageState
from webwatch.report.diff import shortened, spans
from webwatch.wording import counted, plain

MAX_WIDTH = 110
EDITS_SHOWN = 8
MUTED_SHOWN = 4
FILES_SHOWN = 5
KEYWORDS_SHOWN = 6
CHARACTERS_SHOWN = 240

_KINDS = {"new": ("NEW", "green"), "updated": ("EDITED", "yellow"), "removed": ("REMOVED", "red")}
_WORDS = {"same": "", "removed": "red strike", "added": "bold green"}
_MARKS = {"same": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}
"""Without colour, the words that went and came are marked as `git diff --word-diff` marks them."""
_LABEL_WIDTH = 10

T = TypeVar("T")
Line = tuple[str, Text]
"""A label, and the text that wraps beside it."""


class Cards:
    """With `full`, nothing is left out or shortened."""

    def __init__(self, timezone: str, full: bool) -> None:
        self._timezone, self._full = timezone, full
        self._out = console()
        self._coloured = self._out.color_system is not None and not self._out.no_color

    def changes(self, changes: Iterable[Change]) -> int:
        """Print them, and return how many there were."""
        count = 0
        for change in changes:
            count += 1
            facts = [change.site, local(change.detected, self._timezone), ", ".join(change.subjects)]
            self._print(*_KINDS[change.kind], change, facts, self._change_lines(change))
        return count

    def muted(self, pages: Iterable[PageState]) -> int:
        """Print them, and return how many there were. What a site repeats on every page is shown once."""
        count = repeats = 0
        shown: set[tuple[str, str, str]] = set()
        for page in pages:
            edits = [it for it in page.muted if self._full or (page.site, it.before, it.after) not in shown]
            shown.update((page.site, it.before, it.after) for it in edits)
            count += 1
            repeats += len(page.muted) - len(edits)
            if edits:
                facts = [page.site, local(page.muted_at, self._timezone)]
                self._print("MUTED", "bright_black", page, facts, self._muted_lines(edits))
        if repeats:
            note = f"and {counted(repeats, 'repeat')} of these on other pages (--full shows all)"
            self._out.print(note, style="dim")
        return count

    def _print(
        self, word: str, colour: str, page: Change | PageState, facts: list[str], lines: Iterable[Line]
    ) -> None:
        bar = ("▌ ", colour)
        width = max(min(self._out.width, MAX_WIDTH) - len(bar[0]) - _LABEL_WIDTH, 10)
        title = Text(plain(page.title) or "(no title)", "bold")
        about = Text(plain(" · ".join(filter(None, facts))), "dim")
        rows: list[Text] = []
        for label, text in [(word, title), ("", about), *lines]:
            parts = [text] if text.cell_len <= width else text.wrap(self._out, width, overflow="fold")
            for part in parts:
                part.rstrip()
                style = "dim" if rows else f"bold {colour}"
                rows.append(Text.assemble(bar, (label.ljust(_LABEL_WIDTH), style), part))
                label = ""
        # Left whole, so that the terminal can open it and a copy of it works.
        rows.append(Text.assemble(bar, ("link".ljust(_LABEL_WIDTH), "dim"), (plain(page.url), "cyan")))
        self._out.print(Text("\n").join(rows), end="\n\n", soft_wrap=True)

    def _change_lines(self, change: Change) -> Iterator[Line]:
        if change.kind == "updated":
            edits = [self._diff(edit) for edit in self._first(change.edits, EDITS_SHOWN)]
            yield from _labelled("changed", edits, len(change.edits))
        elif change.kind == "new":
            summary = [Text(self._clipped(text)) for text in change.summary or [change.text] if text]
            yield from _labelled("summary", summary, len(summary))
        files = [_file(file) for file in self._first(change.attachments, FILES_SHOWN)]
        yield from _labelled("files", files, len(change.attachments))
        if change.keywords:
            yield "keywords", Text(plain(", ".join(self._first(change.keywords, KEYWORDS_SHOWN))))

    def _muted_lines(self, muted: list[Muted]) -> Iterator[Line]:
        for reason, group in groupby(sorted(muted, key=attrgetter("reason")), attrgetter("reason")):
            edits = list(group)
            yield "reason", Text(plain(reason), "italic")
            yield from _labelled(
                "", [self._diff(edit) for edit in self._first(edits, MUTED_SHOWN)], len(edits)
            )

    def _diff(self, edit: Edit | Muted) -> Text:
        if not edit.after:
            return Text(f"- {self._clipped(edit.before)}", "red")
        if not edit.before:
            return Text(f"+ {self._clipped(edit.after)}", "green")
        text, previous = Text(), "same"
        for kind, words in spans(edit) if self._full else shortened(spans(edit)):
            if not self._coloured:
                text.append(_MARKS[kind].format(self._clipped(words)))
                continue
            if (previous, kind) == ("removed", "added"):
                text.append(" → ", "dim")
            text.append(self._clipped(words), _WORDS[kind])
            previous = kind
        return text

    def _first(self, items: Sequence[T], most: int) -> Sequence[T]:
        return items if self._full else items[:most]

    def _clipped(self, text: str) -> str:
        return plain(text if self._full or len(text) <= CHARACTERS_SHOWN else text[:CHARACTERS_SHOWN] + "…")


def _file(file: Attachment) -> Text:
    return Text.assemble(plain(file.name), (f"  {plain(file.error)}" if file.error else "", "yellow"))


def _labelled(label: str, texts: list[Text], total: int) -> Iterator[Line]:
    for text in texts:
        yield label, text
        label = ""
    if total > len(texts):
        yield "", Text(f"and {total - len(texts):,} more (--full shows all)", "dim")
