import logging
import subprocess
import sys
import time

import pytest
from msgspec import json

from tests.streams.network import event
from tests.streams.samples import account, commit, found, response, status, texts, tweet, until
from webwatch.config.errors import ConfigError
from webwatch.config.load import parse
from webwatch.model.alerts import Outage
from webwatch.model.social import SocialPost
from webwatch.model.streams import StreamState
from webwatch.store.protocol import StoreError
from webwatch.streams import follower, keeper
from webwatch.streams.health import stream_health
from webwatch.streams.networks import twitter
from webwatch.streams.networks.failures import Backoff, StreamError

PUBLIC = "/api/v1/timelines/public"
RECENT = "/2/tweets/search/recent"


def state(store):
    return store.get(StreamState, ["live"]).get("live") or StreamState(id="live")


def health(store, follow):
    return stream_health(store, follow.config, time.time())[0]


def test_mastodon_posts_edits_and_deletions_reach_the_search(network, follow, store):
    streams = follow("mastodon", store)
    live = network.connection()
    for message in (
        ":thump\n",
        event("update", status(1, "반도체 공고")),
        event("update", status(2, "채용 공고")),
    ):
        live.put(message)
    until(lambda: found(store, "공고") == ["반도체 공고", "채용 공고"])
    live.put(event("status.update", status(1, "바이오 공고", edited_at="2024-03-02T00:00:00Z")))
    live.put(event("notification", {"id": "9", "status": status(3, "알림 공고")}))
    live.put(event("delete", "2"))
    until(lambda: found(store, "공고") == ["바이오 공고"])
    assert network.asked("/api/v1/streaming/public")[0].headers["Authorization"] == "Bearer a-secret-token"
    streams.stop()


def test_a_silent_stream_is_left_and_its_gap_filled_without_duplicates(network, follow, sqlite_store):
    network.timeline = [status(1, "post 1")]
    follow("mastodon", idle=0.5)
    until(lambda: texts(sqlite_store))
    network.timeline = [status(n, f"post {n}") for n in range(1, 101)]
    network.connection(2).put(event("update", status(100, "post 100")))
    until(lambda: state(sqlite_store).cursor == "100")
    assert sqlite_store.count(SocialPost) == state(sqlite_store).posts == 100


def test_the_cursor_waits_for_the_gap_while_live_posts_do_not(network, follow, sqlite_store):
    network.timeline = [status(1, "first")]
    streams = follow("mastodon")
    until(lambda: texts(sqlite_store))
    network.timeline += [status(2, "missed"), status(3, "deleted meanwhile")]
    network.answers[PUBLIC] = [(503, {})] * 99
    network.connection().put(None)
    network.connection(2).put(event("delete", "3") + event("update", status(4, "live")))
    until(lambda: "live" in texts(sqlite_store))
    streams.stop()
    assert state(sqlite_store).cursor == "1"
    network.answers.clear()
    follow("mastodon")
    until(lambda: state(sqlite_store).cursor == "3")
    assert texts(sqlite_store) == ["first", "live", "missed"]
    until(lambda: not health(sqlite_store, follow).note)


@pytest.mark.parametrize(
    ("timeline", "stream", "pages"),
    [
        ("local", "public/local", "public?local=true&limit=40"),
        ("home", "user", "home?limit=40"),
        ("#채용", "hashtag?tag=채용", "tag/채용?limit=40"),
        ("list:5", "list?list=5", "list/5?limit=40"),
    ],
)
def test_each_timeline_streams_from_the_host_that_the_server_names(
    network, networks, follow, timeline, stream, pages
):
    other = networks()
    network.streaming = other.url.replace("http", "ws")
    follow("mastodon", timeline=timeline)
    until(lambda: len(network.requests) == 2)
    assert other.requests[0].rel_url.human_repr() == f"/api/v1/streaming/{stream}"
    assert network.requests[1].rel_url.human_repr() == f"/api/v1/timelines/{pages}"


def test_jetstream_keeps_what_matches_and_follows_it_to_its_end(network, follow, sqlite_store):
    follow("bluesky", url=network.url.replace("http", "ws"), match="인공지능")
    live = network.connection()
    for message in (
        commit("a", "인공 지능 공모"),
        commit("b", "점심 메뉴"),
        "not json",
        commit("c", "인공지능을 배우다"),
        commit("d", "인공지능 채용", did="did:plc:other"),
        commit("unknown", operation="delete"),
    ):
        live.put(message)
    until(lambda: len(texts(sqlite_store)) == 3)
    for message in (
        commit("a", "다른 공모", "update"),
        commit("c", operation="delete"),
        account("deactivated"),
    ):
        live.put(message)
    live.put(account("deleted", "did:plc:other"))
    until(lambda: texts(sqlite_store) == ["다른 공모"])
    until(lambda: "not valid JSON" in health(sqlite_store, follow).note)
    assert sqlite_store.count(SocialPost) == 3
    assert network.requests[0].query["wantedCollections"] == "app.bsky.feed.post"


def test_jetstream_resumes_just_before_the_stored_cursor(network, follow, sqlite_store):
    first, streams = commit("a", "one"), follow("bluesky")
    network.connection().put(first)
    until(lambda: texts(sqlite_store))
    streams.stop()
    follow("bluesky")
    for message in (first, commit("b", "two")):
        network.connection(2).put(message)
    until(lambda: texts(sqlite_store) == ["one", "two"])
    assert int(network.requests[1].query["cursor"]) == first["time_us"] - 5_000_000


def test_a_cursor_is_never_stored_ahead_of_its_posts(network, follow, sqlite_store, monkeypatch):
    follow("bluesky")
    first, lost = commit("a", "one"), commit("b", "two", at=time.time_ns() // 1000 + 10**8)
    network.connection().put(first)
    until(lambda: state(sqlite_store).cursor)

    def full(entries):
        raise StoreError("the disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(sqlite_store, "index", full)
        network.connection().put(lost)
        again = network.connection(2)
    assert int(network.requests[1].query["cursor"]) < first["time_us"]
    again.put(lost)
    until(lambda: found(sqlite_store, "two") == ["two"])


def test_x_sets_its_own_rules_and_follows_edits_and_removals(network, follow, sqlite_store):
    network.rules = [{"id": "1", "value": "old", "tag": "webwatch:live"}, {"id": "2", "value": "theirs"}]
    follow("x", rules=["반도체 lang:ko"])
    live = network.connection()
    assert [rule["value"] for rule in network.rules] == ["theirs", "반도체 lang:ko"]
    for message in ("", response(tweet(1, "typo")), response(tweet(2, "other", author_id="8"))):
        live.put(message)
    until(lambda: found(sqlite_store, "author:writer") == ["typo"])
    live.put(response(tweet(3, "mended", edit_history_tweet_ids=["1", "3"])))
    live.put({"data": {"user_delete": {"user": {"id": "8"}}}})
    until(lambda: texts(sqlite_store) == ["mended"])


def test_x_fills_a_gap_by_search_and_looks_again_for_its_last_moments(
    network, follow, sqlite_store, monkeypatch
):
    monkeypatch.setattr(twitter, "SEARCH_LAG", 2)
    monkeypatch.setattr(twitter, "LATEST_END", 0)
    follow("x", rules="chips")
    until(lambda: state(sqlite_store).cursor)
    network.searchable = [tweet(n, f"post {n}") for n in range(150)]
    network.answers[RECENT] = [(429, {"title": "Too Many Requests"})]
    network.connection().put({"errors": [{"title": "operational-disconnect"}]})
    until(lambda: len(texts(sqlite_store)) == 150)
    network.searchable.append(tweet(150, "late"))
    until(lambda: "late" in texts(sqlite_store))
    query = network.asked(RECENT)[0].query
    assert query["query"] == "chips" and query["start_time"] < query["end_time"]


def test_a_gap_that_the_server_will_not_fill_is_shown_and_the_stream_goes_on(network, follow, sqlite_store):
    network.answers[PUBLIC] = [(422, {"error": "This method requires an authenticated user"})]
    follow("mastodon")
    network.connection().put(event("update", status(5, "live")))
    until(lambda: state(sqlite_store).cursor == "5")
    assert health(sqlite_store, follow).health == "ok"
    assert "requires an authenticated user" in health(sqlite_store, follow).note


def test_a_refusal_is_shown_and_announced_without_the_token(
    network, follow, sqlite_store, caplog, monkeypatch
):
    caplog.set_level(logging.DEBUG, "webwatch")
    monkeypatch.setattr(follower, "OUTAGE", 0)
    network.answers["/2/tweets/search/stream"] = [(401, {"detail": "a-secret-token is wrong"})] * 99
    follow("x", sections={"alerts": {"me": {"to": network.url.replace("http", "json")}}})
    until(lambda: health(sqlite_store, follow).health == "failing")
    assert "401" in health(sqlite_store, follow).error and "check the token" in caplog.text
    assert "a-secret-token" not in caplog.text + json.encode(state(sqlite_store)).decode()
    assert sqlite_store.count(Outage) == 1
    network.answers.clear()
    until(lambda: health(sqlite_store, follow).health == "ok")
    assert sqlite_store.count(Outage) == 0


@pytest.mark.parametrize(
    ("keys", "cause"), [({"match": "(a"}, "match: "), ({"token": "${NOT_SET}"}, "NOT_SET} has no value")]
)
def test_a_wrong_setting_is_shown_and_nothing_is_asked(network, follow, sqlite_store, keys, cause):
    follow("mastodon", **keys)
    until(lambda: cause in health(sqlite_store, follow).error)
    assert not network.requests


def test_a_message_past_the_limit_ends_the_connection(network, follow, caplog):
    follow("mastodon")
    network.connection().put("data: " + "x" * 3_000_000)
    network.connection(2)
    assert "over the limit of 2 MB" in caplog.text


def test_a_second_service_stands_by_and_takes_over_at_the_cursor(network, follow, store):
    first = follow("bluesky", store)
    network.connection().put(commit("a", "one"))
    second = follow("bluesky", store)
    until(lambda: state(store).cursor)
    first.configure(follow.config)
    time.sleep(0.3)
    assert len(network.connections) == 1
    first.stop()
    network.connection(2)
    assert "cursor" in network.requests[1].query
    second.stop()
    assert health(store, follow).health == "waiting"


def test_a_service_that_lost_its_lease_lets_go(network, follow, sqlite_store, monkeypatch, caplog):
    monkeypatch.setattr(keeper, "RENEW_EVERY", 0.1)
    follow("bluesky")
    network.connection()

    def take_over():
        taken = state(sqlite_store)
        taken.owner, taken.cursor = "another", "77"
        return sqlite_store.swap([taken])

    until(take_over)
    until(lambda: "taken it over" in caplog.text)
    assert (state(sqlite_store).owner, state(sqlite_store).cursor) == ("another", "77")


def test_waits_grow_as_x_asks():
    def waits(times, *error):
        backoff = Backoff()
        return [backoff.after(StreamError("", *error)) for _ in range(times)]

    assert waits(100, "network")[:3] == [0.25, 0.5, 0.75] and waits(100, "network")[-1] == 16
    assert waits(8, "refused") == [5, 10, 20, 40, 80, 160, 320, 320]
    assert waits(3, "limited") == [60, 120, 240]
    assert waits(1, "limited", 429, 200) == [200]


def test_no_streams_cost_no_thread_and_no_library():
    code = (
        "import sys, threading; from webwatch.config.schema import Config; "
        "from webwatch.streams.runner import Streams; Streams(None).configure(Config()); "
        "print(threading.active_count(), 'aiohttp' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["1", "False"]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("timeline = 'hom'", '"home"'),
        ("rules = 'cats'", 'only for network = "x"'),
        ("[sites.s]\nurl = 'http://127.0.0.1/'", "also the name of a site"),
    ],
)
def test_settings_that_cannot_work_are_refused(keys, cause):
    with pytest.raises(ConfigError, match=cause):
        parse(f"[streams.s]\nnetwork = 'mastodon'\nurl = 'http://127.0.0.1'\n{keys}")
