"""White space and length, as a reader sees them."""


def collapsed(text: str) -> str:
    """With one space between words."""
    return " ".join(text.split())


def squeezed(text: str) -> str:
    """With no white space at all."""
    return "".join(text.split())


def lines_of(text: str) -> list[str]:
    """Those that are not blank, collapsed."""
    return [" ".join(words) for line in text.splitlines() if (words := line.split())]


def byte_length(text: str) -> int:
    """A length in which a Hangul syllable counts three."""
    return len(text.encode(errors="replace"))


def width(text: str) -> int:
    """A length in which a Hangul syllable counts two, as on a screen."""
    return (len(text) + len(text.encode(errors="replace"))) // 2
