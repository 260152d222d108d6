"""Input past a stated limit is refused by name, and costs nothing else."""

import gzip
import io
import resource
import sys
import tracemalloc
import zipfile
from datetime import UTC, datetime
from pathlib import Path
from threading import Event

import pytest

from tests.server import Reply
from tests.sites import Board, page, prose, words
from webwatch.config.schema import Site
from webwatch.crawl.files import MAX_FILES
from webwatch.crawl.reading import MAX_FRAMES
from webwatch.model.reading import Source
from webwatch.pages.documents import workers
from webwatch.pages.markup import Unreadable
from webwatch.pages.page import Page
from webwatch.pages.sources.recognise import MAX_GUNZIPPED


def test_a_gzipped_sitemap_is_not_unpacked_past_the_limit():
    packed = gzip.compress(b"<urlset>" + b" " * (2 * MAX_GUNZIPPED), 1)
    source = Source("http://example.org/sitemap.xml.gz", packed, "application/gzip")
    tracemalloc.start()
    try:
        with pytest.raises(Unreadable, match="limit of 64 MB"):
            _ = Page(source, Site(), datetime.now(UTC)).listing
        assert tracemalloc.get_traced_memory()[1] < 2.5 * MAX_GUNZIPPED
    finally:
        tracemalloc.stop()


def test_too_many_sitemaps_and_a_silent_server_cost_only_their_own_sites(project, server, servers):
    server.serve("/part.xml", Reply("<urlset></urlset>", type="application/xml"))
    parts = "".join(f"<sitemap><loc>{server.origin}/part.xml?{n}</loc></sitemap>" for n in range(500))
    index = Reply(f"<sitemapindex>{parts}</sitemapindex>", type="application/xml")
    over = Event()
    silent = servers().serve("/", lambda _: over.wait(30) and None)
    project.configure(
        sites={
            "index": {"url": server.serve("/index.xml", index)},
            "silent": {"url": silent, "timeout": 0.3},
            "sound": {"url": servers().serve("/", prose(1))},
        }
    )
    records = project.crawl(baselines=True)
    over.set()
    assert [record["site"] for record in records] == ["sound"]
    assert "limit of 100 frames or sitemaps" in project.health("index").error
    assert len(server.targets) <= 1 + MAX_FRAMES
    assert "0.3 s" in project.health("silent").error


def test_attachments_past_the_limit_are_listed_but_not_fetched(project, server):
    board = Board(server, 3)
    server.serve("/file.txt", Reply("공고문", type="text/plain"))
    files = "".join(f'<li><a href="/file.txt?{n}">서식{n}.txt</a></li>' for n in range(MAX_FILES + 2))
    post = f'<h3>{board.posts[3]["title"]}</h3><p>{words(3)}.</p><ul class="file">{files}</ul>'
    server.serve("/bbs/view.do?id=3", page(f'<div class="view">{post}</div>'))
    [record] = [record for record in project.watch(board.url) if record["url"] == board.address(3)]
    errors = [file.get("error", "") for file in record["attachments"]]
    assert errors == [""] * MAX_FILES + ["only the first 50 files of a post are fetched"] * 2
    assert sum(target.startswith("/file.txt") for target in server.targets) == MAX_FILES


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_document_that_exhausts_its_memory_is_refused_and_the_next_is_read():
    def docx(text):
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            archive.writestr("word/document.xml", f"<document><p><t>{text}</t></p></document>")
        return file.getvalue()

    worker = workers._Worker()  # a used one may hold freed memory enough for the document
    try:
        assert "공고" in worker.ask(docx("공고"), 10)[1]
        assert resource.prlimit(worker.process.pid, resource.RLIMIT_AS)[1] == workers.MAX_MEMORY
        held = int(Path(f"/proc/{worker.process.pid}/statm").read_text().split()[0]) * resource.getpagesize()
        # Lowered to just above what it holds, so that the test needs no gigabyte.
        resource.prlimit(worker.process.pid, resource.RLIMIT_AS, (held + 3 * 2**20,) * 2)
        failed, reason = worker.ask(docx("a" * 1_900_000), 10)
        assert failed and "limit of 1024 MB" in reason
    finally:
        worker.stop()
    assert "공고" in workers.parse_apart(docx("공고"))
