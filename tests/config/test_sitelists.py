import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webwatch.config.sitelists.read import MAX_BYTES, ListError, read_sites

A, B = "https://a.example.org/list.do?ids=1,2&m=3", "https://b.example.org/v.do;x=1"
SHEET = f"""번호,기관명,게시판 URL,키워드,Depth,비고
1,똠방 재단,"{A}","인공지능, 반도체",1,중요
2,소식,"{B}",,,
"""
TABBED = "".join("\t".join(row) + "\r\n" for row in csv.reader(SHEET.splitlines()))
SITES = [
    {"name": "똠방 재단", "url": A, "keywords": ["인공지능", "반도체"], "depth": 1},
    {"name": "소식", "url": B},
]


@pytest.mark.parametrize(
    "data",
    [
        SHEET.encode(),
        SHEET.encode("utf-8-sig"),
        SHEET.replace("\n", "\r\n").encode("cp949"),
        ("관심 게시판 목록,,,,,\n,,,,,\n" + SHEET + ",,,,,\n").encode("cp949"),
        TABBED.encode("utf-16"),
        ("sep=;\n" + TABBED.replace(B, f'"{B}"').replace("\t", ";")).encode(),
    ],
)
def test_a_sheet_is_read_however_excel_saved_it(data):
    assert read_sites(data) == (SITES, ['column "비고": not carried over'])


@pytest.mark.parametrize("name", ["소식", "체육", "Moë Râsü", "巩短缝苛"])
def test_short_names_are_decoded_rightly(name):
    for encoding in ("utf-8", "cp949") if "가" <= name[0] <= "힣" else ("utf-8",):
        assert read_sites(f"{name},https://example.org/".encode(encoding)).tables[0]["name"] == name


@pytest.mark.parametrize(
    ("text", "sites"),
    [
        (
            f"# mine\n{A}\n\n  {B}  \nwww.example.org/a",
            [(A, None), (B, None), ("https://www.example.org/a", None)],
        ),
        (A, [(A, None)]),
        (B, [(B, None)]),
        (f'URL\n"{A}"\n{B}', [(A, None), (B, None)]),
        (f"1. 재단: {A}\n- [소식]({B})", [(A, "재단"), (B, "소식")]),
        (f"{A} 재단\n<{B}>", [(A, "재단"), (B, None)]),
        ("https://a.org/,https://b.org/", [("https://a.org/", None), ("https://b.org/", None)]),
        (
            "https://a.org/,재단\nhttps://b.org/,소식",
            [("https://a.org/", "재단"), ("https://b.org/", "소식")],
        ),
        (
            "https://a.org/?q=공고,채용\nhttps://b.org/",
            [("https://a.org/?q=공고,채용", None), ("https://b.org/", None)],
        ),
        ("https://a.org/#/news", [("https://a.org/#/news", None)]),
    ],
)
def test_lists_without_column_names(text, sites):
    found = read_sites(text.encode())
    assert ([(table["url"], table.get("name")) for table in found.tables], found.notes) == (sites, [])


def test_the_board_is_preferred_to_the_home_page():
    found = read_sites("기관,홈페이지,게시판 주소\n재단,https://a.org/,https://a.org/board".encode())
    assert found == (
        [{"name": "재단", "url": "https://a.org/board"}],
        ['column "홈페이지": not carried over'],
    )


def test_a_bad_row_or_cell_is_named_and_the_rest_is_kept():
    text = "url,depth\nhttps://a.org/,deep\n(없음),1\nhttps://b.org/?k=${HOME},1\nhttps://c.org:x/,1\n"
    found = read_sites(text.encode())
    assert found.tables == [{"url": "https://a.org/"}]
    assert [note.split(":")[0] for note in found.notes] == ["line 2", "line 3", "line 4", "line 5"]
    assert "depth was left out" in found.notes[0] and "${NAME}" in found.notes[2]


def test_opml_is_read_even_when_it_is_not_well_formed():
    found = read_sites(
        """<?xml version="1.0"?><opml><body><outline text="뉴스">
        <outline text="R&amp;D, 과학" xmlUrl="https://a.org/rss?a=1&region=2" htmlUrl="https://a.org/"/>
        <outline title="정책" xmlUrl="feed://b.org/atom"/>""".encode()
    )
    assert found.tables == [
        {"name": "R&D 과학", "url": "https://a.org/rss?a=1&region=2"},
        {"name": "정책", "url": "https://b.org/atom"},
    ]
    assert "folders" in found.notes[0] and "cut off" in found.notes[1]


def test_urlwatch_jobs_keep_what_has_a_key_and_name_the_rest():
    found = read_sites(b"""name: Board
url: https://a.org/
data: {page: 1}
headers: {Accept: text/html}
ssl_no_verify: true
filter:
  - element-by-id: main
  - css: {selector: "ul, table", exclude: .ad}
  - html2text
  - grep: x
max_tries: 3
---
command: ls
---
navigate: https://b.org/
filter: css:#list,html2text
---
url: https://c.org/
enabled: false
""")
    assert found.tables == [
        {
            "name": "Board",
            "url": "https://a.org/",
            "body": "page=1",
            "headers": {"Accept": "text/html"},
            "tls": "unverified",
            "select": ':is([id="main"]) :is(ul, table)',
            "ignore": [".ad"],
        },
        {"url": "https://b.org/", "render": True, "select": "#list"},
    ]
    assert found.notes == [
        'job 1 ("Board"): not carried over: the filter grep, max_tries',
        "job 2: skipped: it runs a command",
        "job 4: skipped: it is disabled",
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no site was found"),
        (b"PK\x03\x04", "save the sheet as CSV"),
        (b"url: [", "not valid YAML at line 1"),
        (b"\xff\x00\x80\xff", "save it as UTF-8"),
        (None, "limit of"),
    ],
)
def test_a_file_that_is_no_list_is_refused_with_the_cause(data, cause):
    with pytest.raises(ListError, match=cause):
        read_sites(b" " * (MAX_BYTES + 1) if data is None else data)


PIECES = [
    A,
    B,
    "a.org",
    ",",
    ";",
    "\t",
    "\n",
    '"',
    " ",
    "url",
    "url: ",
    "이름",
    "depth",
    "1",
    "#",
    "<opml>",
    "<![",
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_gives_sites_or_a_message(text):
    try:
        assert all(table["url"].startswith("https://") for table in read_sites(text.encode()).tables)
    except ListError as error:
        assert str(error)
