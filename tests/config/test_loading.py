import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webwatch.config import load as loading
from webwatch.config.durations import DurationError, seconds
from webwatch.config.load import ConfigError, load, parse
from webwatch.config.schema import Alert, Cluster, Language, Serve, Site, Stream, Subject
from webwatch.config.validate import SECTIONS, keys, validate

SITE = '[sites.a]\nurl = "https://example.org/"\n'
ALERT = SITE + '[alerts.x]\nto = "json://127.0.0.1/"\n'


def error(text):
    with pytest.raises(ConfigError) as caught:
        parse(text, Path("my.toml"))
    return str(caught.value)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (SITE + "selct = 'p'", '[sites.a] selct: is not a key; did you mean "select"?'),
        (SITE + "Depth = 1", 'did you mean "depth"?'),
        ("[site.a]", 'site: is not a section; did you mean "sites"?'),
        ("delay = 1", "put it under [sites.NAME] or [defaults]"),
        ("[[sites]]", "write its heading as [sites.NAME]"),
        ("[sites]\na = 'https://example.org/'", "[sites] a: is not a table"),
        ("[sites.a]", "[sites.a] url: is required"),
        ("[sites.a]\nurl = ' '", "[sites.a] url: is required"),
        ("[sites.a]\nurl = 'example.org'", "starts with http:// or https://"),
        ("[sites.a]\nurl = ['http://a.org', 'file:///x']", "url: item 2: must be an address"),
        ("[sites.a]\nurl = 'http://a.org:99999/'", "at most 65535"),
        (SITE + "depth = '2'", "depth: must be a whole number, without quotes"),
        (SITE + "depth = -1", "must be from 0 to 100"),
        (SITE + "delay = nan", "delay: must be from 0"),
        (SITE + "select = 'div['", '"div[" is not a CSS selector'),
        (SITE + "ignore = '//div'", "is XPath"),
        (SITE + "fields = { titel = 'a' }", 'did you mean "title"?'),
        (SITE + "deny = '*.pdf'", "is not a regular expression"),
        (SITE + "timezone = 'asia/seol'", 'did you mean "Asia/Seoul"?'),
        (SITE + "encoding = 'euckrr'", 'did you mean "euc-kr"?'),
        (SITE + "tls = 'legacey'", 'did you mean "legacy"?'),
        (SITE + "every = '90'", "is not a length of time"),
        (SITE + "cron = '0 25 * * *'", "is not a cron schedule (bad hour)"),
        (SITE + "cron = '0 9 * * *'\nevery = '1h'", "keep one"),
        (SITE + "post_url = 'view.do'", "{0}"),
        (SITE + 'headers = { A = "b\\r\\nC: d" }', "line break"),
        (SITE.replace(".a]", ".newsites]"), "is taken by the spider for all sites"),
        (SITE.replace(".a]", '."a,b"]'), 'cannot hold ","'),
        ("[defaults]\nurl = 'https://example.org/'", "[defaults] url: belongs to one site"),
        (ALERT + "digest = '9am'", "is not a time of day"),
        (ALERT + "sites = 'aa'", '[alerts.x] sites: there is no site "aa"; did you mean "a"?'),
        ("[alerts.x]\nto = 'me@example.org'", "must be an Apprise address"),
        ("[streams.s]\nnetwork = 'mastadon'", 'did you mean "mastodon"?'),
        ("[sites.공고]", '[sites."이름"]'),
        ("[sites.a]\nurl = https://example.org/", "line 2, column 7); put text in quotes"),
        (SITE + 'deny = "\\.pdf"', "single quotes"),
        (SITE + SITE, "may appear once"),
    ],
)
def test_an_error_gives_the_file_the_place_and_the_remedy(text, told):
    assert error(text).startswith("my.toml: ")
    assert told in error(text)


def test_all_problems_are_told_at_once_without_credentials():
    told = error(SITE + "depth = 'x'\nproxy = 'socks9://me:hunter2@a'\n[alerts.b]\nto = 'hunter2'")
    assert told.startswith("3 problems") and "hunter2" not in told


def test_defaults_merge_and_a_string_stands_for_a_list():
    site = parse(
        "[defaults]\ndelay = 3\ncron = '0 9 * * *'\nignore = '.ad'\nheaders = { Accept = 'a', X-One = '1' }\n"
        + SITE
        + "headers = { accept = 'b' }\nevery = '1h'\nfields = { row = 'data.0.items' }"
    ).sites["a"]
    assert (site.name, site.url, site.delay, site.ignore) == ("a", ("https://example.org/",), 3.0, (".ad",))
    assert site.headers == {"X-One": "1", "accept": "b"}
    assert (site.every, site.cron) == ("1h", "")


@pytest.mark.parametrize("proxy", ["http://me:word@proxy.example:8080", "${PROXY}"])
def test_a_site_from_the_web_inherits_no_secret(proxy):
    defaults = f"[defaults]\ndelay = 3\nproxy = '{proxy}'\nheaders.A = 'b'\ncookies.c = 'd'\nbody = 'pw=1'\n"
    site = parse(defaults + "post_url = 'v?id={0}&k=${KEY}'\n" + SITE + "from_web = true").sites["a"]
    assert site == Site(name="a", url=("https://example.org/",), delay=3, from_web=True)


@pytest.mark.parametrize(
    "text",
    [
        "[sites.a]\nurl = 'https://example.org/${HOME}'",
        "[sites.a]\nurl = 'https://example.org/$%7BHOME%7D'",
        SITE + "headers.A = '${HOME}'",
        "[alerts.x]\nto = 'json://example.org/${HOME}'",
    ],
)
def test_an_entry_from_the_web_cannot_name_a_variable(text):
    parse(text)
    assert "cannot be entered on the web page" in error(text + "\nfrom_web = true")


def test_the_file_is_found_by_variable_then_in_the_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("WEBWATCH_CONFIG", raising=False)
    assert (load().path, load().sites) == (tmp_path / "webwatch.toml", {})
    Path("webwatch.toml").write_bytes(b"\xef\xbb\xbf" + SITE.replace("\n", "\r\n").encode())
    assert list(load().sites) == ["a"]
    monkeypatch.setenv("WEBWATCH_CONFIG", "other.toml")
    with pytest.raises(ConfigError, match=r"other\.toml does not exist"):
        load()
    Path("other.toml").write_bytes((SITE + "# 공고").encode("cp949"))
    with pytest.raises(ConfigError, match="line 3 is not UTF-8"):
        load()
    monkeypatch.setattr(loading, "MAX_BYTES", 10)
    with pytest.raises(ConfigError, match="limit of 10 bytes"):
        load()


def test_loading_imports_no_library_for_keys_that_are_not_used():
    code = f"import sys; from webwatch.config.load import parse; parse({SITE!r}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"tomlkit", "selectolax", "cronsim", "zoneinfo", "difflib", "w3lib", "scrapy"} & set(loaded)


KINDS = (Site, Subject, Language, Alert, Stream, Serve, Cluster)
WORDS = st.sampled_from(sorted({*SECTIONS, *(key for kind in KINDS for key in keys(kind))}))
VALUES = st.recursive(
    st.text(max_size=8) | st.integers() | st.floats() | st.booleans() | st.dates(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=5,
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from(SECTIONS), st.dictionaries(WORDS, VALUES, max_size=4), st.booleans())
def test_any_tables_give_problems_and_never_a_crash(section, table, named):
    _, problems = validate({section: {"a": table} if named else table}, None)
    assert all(problem.message and (problem.section or problem.key) for problem in problems)


@pytest.mark.parametrize(
    ("text", "length"), [("90m", 5400), ("1h 30M", 5400), ("1.5 days", 129600), ("30분", 1800)]
)
def test_lengths_of_time(text, length):
    assert seconds(text) == length


@pytest.mark.parametrize("text", ["", "90", "-1h", "1 fortnight", "1h30"])
def test_what_is_not_a_length_of_time(text):
    with pytest.raises(DurationError):
        seconds(text)
