import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webwatch.config import document, edit, naming
from webwatch.config.load import ConfigError, load

TEXT = """# My boards
[sites.a]  # the first
url = "https://a.example.org/"  # moved once
depth = 1

[sites.a.headers]
Accept = "text/html"

# About b
[sites.b]
url = "https://b.example.org/"

# Who is told
[alerts.both]
to = "json://127.0.0.1/"
sites = ["a", "b"]
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "webwatch.toml").write_text(TEXT)
    return tmp_path / "webwatch.toml"


def test_adding_and_removing_leaves_the_file_as_it_was(file):
    (name,) = edit.add_sites(file, [{"url": "example.org/공고", "ignore": (".ad",), "headers": {"A": "b"}}])
    assert load(file).sites[name].url == ("https://example.org/공고",)
    edit.remove(file, "sites", name)
    assert file.read_text() == TEXT


def test_an_update_keeps_every_comment(file):
    edit.update(file, "sites", "a", {"url": "https://c.example.org/", "depth": None, "select": "#main"})
    site = load(file).sites["a"]
    assert (site.depth, site.select, site.headers) == (None, ("#main",), {"Accept": "text/html"})
    for comment in ("# My boards", "# the first", 'c.example.org/"  # moved once', "# About b\n[sites.b]"):
        assert comment in file.read_text()


def test_removing_a_site_keeps_the_next_comment_and_never_widens_an_alert(file):
    edit.remove(file, "sites", "a")
    assert "# About b\n[sites.b]" in file.read_text()
    assert load(file).alerts["both"].sites == ("b",)
    with pytest.raises(ConfigError, match="change or remove this alert first"):
        edit.remove(file, "sites", "b")
    with pytest.raises(ConfigError, match='there is no site "bb"; did you mean "b"'):
        edit.remove(file, "sites", "bb")


@pytest.mark.parametrize(
    "text",
    [
        'sites = { a = { url = "https://a.org/" } }\n',
        'sites.a.url = "https://a.org/"\n',
        '[sites]\na = { url = "https://a.org/" }',
        '[sites.a]\nurl = "https://a.org/"\n[defaults]\ndelay = 2\n[sites.a.cookies]\nlang = "ko"\n',
        '[sites.a]\nurl = "https://a.org/"\nbody = """\n[1]\n# x"""\n',
    ],
)
def test_any_spelling_of_the_tables_can_be_edited(file, text):
    file.write_text(text)
    edit.add_sites(file, [{"name": "b", "url": "https://b.org/"}])
    edit.update(file, "sites", "a", {"depth": 2})
    assert {name: site.depth for name, site in load(file).sites.items()} == {"a": 2, "b": None}
    edit.remove(file, "sites", "a")
    assert list(load(file).sites) == ["b"]


def test_a_bad_edit_writes_nothing_and_names_the_field(file):
    with pytest.raises(ConfigError) as caught:
        edit.add_sites(file, ["https://good.example.org/", {"url": "https://c.org/", "select": "p["}])
    assert [problem.key for problem in caught.value.problems] == ["select"]
    with pytest.raises(ConfigError, match="is taken"):
        edit.add_sites(file, [{"name": "a", "url": "https://c.org/"}])
    assert file.read_text() == TEXT


def test_a_broken_site_can_be_removed(file):
    file.write_text(TEXT + "\n[sites.bad]\nurl = 7\n")
    edit.remove(file, "sites", "bad")
    assert file.read_text() == TEXT


def test_a_page_is_added_again_only_to_watch_it_differently(file):
    again = ["https://B.example.org:443/index.html", {"url": "https://b.example.org/", "select": "#x"}]
    assert edit.add_sites(file, again) == edit.add_sites(file, again) == ["b", "example-b"]
    assert edit.add_sites(file, [{"name": "a", "url": "https://c.org/"}], rename=True) == ["a-2"]


def test_a_trial_applies_the_defaults_and_writes_nothing(file):
    file.write_text("[defaults]\ndelay = 5\n")
    site = edit.trial(file, {"url": "example.org/jobs", "from_web": True})
    assert (site.name, site.delay, load(file).sites) == ("example-jobs", 5, {})


def test_line_ends_permissions_and_links_survive(file, tmp_path):
    file.write_bytes(TEXT.replace("\n", "\r\n").encode())
    file.chmod(0o600)
    (link := tmp_path / "link.toml").symlink_to(file)
    edit.update(link, "alerts", "new", {"to": "json://127.0.0.1/"})
    assert link.is_symlink() and "new" in load(file).alerts
    assert file.stat().st_mode & 0o777 == 0o600
    assert file.read_bytes().count(b"\n") == file.read_bytes().count(b"\r\n")


def test_writers_at_the_same_time_lose_nothing(file):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: edit.add_sites(file, [f"https://example.org/?n={n}"]), range(12)))
    assert len(load(file).sites) == 14


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text(min_size=1), st.text())
def test_any_text_is_written_as_text(name, value):
    written = document.with_tables(TEXT, "subjects", {name: {"words": [value], "table": {name: value}}})
    assert tomllib.loads(written)["subjects"] == {name: {"words": [value], "table": {name: value}}}


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("https://www.example.go.kr/", "example"),
        ("https://cse.example.ac.kr/community/notice/list.do?page=1", "example-cse-notice"),
        ("https://example.or.kr/cop/bbs/selectBoardList.do?bbsId=JOBS", "example"),
        ("https://example.org/%EA%B3%B5%EA%B3%A0/", "example-공고"),
        ("http://127.0.0.1:8000/grants/index.html", "grants"),
        ("https://taken.org/bbs/list.do?bbsId=JOBS_1", "taken-jobs-1"),
        ("https://newsites.org/", "newsites-2"),
    ],
)
def test_default_names(url, name):
    assert naming.from_url(url, {"taken"}) == name


def test_a_file_that_gains_a_credential_becomes_private(tmp_path):
    file = tmp_path / "webwatch.toml"
    file.write_text('[sites.a]\nurl = "https://example.org/"\n')
    file.chmod(0o644)
    edit.update(file, "sites", "a", {"depth": 1})
    assert file.stat().st_mode & 0o777 == 0o644
    edit.update(file, "alerts", "mail", {"to": "mailtos://reader:pa55word@example.org"})
    assert file.stat().st_mode & 0o777 == 0o600
