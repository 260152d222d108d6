"""One spelling for text, English stems, and one key for a word. Importing this loads no analyser."""

import re
import unicodedata
from functools import lru_cache

import Stemmer

from webwatch.language.memo import remembered

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufe00-\ufe0f\ufeff]+")
# Control characters, lone surrogates, and Hangul letters that stand alone (ㅋㅋ, ㆍ, the bullet ㅇ).
_UNREADABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\u3131-\u318e]+")
_LATIN = re.compile("[A-Za-z]+")
_PLAIN = re.compile("[가-힣 -~]*")


def normalise(text: str) -> str:
    """The text in NFKC, without what derails the analyser. Case and lines are kept.

    Words are one space apart, and no line is blank. Normalising again changes nothing.
    """
    if _PLAIN.fullmatch(text):
        return " ".join(text.split())
    text = unicodedata.normalize("NFKC", _UNREADABLE.sub(" ", _INVISIBLE.sub("", text)))
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


@remembered
def stem(word: str) -> str:
    """The stem of an English word, in lower case: `Policies` and `policy` both give `polici`."""
    # A stemmer is cheap to make and is not safe to share between threads.
    stemmed: str = Stemmer.Stemmer("english", 0).stemWord(word.lower())
    return stemmed


@remembered
def key(word: str) -> str:
    """One name for the spellings of a word or phrase: without spaces or case, and English by its stem."""
    if word.isupper() and len(word) <= 5:
        return word.lower()  # an acronym is no plural: GPS, AIDS
    return _LATIN.sub(lambda latin: stem(latin[0]), word).lower().replace(" ", "")


@lru_cache(maxsize=8)
def keys(words: tuple[str, ...] | frozenset[str]) -> frozenset[str]:
    return frozenset(key(normalise(word)) for word in words)
