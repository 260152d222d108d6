import pytest

from webwatch.changes.due import DAY, MONTH, next_check
from webwatch.model.reading import Row
from webwatch.model.state import PageState

NOW = 1_800_000_000.0


def post(published=None, **fields):
    row = Row(title="공고", url="", published=published)
    return PageState(id="p", site="s", role="post", link=None, url="", row=row, body="b", **fields)


@pytest.mark.parametrize("age", [0, 60, 3600, DAY])
def test_a_listed_post_is_due_when_the_wait_is_a_quarter_of_its_age(age):
    due = next_check(post(seen=NOW - 100 * DAY, changed=NOW - age), NOW, listed=True)
    assert due - NOW == pytest.approx((due - (NOW - age)) / 4)


def test_a_listed_post_waits_a_day_at_most():
    assert next_check(post(seen=NOW - 100 * DAY), NOW, listed=True) == NOW + DAY


def test_off_the_first_page_the_wait_follows_the_posting_date_between_a_day_and_a_month():
    waits = [
        next_check(post(day, seen=NOW), NOW, listed=False) - NOW
        for day in ("2027-01-15", "2026-12-16", "2001-01-01")
    ]
    assert waits[0] == DAY and 9 * DAY < waits[1] < 11 * DAY and waits[2] == MONTH
