"""A text, analysed once for its keywords, summary and subjects."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import chain

from msgspec.structs import replace

from webwatch.config.schema import Language
from webwatch.language.memo import remembered
from webwatch.language.morphemes import Morpheme, ends, morphemes, spaced
from webwatch.language.text import key, normalise

MAX_TITLE = 300
MAX_TEXT = 6000
"""Characters that are read. What a text is about shows at its start."""
OPENING = 500
"""Subjects are judged from the title and this many characters of the body."""

OWN_WORD = "NNP-USER"
"""The tag of a word from the user's dictionary."""
ADDRESS = "ADDRESS"
"""The tag of each piece of a web or mail address."""

_WEB = re.compile(r"https?://[!-~]+|www\.[!-~]+")
_MAIL = re.compile(r"(?<![\w.-])[\w.-]+@[\w.-]+", re.ASCII)
_MEANINGFUL = ("NN", "SL", "SH", "VV", "VA", "XR", "UN")


class Document:
    """`text` is the title, a line break and the body, normalised. Offsets point into it.

    The lines that have `changed`, if any are given, go before the rest of the body, up to `changed_end`.
    """

    def __init__(
        self, title: str, body: str, language: Language, limit: int = MAX_TEXT, changed: str = ""
    ) -> None:
        self.title = normalise(title[:MAX_TITLE]).replace("\n", " ")
        body, changed = normalise(body[: 4 * limit]), normalise(changed[:limit])
        if changed:
            lines = changed.split("\n")
            body = "\n".join(dict.fromkeys([*lines, *body.split("\n")]))
            changed = "\n".join(dict.fromkeys(lines))
        self.text = f"{self.title}\n{body[:limit]}"
        self.changed_end = len(self.title) + 1 + len(changed) if changed else 0
        self.language = language

    @cached_property
    def morphemes(self) -> list[Morpheme]:
        """The title and the body are cut apart, as they are for the index, which can then reuse the cuts."""
        title = morphemes(self.title, self.language.analyser)
        body = morphemes(self.text[len(self.title) + 1 :], self.language.analyser)
        if body:  # its first takes in the gap after the title's last
            gap = len(self.title) + 1 - sum(morpheme.width for morpheme in title)
            body[0] = replace(body[0], width=body[0].width + gap)
        found = title + body
        _tag_addresses(self.text, found)
        if self.language.dictionary:
            return spaced(_with_own_words(self.text, found, self.language.dictionary))
        return found

    @cached_property
    def ends(self) -> list[int]:
        return ends(self.morphemes)

    def between(self, start: int, end: int) -> list[Morpheme]:
        """The morphemes that end in this stretch of the text."""
        return self.morphemes[bisect_right(self.ends, start) : bisect_right(self.ends, end)]

    def content(self, start: int, end: int) -> Iterator[str]:
        """The keys of those that carry meaning, and of their parts."""
        return chain.from_iterable(map(_content, self.between(start, end)))


@remembered
def _content(morpheme: Morpheme) -> tuple[str, ...]:
    return tuple(map(key, (morpheme.text, *morpheme.parts))) if morpheme.tag.startswith(_MEANINGFUL) else ()


def _tag_addresses(text: str, found: list[Morpheme]) -> None:
    addresses = [*_WEB.finditer(text), *(_MAIL.finditer(text) if "@" in text else ())]
    offsets = ends(found) if addresses else []
    for address in addresses:
        for place in range(bisect_right(offsets, address.start()), bisect_right(offsets, address.end())):
            found[place] = replace(found[place], tag=ADDRESS)


def _with_own_words(
    text: str, found: list[Morpheme], words: tuple[str, ...]
) -> Iterator[tuple[int, Morpheme]]:
    """Each with its end, making one morpheme of each dictionary word that starts where a morpheme does."""
    pattern, taken = _dictionary(words), 0
    for morpheme, end in zip(found, ends(found), strict=True):
        start = end - len(morpheme.text)
        if start < taken:
            continue
        if morpheme.tag != ADDRESS and (word := pattern.match(text, start)):
            taken = word.end()
            yield taken, Morpheme(word[0], OWN_WORD, len(word[0]))
        else:
            yield end, morpheme


@lru_cache(maxsize=4)
def _dictionary(words: tuple[str, ...]) -> re.Pattern[str]:
    spellings = sorted(filter(None, ("".join(normalise(word).split()) for word in words)), key=len)
    choices = "|".join(" ?".join(map(re.escape, spelling)) for spelling in reversed(spellings))
    return re.compile(f"(?:{choices or '(?!)'})(?!(?<=[a-z])[a-z])", re.IGNORECASE)
