import random

import numpy as np
import pytest
from msgspec import msgpack

from webwatch.config.schema import Language
from webwatch.language import learning
from webwatch.language.document import Document
from webwatch.language.learning import Example, train
from webwatch.language.subjects import Classifier, Subjects
from webwatch.language.wordlists import SUBJECTS


def classifier(words, collected=(), lessons=()):
    subjects = Subjects(words, Language())

    def evidence(text):
        return subjects.evidence(Document(text, "", Language()))

    examples = [Example(evidence(text)) for text in collected]
    examples += [Example(evidence(text), columns, True) for text, columns in lessons]
    made = Classifier(subjects, train(examples, len(words)))
    return lambda title, body="": made.classify(Document(title, body, Language()))


def titles(words, count):
    draw = random.Random(0)
    return [" ".join(draw.sample(words.split(), 3)) for _ in range(count)]


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("2026년 제2차 직원채용 공고", ["채용"]),
        ("청사 청소 용역 입찰 공고", ["입찰"]),
        ("수출 지원 사업 참여기업 모집", ["지원사업"]),
        ("지원사업 설명회", ["행사", "지원사업"]),
        ("We are hiring", ["채용"]),
        ("Two new policies", ["정책"]),
        ("여행사 주차장 안내", []),
        ("", []),
    ],
)
def test_the_built_in_subjects_need_nothing_collected(title, expected):
    assert classifier(SUBJECTS)(title) == expected


def test_a_body_must_dwell_on_a_subject_to_earn_it():
    classify = classifier(SUBJECTS)
    assert classify("알림", "식당이 문을 연다. 정책은 그대로다.") == []
    assert classify("알림", "입찰은 나라장터에서 하며 개찰 뒤에 낙찰자를 정한다.") == ["입찰"]


def test_headline_shorthand_counts_as_its_word():
    assert classifier({"세계": ["미국"], "정치": []})("美 금리 동결") == ["세계"]


def test_collected_text_widens_a_subject_but_not_to_other_topics():
    words = {"바다": ["선박"]}
    collected = titles("선박 항만 해운 부두 화물", 100) + titles("야구 투수 타자 홈런 구장 감독 주자", 300)
    assert classifier(words)("항만 부두 화물") == []
    classify = classifier(words, collected)
    assert classify("항만 부두 화물") == ["바다"]
    assert classify("투수 홈런 구장") == classify("김치 찌개") == []


def test_one_lesson_overrules_a_subjects_own_word():
    words = {"채용": [], "행사": []}
    assert classifier(words)("청년 채용 한마당") == ["채용"]
    assert classifier(words, lessons=[("청년 채용 한마당", [1])])("2차 청년 채용 한마당")[0] == "행사"
    classify = classifier(words, lessons=[("청년 채용 한마당", [])])
    assert classify("청년 채용 한마당") == []
    assert classify("연구원 채용 공고") == ["채용"]


def test_many_subjects_share_a_model_of_bounded_size(monkeypatch):
    monkeypatch.setattr(learning, "MAX_WEIGHTS", 400)
    subjects = Subjects({f"주제{number}": [] for number in range(20)}, Language())
    texts = titles("선박 항만 해운 부두 화물 야구 투수 타자 홈런 구장", 50)
    model = train([Example(subjects.evidence(Document(text, "", Language()))) for text in texts], 20)
    assert len(model.features) == 20
    assert len(msgpack.encode(model)) < 2000


@pytest.mark.parametrize(
    ("category", "subject"),
    [("채용공고", "채용"), ("세미나", "행사"), ("교육/행사", None), ("일반", None), (" ", None)],
)
def test_a_category_counts_only_if_it_names_one_subject(category, subject):
    assert Subjects(SUBJECTS, Language()).named_by(category) == subject


def test_sparse_products_equal_dense_ones():
    draw = np.random.default_rng(0)
    dense = draw.random((250, 20), np.float32) * (draw.random((250, 20)) < 0.1)  # some rows are empty
    texts, features = np.nonzero(dense)
    matrix = learning._Matrix(texts, features, dense[texts, features], dense.shape)
    weights, labels = draw.normal(size=(20, 3)), draw.integers(0, 3, (250, 3))
    assert np.allclose(matrix.by_text(weights), dense @ weights, atol=1e-5)
    assert np.allclose(matrix.by_feature(labels), dense.T @ labels, atol=1e-5)
