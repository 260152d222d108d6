import random

import pytest

from webwatch.analysis import analyst as module
from webwatch.analysis import collection, lessons
from webwatch.analysis.analyst import Analyst
from webwatch.config.schema import Config, Site, Subject
from webwatch.language import morphemes
from webwatch.model.changes import Change, Edit
from webwatch.model.reading import Attachment, Source
from webwatch.search.find import search
from webwatch.search.index import index_changes
from webwatch.store import bodies


def collect(store, changes, config=None):
    analyst = Analyst(store, config or Config())
    analyst.analyse(changes)
    store.insert(changes)
    analyst.remember(changes)
    return changes[-1]


def test_keywords_are_ranked_against_what_was_collected(store, change):
    assert collect(store, [change("부산광역시 수소")]).keywords[0] == "부산광역시"
    collect(store, [change("부산광역시 소식") for _ in range(60)])
    assert collect(store, [change("부산광역시 수소")]).keywords[0] == "수소"


def test_a_page_that_keeps_changing_is_counted_once(sqlite_store, change):
    collect(sqlite_store, [change("수소", page="p"), change("수소", page="p", kind="updated")])
    assert collection.uses(sqlite_store, ["수소"]) == {"수소": 1}


def test_a_post_with_only_attachments_is_read_from_its_notice(sqlite_store, change):
    notice = bodies.pack_text("해양 로봇 기업을 찾습니다.\n접수기간: 3월 20일까지\n" + "로봇 " * 400)
    form = bodies.pack_text("주민등록번호 주민등록번호")
    sqlite_store.insert([notice, form])
    files = [
        Attachment(name="신청서.hwp", url="", text=form.id),
        Attachment(name="공고.hwp", url="", text=notice.id),
    ]
    post = collect(sqlite_store, [change("알림", "붙임 참조", attachments=files)])
    assert "해양" in post.keywords
    assert "주민등록번호" not in post.keywords
    assert post.summary[0] == "접수기간: 3월 20일까지"


def test_an_edit_has_its_signals_before_and_after(store, change):
    config = Config(sites={"a": Site(name="a", keywords=("로봇",))})
    old, new = (bodies.pack(Source("http://a.test/", b"<a href=x>x</a>" * n)) for n in (1, 3))
    store.insert([old, new])
    collect(store, [change("연구소", "학교", page="p", body=old.id, is_post=False)], config)
    fields = {"page": "p", "kind": "updated", "is_post": False, "edits": [Edit(after="로봇을 본다")]}
    edit = collect(store, [change("연구소", "학교\n로봇을 본다", body=new.id, **fields)], config)
    expected = {"length": (2, 9), "nouns": (1, 2), "particles": (0, 1), "links": (1, 3)}
    assert edit.signals == expected | {"keyword:로봇": (0, 1)}
    assert (edit.keywords[0], edit.summary) == ("로봇", ["로봇을 본다"])


def test_odd_text_is_analysed(sqlite_store, change):
    odd = [change("", text) for text in ("지원사업ㅋㅋ" * 2000, "", "\x00\ud800", "가" * 10**6, "모집 🎉")]
    Analyst(sqlite_store, Config()).analyse(odd)
    assert (odd[0].subjects, odd[-1].keywords) == (["지원사업"], ["모집"])


def test_one_failure_spares_the_rest(sqlite_store, change, monkeypatch, caplog):
    summary = module.summary
    monkeypatch.setattr(module, "summary", lambda document: summary(document) if document.title else 1 / 0)
    changes = [change(""), change("수소")]
    Analyst(sqlite_store, Config()).analyse(changes)
    assert changes[1].keywords == ["수소"]
    assert changes[0].url in caplog.text


def test_categories_map_onto_subjects(sqlite_store, change):
    config = Config(sites={"a": Site(name="a", categories={"인재 마당": "채용"})})
    changes = [
        change("알림", category="인재마당"),
        change("알림", category="입찰정보"),
        change("알림", category="일반"),
    ]
    collect(sqlite_store, changes, config)
    assert [each.subjects for each in changes] == [["채용"], ["입찰"], []]


def test_the_users_subjects_replace_the_built_in_ones_and_grow_by_themselves(store, change):
    assert collect(store, [change("직원 채용")]).subjects == ["채용"]
    config = Config(subjects={"바다": Subject(words=("선박",))})
    assert collect(store, [change("직원 채용")], config).subjects == []
    assert collect(store, [change("항만 부두 화물")], config).subjects == []
    draw = random.Random(0)
    topics = ["선박 항만 해운 부두 화물", "야구 투수 타자 홈런 구장", "김치 찌개 된장 국수 만두"] * 60
    collect(store, [change(" ".join(draw.sample(topic.split(), 3))) for topic in topics], config)
    assert collect(store, [change("항만 부두 화물")], config).subjects == ["바다"]


def test_a_correction_is_stored_searchable_and_learnt(store, change):
    wrong = collect(store, [change("청년 채용 한마당")])
    index_changes(store, [wrong])
    lessons.correct(store, Config(), wrong.id, ["행사"])
    assert store.get(Change, [wrong.id])[wrong.id].subjects == ["행사"]
    assert len(search(store, "subject:행사").hits) == 1
    assert collect(store, [change("2차 청년 채용 한마당")]).subjects[0] == "행사"
    with pytest.raises(lessons.LessonError, match="no change"):
        lessons.correct(store, Config(), "absent", [])


def test_the_index_reuses_the_cuts_that_keywords_were_made_from(sqlite_store, change, monkeypatch):
    posted = collect(sqlite_store, [change("수산연구원 채용", "양식기술을 연구합니다.\n문의 a@example.org")])
    monkeypatch.setattr(morphemes._tagger(), "parse", None)
    index_changes(sqlite_store, [posted])
    assert len(search(sqlite_store, "연구원 기술").hits) == 1
    assert not search(sqlite_store, "산연").hits
