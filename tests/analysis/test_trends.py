from datetime import datetime

import pytest

from webwatch.analysis.trends import MAX_WORDS, trends
from webwatch.model.base import WebwatchError, timestamp
from webwatch.model.social import SocialPost
from webwatch.search.index import forget_posts, index_changes, index_posts


def moment(day, hour=12):
    return datetime.fromisoformat(f"2026-03-{day:02}T{hour:02}:00+09:00").timestamp()


@pytest.fixture
def filled(store, change):
    changes = [
        change("수소 충전소", keywords=["수소", "충전소"], detected=timestamp(moment(day, hour)))
        for day, hour in ((1, 23), (2, 0), (2, 12))
    ]
    store.insert(changes)
    index_changes(store, changes)
    post = SocialPost(id="1", time=timestamp(moment(3)), content="수소를 싣는 선박", user="a", network="x")
    index_posts(store, [post])
    return store


def counts(store, *words, **options):
    found = trends(store, words, **{"until": moment(3), "days": 3} | options)
    return {line.word: line.counts for line in found.lines}


def test_words_are_counted_by_local_day_in_changes_and_posts(filled):
    assert counts(filled, "수소", '풍력"') == {"수소": [1, 2, 1], '풍력"': [0, 0, 0]}
    assert counts(filled, "수소", site="a") == {"수소": [1, 2, 0]}
    forget_posts(filled, ["1"])
    assert counts(filled, "수소") == {"수소": [1, 2, 0]}


def test_top_words_come_from_both(filled):
    assert counts(filled) == {"수소": [1, 2, 1], "충전소": [1, 2, 0], "선박": [0, 0, 1]}


def test_weeks_start_on_monday(filled):
    found = trends(filled, ["수소"], until=moment(3), days=3, by="week")
    assert (found.periods, found.lines[0].counts) == (["2026-02-23", "2026-03-02"], [1, 3])


def test_periods_beyond_the_limit_are_unknown_not_zero(filled):
    assert counts(filled, "수소", most=2) == {"수소": [None, None, 1]}


def test_too_many_words_are_refused(sqlite_store):
    with pytest.raises(WebwatchError, match=f"{MAX_WORDS} words"):
        counts(sqlite_store, *map(str, range(MAX_WORDS + 1)))
