"""White space and length, as a reader sees them."""


def squeezed(text: str) -> str:
    return "".join(text.split())


def lines_of(text: str) -> list[str]:
    """Those that are not blank, collapsed."""
    return [" ".join(words) for line in text.splitlines() if (words := line.split())]


def width(text: str) -> int:
    """A length that is fair across scripts: a Hangul syllable counts two."""
    return (len(text) + len(text.encode(errors="replace"))) // 2
