"""Measures of a page before and after an edit (Jang 2014, section 4.2)."""

from collections import Counter
from collections.abc import Sequence

from webwatch.language.morphemes import morphemes
from webwatch.language.text import normalise

MAX_COUNTED = 50_000
"""Nouns and particles are counted in this many characters each of the lines that stayed, went and came."""


def signals(before: str, after: str, keywords: Sequence[str], analyser: str) -> dict[str, tuple[int, int]]:
    """Length, nouns, particles, and `keyword:WORD` for each of the site's keywords."""
    before, after = normalise(before), normalise(after)
    old, new = Counter(before.split("\n")), Counter(after.split("\n"))
    stayed, went, came = (_tags(lines, analyser) for lines in (old & new, old - new, new - old))
    measures = {"length": (len(before), len(after))}
    for name, tag in (("nouns", "N"), ("particles", "J")):
        measures[name] = (stayed[tag] + went[tag], stayed[tag] + came[tag])
    before, after = _squeezed(before), _squeezed(after)
    for keyword in keywords:
        if word := _squeezed(normalise(keyword)):
            measures[f"keyword:{keyword}"] = (before.count(word), after.count(word))
    return measures


def _tags(lines: Counter[str], analyser: str) -> Counter[str]:
    text = "\n".join(lines.elements())[:MAX_COUNTED]
    return Counter(morpheme.tag[0] for morpheme in morphemes(text, analyser))


def _squeezed(text: str) -> str:
    return text.casefold().replace(" ", "")
