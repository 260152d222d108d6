"""One spelling for text, and English stems. Importing this loads no analyser."""

import re
import unicodedata
from functools import lru_cache

import Stemmer

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufe00-\ufe0f\ufeff]+")
# Control characters, lone surrogates, and Hangul letters that stand alone (ㅋㅋ, ㆍ, the bullet ㅇ).
_UNREADABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\u3131-\u318e]+")
_PLAIN = re.compile("[가-힣 -~]*")


def normalise(text: str) -> str:
    """The text in NFKC, without what derails the analyser. Case and lines are kept.

    Words are one space apart, and no line is blank. Normalising again changes nothing.
    """
    if _PLAIN.fullmatch(text):
        return " ".join(text.split())
    text = unicodedata.normalize("NFKC", _UNREADABLE.sub(" ", _INVISIBLE.sub("", text)))
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """The stem of an English word, in lower case: `Policies` and `policy` both give `polici`."""
    # A stemmer is cheap to make and is not safe to share between threads.
    stemmed: str = Stemmer.Stemmer("english", 0).stemWord(word.lower())
    return stemmed
