import pytest

from webwatch.config.schema import Language
from webwatch.language.document import Document
from webwatch.language.keywords import candidates, keywords
from webwatch.language.signals import signals


def found(title, body="", uses=None, texts=0, changed="", **language):
    document = Document(title, body, Language(**language), changed=changed)
    return keywords(candidates(document), uses or {}, texts)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("서울대학교가 인공지능을 활용한다", {"서울대학교", "인공지능"}),
        ("AI와 R&D, C++, 5G, GPT-4", {"AI", "R&D", "C++", "5G", "GPT-4"}),
        ("AI반도체 100kg", {"AI", "반도체"}),
        ("소상공인 크라우드 2차공고", {"소상공인", "크라우드"}),
        ("코로나19 백신 https://example.org/vaccine help@example.org", {"코로나19", "백신"}),
        ("IT is what it is", {"IT"}),
        ("모집 🎉", {"모집"}),
        ("", set()),
    ],
)
def test_terms_are_whole_words_without_their_grammar(text, expected):
    assert set(found(text)) == expected


def test_english_forms_are_one_keyword_shown_as_a_real_word():
    assert found("", "Policies matter. The policy and its policy.")[0] == "policy"


def test_words_that_keep_together_are_one_keyword():
    assert found("Machine learning", "A course on machine learning.")[0] == "Machine learning"


def test_a_title_repeated_in_the_body_joins_no_words():
    assert set(found("부산 국제 엑스포", "부산 국제 엑스포를 다음과 같이 알립니다.")) == {
        "부산",
        "국제",
        "엑스포",
    }


def test_the_words_of_every_notice_give_way_with_nothing_collected():
    assert found("해양 로봇 모집공고 안내", "공고 안내 신청 공고 안내 접수기간") == ["해양", "로봇"]


def test_what_most_collected_texts_use_ranks_lower():
    assert found("부산광역시 수소")[0] == "부산광역시"
    assert found("부산광역시 수소", uses={"부산광역시": 300}, texts=1000) == ["수소", "부산광역시"]


def test_a_dictionary_word_stays_whole_however_it_is_spaced():
    assert found("함께 가는 길을 연다", dictionary=("함께가는길", " ")) == ["함께 가는 길"]
    assert found("Golf", dictionary=("Go",)) == ["Golf"]


def test_stop_words_are_left_out_in_any_form():
    assert found("부산광역시 policies 수소", stop_words=("Policy", "부산 광역시")) == ["수소"]


def test_changed_text_comes_first_even_far_down_a_page():
    body = "반도체 연구소를 소개합니다.\n" * 2000 + "주차장 폐쇄"
    assert set(found("반도체 연구소", body, changed="주차장 폐쇄")[:2]) == {"주차장", "폐쇄"}


def test_signals_see_an_edit_at_the_end_of_a_long_text():
    shared = "".join(f"{number}번 학교에 간다\n" for number in range(9000))
    measures = signals(shared + "학생", shared + "학생은 인공 지능을", ["인공지능"], "mecab")
    differences = {name: after - before for name, (before, after) in measures.items()}
    assert differences == {"length": 8, "nouns": 2, "particles": 2, "keyword:인공지능": 1}
