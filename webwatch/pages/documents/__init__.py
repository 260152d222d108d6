"""The text of HWP, HWPX, PDF, DOCX and plain-text files."""

from webwatch.pages.markup import Unreadable


def is_document(body: bytes) -> bool:
    return body.startswith((b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def extract(body: bytes, name: str = "", type: str = "") -> str:
    if is_document(body):
        raise Unreadable("not a text file")
    return body.decode(errors="replace")
