import random

from webwatch.config.schema import Language
from webwatch.language.document import Document
from webwatch.language.keywords import candidates
from webwatch.language.sentences import sentences
from webwatch.language.summaries import MAX_LENGTH, summary

TITLE = "해양 로봇 실증 기업 모집"
OPENING = "해양 로봇을 바다에서 실증할 기업을 모집합니다."


def read(body, title=TITLE, **options):
    return Document(title, body, Language(), **options)


def split(body):
    return [sentence.text for sentence in sentences(read(body))]


def test_prose_gives_the_sentences_that_the_rest_echoes():
    core = [OPENING, "선정된 기업은 해양 로봇 실증 비용을 받는다.", "실증 해역은 로봇 기업마다 따로 정한다."]
    body = " ".join(["어제는 비가 많이 내렸다.", *core, "점심은 각자 준비한다.", "많은 참여 바랍니다."])
    assert set(summary(read(body))) == set(core)


def test_an_outline_gives_its_purpose_deadline_and_audience():
    body = f"""{OPENING}
    1. 개요
    ㅇ (지원대상) 창업 7년 이내 중소기업
    ㅇ 신청방법: 전자우편
    가. 접수기간: 2026. 3. 2.(월) ~ 3. 20.(금)
    나. 공고기간: 2026. 3. 1. ~ 3. 20.
    ※ 문의: 051-000-0000"""
    assert set(summary(read(body))) == {
        OPENING,
        "(지원대상) 창업 7년 이내 중소기업",
        "접수기간: 2026. 3. 2.(월) ~ 3. 20.(금)",
    }


def test_a_table_gives_each_label_with_its_value():
    body = "구분\n접수 기간\n2026.03.02 ~ 2026.03.20\n지원 대상\n부산 소재 중소기업\n담당\n산업팀"
    assert summary(read(body)) == ["접수 기간: 2026.03.02 ~ 2026.03.20", "지원 대상: 부산 소재 중소기업"]


def test_a_sentence_wrapped_by_hand_is_whole():
    assert split("바다에서 쓰는 로봇을 만드는 기업을\n다음과 같이 모집합니다.") == [
        "바다에서 쓰는 로봇을 만드는 기업을 다음과 같이 모집합니다."
    ]


def test_dates_numbers_and_abbreviations_end_no_sentence():
    first, second = "Dr. Kim paid $3.5 million in the U.S. last year.", "행사는 2026. 3. 2. 열린다."
    assert split(f"{first} It grew.\n{second} 끝이다.") == [first, "It grew.", second, "끝이다."]


def test_an_edited_page_is_summarised_by_what_changed():
    assert summary(read(f"{OPENING}\n주차장 폐쇄", changed="주차장 폐쇄")) == ["주차장 폐쇄"]


def test_a_repeated_sentence_or_the_title_is_no_summary():
    assert summary(read(f"{TITLE}\n{OPENING}\n{OPENING}")) == [OPENING]


def test_any_jumble_gives_at_most_three_bounded_sentences():
    pieces = [
        "접수기간",
        ":",
        "\n",
        " ",
        "1.",
        "다.",
        "□ ",
        "(",
        ")",
        "로봇",
        "을",
        "A",
        "3월",
        "🎉",
        "가" * 500,
    ]
    draw = random.Random(2)
    for length in range(150):
        title, body, changed = ("".join(draw.choices(pieces, k=k)) for k in (3, length, length % 3))
        document = read(body, title, changed=changed)
        found = summary(document)
        assert len(found) <= 3
        assert all(0 < len(sentence) <= MAX_LENGTH for sentence in found)
        assert all(term.word in document.text for term in candidates(document).values())
