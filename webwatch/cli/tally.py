"""Counts of records, in the words that users know."""

from collections.abc import Mapping

from webwatch.wording import counted

_NOUNS = {
    "pages": "page",
    "changes": "change",
    "bodies": "stored version",
    "social": "social post",
    "outbox": "alert",
    "runs": "run",
}


def tally(counts: Mapping[str, int]) -> str:
    """`counts` is by table."""
    parts = [counted(counts[table], noun) for table, noun in _NOUNS.items() if counts.get(table)]
    if others := sum(count for table, count in counts.items() if table not in _NOUNS):
        parts.append(counted(others, "other record"))
    return ", ".join(parts) or "nothing"
