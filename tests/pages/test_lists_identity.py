import random

import pytest

from webwatch.model.reading import Link, Row
from webwatch.pages.lists.identity import keys

HOME = "http://example.org/"


def row(address="", title="", body=None, **fields):
    link = Link(HOME + address, body) if address else None
    return Row(title=title or f"{address}{body}{fields}", url=HOME + address, link=link, **fields)


def history(*checks):
    known, seen = frozenset(), []
    for rows in checks:
        found, known = keys(rows, known)
        seen.append(found)
    return seen


def test_a_post_survives_a_new_title_and_a_namesake():
    before, after = history(
        [row("view?id=7&page=1", "채용 공고")],
        [row("view?id=8&page=2", "채용 공고"), row("view?id=7&page=2", "[마감] 채용 공고")],
    )
    assert after[1] == before[0] != after[0]


FORMS = [
    lambda id, n, state: row(f"v.do;jsessionid=A{state}.was_1?id={id}&PHPSESSID={state}", f"글 {id}"),
    lambda id, n, state: row(f"v?no={id}&startDate=2026-01-0{state}&searchWord={state}", f"글 {id}"),
    lambda id, n, state: row(f"v?id=notice&no={id}&rnum={n + 1}&pageIndex={state}", f"글 {id}"),
    lambda id, n, state: row(f"board.php?bo_table=a&wr_id={id}&odd={state}", f"글 {id}"),
    lambda id, n, state: row(f"v?boardSeq=882&seq={id}&menuNo=2{state}", f"글 {id}"),
    lambda id, n, state: row(f"v?x={id}&page={state}", f"글 {id}"),
    lambda id, n, state: row(f"?p={id}", f"글 {id} {state}"),
    lambda id, n, state: row(f"b.php?{id}", f"글 {id} {state}"),
    lambda id, n, state: row(f"bbs/775/{id}/view.do?page={state}", f"글 {id}"),
    lambda id, n, state: row(f"app#/notice/{id}?page={state}", f"글 {id}"),
    lambda id, n, state: row(f"news/words-of-the-{'abcd'[state]}-title-700{id}.html", f"글 {id} {state}"),
    lambda id, n, state: row("view.do", f"글 {id}", f"_csrf={state}&bbsId=B1&nttId={id}&rnum={n + 1}"),
    lambda id, n, state: row("", f"글 {id} {state}", token=f"BBS_0001,{id},{state}"),
    lambda id, n, state: row("", f"글 {id} {state}", token=f"X{id:x}"),
    lambda id, n, state: row("", f"글 {id}", token=f"{id},{n + 1}"),
    lambda id, n, state: row("", f"글 {id}", published="2026-03-01"),
    lambda id, n, state: row(f"post/{id}", f"글 {id}", token="0"),
    lambda id, n, state: row(f"post/{id}", f"글 {id} {state}", token=f"a-{id}-{state}"),
]


@pytest.mark.parametrize("form", FORMS)
def test_each_post_has_one_key_whatever_rows_and_list_state_surround_it(form):
    chance = random.Random(3)
    for _ in range(30):
        ids = chance.sample(range(100, 999), 12)
        checks = [ids[start : start + chance.choice([1, 2, 5])] for start in chance.choices(range(8), k=4)]
        found = history(*([form(id, n, state) for n, id in enumerate(c)] for state, c in enumerate(checks)))
        pairs = {
            pair
            for check, names in zip(checks, found, strict=True)
            for pair in zip(check, names, strict=True)
        }
        assert len(pairs) == len({id for id, _ in pairs}) == len({key for _, key in pairs})


@pytest.mark.parametrize("tokens", [("X9", "B2", "C1"), ("", "", "")])
def test_rows_that_share_an_address_differ(tokens):
    rows = [row("view.do?menu=1", f"글 {n}", token=token) for n, token in enumerate(tokens)]
    before, after = history(rows[1:], rows)
    assert after[1:] == before and len(set(after)) == 3


def test_an_argument_that_counts_rows_is_not_an_id():
    before, after = history(
        *([row("", title, token=str(n)) for n, title in enumerate(t)] for t in ("bcd", "abc"))
    )
    assert after[1:] == before[:2] and after[0] not in before


def test_a_link_and_a_form_for_the_same_post_agree():
    before, after = history(
        [row(f"view.do?id={id}") for id in (5, 9)],
        [row("view.do", body=f"id={id}&pageIndex=1", token=str(id)) for id in (5, 9)],
    )
    assert before == after


def test_the_same_number_on_two_boards_is_two_posts():
    before, after = history(
        [row("board.php?bo_table=a&wr_id=5"), row("board.php?bo_table=a&wr_id=4")],
        [row("board.php?bo_table=b&wr_id=5"), row("board.php?bo_table=a&wr_id=5")],
    )
    assert after[1] == before[0] != after[0]


def test_a_status_in_the_link_is_not_part_of_the_key():
    before, after = history(
        *([row(f"v?id=8&step={step}", "가"), row("v?id=3&step=end", "나")] for step in ("open", "end"))
    )
    assert before == after


def test_a_pinned_copy_has_the_key_of_its_post():
    rows = [row("v?id=3&notice=Y", "[공지] 가", pinned=True), row("v?id=8", "나"), row("v?id=3", "가")]
    (found,) = history(rows)
    assert found[0] == found[2] != found[1]
