import time
from datetime import datetime

import pytest

from tests.alerts.kit import Hook, change, found, rules
from webwatch.alerts.backlog import backlog
from webwatch.alerts.delivery import Courier, deliver
from webwatch.alerts.health import enqueue_health
from webwatch.alerts.rules import send_time
from webwatch.config.schema import Alert
from webwatch.model.changes import Edit
from webwatch.model.reading import Attachment
from webwatch.model.state import SiteState
from webwatch.store.bodies import pack_text

FILE = pack_text("반도체 분야를 모집합니다")
CHIPS = {"match": "반도체"}
PAGE = {"kind": "updated", "is_post": False}


@pytest.mark.parametrize(
    ("rule", "fields", "wanted"),
    [
        ({}, {}, True),
        ({}, {"kind": "baseline"}, False),
        ({}, {"kind": "removed"}, False),
        ({"removals": True}, {"kind": "removed"}, True),
        ({"sites": "other"}, {}, False),
        ({"subjects": "채용"}, {"subjects": ["입찰"]}, False),
        ({"subjects": "채용"}, {"subjects": ["입찰", "채용"]}, True),
        (CHIPS, {}, False),
        ({"match": "반도체 -site:gone"}, {}, False),
        (CHIPS, {"kind": "updated", "text": "반도체 공모", "edits": [Edit("3일", "5일")]}, True),
        (CHIPS, {"attachments": [Attachment(name="공고문.hwp", url="u", text=FILE.id)]}, True),
        (CHIPS, PAGE | {"title": "반도체", "text": "반도체", "edits": [Edit("3일", "5일")]}, False),
        (CHIPS, PAGE | {"edits": [Edit("반도체 접수중", "")]}, True),
        (CHIPS, {"text": "지원사업ㅋㅋ" * 2000 + " 🎉 반도체"}, True),
    ],
)
def test_a_rule_takes_only_what_it_asks_for(sqlite_store, rule, fields, wanted):
    sqlite_store.insert([FILE])
    found(sqlite_store, rules(mine=rule | {"to": "json://unused.invalid"}), change(1, **fields))
    assert bool(backlog(sqlite_store)) == wanted


def test_a_body_filled_in_later_alerts_only_the_rule_that_then_matches(store, servers):
    everything, chips = Hook(servers()), Hook(servers())
    config = rules(all={"to": everything.address}, chips=CHIPS | {"to": [chips.address, everything.address]})
    for text in ("", "반도체 분야", "반도체 분야"):
        found(store, config, change(1, text=text))
        deliver(store, config)
    assert (len(everything.messages), len(chips.messages)) == (1, 1)


def test_changes_are_held_while_a_query_is_malformed(store, server, caplog):
    hook = Hook(server)
    broken = rules(chips={"match": "(반도체 OR", "to": hook.address})
    found(store, broken, change(1, text="반도체"), change(2))
    deliver(store, broken)
    assert not hook.messages
    assert "[alerts.chips] match:" in caplog.text
    assert "held" in backlog(store)["chips"].error

    deliver(store, rules(chips=CHIPS | {"to": hook.address}))
    assert change(1).url in hook.text and change(2).url not in hook.text
    assert not backlog(store)


@pytest.mark.parametrize(
    ("wrong", "right", "said"),
    [
        ({"subjects": ["체용"]}, {"subjects": ["채용"]}, 'no subject "체용"'),
        ({"match": "subject:체용"}, {"match": "subject:채용"}, 'no subject "체용"'),
        ({"match": "site:baord subject:채용"}, {"match": "site:BOARD subject:채용"}, 'did you mean "board"?'),
    ],
)
def test_changes_are_held_while_a_name_is_misspelt(sqlite_store, server, caplog, wrong, right, said):
    hook = Hook(server)
    misspelt = rules(jobs=wrong | {"to": hook.address})
    found(sqlite_store, misspelt, change(1, subjects=["채용"]), change(2, subjects=["입찰"]))
    deliver(sqlite_store, misspelt)
    assert not hook.messages and said in caplog.text

    deliver(sqlite_store, rules(jobs=right | {"to": hook.address}))
    assert change(1).url in hook.text and change(2).url not in hook.text
    assert not backlog(sqlite_store)


@pytest.mark.parametrize(
    ("match", "wanted"),
    [
        ("인공지능, 반도체", [1, 2]),
        ("인공지능,반도체,", [1, 2]),
        ("인공지능, OR 반도체", [1, 2]),
        ('"반도체, 지원"', [2]),
        ("1,000명", [3]),
    ],
)
def test_a_comma_between_a_rule_s_words_means_either(sqlite_store, server, match, wanted):
    hook, texts = Hook(server), {1: "인공지능 1 과제", 2: "반도체, 지원", 3: "1,000명 모집"}
    config = rules(chips={"match": match, "to": hook.address})
    found(sqlite_store, config, *(change(number, text=text) for number, text in texts.items()))
    deliver(sqlite_store, config)
    assert [number for number in texts if change(number).url in hook.text] == wanted


def test_a_digest_carries_the_day_in_one_message(sqlite_store, server):
    hook = Hook(server)
    config = rules(
        daily={"to": hook.address, "digest": time.strftime("%H:%M", time.gmtime()), "timezone": "UTC"}
    )
    for number in range(3):
        found(sqlite_store, config, change(number))
        deliver(sqlite_store, config)
    assert not hook.messages

    tomorrow = Courier(sqlite_store, lambda: time.time() + 86400)
    tomorrow.dispatch(config)
    tomorrow.finish(10, 0)
    assert len(hook.messages) == 1 and hook.text.count("view.do") == 3


@pytest.mark.parametrize(
    ("zone", "now", "sent"),
    [
        ("Asia/Seoul", "2026-03-02T08:59+09:00", "2026-03-02T09:00+09:00"),
        ("Asia/Seoul", "2026-03-02T09:01+09:00", "2026-03-03T09:00+09:00"),
        ("America/New_York", "2026-03-07T10:00-05:00", "2026-03-08T09:00-04:00"),
    ],
)
def test_a_digest_goes_at_its_hour_in_its_zone(zone, now, sent):
    due = send_time(Alert(digest="09:00", timezone=zone), datetime.fromisoformat(now).timestamp())
    assert due == datetime.fromisoformat(sent).timestamp()


def test_a_rule_that_sends_at_once_beats_a_digest_on_the_same_channel(sqlite_store, server):
    hook = Hook(server)
    config = rules(now={"to": hook.address}, daily={"to": hook.address, "digest": "09:00"})
    found(sqlite_store, config, change(1))
    deliver(sqlite_store, config)
    assert len(hook.messages) == 1 and not backlog(sqlite_store)


def test_each_outage_raises_one_alert_and_one_on_recovery(store, servers):
    hook, deaf = Hook(servers()), Hook(servers())
    config = rules(
        mine={"to": hook.address},
        quiet={"to": deaf.address, "health": False},
        elsewhere={"to": deaf.address, "sites": "other"},
    )
    counts = []
    for failures in (1, 0, 1, 2, 3, 3, 4, 0, 0, 3):
        state = SiteState(
            id="board", failures=failures, error="table.list tr matches nothing" * bool(failures)
        )
        enqueue_health(store, config, [state])
        deliver(store, config)
        counts.append(len(hook.messages))
    assert counts == [0, 0, 0, 0, 1, 1, 1, 2, 2, 3]
    broken, recovered, _ = (message["message"] for message in hook.messages)
    assert (
        "watch is broken" in broken and "table.list tr" in broken and "https://board.example/list" in broken
    )
    assert "Recovered" in recovered and not deaf.messages
