"""The text of HWP, HWPX, PDF, DOCX and plain-text files."""

import re

from w3lib.encoding import html_to_unicode

from webwatch.pages.markup import Unreadable
from webwatch.pages.text import lines_of

MAX_BYTES = 64 * 2**20
MAX_CHARACTERS = 2_000_000
PICTURE = "\ufffc"
"""Opens a line that stands for a picture, and gives its checksum."""
_BINARY = re.compile(r"[\x00-\x08\x0e-\x19\ufffd]")
_SAMPLE = 4096
_KOREAN = "http://file.kr/"
"""w3lib takes an address's country as a hint to the encoding."""


def is_document(body: bytes) -> bool:
    """Whether it starts as a PDF, an HWP file or an archive such as HWPX and DOCX does."""
    return (
        body[:1024].lstrip().startswith((b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"HWP Document File"))
    )


def extract(body: bytes, name: str = "", type: str = "") -> str:
    """A file's text. Raises `Unreadable` with the reason. Safe in threads."""
    return "\n".join(line for line in read_lines(body, name, type) if not line.startswith(PICTURE))


def read_lines(body: bytes, name: str = "", type: str = "") -> list[str]:
    """A file's paragraphs, then its pictures.

    The content tells the format. The name and the media type serve only to explain a refusal.
    """
    if len(body) > MAX_BYTES:
        raise Unreadable(f"it is larger than the limit of {MAX_BYTES >> 20} MB")
    if is_document(body):
        from webwatch.pages.documents.workers import parse_apart

        text = parse_apart(body)
    else:
        text = html_to_unicode(None, body, url=_KOREAN)[1]
        if len(_BINARY.findall(text, 0, _SAMPLE)) > min(len(text), _SAMPLE) // 50:
            kind = name.rpartition(".")[2].upper() if "." in name else type or "such"
            if kind in ("HWP", "HWPX", "PDF", "DOCX", "TXT"):
                raise Unreadable(f"it is not a {kind} file, or is encrypted")
            raise Unreadable(f"text is not read from {kind} files")
    if len(text) > MAX_CHARACTERS:
        raise Unreadable(f"its text is longer than the limit of {MAX_CHARACTERS:,} characters")
    return lines_of(text.replace("\0", ""))
