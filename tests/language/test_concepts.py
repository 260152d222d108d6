from webwatch.config.schema import Language
from webwatch.language.concepts import LinkedPage, combined, dot, page_keywords, relations
from webwatch.model.language import Relation

PAGES = {
    "home": LinkedPage("에너지", [("sun", "태양광"), ("sun", "더보기"), ("sun2", "태양광"), ("out", "날씨")]),
    "sun": LinkedPage("태양광 안내", [("wind", "풍력")]),
    "sun2": LinkedPage("태양광 공고", [("home", "목록")]),
    "wind": LinkedPage("", [("sun", "태양광")]),
}


def test_one_way_links_are_general_and_mutual_ones_equal():
    assert relations(PAGES, Language()) == [
        Relation("에너지", "태양광", 2, "general"),
        Relation("태양광", "풍력", 2, "equal"),
    ]


def test_a_name_in_every_title_is_no_pages_keyword():
    words = ["수소", "풍력", "지열", "원전", "조력", "석탄", "가스", "전력"]
    pages = {word: LinkedPage(f"{word} | 한빛에너지공단", []) for word in words}
    assert page_keywords(pages, Language()) == {word: word for word in words}


def test_two_sites_that_link_opposite_ways_make_equals():
    both = [Relation("AI", "robots", 2, "general"), Relation("robot", "AI", 1, "general")]
    assert combined(both) == [Relation("AI", "robots", 3, "equal")]


def test_dot_keeps_words_as_text():
    assert '"a\\"]" -> "b\\\\" [label=2, weight=2, dir=both];' in dot([Relation('a"]', "b\\", 2, "equal")])
