"""Texts that are noise wherever they stand, so that a page on which only they moved need not be parsed."""

from webwatch.changes.noise import ages, counters, times
from webwatch.changes.noise.steady import MAX_PHRASE


def reason(before: str, after: str) -> str:
    """Why both are nothing but a counter, an age or a countdown. One that a label could overturn is not."""
    texts = before, after = before.lower(), after.lower()
    if before == after or max(map(len, texts)) > MAX_PHRASE:
        return ""
    if counters.is_recounted(before, after):
        return counters.COUNTER
    if all((age := ages.AGES.fullmatch(text)) and not age["or_before"] for text in texts):
        return ages.RELATIVE
    return times.COUNTDOWN if times.is_plain_countdown(before, after) else ""
