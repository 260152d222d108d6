import json
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import msgpack

from tests.streams.samples import DID, WHEN, account, commit, line, response, status, tweet
from webwatch.streams.events import Departure, UnreadableError, deleted
from webwatch.streams.formats.recognise import Reader

STORED = "2024-03-01T00:00:00.000+00:00"
OLD = {
    "id": 5,
    "id_str": "5",
    "created_at": "Fri Mar 01 00:00:00 +0000 2024",
    "text": "R&amp;D",
    "user": {"id": 7, "screen_name": "writer"},
}
VIEW = {
    "uri": f"at://{DID}/app.bsky.feed.post/k",
    "author": {"handle": "writer"},
    "record": {"text": "R&D", "createdAt": WHEN},
}


def read(value):
    return list(Reader(ZoneInfo("Asia/Seoul")).read(value))


@pytest.mark.parametrize(
    ("value", "id"),
    [
        (line(5, "R&D"), "5"),
        ({" ID": 5.0, "Time": WHEN, "User": "writer", "Content": "R&D", "network": "blog"}, "blog:5"),
        (OLD, "x:5"),
        (OLD | {"text": "R…", "extended_tweet": {"full_text": "R&amp;D"}}, "x:5"),
        ({"statuses": [OLD]}, "x:5"),
        (response(tweet(5, "R&amp;D")), "x:5"),
        (response([tweet(5, "R…", note_tweet={"text": "R&amp;D"})]), "x:5"),
        (status(5, "R&amp;<b>D</b>"), "mastodon:5"),
        (status(6, "", reblog=status(5, "R&amp;D")), "mastodon:5"),
        ({"event": "update", "payload": json.dumps(status(5, "R&amp;D"))}, "mastodon:5"),
        ({"posts": [VIEW]}, f"bluesky:{DID}/k"),
        ({"feed": [{"post": VIEW}]}, f"bluesky:{DID}/k"),
    ],
)
def test_every_form_gives_the_same_post(value, id):
    [post] = read(value)
    assert (post.id, post.time, post.content, post.user) == (id, STORED, "R&D", "writer")


@pytest.mark.parametrize(
    "written",
    [
        *("2024-03-01T09:00:00+09:00", "2024-03-01 09:00", "2024.3.1 9:00", "2024/03/01 00:00:00 UTC"),
        *(
            "2024년 3월 1일 오전 9:00",
            "2024. 3. 1. 12:00 AM Z",
            "Fri, 01 Mar 2024 00:00:00 GMT",
            "20240301090000",
        ),
        *(1709251200, 1709251200000, "1709251200.0"),
    ],
)
def test_times_are_read_as_people_write_them(written):
    assert read(line(1, "a", time=written))[0].time == STORED


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (line(1, "a", time="01/03/2024"), "the time '01/03/2024' cannot be read"),
        (line(1, "a", time=45352), "the time '45352' cannot be read"),
        (line(1.2e18, "a"), '"id" must be a string or a whole number'),
        (line(1, None), 'no "text"'),
        (line(1, "a" * 200_001), "the limit is 200,000"),
        ({"name": "a"}, 'no "id"'),
        (status(1, "a", created_at=None), "created_at"),
        (status(1, "<b>" * 6000), "5,000 tags"),
        ({"errors": [{"message": "Rate limit exceeded"}]}, "Rate limit exceeded"),
    ],
)
def test_a_bad_record_says_why(value, cause):
    [error] = read(value)
    assert isinstance(error, UnreadableError) and cause in str(error)


def test_a_date_alone_begins_at_midnight_in_the_default_zone():
    days = {read(line(1, "a", time=day))[0].time for day in ("2024-03-02", "20240302", "2 March 2024")}
    assert days == {"2024-03-01T15:00:00.000+00:00"}


def test_one_bad_post_of_a_page_leaves_the_others():
    first, bad, last = read(response([tweet(1, "a"), tweet(2, None), tweet(3, "c")]))
    assert (first.id, last.id) == ("x:1", "x:3") and str(bad).startswith("post 2 of the page")


@pytest.mark.parametrize(
    ("value", "event"),
    [
        ({"id": "5", "deleted": True}, deleted("5")),
        ({"delete": {"status": {"id": 5, "id_str": "5"}}}, deleted("x:5")),
        ({"data": {"delete": {"tweet": {"id": "5"}}}}, deleted("x:5")),
        ({"id": "5", "action": "delete", "created_at": WHEN}, deleted("x:5")),
        ({"data": {"user_suspend": {"user": {"id": "7"}}}}, Departure("x:7")),
        ({"event": "delete", "payload": "5"}, deleted("mastodon:5")),
        (commit("k", operation="delete"), deleted(f"bluesky:{DID}/k")),
        (account("takendown"), Departure(f"bluesky:{DID}")),
    ],
)
def test_removals(value, event):
    assert read(value) == [event]


@pytest.mark.parametrize(
    "value",
    [
        {"limit": {"track": 1}},
        {"meta": {"result_count": 0}},
        status(1, "between us", visibility="direct"),
        account("deactivated"),
    ],
)
def test_what_is_no_post_is_passed_over(value):
    assert read(value) == []


def test_a_repost_has_the_whole_text():
    cut = tweet(2, "RT @first: the be…", referenced_tweets=[{"type": "retweeted", "id": "1"}])
    [post] = read({"data": cut, "includes": {"tweets": [tweet(1, "the beginning and the end")]}})
    assert post.content == "RT @first: the beginning and the end"


def test_a_tweet_with_no_date_is_dated_by_its_id():
    id = (1709251200000 - 1288834974657) << 22
    assert read({"data": [{"id": str(id), "text": "a"}]})[0].time == STORED


def test_a_status_keeps_its_lines_warning_and_descriptions():
    [post] = read(status(1, "a<br>b</p><p>c", spoiler_text="cw", media_attachments=[{"description": "d"}]))
    assert post.content == "cw\na\nb\nc\nd"


def test_a_bluesky_post_cannot_date_itself_into_the_future():
    assert read(commit("k", "a", at=1600000000 * 10**6))[0].time.startswith("2020-09-13")


SAMPLES = [line(1, "a"), OLD, response([tweet(1, "a")]), status(1, "a"), commit("k", "a", at=10**15), VIEW]
ODD = st.sampled_from(
    [None, True, -1, 10**30, 1e400, "", "\ud800", "²", "9999-12-31T23:59:59-23:00", [], [1], {}]
)


def spoiled(value, data):
    if not isinstance(value, dict | list) or not data.draw(st.integers(0, 5)):
        return data.draw(ODD)
    copy = value.copy()
    key = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    copy[key] = spoiled(value[key], data)
    return copy


@settings(max_examples=600, derandomize=True, deadline=None)
@given(st.sampled_from(SAMPLES), st.data())
def test_any_spoiled_record_is_an_error_or_can_be_stored(sample, data):
    for reading in read(spoiled(sample, data)):
        assert isinstance(reading, UnreadableError) or msgpack.encode(reading)
