import pytest

from tests.changes.watching import PROSE, Watch, between, board, framed, page, told
from webwatch.changes.existence import holds_information
from webwatch.changes.placeholder import NotThePage, vet

BOARD = board(range(10, 0, -1))
STAND_INS = {
    "maintenance": "<h1>시스템 점검 중</h1>",
    "alert.*오류": "<script>alert('오류');history.back()</script>",
    "blank": "",
    "waiting room": "<p>접속 대기 중입니다. 대기 순번 1,204</p>",
    "robots": "<h1>Just a moment...</h1>",
    "not found": "<h1>요청하신 페이지를 찾을 수 없습니다</h1>",
    "login": "<p>로그인이 필요한 서비스입니다</p>",
    "render = true": '<div id="app"></div><script src="/app.js"></script>',
}


@pytest.mark.parametrize(("reason", "html"), STAND_INS.items())
def test_a_placeholder_is_a_failed_check(reason, html):
    with pytest.raises(NotThePage, match=reason):
        between(BOARD, html)
    with pytest.raises(NotThePage, match=reason):
        vet(page(html))


@pytest.mark.parametrize("before", [BOARD, framed(PROSE)], ids=["board", "text"])
@pytest.mark.parametrize(
    "html",
    [
        framed("<p>일시적인 오류가 발생했습니다</p>"),
        framed('<form>아이디 <input> 비밀번호 <input type="password"></form>'),
        "<p>Sivustoa huolletaan</p>",
    ],
    ids=["error in the frame", "login form", "unknown language"],
)
def test_a_placeholder_is_known_by_what_it_replaced(before, html):
    with pytest.raises(NotThePage):
        between(before, html)


def test_a_post_about_maintenance_is_news():
    found = between(board([2, 1]), board([3, 2, 1], titles={3: "시스템 점검 안내"}))
    assert not found.quiet
    vet(page("<h1>시스템 점검 안내</h1><p>3월 2일에는 시스템 점검 중입니다.</p>", hint="시스템 점검 안내"))


def test_one_paragraph_that_now_asks_for_a_login_is_a_change():
    before = framed(PROSE + f"<p>{'누구나 내려받을 수 있습니다. ' * 5}</p>")
    assert between(before, framed(PROSE + "<p>로그인 후 이용</p>")).edits


def test_a_warning_added_to_the_page_is_a_change():
    found = between(framed(PROSE), framed("<p>내일은 시스템 점검 중입니다</p>" + PROSE))
    assert told(found) == [("", "내일은 시스템 점검 중입니다")]


@pytest.mark.parametrize(
    "html", ["<p>접수중</p>", '<img src="poster.png">', "<p>OK</p><script>count()</script>"]
)
def test_a_short_real_page_passes(html):
    vet(page(html))


def test_a_selector_that_matches_nothing_is_named():
    with pytest.raises(NotThePage, match="table tr"):
        between(BOARD, framed("<ul><li>공고</li></ul>"), select=("table tr",))


def test_a_board_without_rows_must_say_that_it_is_empty():
    with pytest.raises(NotThePage, match="had 10 rows"):
        between(BOARD, board([]))
    empty = board([]).replace("<tbody>", '<tbody><tr><td colspan="4">등록된 게시물이 없습니다.</td></tr>')
    assert told(between(BOARD, empty)) == []
    assert told(between(empty, BOARD)) == []


def test_a_redesign_gets_through():
    assert between(BOARD, f"<main><h1>새 누리집</h1>{PROSE * 2}</main>").edits


def test_a_page_that_loses_most_of_its_text_is_reported_at_the_second_check():
    watch = Watch(framed(PROSE))
    assert watch.check(framed("<p>사업이 끝났습니다</p>")).held
    assert ("", "사업이 끝났습니다") in told(watch.check(framed("<p>사업이 끝났습니다</p>")))


@pytest.mark.parametrize(
    ("html", "keywords", "holds"),
    [
        (framed(PROSE), (), True),
        (framed('<h2>안내</h2><img src="poster.png">'), (), True),
        (framed('<h2>안내</h2><a href="/a">소개</a>'), (), False),
        (framed(PROSE), ("중소 기업",), True),
        (framed(PROSE), ("메뉴",), False),
        (BOARD, ("반도체",), True),
    ],
    ids=["text", "image", "links", "keyword", "keyword in the menu", "list"],
)
def test_a_page_holds_information_if_it_has_content_and_a_keyword(html, keywords, holds):
    assert holds_information(page(html, keywords=keywords)) is holds
