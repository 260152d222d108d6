"""Markup without its code, which is two fifths of a page's bytes and most of what differs between fetches."""

import re

_ELEMENT = r"(?i:{0})(?=[\s>]) [^<]*+ (?: <(?!/?(?i:{0})) [^<]*+ )*+ (?=</(?i:{0})[\s>])"
_COMMENTED = r"[^<-]++ | -(?!-!?>)"
_CODE = re.compile(
    rf"""<(?=[sS][cCtT]|!)(?:
        ( {_ELEMENT.format("script")} )
      | ( {_ELEMENT.format("style")} )
      | ( !--(?!-?>) (?:{_COMMENTED})*+ (?=<) (?:{_COMMENTED} | <(?!!--))*+ (?=-->) )
    )""".encode(),
    re.VERBOSE,
)
_EMPTY: dict[int | None, bytes] = {1: b"<script>", 2: b"<style>", 3: b"<!--"}


def without_code(markup: bytes) -> bytes:
    """Empties scripts, styles and the comments that hold tags. The elements stay, so selectors count alike.

    One that holds an opening of its own kind is left as it is: the first may stand in an attribute or a
    title, and then what follows it is content.
    """
    return _CODE.sub(lambda code: _EMPTY[code.lastindex], markup)
