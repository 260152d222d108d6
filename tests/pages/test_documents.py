"""The text of attachments, from files made here."""

import io
import random
import struct
import subprocess
import sys
import time
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pypdf
import pytest

from tests.changes.watching import NOW, URL
from webwatch.changes.compare import compare
from webwatch.config.schema import Site
from webwatch.model.history import History
from webwatch.model.reading import Source
from webwatch.pages import documents
from webwatch.pages.documents import extract, workers
from webwatch.pages.markup import Unreadable
from webwatch.pages.page import Page

LINES = ["모집 공고", "접수 마감 3월 20일 똠"]
TEXT = "\n".join(LINES)


def archive(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for name, content in files.items():
            packed.writestr(name, content)
    return buffer.getvalue()


def paragraphs(lines):
    return "".join(
        f"<w:p><w:r><w:t>{line[:2]}</w:t></w:r><w:r><w:t>{line[2:]}</w:t></w:r></w:p>" for line in lines
    )


def docx(lines):
    return archive({"word/document.xml": f'<w:document xmlns:w="urn:w">{paragraphs(lines)}</w:document>'})


def hwpx(lines):
    return archive({"Contents/section0.xml": f'<w:sec xmlns:w="urn:w">{paragraphs(lines)}</w:sec>'})


def hwp(lines, flags=1):
    """An OLE file with one table sector, one directory sector and two streams of eight sectors."""

    def record(tag, level, data):
        return struct.pack("<I", tag | level << 10 | len(data) << 20) + data

    def entry(name, kind, right=-1, child=-1, start=-2, size=0):
        label = (name + "\0").encode("utf-16-le")
        return struct.pack("<64sHBBiii36xiQ", label, len(label), kind, 1, -1, right, child, start, size)

    records = b"".join(
        record(66, 0, bytes(22)) + record(67, 1, (line + "\r").encode("utf-16-le")) for line in lines
    )
    header = struct.pack("<32sII", b"HWP Document File", 0x05000300, flags)
    table = [-3, -2, *range(3, 10), -2, *range(11, 18), -2]
    return b"".join(
        [
            struct.pack("<8s16xHHHHH6xiiiiiiiii", bytes.fromhex("d0cf11e0a1b11ae1"), 62, 3, 0xFFFE, 9, 6,
                        0, 1, 1, 0, 4096, -2, 0, -2, 0),
            struct.pack("<i", 0).ljust(436, b"\xff"),
            struct.pack("<18i", *table).ljust(512, b"\xff"),
            entry("Root Entry", 5, child=1),
            entry("BodyText", 1, right=2, child=3),
            entry("FileHeader", 2, start=2, size=4096),
            entry("Section0", 2, start=10, size=4096),
            header.ljust(4096, b"\0"),
            zlib.compress(records, wbits=-15).ljust(4096, b"\0"),
        ]
    )  # fmt: skip


def pdf(text, password=None, times=1):
    from pypdf.generic import DictionaryObject, NameObject, StreamObject

    def named(**values):
        return DictionaryObject({NameObject("/" + key): value for key, value in values.items()})

    writer = pypdf.PdfWriter()
    page = writer.add_blank_page(200, 200)
    font = named(Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    page[NameObject("/Resources")] = named(Font=named(F=font))
    content = StreamObject()
    content.set_data(f"BT /F 12 Tf 10 10 Td ({text}) Tj ET\n".encode() * times)
    page.replace_contents(content)
    if password is not None:
        writer.encrypt(password, "owner")
    writer.write(buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.mark.parametrize("make", [hwp, hwpx, docx])
def test_a_document_is_recognised_by_its_content(make):
    assert extract(make(LINES), "download.pdf", "text/html") == TEXT


def test_a_pdf_is_read_even_if_editing_it_is_locked():
    assert (
        extract(pdf("Call for proposals")) == extract(pdf("Call for proposals", "")) == "Call for proposals"
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp949", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", " \n\n"])
def test_plain_text_is_read_however_it_was_saved(encoding, newline):
    assert extract(newline.join(LINES).encode(encoding)) == TEXT


@pytest.mark.parametrize(
    ("body", "name", "reason"),
    [
        (hwp(LINES, flags=3), "", "password"),
        (pdf("secret", "word"), "", "password"),
        (pdf(""), "", "no text"),
        (docx(LINES)[:-30], "", "damaged"),
        (archive({"a.txt": "a"}), "", "archive"),
        (b"\x89PNG\r\n\x1a\n" + bytes(100), "poster.png", "not read from PNG"),
        (random.Random(1).randbytes(500), "공고.hwp", "encrypted"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_gives_the_reason(body, name, reason):
    with pytest.raises(Unreadable, match=reason):
        extract(body, name)


def test_size_and_unpacked_size_are_limited():
    with pytest.raises(Unreadable, match="limit of 64 MB"):
        extract(bytes(documents.MAX_BYTES + 1))
    with pytest.raises(Unreadable, match="limit of 256 MB"):
        extract(archive({f"Contents/section{n}.xml": bytes(2**23) for n in range(33)}))


def test_a_slow_parser_is_stopped_and_the_next_file_is_read():
    slow, began = pdf("a", times=300_000), time.monotonic()
    with pytest.raises(Unreadable, match=r"longer than the limit of 0\.2 s"):
        workers.parse_apart(slow, 0.2)
    assert time.monotonic() - began < 10
    assert extract(docx(LINES)) == TEXT


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(extract, (docx([f"문서 {n}"]) for n in range(60)))) == [
            f"문서 {n}" for n in range(60)
        ]


@pytest.mark.parametrize("whole", [hwp(LINES), hwpx(LINES), docx(LINES), pdf("Call")], ids=range(4))
def test_a_damaged_file_is_read_or_refused_and_nothing_else(whole):
    chance, refused = random.Random(2), 0
    for _ in range(25):
        body = bytearray(whole[: chance.choice([len(whole), chance.randrange(20, len(whole))])])
        body[chance.randrange(8, len(body))] ^= 0x55
        try:
            assert isinstance(extract(bytes(body)), str)
        except Unreadable:
            refused += 1
    assert refused


def test_workers_run_the_code_of_a_zipped_egg(tmp_path):
    package = Path(documents.__file__).parents[2]
    files = {str(path.relative_to(package.parent)): path.read_text("utf-8") for path in package.rglob("*.py")}
    files["webwatch/pages/documents/formats.py"] = "def parse(body): return __file__"
    (egg := tmp_path / "project.egg").write_bytes(archive(files))
    code = f"import sys; sys.path.insert(0, {str(egg)!r}); from webwatch.pages.documents import extract"
    said = subprocess.check_output([sys.executable, "-c", f"{code}; print(extract(b'%PDF-'))"], cwd=tmp_path)
    assert b"project.egg" in said


def test_text_past_the_limit_is_refused_by_name():
    for body in (b"a " * 1_000_001, docx(["a" * 2_000_001])):
        with pytest.raises(Unreadable, match="limit of 2,000,000 characters"):
            extract(body)


def illustrated(kind, picture):
    if kind == "pdf":
        from pypdf.generic import DictionaryObject, NameObject, StreamObject

        writer, image = pypdf.PdfWriter(io.BytesIO(pdf("Call"))), StreamObject()
        image[NameObject("/Subtype")] = NameObject("/Image")
        image.set_data(picture)
        images = DictionaryObject({NameObject("/I"): writer._add_object(image)})
        writer.pages[0]["/Resources"][NameObject("/XObject")] = images
        writer.write(buffer := io.BytesIO())
        return buffer.getvalue()
    with zipfile.ZipFile(buffer := io.BytesIO((docx if kind == "docx" else hwpx)(LINES)), "a") as packed:
        packed.writestr("word/media/1.png" if kind == "docx" else "BinData/1.png", picture)
    return buffer.getvalue()


@pytest.mark.parametrize("kind", ["docx", "hwpx", "pdf"])
def test_a_picture_replaced_in_a_watched_document_is_a_change(kind):
    old, same, new = (
        Page(Source(URL, illustrated(kind, picture), ""), Site(), NOW) for picture in (b"a", b"a", b"b")
    )
    assert compare(old, same, History()).quiet
    assert "[image]" in compare(old, new, History()).edits[0].after
    assert extract(new.source.body) == new.article.text == ("Call" if kind == "pdf" else TEXT)
