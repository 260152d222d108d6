import gzip
import json
import subprocess
from datetime import UTC

import pytest

from tests.streams.samples import account, commit, found, line, response, texts, tweet, until
from webwatch.model.social import SocialPost
from webwatch.search.index import map_posts
from webwatch.streams import ingest, mapping
from webwatch.streams.ingest import Ingest


def written(path, values):
    path.write_text("".join(json.dumps(value) + "\n" for value in values))
    return str(path)


def run(store, path, workers=0):
    job = Ingest(store, UTC, print)
    list(job.run([path], workers))
    return job.tally


def test_edits_and_deletions_hold_and_a_repeat_changes_nothing(store, tmp_path):
    values = [
        line(1, "고친 공고", edited="2024-03-02"),
        line(1, "처음 공고"),
        {"id": 2, "deleted": True},
        line(2, "지운 공고"),
        response(tweet(4, "새 공고", edit_history_tweet_ids=["3", "4"])),
        response(tweet(3, "헌 공고")),
        commit("a", "떠난 공고"),
        account("deleted"),
    ]
    path = written(tmp_path / "posts", values)
    assert run(store, path).changed and not run(store, path).changed
    assert found(store, "공고") == ["고친 공고", "새 공고"]


def test_workers_keep_the_order_of_the_file(sqlite_store, tmp_path, monkeypatch):
    monkeypatch.setattr(ingest, "POSTS_AT_ONCE", 10)
    monkeypatch.setattr(mapping, "ALONE", 1)
    path = written(tmp_path / "posts", [line(n % 25, f"공고 {n}") for n in range(100)])
    assert run(sqlite_store, path, workers=2).posts == 100
    assert found(sqlite_store, "공고") == [f"공고 {n}" for n in range(75, 100)]


def test_a_repeat_analyses_only_what_the_index_lacks(store, tmp_path, monkeypatch):
    run(store, written(tmp_path / "first", [line(1, "첫 공고")]))
    with monkeypatch.context() as crash:
        crash.setattr(store, "index", lambda entries: None)
        run(store, written(tmp_path / "second", [line(2, "둘째 공고")]))
    analysed = []
    monkeypatch.setattr(mapping, "map_posts", lambda posts: analysed.extend(posts) or map_posts(posts))
    run(store, written(tmp_path / "both", [line(1, "첫 공고"), line(2, "둘째 공고")]))
    assert [post.content for post in analysed] == ["둘째 공고"]
    assert sorted(found(store, "공고")) == ["둘째 공고", "첫 공고"]


@pytest.mark.parametrize("batch", [1, 2, 10])
def test_the_last_version_wins_though_it_was_stored_before(sqlite_store, tmp_path, monkeypatch, batch):
    monkeypatch.setattr(ingest, "POSTS_AT_ONCE", batch)
    run(sqlite_store, written(tmp_path / "first", [line(1, "끝 공고")]))
    run(sqlite_store, written(tmp_path / "both", [line(1, "처음 공고"), line(2, "a"), line(1, "끝 공고")]))
    assert found(sqlite_store, "공고") == ["끝 공고"]


def test_a_small_file_starts_no_worker(sqlite_store, tmp_path, monkeypatch):
    monkeypatch.delattr(mapping, "_pool")
    assert run(sqlite_store, written(tmp_path / "posts", [line(1, "a")]), workers=4).changed == 1


def test_odd_texts_are_stored(sqlite_store, tmp_path):
    odd = ["지원사업ㅋㅋ" * 2000, "모집 🎉", "", "a\0b \ud800 공고"]
    assert run(sqlite_store, written(tmp_path / "posts", map(line, range(4), odd))).changed == 4
    assert len(found(sqlite_store, "사업 OR 모집 OR 공고")) == 3


def test_a_bad_line_is_named_and_the_rest_is_kept(project):
    lines = [json.dumps(line(1, "첫 공고")), "{broken", json.dumps(line(3, "a", time="\x1b[2J"))]
    (project.path / "posts.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    done = project.run("ingest", "posts.gz", "-", input=json.dumps([line(4, "둘째 공고"), {}]), check=False)
    places = [problem.partition(": ")[0] for problem in done.stderr.splitlines()]
    assert places == ["posts.gz, line 2", "posts.gz, line 3", "standard input, line 1, item 2"]
    assert done.returncode == 1 and "\x1b" not in done.stderr
    assert done.stdout == "Read 2 posts: 2 new, edited or deleted. 3 records could not be read.\n"


def test_a_post_from_a_pipe_does_not_wait_for_the_next(project):
    with project.start("ingest", stdin=subprocess.PIPE) as process, project.store() as store:
        print(json.dumps(line(1, "one")), file=process.stdin, flush=True)
        until(lambda: texts(store))
    assert process.returncode == 0


def test_several_ingests_at_once_store_each_post_once(any_project):
    posts = [line(n, f"공고 {n}") for n in range(2500)]
    paths = [written(any_project.path / "a", posts), written(any_project.path / "b", posts[::-1])]
    running = [any_project.start("ingest", "--json", path, stdout=subprocess.PIPE) for path in paths]
    assert sum(json.loads(process.communicate()[0])["changed"] for process in running) == 2500
    with any_project.store() as store:
        assert store.count(SocialPost) == 2500 and found(store, "2499") == ["공고 2499"]
