"""Changes and muted edits as the terminal shows them: one card each, with a bar down its side."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from rich.console import Console
from rich.text import Text

from webwatch.cli.terminal import console, local
from webwatch.model.changes import Change, Edit, Muted
from webwatch.model.state import PageState
from webwatch.report.diff import shortened, spans
from webwatch.wording import counted, plain

MAX_WIDTH = 110
EDITS_SHOWN = 8
FILES_SHOWN = 5
KEYWORDS_SHOWN = 6
CHARACTERS_SHOWN = 240

_KINDS = {"new": ("NEW", "green"), "updated": ("EDITED", "yellow"), "removed": ("REMOVED", "red")}
_WORDS = {"same": "", "removed": "red strike", "added": "bold green"}
_MARKS = {"same": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}
_LABEL_WIDTH = 10

Line = tuple[Text, Text]
"""A label, and the text that wraps beside it."""


def show_changes(changes: Iterable[Change], timezone: str, full: bool = False) -> int:
    """Print them, and return how many there were."""
    out, count = console(), 0
    for change in changes:
        count += 1
        word, colour = _KINDS.get(change.kind, (change.kind.upper(), "blue"))
        facts = [change.site, local(change.detected, timezone), ", ".join(change.subjects)]
        lines = _change_lines(change, full, marks=_needs_marks(out))
        _card(out, colour, word, change.title, facts, change.url, lines)
    return count


def show_muted_pages(pages: Iterable[PageState], timezone: str, full: bool = False) -> int:
    """Print them, and return how many there were. What a site repeats on every page is shown once."""
    out, count, repeats = console(), 0, 0
    shown: set[tuple[str, str, str]] = set()
    for page in pages:
        edits = [edit for edit in page.muted if full or (page.site, edit.before, edit.after) not in shown]
        shown.update((page.site, edit.before, edit.after) for edit in edits)
        count, repeats = count + 1, repeats + len(page.muted) - len(edits)
        if edits:
            lines = _muted_lines(edits, full, marks=_needs_marks(out))
            facts = [page.site, local(page.muted_at, timezone)]
            _card(out, "bright_black", "MUTED", page.title, facts, page.url, lines)
    if repeats:
        out.print(f"and {counted(repeats, 'repeat')} of these on other pages (--full shows all)", style="dim")
    return count


def _card(
    out: Console, colour: str, word: str, title: str, facts: list[str], url: str, lines: Iterable[Line]
) -> None:
    bar = Text.assemble(("▌ ", colour))
    width = max(min(out.width, MAX_WIDTH) - len(bar) - _LABEL_WIDTH, 10)
    head = [
        (Text(word, f"bold {colour}"), Text(plain(title) or "(no title)", "bold")),
        (Text(), Text(plain(" · ".join(filter(None, facts))), "dim")),
    ]
    rows = []
    for label, text in [*head, *lines]:
        for part in text.wrap(out, width, overflow="fold"):
            label.pad_right(_LABEL_WIDTH - label.cell_len)
            part.rstrip()
            rows.append(Text.assemble(bar, label, part))
            label = Text()
    # Left whole, so that the terminal can open it and a copy of it works.
    rows.append(Text.assemble(bar, ("link".ljust(_LABEL_WIDTH), "dim"), (plain(url), "cyan")))
    out.print(Text("\n").join(rows), end="\n\n", soft_wrap=True)


def _change_lines(change: Change, full: bool, *, marks: bool) -> Iterator[Line]:
    if change.kind == "updated":
        edits = [_diff(edit, full, marks) for edit in change.edits[: None if full else EDITS_SHOWN]]
        yield from _labelled("changed", edits, len(change.edits))
    elif change.kind == "new":
        summary = change.summary or list(filter(None, [change.text]))
        yield from _labelled(
            "summary", [Text(_clipped(sentence, full)) for sentence in summary], len(summary)
        )
    files = [
        Text.assemble(plain(file.name), (f"  {plain(file.error)}" if file.error else "", "yellow"))
        for file in change.attachments[: None if full else FILES_SHOWN]
    ]
    yield from _labelled("files", files, len(change.attachments))
    if change.keywords:
        yield (
            Text("keywords", "dim"),
            Text(plain(", ".join(change.keywords[: None if full else KEYWORDS_SHOWN]))),
        )


def _muted_lines(muted: list[Muted], full: bool, *, marks: bool) -> Iterator[Line]:
    for reason, group in groupby(sorted(muted, key=lambda edit: edit.reason), lambda edit: edit.reason):
        edits = list(group)
        yield Text("reason", "dim"), Text(plain(reason), "italic")
        shown = [_diff(edit, full, marks) for edit in edits[: None if full else EDITS_SHOWN // 2]]
        yield from _labelled("", shown, len(edits))


def _labelled(label: str, texts: list[Text], total: int) -> Iterator[Line]:
    more = [Text(f"and {total - len(texts):,} more (--full shows all)", "dim")] * (total > len(texts))
    for place, text in enumerate(texts + more):
        yield Text("" if place else label, "dim"), text


def _diff(edit: Edit | Muted, full: bool, marks: bool) -> Text:
    if not edit.before or not edit.after:
        return Text(
            f"{'+' if edit.after else '-'} {_clipped(edit.after or edit.before, full)}",
            "green" if edit.after else "red",
        )
    text, previous = Text(), "same"
    for kind, words in spans(edit) if full else shortened(spans(edit)):
        if (previous, kind) == ("removed", "added") and not marks:
            text.append(" → ", "dim")
        text.append((_MARKS[kind] if marks else "{}").format(_clipped(words, full)), _WORDS[kind])
        previous = kind
    return text


def _clipped(text: str, full: bool) -> str:
    return plain(text if full or len(text) <= CHARACTERS_SHOWN else text[:CHARACTERS_SHOWN] + "…")


def _needs_marks(out: Console) -> bool:
    """Without colour, the words that went and came are marked as `git diff --word-diff` marks them."""
    return out.color_system is None or out.no_color
