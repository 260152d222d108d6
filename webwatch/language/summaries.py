"""Key sentences: those that a text's other sentences and its title echo, and a notice's main fields."""

import math
import re
from collections import Counter
from itertools import chain

from webwatch.language.document import Document
from webwatch.language.sentences import Sentence, sentences
from webwatch.language.text import keys
from webwatch.language.wordlists import STOP_WORDS

SENTENCES = 3
MAX_LENGTH = 400
"""A longer sentence is cut."""
TITLE, LEAD = 0.5, 0.3
"""What echoing the title and coming early count for, against 1 for echoing the other sentences."""

_FIELD_SCORES = {"when": 1.6, "who": 1.2, "date": 1.15, "what": 1.1}
_DATE = re.compile(r"\d[./:월-] ?\d|\d[일월]|\d\w{0,2} [A-Z][a-z]{2}|[A-Z][a-z]{2,}\.? \d|상시|수시|소진")
_ENDS = (".", "다", "!", "?", '"', "”")
_COURTESY = re.compile(
    r"안녕하|감사합니다|많은 (관심|참여|신청|지원)|문의|무단 ?전재|저작권|copyright|\.(hwpx?|pdf|zip)\b", re.I
)


def summary(document: Document) -> list[str]:
    """Up to three sentences, best first. Where some have changed, only those."""
    read = {s: _words(document, s.start, s.end) for s in sentences(document) if _says_something(s, document)}
    if not read:
        return []
    scores = _scores(read, _words(document, 0, len(document.title)))
    changed = [sentence for sentence in scores if sentence.start < document.changed_end]
    chosen: list[Sentence] = []
    for sentence in sorted(changed or scores, key=lambda sentence: -scores[sentence]):
        if not any(_repeats(sentence, other, read) for other in chosen):
            chosen.append(sentence)
        if len(chosen) == SENTENCES:
            break
    return [s.text if len(s.text) <= MAX_LENGTH else s.text[: MAX_LENGTH - 1] + "…" for s in chosen]


def _words(document: Document, start: int, end: int) -> set[str]:
    return {word for word in document.content(start, end) if len(word) > 1} - keys(STOP_WORDS)


def _says_something(sentence: Sentence, document: Document) -> bool:
    if sentence.field in ("when", "date"):
        return _DATE.search(sentence.text) is not None
    shortest = 4 if sentence.field or sentence.text.endswith(_ENDS) or document.changed_end else 10
    return sum(map(str.isalpha, sentence.text)) >= shortest and sentence.text not in document.title


def _scores(read: dict[Sentence, set[str]], title: set[str]) -> dict[Sentence, float]:
    uses = Counter(chain.from_iterable(read.values()))
    strengths = {word: math.log(count) for word, count in uses.items()}
    echoes = {
        sentence: math.fsum(map(strengths.__getitem__, words)) / math.sqrt(len(words) + 5)
        for sentence, words in read.items()
    }
    loudest = max(echoes.values()) or 1
    scores = {}
    for place, (sentence, words) in enumerate(read.items()):
        lead = LEAD / math.sqrt(place + 1)
        score = echoes[sentence] / loudest + TITLE * len(words & title) / (len(title) or 1) + lead
        if sentence.field:
            score = _FIELD_SCORES[sentence.field] + lead
        elif words <= title or (_COURTESY.search(sentence.text) and len(sentence.text) < 60):
            score *= 0.3
        elif not sentence.text.endswith(_ENDS):
            score *= 0.7
        scores[sentence] = score
    return scores


def _repeats(sentence: Sentence, other: Sentence, read: dict[Sentence, set[str]]) -> bool:
    if sentence.field or other.field:
        return sentence.field == other.field
    words, others = read[sentence], read[other]
    return sentence.text == other.text or len(words & others) > 0.8 * len(words | others)
