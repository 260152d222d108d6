import random
from datetime import UTC, date, datetime, timedelta

import pytest

from webwatch.pages.dates import find_date, find_dates

NOW = datetime(2026, 3, 2, 3, 0, tzinfo=UTC)  # noon in Seoul


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2025-06-18", "2025-06-18"),
        ("작성일 :\n 2025.06.18", "2025-06-18"),
        ("등록일2025. 6. 8.(일)", "2025-06-08"),
        ("25.06.02", "2025-06-02"),
        ("20250602", "2025-06-02"),
        ("20250602083000", "2025-06-02T08:30:00+09:00"),
        ("작성자 관리자 등록일 20250602 조회 3", "2025-06-02"),
        ("총무과 | 02.27 | 조회 3", "2026-02-27"),
        ("09-29", "2025-09-29"),
        ("등록일 03.01", "2026-03-01"),
        ("2월 3일", "2026-02-03"),
        ("11.12 08:55", "2025-11-12T08:55:00+09:00"),
        ("08:55", "2026-03-02T08:55:00+09:00"),
        ("23:55", "2026-03-01T23:55:00+09:00"),
        ("19-09-28 23:42", "2019-09-28T23:42:00+09:00"),
        ("2025-06-13 09:27:31", "2025-06-13T09:27:31+09:00"),
        ("2025-06-13 09:00-12:00", "2025-06-13T09:00:00+09:00"),
        ("2025년 05월 30일 15시 25분", "2025-05-30T15:25:00+09:00"),
        ("2022.09.14. 오후 4:04", "2022-09-14T16:04:00+09:00"),
        ("2022.09.14(수) 오전 12:04", "2022-09-14T00:04:00+09:00"),
        ("Wed, August 21, 2019", "2019-08-21"),
        ("Sept. 3rd, 2019 at 4:05 p.m.", "2019-09-03T16:05:00+09:00"),
        ("8/21/2019", "2019-08-21"),
        ("03.02.2022", "2022-02-03"),
        ("2026.03.02 08:30", "2026-03-02T08:30:00+09:00"),
        ("Mon, 02 Mar 2026 08:30:00 KST", "2026-03-02T08:30:00+09:00"),
        ("Sun, 01 Mar 26 18:30:00 -0500", "2026-03-02T08:30:00+09:00"),
        ("2026-03-01T23:30:00.123Z", "2026-03-02T08:30:00+09:00"),
        ("2026-03-01T18:30-05:00", "2026-03-02T08:30:00+09:00"),
        ("3분 전", "2026-03-02T11:57:00+09:00"),
        ("an hour ago", "2026-03-02T11:00:00+09:00"),
        ("2일전", "2026-02-28"),
        ("어제 18:10", "2026-03-01T18:10:00+09:00"),
        ("방금 전", "2026-03-02T12:00:00+09:00"),
    ],
)
def test_reads_dates_as_sites_write_them(text, expected):
    assert find_date(text, NOW, "Asia/Seoul") == expected


@pytest.mark.parametrize(
    "text",
    ["", "02-123-4567", "10.10.10.10", "2025-13-40", "금리 3.5 인상", "오늘의 날씨", "제2025-12호", "v1.2.3",
     "1,234", "3일 전국 대회", "운영 09:00 부터", "2개월 전", "May 5 people come", "접수번호 20250602"],
)  # fmt: skip
def test_other_numbers_are_not_dates(text):
    assert find_date(text, NOW, "Asia/Seoul") is None


def test_a_time_without_a_zone_is_in_the_zone_of_the_site():
    assert find_date("2026-07-01 08:30", NOW, "Europe/Berlin") == "2026-07-01T08:30:00+02:00"


@pytest.mark.parametrize("between", [" ~ ", "~", " - ", " 09:00 ~ "])
def test_the_ends_of_a_period_are_marked(between):
    found = find_dates(f"접수 2026.01.05{between}2026.02.05 등록 2026.01.02", NOW, "Asia/Seoul")
    assert [each.period for each in found] == [True, True, False]


def test_any_day_survives_any_spelling():
    chance = random.Random(1)
    for _ in range(300):
        day = date(2001, 1, 1) + timedelta(chance.randrange(9000))
        spelling = chance.choice(["%Y/%m/%d", "%y.%m.%d", "%Y년 %m월 %d일", "%B %d, %Y", "%d %b %Y"])
        assert find_date(f"조회 12 | {day:{spelling}} | 34", NOW, "UTC") == day.isoformat()
