import gzip
import io
import json
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webwatch.streams import files

POSTS = [{"id": n, "text": '공고 {"a": [1]}\u2028', "user": {"new": True}} for n in range(3)]
LINES = "".join(json.dumps(post, ensure_ascii=False) + "\n" for post in POSTS)


def cut(data):
    file = io.BufferedReader(io.BytesIO(data.encode() if isinstance(data, str) else data))
    return [
        (item.line, item.value if isinstance(item.value, dict) else str(item.value))
        for item in files.items(file)
    ]


@pytest.mark.parametrize("chunk", [1, 7, files.CHUNK])
@pytest.mark.parametrize(
    "data",
    [
        LINES,
        LINES.strip(),
        "\ufeff" + LINES.replace("\n", "\r\n\r\n"),
        LINES.replace("\n", "\r"),
        LINES.encode("utf-16"),
        gzip.compress(LINES.encode()),
        json.dumps(POSTS),
        "# exported\n" + LINES,
        "window.YTD.tweets.part0 = " + json.dumps(POSTS, indent=2),
        json.dumps(POSTS, indent=2),
        "".join(json.dumps(post, indent=1) for post in POSTS),
    ],
    ids=lambda data: "",
)
def test_every_way_of_saving_gives_the_same_objects(data, chunk, monkeypatch):
    monkeypatch.setattr(files, "CHUNK", chunk)
    assert [value for _, value in cut(data)] == POSTS


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 70), max_size=8), st.integers(1, 90))
def test_lines_that_are_cut_off_are_named_and_cost_no_other(lengths, chunk):
    whole = json.dumps(POSTS[0], ensure_ascii=False)
    lines = [whole[:length] if length > 1 else whole for length in lengths]
    with patch.object(files, "CHUNK", chunk):
        got = cut("\n".join(lines))
    assert [(n, value == POSTS[0]) for n, value in got] == [(n, x == whole) for n, x in enumerate(lines, 1)]


def test_a_broken_object_does_not_cost_the_rest_of_an_array_on_its_line():
    first, bad, last = (value for _, value in cut(json.dumps(POSTS).replace('"id": 1', '"id" 1')))
    assert (first, last) == (POSTS[0], POSTS[2]) and "not valid JSON" in bad


def test_a_broken_indented_object_is_one_error():
    got = cut(json.dumps(POSTS, indent=2).replace('"id": 1', '"id" 1'))
    assert got == [
        (2, POSTS[0]),
        (9, "it is cut off, or is not valid JSON (Expecting ':' delimiter)"),
        (16, POSTS[2]),
    ]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b"Exported posts", "not a JSON object"),
        (b"[2024-03-01] started", "not a JSON object"),
        ('{"text": "공고"}'.encode("cp949"), "not UTF-8"),
        (b'{"a":' * 50_000, "nested too deeply"),
        (b'{"a": "' + b"x" * 900_000 + b'"}', "limit of 400,000"),
    ],
    ids=lambda value: "",
)
def test_a_bad_line_says_why(bad, cause, monkeypatch):
    monkeypatch.setattr(files, "MAX_OBJECT", 400_000)
    *errors, last = cut(b"\n" + bad + b'\n{"id": 1}')
    assert {line for line, _ in errors} == {2} and cause in errors[0][1] and last == (3, {"id": 1})


def test_a_gzip_file_that_is_cut_off_gives_what_it_has():
    *good, (_, error) = cut(gzip.compress(LINES.encode())[:-6])
    assert [value for _, value in good] == POSTS and "cut off" in error


def test_server_sent_events_come_with_their_names():
    assert cut(":)\nevent: delete\ndata: 5\n\n:thump") == [(3, {"event": "delete", "payload": "5"})]
