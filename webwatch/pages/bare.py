"""Markup without its code, which is two fifths of a page's bytes and most of what differs between fetches."""

import re

ATTRIBUTES = r"""(?:[^<>=]++|=\s*+(?:"[^<"]*+"|'[^<']*+'|(?!["'])))*+"""
"""Matches the rest of a tag, up to its `>`, unless it holds a `<`."""

_OPENING = rf"(?i:{{0}})(?=[\s>]){ATTRIBUTES}>"
_INSIDE = r"[^<]*+ (?: <(?!/?(?i:{0})) [^<]*+ )*+ (?=</(?i:{0})[\s>])"
_COMMENTED = r"[^<-]++ | -(?!-!?>)"
_CODE = re.compile(
    rf"""<(?=[sStT!][cCtTeE-])(?:
        ({_OPENING.format("script")}) (?!</script>) {_INSIDE.format("script")}
      | ({_OPENING.format("style")}) {_INSIDE.format("style")}
      | (!--)(?!-?>) (?:{_COMMENTED})*+ (?=<) (?:{_COMMENTED} | <(?!!--))*+ (?=-->)
      | {_OPENING.format("textarea")} {_INSIDE.format("textarea")}
    )""".encode(),
    re.VERBOSE,
)


def without_code(markup: bytes) -> bytes:
    """Empties scripts, styles and the comments that hold tags. Their own tags stay, for selectors to match.

    What stands in a text area or an attribute is left as it is. So is one that holds an opening of its own
    kind, since the first may be only text, and then what follows it is content.
    """

    def emptied(code: re.Match[bytes]) -> bytes:
        last_tag = markup.rfind(b"<", 0, code.start())
        in_tag = last_tag >= 0 and markup.find(b">", last_tag, code.start()) < 0
        return b"<" + code[code.lastindex] if code.lastindex and not in_tag else code[0]

    return _CODE.sub(emptied, markup)
