import random

import pytest

from webwatch import urls

PIECES = [
    "/",
    "//",
    ".",
    "..",
    "a",
    "B",
    "%",
    "%25",
    "%2F",
    "%2e",
    "%B0%F8",
    "?",
    "&",
    "=",
    ";",
    "#",
    "#!",
    "한",
]
PIECES += [
    " ",
    "+",
    "~",
    "%7E",
    "\\",
    ":",
    "@",
    "[",
    "index.html",
    ";jsessionid=A.b",
    "utm_x=1",
    "\x00",
    "😀",
]


@pytest.mark.parametrize(
    "spelling",
    [
        "HTTP://Example.org:80/~a/?x=1&y=2",
        "https://example.org:443/%7Ea/index.html?y=2&x=1#part",
        "http://example.org/b/../~a/./;JSESSIONID=BB22.was-2?x=1&utm_source=mail&y=2&PHPSESSID=f00",
    ],
)
def test_spellings_of_one_address_have_one_key(spelling):
    assert urls.key(spelling) == "http://example.org/~a/?x=1&y=2"


def test_addresses_that_differ_keep_their_keys_apart():
    paths = ["/a", "/A", "/a/", "/a?1", "/a?2", "/a#!/1", "/a#!/2", "/a?q=%B0%F8", "/a?q=%B0%ED", ":81/a"]
    assert len({urls.key(f"http://example.org{path}") for path in paths}) == len(paths)


@pytest.mark.parametrize("encoding", ["utf-8", "cp949"])
def test_any_link_is_refused_or_resolves_to_a_stable_address_and_key(encoding):
    draw = random.Random(1)
    for _ in range(3000):
        href = "".join(draw.choices(PIECES, k=draw.randint(1, 7)))
        if url := urls.resolve("http://example.org/x/y", href, encoding):
            assert url.isascii() and url.isprintable() and " " not in url, href
            assert urls.key(urls.key(url)) == urls.key(url), href


def test_sites_end_at_the_registered_domain():
    assert urls.same_site("http://n.news.example.go.kr/", "https://www.example.go.kr/a")
    assert not urls.same_site("http://one.go.kr/", "http://other.go.kr/")
    assert not urls.same_site("http://127.0.0.1/", "http://127.1.0.1/")
