"""The parser of each format. They run in a worker process, where a hang or a burst of memory does no harm."""

from collections.abc import Callable, Iterator
from io import BytesIO
from typing import Any
from xml.etree.ElementTree import iterparse
from zipfile import ZipFile
from zlib import crc32

from webwatch.pages.documents import MAX_CHARACTERS, PICTURE
from webwatch.pages.markup import Unreadable

MAX_UNPACKED = 256 * 2**20
_LOCKED = "it is protected by a password"
Content = tuple[str, set[int]]
"""The text, and a checksum of each picture."""
_WORD_MARKS = {"p": "\n", "br": "\n", "cr": "\n", "tab": " "}


def parse(body: bytes) -> str:
    """The text, then a line for each picture."""
    text, pictures = _read(body)
    if not text.strip():
        raise Unreadable("it holds no text: it may be a scan")
    return text.replace(PICTURE, "") + "".join(f"\n{PICTURE}{checksum:08x}" for checksum in sorted(pictures))


def _read(body: bytes) -> Content:
    if body.startswith(b"PK"):
        return _archive(body)
    if body.startswith(b"HWP"):
        raise Unreadable("it is an HWP 3 file, and only HWP 5 and later are read")
    if not body.startswith(b"\xd0"):
        return _pdf(body)
    if b"HWP Document File" not in body:
        raise Unreadable("it is an old or password-protected Office file, whose text is not read")
    return _hangul(body), _hangul_pictures(body)


def _archive(body: bytes) -> Content:
    with ZipFile(BytesIO(body)) as archive:
        names = archive.namelist()
        unpacked = sum(entry.file_size for entry in archive.infolist() if entry.filename.endswith(".xml"))
        if unpacked > MAX_UNPACKED:
            raise Unreadable(f"it unpacks to more than the limit of {MAX_UNPACKED >> 20} MB")
        pictures = {
            archive.getinfo(name).CRC for name in names if name.startswith(("word/media/", "BinData/"))
        }
        if "word/document.xml" in names:
            return _word(archive), pictures
        if "Contents/section0.xml" not in names:
            raise Unreadable("it is an archive, a spreadsheet or slides, whose text is not read")
        if "META-INF/manifest.xml" in names and b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise Unreadable(_LOCKED)
    return _hangul(body), pictures


def _word(archive: ZipFile) -> str:
    parts = []
    with archive.open("word/document.xml") as document:
        for _, element in iterparse(document):
            name = element.tag.rpartition("}")[2]
            parts.append(element.text or "" if name == "t" else _WORD_MARKS.get(name, ""))
            element.clear()
    return "".join(parts)


def _hangul(body: bytes) -> str:
    """syhwp's public functions take only paths, and a temporary file would outlive a stopped worker."""
    from syhwp import EncryptedDocumentError, _hwp5, _hwpx

    read: Callable[[BytesIO], Any] = (
        _hwpx.read_document_hwpx if body.startswith(b"PK") else _hwp5.read_document_hwp5
    )
    try:
        return str(read(BytesIO(body)).text).replace("[그림]", "")
    except EncryptedDocumentError:
        raise Unreadable(_LOCKED) from None


def _hangul_pictures(body: bytes) -> set[int]:
    from olefile import OleFileIO  # type: ignore[import-untyped]

    with OleFileIO(BytesIO(body)) as file:
        return {crc32(file.openstream(path).read()) for path in file.listdir() if path[0] == "BinData"}


def _pdf(body: bytes) -> Content:
    import pypdf

    reader = pypdf.PdfReader(BytesIO(body))
    if reader.is_encrypted and not reader.decrypt(""):
        raise Unreadable(_LOCKED)
    pages, size, pictures, seen = [], 0, set[int](), set[int]()
    for page in reader.pages:
        pages.append(page.extract_text())
        pictures.update(_pdf_pictures(page, seen))
        size += len(pages[-1])
        if size > MAX_CHARACTERS:
            break
    return "\n".join(pages), pictures


def _pdf_pictures(holder: Any, seen: set[int]) -> Iterator[int]:
    """Of a page or of a drawing on it. They are summed as stored, since decoding is slow."""
    for key in ("/Resources", "/XObject"):
        holder = holder[key] if isinstance(holder, dict) and key in holder else None
    for reference in holder.values() if isinstance(holder, dict) else ():
        if isinstance(part := reference.get_object(), dict) and id(part) not in seen:
            seen.add(id(part))
            if part.get("/Subtype") == "/Image":
                yield crc32(getattr(part, "_data", b""))
            else:
                yield from _pdf_pictures(part, seen)
