import gzip
import io
import json

import pytest

from webwatch.cli.lines import MAX_UNREADABLE, read_lines
from webwatch.model.base import WebwatchError

ROWS = [{"text": "선박 항만", "subject": "바다"}, {"text": "야구 홈런", "subject": "운동"}]
LINES = "\n".join(json.dumps(row, ensure_ascii=False) for row in ROWS)


def read(data):
    file = io.BytesIO(data)
    file.name = "in.jsonl"
    return [(line.texts(), line.subjects()) for line in read_lines(io.BufferedReader(file))]


@pytest.mark.parametrize(
    "data",
    [
        LINES.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        LINES.encode("utf-16"),
        LINES.replace("text", "Text").encode(),
        json.dumps(ROWS, indent=2).encode(),
        gzip.compress(LINES.encode(), mtime=0),
    ],
)
def test_a_file_is_read_however_it_was_saved(data):
    assert read(data) == [(("", "선박 항만"), ["바다"]), (("", "야구 홈런"), ["운동"])]


def test_a_file_of_another_kind_is_refused_with_the_cause():
    with pytest.raises(WebwatchError, match="it is not UTF-8"):
        read(LINES.encode("cp949"))
    file = io.BytesIO(b"a,b\n" * 1000)
    file.name = "in.csv"
    with pytest.raises(WebwatchError, match=f"over {MAX_UNREADABLE} lines"):
        list(read_lines(io.BufferedReader(file)))


def test_what_is_learnt_lasts_to_the_next_command(project):
    project.configure(subjects={"바다": {}, "운동": {}})
    assert "2 examples" in project.run("learn", "-", input=LINES).stdout
    done = project.run(
        "analyse", "-", input='{"text": "항만 선박"}\n{oops\n{"title": "야구 홈런"}', check=False
    )
    first, bad, last = map(json.loads, done.stdout.splitlines())
    assert (first["subjects"], last["subjects"], last["keywords"]) == (["바다"], ["운동"], ["야구", "홈런"])
    assert "error" in bad
    assert done.returncode == 1
    assert "line 2" in done.stderr


def test_a_wrong_lesson_is_named_and_nothing_is_learnt(project):
    done = project.run("learn", "-", input='{"text": "a", "subject": "지원사엄"}\n{"text": "b"}', check=False)
    assert 'line 1: there is no subject "지원사엄"; did you mean "지원사업"?' in done.stderr
    assert 'line 2: it has no "subject"' in done.stderr
    assert not (project.path / "webwatch.db").exists()


def test_a_crawled_site_has_concepts_and_trends(project, server):
    def page(title, links):
        anchors = "".join(f'<p><a href="{href}">{text}</a>' for href, text in links.items())
        return f"<title>{title}</title><h1>{title}</h1><p>{title}에 관하여 알려 드립니다.{anchors}"

    server.serve("/sun", page("태양광", {"/wind": "풍력"}))
    server.serve("/wind", page("풍력", {"/sun": "태양광"}))
    project.configure(sites={"a": {"url": server.serve("/", page("에너지", {"/sun": "태양광"})), "depth": 2}})
    project.crawl()
    assert project.records("concepts", "--json") == [
        {"source": "태양광", "target": "풍력", "weight": 2, "kind": "equal"},
        {"source": "에너지", "target": "태양광", "weight": 1, "kind": "general"},
    ]
    graph = project.run("concepts", "--site", "a", "--threshold", 2, "--dot").stdout
    assert "풍력" in graph
    assert "에너지" not in graph
    assert project.records("trends", "에너지", "--json")[0]["total"] == 1
    assert "태양광" in project.run("trends").stdout
