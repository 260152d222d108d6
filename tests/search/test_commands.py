import subprocess
import sys

from tests.search.samples import change, post
from webwatch.search.index import index_posts


def test_reindex_then_search_as_text_and_as_json(project, sqlite_store):
    notice = change("c", "연구개발사업을\x1b[2J 재공고합니다", title="사업 안내", published="2026-02-20")
    sqlite_store.put([notice, post("p", "사업 설명회", 5, network="mastodon")])
    assert "2 records" in project.run("reindex").stdout
    records = project.records("search", "--json", "사업")
    assert [(record["id"], record["kind"]) for record in records] == [("p", "social"), ("c", "page")]
    assert [record["id"] for record in project.records("search", "사업", "-설명회", "--json")] == ["c"]
    assert "--page 2" in project.run("search", "--limit", 1, "사업").stdout
    shown = project.run("search", "--limit", 1, "--page", 2, "사업").stdout
    assert shown.splitlines()[:3] == [
        "사업 안내",
        "  2026-02-20 · grants",
        "  연구개발사업을 [2J 재공고합니다",
    ]


def test_mistakes_are_explained(project):
    assert "never closed" in project.run("search", "(채용", check=False).stderr
    assert "No such option" in project.run("search", "채용", "--jsn", check=False).stderr
    project.configure(sites={"grants": {"url": "https://grants.example/"}})
    assert 'did you mean "grants"?' in project.run("search", "채용", "site:grnts").stderr
    assert not project.run("search", "채용", "site:Grants", "OR", "site:mastodon").stderr


def test_searching_loads_no_heavy_library(project, sqlite_store):
    index_posts(sqlite_store, [post("p", "연구개발사업")])
    script = (
        "import sys; from webwatch.cli import main; main(['search', '사업'], standalone_mode=False);"
        "assert not {'konlpy', 'mecab_ko', 'pymongo', 'numpy', 'scrapy'} & set(sys.modules)"
    )
    shown = subprocess.check_output([sys.executable, "-c", script], cwd=project.path, env=project.env)
    assert "연구개발사업" in shown.decode()
