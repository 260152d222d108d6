"""Sources other than HTML, watched by a real crawl."""

import gzip
import json

from tests.pages.test_documents import docx
from tests.pages.test_sources import rss
from tests.server import Reply


def sources(origin, turn):
    """Each source's body. The second turn brings one event to each but `drift`."""
    items = range(3 + turn)
    urls = "".join(f"<url><loc>{origin}/post/{n}</loc></url>" for n in items)
    return {
        "guids": rss(*(f"<title>공고 {n}</title><link>/post/{n}</link><guid>0</guid>" for n in items)),
        "links": rss(*(f"<title>공고 {n}</title><link>/</link><guid>g{n}</guid>" for n in items)),
        "drift": rss(f"<title>공고</title><link>/post/1</link><guid>a-{turn}</guid>"),
        "index": f"<sitemapindex><sitemap><loc>{origin}/part</loc></sitemap></sitemapindex>",
        "part": gzip.compress(f"<urlset>{urls}</urlset>".encode()),
        "json": json.dumps({"list": [{"seq": n, "title": f"공고 {n}", "hit": turn} for n in items[::-1]]}),
        "text": f"모집 인원 {15 + turn}명",
        "document": docx(["모집 공고", f"모집 인원 {15 + turn}명"]),
        "binary": bytes([0, 1, turn]),
    }


def test_each_source_reports_its_one_event(server, project):
    def publish(turn):
        bodies = sources(server.origin, turn)
        return {
            name: server.serve(f"/{name}", Reply(body, type="text/plain")) for name, body in bodies.items()
        }

    project.configure(sites={name: {"url": url, "depth": 0} for name, url in publish(0).items()})
    assert project.crawl() == []
    publish(1)
    records = project.crawl()
    assert sorted((record["site"], record["kind"]) for record in records) == [
        ("binary", "updated"),
        ("document", "updated"),
        ("guids", "new"),
        ("index", "new"),
        ("json", "new"),
        ("links", "new"),
        ("part", "new"),
        ("text", "updated"),
    ]
    assert [record["added"] for record in records if record["site"] == "document"] == [["모집 인원 16명"]]
