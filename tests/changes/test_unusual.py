"""Content in unusual places: a body in a form field, and a page's only list in a menu or a side box."""

from html import escape

import pytest

from tests.changes.watching import PROSE, between, board, framed, page, title, told
from webwatch.changes.compare import compare
from webwatch.model.history import History

TEXT = "참여 기업을 아래와 같이 모집합니다.\n접수는 {}까지 받습니다."
MARKUP = "".join(f"<p>{line}</p>" for line in TEXT.splitlines())
VIEWER = '<div id="viewer"></div><script>$("#viewer").html($("#nttCn").val())</script>'


def post(body, above=""):
    head = f"<tr><th>제목<td>{title(1)}<tr><th>작성일<td>2026-02-01"
    html = framed(f'{above}<table>{head}<tr><td colspan=2>{body}</table><a href="list.do">목록</a>')
    return page(html, hint=title(1))


@pytest.mark.parametrize(
    ("body", "above"),
    [
        (f'<textarea name="ir1">{MARKUP}</textarea>', ""),
        (f'<textarea style="display:none">{escape(MARKUP)}</textarea>' * 2, ""),
        (f"<textarea hidden>{TEXT}</textarea>", ""),
        (f'<div hidden><textarea id="nttCn">{MARKUP}</textarea></div>{VIEWER}', ""),
        (f'<input type="hidden" name="content" value="{TEXT}">', ""),
        (f'<input type="hidden" value="{MARKUP}">', ""),
        (VIEWER, f'<input type="hidden" id="nttCn" value="{escape(escape(MARKUP))}">'),
        (f'<textarea id="nttCn">{MARKUP}</textarea>', "<textarea hidden><div>틀</div></textarea>"),
        (f'{MARKUP}<input type="hidden" name="content" value="{escape(MARKUP)}">', ""),
    ],
)
def test_a_body_in_a_form_field_is_read_once_and_its_edit_is_told(body, above):
    old, new = (post(body.replace("{}", day), above.replace("{}", day)) for day in ("3월 5일", "3월 9일"))
    assert new.article.text == TEXT.format("3월 9일")
    [(before, after)] = told(compare(old, new, History(), as_post=True))
    assert "3월 5일" in before
    assert after == before.replace("5일", "9일")


@pytest.mark.parametrize(
    "field",
    [
        '<input type="hidden" name="content" value="a{}f09c">',
        '<input type="hidden" name="served" value="Mon Mar 2 12:00:0{} KST 2026">',
        """<input type="hidden" name="content" value='{"html": "<p>a b c {}</p>"}'>""",
        '<input type="hidden" name="nextTitleText" value="제{}차 참여 기업 모집 공고">',
        '<input type="hidden" name="pagingHtml" value="<div>모두 {}쪽</div>">',
    ],
)
def test_a_field_that_holds_a_setting_is_no_content(field):
    assert between(*(framed(PROSE + field.replace("{}", n)) for n in "12")).quiet


def test_a_template_beside_a_post_is_not_its_text():
    assert post(MARKUP, "<textarea hidden><p>약관에 동의합니다.</p></textarea>").article.text == TEXT


@pytest.mark.parametrize("body", ["<p>본문 {}</p>", "<p>본문</p>"])
def test_the_bodies_that_rows_carry_are_not_shown(body):
    html = board([3, 2, 1])
    for n in "123":
        html = html.replace(
            f"{n}호</a>", f'{n}호</a><input type="hidden" name="cn" value="{body.format(n)}">'
        )
    assert "본문" not in page(html).dom.text()


def sole(box, count, date="", content=""):
    rows = (f'<li><a href="view.do?id={n}">{title(n)}</a> {date}</li>' for n in range(count, 0, -1))
    header = '<div id="header"><a href="/">가상진흥원 누리집</a> <a href="/in">로그인</a></div>'
    return f"{header}<{box}><ul>{''.join(rows)}</ul></{box.split()[0]}>{content}"


@pytest.mark.parametrize("box", ["nav", "aside", "div class=menu"])
@pytest.mark.parametrize("date", ["", "2026-02-01"])
@pytest.mark.parametrize("count", [2, 3, 8])
def test_a_new_row_of_a_sole_list_in_a_menu_or_side_box_is_a_post(box, date, count):
    found = between(sole(box, count - 1, date), sole(box, count, date))
    assert (found.quiet, found.muted_rows, told(found)) == (False, set(), [])
    assert [row.title for row in found.new.listing.rows] == [title(n) for n in range(count, 0, -1)]


@pytest.mark.parametrize("box", ["nav", "aside"])
def test_the_same_list_beside_a_text_is_the_frame(box):
    found = between(sole(box, 4, content=PROSE), sole(box, 5, content=PROSE))
    assert found.quiet
    assert not found.new.listing.rows
