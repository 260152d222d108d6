import random

from webwatch.changes.rows import board_key, recognise, slid_in
from webwatch.model.reading import Link, Row


def rows(numbers, dates=None):
    urls = [f"http://example.org/view?id={n}" for n in numbers]
    return [
        Row(title="공고", url=url, link=Link(url), published=dates and dates[n]) for n, url in enumerate(urls)
    ]


def test_only_a_row_past_the_oldest_known_one_slid_in():
    assert slid_in(rows([10, 8, 7, 6]), {1, 2}, paged=False) == {3}


def test_a_list_that_grows_at_the_bottom_has_none():
    assert slid_in(rows([7, 8, 9]), {0, 1}, paged=True) == set()


def test_a_fresh_row_at_the_bottom_of_a_front_is_news():
    dates = ["2026-03-05", "2026-03-04", "2026-03-03", "2026-03-02", "2026-03-06"]
    assert slid_in(rows([5, 4, 3, 2, 1], dates), {0, 1, 2, 3}, paged=False) == set()


def test_whatever_is_posted_and_deleted_no_new_post_is_taken_for_an_old_one():
    draw = random.Random(1)
    for _ in range(500):
        known = set(range(21, 31))
        board = [n for n in range(1, 31 + draw.randint(0, 8)) if draw.random() > 0.3]
        shown = sorted(board, reverse=True)[:10]
        anchors = {n for n, number in enumerate(shown) if number in known}
        slid = {shown[n] for n in slid_in(rows(shown), anchors, paged=True)}
        assert slid == {number for number in shown if number < 21 and anchors}


def test_all_pages_of_a_list_have_one_key_and_other_lists_another():
    same = ["list?bbs=3", "list?pageIndex=2&bbs=3&word=", "list?bbs=3&article.offset=10"]
    assert len({board_key(f"http://example.org/{target}") for target in same}) == 1
    others = ["list?bbs=3", "list?bbs=4", "list?page=notice", "list?page=jobs", "?page_id=7", "?page_id=8"]
    assert len({board_key(f"http://example.org/{target}") for target in others}) == len(others)


def test_posts_are_recognised_when_their_addresses_are_positions():
    def shown(titles):
        return [Row(title=title, url=f"http://example.org/view?n={n}") for n, title in enumerate(titles)]

    known = dict(zip("012", shown(["셋째", "둘째", "첫째"]), strict=True))
    new, *others = recognise(shown(["넷째", "셋째", "둘째"]), list("012"), known, list("012"))
    assert new not in known and others == ["0", "1"]
