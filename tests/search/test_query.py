import contextlib
import pickle
import random
import time
import unicodedata

import pytest

from tests.search.samples import DAY, MARCH, found, post
from webwatch.search import marks
from webwatch.search.index import index_posts
from webwatch.search.query import MAX_QUERY_CHARACTERS, QueryError, parse

FOUND = [
    ("인공지능", "인공 지능 연구"),
    ("인공지능", "인공지능을 배운다"),
    ("인공지능", "첨단 인공\n지능"),
    ('"인공 지능"', "인공지능을 배운다"),
    ("인공지능", unicodedata.normalize("NFD", "인공지능")),
    ("연구개발", "연구·개발 과제"),
    ("연구개발", "연구ㆍ개발 과제"),
    ("사업", "연구개발사업을 재공고합니다"),
    ("공고", "연구개발사업을 재공고합니다"),
    ("대학", "서울대학교 입학"),
    ("모집", "연구원 재모집 공고"),
    ("개발", "해양수산인재개발원 채용"),
    ("인재", "국토교통인재개발원"),
    ("에너지", "경제에너지과"),
    ("연구단", "융합연구단"),
    ("채용", "채 용 공 고"),
    ("서울시", "서울 시는 밝혔다"),
    ("꽃", "봄에 꽃을 심는다"),
    ("반도체", "AI반도체 육성"),
    ("ai", "생성형ＡＩ를"),
    ("policies", "A new Policy."),
    ("die", "dying"),
    ("C++", "C++를 쓰는 개발자"),
    ("c#", "C#, Java"),
    ("3.11", "Python 3.11에서"),
    ("3.11", "2026. 3. 11. 마감"),
    ("GPT-4", "gpt4 출시"),
    ("R&D", "국가R&D사업"),
    ("제3회", "제 3 회 박람회"),
    ("1,000만", "상금 1,000만 원"),
    ("学", "大学院"),
    ("москва", "МОСКВА"),
    ("istanbul", "İstanbul"),
    ('"open call"', "Open calls for 2026"),
    ("“채용 공고”", "직원 채용 공고"),
    ("[공고] 모집(2차) - 서울", "서울 2차 모집 공고"),
    ("모집", "모집 🎉"),
    ("마감 12:00", "12:00 마감"),
    ("채용 입찰 OR 행사", "행사 안내"),
    ("채용 or 행사", "행사 안내"),
    ("채용|행사", "행사 안내"),
    ("\ufeff행사\u3000AND\r\n안내", "행사 안내"),
    ("NOT 채용", "행사 안내"),
    ("NOT NOT 행사", "행사 안내"),
    ("android order notice", "notice: order an android"),
    ('"or"', "this or that"),
]
NOT_FOUND = [
    ("대학", "현대학문의 흐름"),
    ("대학", "20대 학생 모임"),
    ("대학생", "20대 학생 모임"),
    ("인생", "감동적인생각들이다"),
    ("인사", "민간인사찰비리를"),
    ("개발", "학생인 재개 발표자"),
    ("대전", "새 휴대전화 출시"),
    ("연구", "금연구역 안내"),
    ("행사", "여행사를 찾는다"),
    ("한국", "어느 한 국가에서"),
    ("정보화", "정보 화면"),
    ("이란", "사랑이란 무엇인가"),
    ("서울대학", "여기는 서울. 대학은 멀다"),
    ("차", "의견의 차이가 크다"),
    ("ai", "he said aid"),
    ("policy", "police"),
    ("C++", "C and C#"),
    ("C", "C++"),
    ("3.11", "3.110 13.11 3 11 311"),
    ("1차", "11차"),
    ('"채용 공고"', "공고 및 채용"),
    ("채용 (입찰 OR 행사)", "행사 안내"),
    ("행사 -안내", "행사 안내"),
    ("행사 NOT (채용 OR 안내)", "행사 안내"),
    ("모집", ""),
]


@pytest.mark.parametrize(("query", "text"), FOUND + NOT_FOUND)
def test_a_query_matches_whole_words_however_they_are_spaced(query, text):
    assert parse(query).matches(text) == ((query, text) in FOUND)


def test_the_index_agrees_on_all_of_these(store):
    cases = FOUND + NOT_FOUND
    index_posts(store, [post(str(n), text) for n, (_, text) in enumerate(cases)])
    assert [case for n, case in enumerate(cases) if str(n) in found(store, case[0])] == FOUND


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("site:GRANTS", True),
        ("Site: grants", True),
        ("site:grant", False),
        ("-site:grants", False),
        ('subject:"지원 사업"', True),
        ("subject:채용", False),
        ("author:@Kim", True),
        ("date:2026-03-02", True),
        ("date:2026.3.2.", True),
        ("date:20260301", False),
        ("date:2026/03 date:2026", True),
        ("date:2026-02 OR date:2025", False),
        ("since:2026-03-02 until:2026-03-02", True),
        ("after:2026-03-02 OR before:2026-03-02", False),
    ],
)
def test_filters_take_days_in_the_owners_zone(query, expected):
    facts = {"site": "grants", "subjects": ["행사", "지원 사업"], "author": "kim", "time": MARCH + DAY - 60}
    assert parse(query).matches("", **facts) == expected
    assert parse("date:2026-03-01", "UTC").matches("", **facts)


@pytest.mark.parametrize(
    ("query", "position", "reason"),
    [
        ('채용 "공고', 3, "quotation mark is never closed"),
        ("채용 (공고 OR 입찰", 3, "never closed"),
        ("채용) 공고", 2, 'has no "("'),
        ("채용 OR", 3, 'must follow "OR"'),
        ("채용 AND OR 공고", 3, 'must follow "AND"'),
        ("OR 채용", 0, 'must come before "OR"'),
        ("채용 ()", 3, 'must follow "("'),
        ("채용 site:", 3, "needs a value"),
        ("채용 since:2026-02-30", 3, "Write this date as"),
        ("채용 until:9999", 3, "Write this date as"),
        ('채용 "!"', 3, "no word or number"),
        ("(" * 900 + "a" + ")" * 900, 10, "limit of 10"),
        (" 🎉 ", 0, "no word or number"),
        ("가" * (MAX_QUERY_CHARACTERS + 1), 0, "limit is 2,000"),
    ],
)
def test_a_malformed_query_is_told_where_and_why(query, position, reason):
    with pytest.raises(QueryError) as caught:
        parse(query)
    assert caught.value.position == position
    assert reason in str(pickle.loads(pickle.dumps(caught.value)))


def test_the_caret_stands_under_the_place_among_wide_letters():
    with pytest.raises(QueryError) as caught:
        parse("채용\x1b (공고")
    assert str(caught.value).splitlines()[1:] == ["  채용  (공고", "        ^"]


def test_any_text_is_a_query_that_the_store_can_run_or_a_query_error(store):
    index_posts(store, [post("a", "가나 c++ 3.11 a")])
    pieces = [*'()"“-|:*^\\{}[].+#_ \0\ud800ㅋ가나a1²İ٣学', " OR ", " NOT ", "site:", "date:", "2026", "c++"]
    rng, ran = random.Random(1), 0
    for _ in range(1500):
        query = "".join(rng.choices(pieces, k=rng.randint(1, 7)))
        with contextlib.suppress(QueryError):
            facts = {"author": "reader", "time": MARCH}
            assert bool(found(store, query)) == parse(query).matches("가나 c++ 3.11 a", **facts), query
            ran += 1
    assert ran > 400


def test_the_longest_and_deepest_queries_run(store):
    index_posts(store, [post("a", "가나 w7")])
    assert found(store, " OR ".join(f"w{n}" for n in range(250))) == ["a"]
    assert found(store, "(다라 OR 가나 " * 10 + "w7" + ")" * 10) == ["a"]
    assert found(store, "".join(chr(ord("가") + n) for n in range(MAX_QUERY_CHARACTERS))) == []


def test_long_unspaced_text_takes_bounded_time(sqlite_store):
    began = time.process_time()
    index_posts(sqlite_store, [post("a", "지원사업ㅋㅋ" * 2000), post("b", "지원사업" * 5000)])
    assert sorted(found(sqlite_store, "사업")) == ["a", "b"]
    assert time.process_time() - began < 10


def test_plain_text_still_matches_if_the_analyser_fails(sqlite_store, monkeypatch):
    monkeypatch.setattr(marks, "mecab_lines", lambda text: 1 / 0)
    index_posts(sqlite_store, [post("a", "연구개발사업을 꽃과")])
    assert parse("사업 꽃").matches("연구개발사업을 꽃과")
    assert found(sqlite_store, "사업 꽃") == ["a"]
