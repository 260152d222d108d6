import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webwatch.config.schema import Site
from webwatch.model.changes import Change, Edit
from webwatch.model.schedule import Lease, Plan
from webwatch.model.state import SiteState
from webwatch.report.diff import MAX_WORDS, shortened, spans
from webwatch.report.health import GRACE, judge
from webwatch.report.spreadsheet import changes_csv

NOW = 1_800_000_000
SENTENCES = st.lists(
    st.sampled_from(["접수", "15명", "25명", "a", "a,", "1.5", "..", "公告"]), max_size=12
).map(" ".join)


def test_only_the_words_that_changed_are_marked():
    assert spans(Edit("모집 인원 15명 (신입)", "모집 인원 25명 (신입) 우대")) == [
        ("same", "모집 인원 "),
        ("removed", "15명"),
        ("added", "25명"),
        ("same", " (신입)"),
        ("added", " 우대"),
    ]


def test_a_change_of_spacing_alone_is_visible():
    assert {span.kind for span in spans(Edit("公告 日期", "公告日期"))} == {"same", "removed"}


@settings(max_examples=200, derandomize=True, deadline=None)
@given(SENTENCES, SENTENCES)
def test_spans_spell_both_versions(before, after):
    found = spans(Edit(before, after))
    assert "".join(span.text for span in found if span.kind != "added") == before
    assert "".join(span.text for span in found if span.kind != "removed") == after


def test_a_long_edit_is_shortened_around_its_change():
    long = "word " * 100
    short = shortened(spans(Edit(f"{long}old {long}", f"{long}new {long}")), context=12)
    assert [span.text for span in short] == ["… word word ", "old", "new", " word word …"]
    assert [span.kind for span in spans(Edit("a " * MAX_WORDS + "b", "a"))] == ["removed", "added"]


def test_csv_opens_in_excel_with_no_live_formula():
    change = Change(
        id="1",
        site="공고",
        page="p",
        url="https://example.org/",
        title=' =HYPERLINK("x")',
        kind="updated",
        detected="2026-03-01T23:30:00.000+00:00",
        edits=[Edit("-1", "@SUM(A1)"), Edit("", "둘째, 줄")],
        text="😀" * 40_000,
    )
    data = b"".join(changes_csv([change], "Asia/Seoul"))
    assert data.startswith(b"\xef\xbb\xbf")
    (row,) = csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    assert (row["site"], row["detected"]) == ("공고", "2026-03-02 08:30:00")
    assert (row["title"], row["removed"]) == ('\' =HYPERLINK("x")', "'-1")
    assert row["added"] == "'@SUM(A1)\n둘째, 줄"
    assert len(row["text"].encode("utf-16-le")) // 2 < 32_767


LATE = NOW - GRACE - 1
EARLIER = {"checked": LATE - 60}


@pytest.mark.parametrize(
    ("state", "plan", "deadline", "health", "next_check"),
    [
        (None, None, None, "waiting", None),
        (None, {}, None, "waiting", NOW),
        (EARLIER, None, None, "ok", None),
        (EARLIER, {"due": NOW + 60}, None, "ok", NOW + 60),
        (EARLIER | {"failures": 2, "error": "503"}, {"due": NOW + 60}, None, "failing", NOW + 60),
        (EARLIER | {"failures": 2}, {"paused": True}, None, "paused", None),
        (EARLIER, {"due": LATE}, None, "overdue", LATE),
        (EARLIER, {"due": LATE}, NOW + 60, "ok", LATE),
        (EARLIER, {"due": LATE}, NOW - 1, "overdue", LATE),
        (EARLIER, {"due": NOW + 60, "misses": 1, "started": LATE}, None, "overdue", NOW + 60),
        ({"succeeded": NOW - 5, "checked": NOW - 5}, {"due": NOW + 60, "misses": 1}, None, "ok", NOW + 60),
        ({"checked": NOW - 5}, {"due": LATE}, None, "ok", None),
    ],
)
def test_health(state, plan, deadline, health, next_check):
    found = judge(
        Site(name="a"),
        state and SiteState(id="a", **state),
        None if plan is None else Plan(id="a", **plan),
        deadline and Lease(id="l", owner="o", until=NOW, node="n", started=LATE, deadline=deadline, sites={}),
        NOW,
    )
    assert (found.health, found.next_check) == (health, next_check)
