from urllib.parse import quote, quote_plus

import pytest

from webwatch.config.credentials import literal_credentials, literals
from webwatch.config.load import ConfigError, parse
from webwatch.config.secrets import conceal, expand, names

TOKEN = "a1b2c3d4e5f6g7h8i9j0k1l2"
SITE = '[sites.a]\nurl = "https://example.org/"\n'


def test_a_variable_is_needed_only_at_the_moment_of_use(monkeypatch):
    monkeypatch.delenv("BOARD_KEY", raising=False)
    (url,) = parse("[sites.a]\nurl = 'https://example.org/?k=${BOARD_KEY}&$x'").sites["a"].url
    assert names(url) == {"BOARD_KEY"}
    with pytest.raises(ConfigError, match="set the environment variable BOARD_KEY"):
        expand(url)
    monkeypatch.setenv("BOARD_KEY", "${HOME}")
    assert expand(url) == "https://example.org/?k=${HOME}&$x"


def test_values_are_concealed_however_they_are_spelt(monkeypatch):
    value = "비밀 a/b+c=="
    monkeypatch.setenv("KEY", value)
    monkeypatch.setenv("LONGER", value + "-and-more")
    monkeypatch.setenv("UNUSED", "ordinary")
    config = parse(SITE + "headers = { A = '${KEY}', B = '${LONGER}' }")
    for spelling in (value, quote(value), quote(value, safe=""), quote_plus(value)):
        assert conceal(f"ordinary?k={spelling}&x", config) == "ordinary?k=${KEY}&x"
    assert conceal(value + "-and-more", config) == "${LONGER}"


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("[sites.a]\nurl = 'https://me:{}@example.org/'", "url"),
        ("[sites.a]\nurl = 'https://example.org/?page=1&serviceKey={}'", "url"),
        (SITE + "headers.Authorization = 'Bearer {}'", "headers"),
        (SITE + "cookies.login = '{}'", "cookies"),
        (SITE + """body = '{"password": "{}"}'""", "body"),
        ("[defaults]\nproxy = 'http://me:{}@proxy.example:80'\n" + SITE, "proxy"),
        ("[alerts.x]\nto = 'slack://{}'", "to"),
        ("[alerts.x]\nto = ['json://127.0.0.1:9/', 'jsons://example.org/hook/{}']", "to"),
        ("[streams.x]\nnetwork = 'x'\ntoken = '{}'", "token"),
        ("[serve]\npassword = '{}'", "password"),
    ],
)
def test_a_credential_is_found_unless_it_is_a_variable(text, key):
    config = parse(text.replace("{}", TOKEN))
    assert [problem.key for problem in literal_credentials(config)] == [key]
    assert TOKEN in literals(config)
    assert literal_credentials(parse(text.replace("{}", "${SECRET}"))) == []


def test_ordinary_values_are_no_credentials():
    text = """
        [sites.a]
        url = "https://example.org:8443/list.do?key=m2110119525456&bbsId=BBSMSTR_000000000008&author=a@b.org"
        headers = { User-Agent = "Mozilla/5.0", Referer = "https://example.org/" }
        cookies = { lang = "ko" }
        [alerts.x]
        to = "mailto://127.0.0.1:25?to=me@example.org"
    """
    assert literals(parse(text)) == set()
