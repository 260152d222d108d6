import random
import re
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.changes.watching import PROSE, URL, Watch, between, board, framed, page, title, told
from webwatch.changes.compare import compare
from webwatch.changes.placeholder import NotThePage
from webwatch.model.history import History

quick = settings(max_examples=120, deadline=None, derandomize=True, database=None)
WORDS = [
    "연구",
    "개발",
    "사업",
    "공고",
    "지원",
    "과제",
    "선정",
    "결과",
    "grant",
    "call",
    "award",
    "budget",
    "staff",
    "policy",
]
SHAPES = ("<p>{}</p>", "<div><b>{}</b></div>", "<ul><li>{}</li></ul>", "<table><tr><td>{}</td></tr></table>")
blocks = st.lists(
    st.tuples(st.sampled_from(SHAPES), st.lists(st.sampled_from(WORDS), min_size=1, max_size=6)),
    min_size=1,
    max_size=8,
)


def render(blocks):
    return "".join(shape.format(" ".join(words)) for shape, words in blocks)


def test_markup_and_white_space_are_no_change():
    found = between("<p>접수 안내</p>", '<p class="b">\n 접수&nbsp;안내 </p><!-- 17 -->')
    assert found.quiet
    assert not found.muted


def test_text_cut_into_other_blocks_is_no_change():
    assert between(
        "<p>접수 안내 공고<br>문의 사항</p>", "<div><p>접수</p><p>안내 <b>공고</b> 문의 사항</p></div>"
    ).quiet


def test_a_changed_script_or_token_is_quiet():
    old, new = (page(f'<script>t={n}<1</script><input value="{n}"><!-- {n} --><p>안내</p>') for n in (1, 2))
    assert compare(old, new, History()).quiet


def test_a_script_in_a_comment_hides_no_change():
    before, after = (f"<!-- <script> --><p>{text}</p><script>go()</script>" for text in ("접수중", "마감"))
    assert told(between(before, after)) == [("접수중", "마감")]


def test_objects_come_go_and_are_edited():
    before = "<h1>안내</h1><p>모집 인원 15명</p><p>주차는 어렵습니다</p>"
    after = '<h1>안내</h1><p>모집 인원 25명</p><div><a href="/form.hwp">신청서</a></div>'
    assert told(between(before, after)) == [
        ("모집 인원 15명", "모집 인원 25명"),
        ("", "신청서 <http://example.org/form.hwp>"),
        ("주차는 어렵습니다", ""),
    ]


def test_a_figure_is_told_with_its_label_or_its_row():
    html = "<div><h4>확진</h4><p>{}</p></div><table><tr><td>서울</td><td>{}</td></tr></table>"
    found = between(html.format(1, 5), html.format(2, 6))
    assert told(found) == [("확진: 1", "확진: 2"), ("서울 | 5", "서울 | 6")]


def test_a_replaced_image_or_link_is_named():
    html = '<p><img src="poster{0}.png"></p><p><a href="down?f={0}">공고문.hwp</a></p>'
    assert [after for _, after in told(between(html.format(1), html.format(2)))] == [
        "[image] <http://example.org/bbs/poster2.png>",
        "공고문.hwp <http://example.org/bbs/down?f=2>",
    ]


def test_an_inline_image_is_named_by_its_digest():
    before, after = (f'<p>안내</p><img src="data:image/png;base64,{c * 17_000_000}">' for c in "AB")
    ((was, now),) = told(between(before, after))
    assert was != now
    assert len(now) < 50


@pytest.mark.parametrize(
    "broken", ["<div>" * 2000, "\x00", "정원 <5명 ", "</html>", "<title><공고> 모집</title>"]
)
def test_a_change_after_broken_markup_is_seen(broken):
    ((_, after),) = told(between(f"<p>안내</p>{broken}<p>접수중</p>", f"<p>안내</p>{broken}<p>마감</p>"))
    assert after == "마감"


def test_a_change_of_rules_is_no_change_and_hides_none():
    html = "<main>{}</main><aside>B</aside>"
    assert between(html.format("A"), html.format("A") + " ", select=("main",)).quiet
    assert told(between(html.format("A"), html.format("C"), select=("main",))) == [("A", "C")]


def test_a_new_selector_for_a_new_design_starts_a_baseline():
    found = between("<div>안내</div>", "<main>안내 사항</main>", select=("main",))
    assert (found.quiet, found.edits) == (False, [])


def test_rows_that_move_come_or_scroll_off_are_no_edits():
    watch = Watch(board([3, 2, 1]))
    assert watch.check(board([2, 3, 1], turn=1)).quiet
    found = watch.check(board([4, 3, 2], turn=2))
    assert (found.quiet, told(found), found.muted_rows) == (False, [], set())


def test_a_retitled_row_is_an_edit_of_that_row_without_its_counters():
    found = between(board([3, 2, 1]), board([4, 3, 2], turn=1, titles={2: f"[마감] {title(2)}"}))
    ((edit,),) = found.row_edits.values()
    assert (list(found.row_edits), found.edits) == ([2], [])
    assert edit.after == f"[마감] {title(2)} | 2026-02-03"


def test_a_change_outside_the_rows_is_an_edit_but_their_total_is_not():
    before = board([3, 2, 1], extra="<p>총 3건 (1/1 페이지)</p><p>접수 15건</p>")
    after = board([4, 3, 2, 1], extra="<p>총 4건 (1/1 페이지)</p><p>접수 16건</p>")
    assert told(between(before, after)) == [("접수 15건", "접수 16건")]


def test_rows_in_a_new_design_are_not_edited():
    items = "".join(
        f'<li><a href="view.do?id={id}">{title(id)}</a><span>2026.02.{id + 1:02}</span></li>'
        for id in (4, 3, 2, 1)
    )
    found = between(board([3, 2, 1]), framed(f"<h2>공지사항</h2><ul>{items}</ul>"))
    assert (found.quiet, told(found)) == (False, [])


def test_rows_outside_the_selection_are_muted():
    before, after = (board(ids, extra=f'<p id="x">{ids}</p>') for ids in ([3, 2, 1], [4, 3, 2]))
    assert between(before, after, select=("#x",)).muted_rows == set(
        range(len(page(after, select=("#x",)).listing.rows))
    )


def test_counters_stay_muted_when_rows_are_selected():
    assert between(board([3, 2, 1]), board([3, 2, 1], turn=1), select=("tbody tr",)).quiet


def post(heading="채용 공고", body="", file="down.do?f=1", views=1, beside="다른 글"):
    return framed(
        f'<div class="view"><h3>{heading}</h3><ul><li>등록일 2026-02-01</li><li>조회 {views}</li></ul>'
        f'<div class="body">{PROSE}{body}</div><p class="file">첨부파일 <a href="{file}">공고문.hwp</a></p>'
        f"</div>"
        f'<dl><dt>다음글</dt><dd><a href="view.do?id={len(beside)}">{beside}</a></dd></dl>'
    )


def as_post(before, after):
    return compare(page(before, hint="채용 공고"), page(after, hint="채용 공고"), History(), as_post=True)


def test_only_the_article_of_a_post_counts():
    assert as_post(post(), post(views=9, beside="새로 올라온 글", file="down.do?f=1&_csrf=9")).quiet


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        ({"heading": "채용 공고 (정정)"}, "채용 공고 (정정)"),
        ({"body": "<p>마감 연장</p>"}, "마감 연장"),
        ({"body": '<div class="swiper"><img src="/p.png"></div>'}, "[image] <http://example.org/p.png>"),
        ({"file": "down.do?f=2"}, "공고문.hwp <http://example.org/bbs/down.do?f=2>"),
    ],
)
def test_each_part_of_a_post_is_watched(edit, said):
    assert [after for _, after in told(as_post(post(), post(views=2, **edit)))] == [said]


def test_a_selector_for_the_list_does_not_bind_its_posts():
    old, new = (
        page(html, hint="채용 공고", select=("tbody",)) for html in (post(), post(body="<p>연장</p>"))
    )
    assert told(compare(old, new, History(), as_post=True)) == [("", "연장")]


def test_a_deadline_above_the_body_of_a_post_is_watched():
    html = post().replace("</h3>", "</h3><table><tr><th>접수기간</th><td>~ 2026-03-05</td></tr></table>")
    assert told(as_post(html, html.replace("03-05", "03-12"))) == [
        ("접수기간 | ~ 2026-03-05", "접수기간 | ~ 2026-03-12")
    ]


def test_flapping_gives_one_change_and_a_notice():
    watch = Watch("<p>접수중</p>")
    checks = [watch.check(f"<p>{text}</p>") for text in ["마감", "접수중"] * 3]
    assert sum(bool(found.edits) for found in checks) == 1
    assert "unstable" in checks[-1].notice


def test_a_return_counts_at_its_second_check():
    watch = Watch("<p>접수중</p>")
    checks = [watch.check(f"<p>{text}</p>") for text in ["마감"] * 5 + ["접수중"] * 5]
    assert [n for n, found in enumerate(checks) if found.edits] == [0, 6]
    assert [n for n, found in enumerate(checks) if found.history.unsettled] == [5]
    assert not any(found.notice for found in checks)


@pytest.mark.parametrize("prices", [(10, 11, 12, 13, 14, 15), (10, 11, 12, 10, 11, 12)])
def test_a_price_that_differs_at_every_check_is_never_learnt_away(prices):
    watch = Watch(f"<p>가격 {prices[0]}원</p>")
    assert all(watch.check(f"<p>가격 {price}원</p>").edits for price in prices[1:])


def test_a_cut_off_body_waits_for_a_second_fetch():
    whole = framed(PROSE)
    cut = whole[: whole.index("<p>제7조")]
    watch = Watch(whole)
    assert watch.check(cut, partial=True).held
    assert watch.check(whole, partial=True).quiet
    assert watch.check(cut, partial=True).held
    assert len(watch.check(cut, partial=True).edits) == 2


def test_a_whole_reply_that_ends_by_a_close_is_not_held():
    assert Watch(framed(PROSE + "<p>접수중</p>")).check(framed(PROSE), partial=True).edits


def test_history_stays_small():
    rng = random.Random(1)
    texts = ["".join(f"<p>{' '.join(rng.choices(WORDS, k=8))}</p>" for _ in range(90)) for _ in range(4)]
    watch = Watch(texts[0])
    assert all(watch.check(text).edits for text in texts[1:])
    assert len(watch.history.gone) <= 100


@quick
@given(blocks, blocks)
def test_there_is_an_event_only_with_a_difference_to_show(before, after):
    found = between(render(before), render(after))
    assert bool(told(found)) == (not found.quiet and not found.held)
    assert all(was != now for was, now in told(found))


@quick
@given(blocks, st.randoms(use_true_random=False), st.sampled_from(["{}", "<section>{}</section>"]))
def test_a_permutation_is_silent(blocks, rng, wrapper):
    assert between(render(blocks), wrapper.format(render(rng.sample(blocks, len(blocks))))).quiet


@quick
@given(blocks, st.randoms(use_true_random=False))
def test_any_edit_of_a_word_is_reported(blocks, rng):
    before = render(blocks)
    _, words = rng.choice(blocks)
    words[rng.randrange(len(words))] = "정정"
    assert any("정정" in after for _, after in told(between(before, render(blocks))))


def test_a_row_with_no_id_is_edited_when_retitled_in_its_place():
    def bare(*args, **options):
        return re.sub(r"</?a\b[^>]*>", "", board(*args, **options))

    found = between(bare([4, 3, 2, 1]), bare([5, 4, 3, 2], titles={4: f"[연장] {title(4)}"}))
    assert (list(found.row_edits), found.edits) == ([1], [])
    assert not told(between(bare([4, 3, 2, 1]), bare([9, 4, 3, 2])))


@pytest.mark.parametrize(
    "row",
    [
        '<h3><a href="/v?id={0}">{1}</a></h3><p>2026-02-{0}</p><p>{1}에 관한 내용을 알려드립니다.</p>',
        '<h3>2026-02-{0}</h3><ul><li><a href="/v?id={0}">{1}</a></li></ul>',
        '<li><a href="#none">{1}<span>2026-02-{0}</span></a><div hidden>{1}의 내용입니다.</div></li>',
    ],
)
def test_the_lines_that_come_and_go_with_a_row_are_no_edits(row):
    before, after = (
        framed("".join(row.format(top - n, title(top - n)) for n in range(6))) for top in (20, 21)
    )
    found = between(before, after)
    assert (found.quiet, told(found), len(page(after).listing.rows)) == (False, [], 6)


def test_a_paragraph_in_a_box_named_after_paging_is_reported():
    extra = '<div class="body pagination-first"><p>안내</p>{}</div>'
    before, after = (
        board([3, 2, 1], extra=extra.format(more)) for more in ("", "<p>정정: 1월 20일 마감</p>")
    )
    assert told(between(before, after)) == [("", "정정: 1월 20일 마감")]


def test_a_script_link_that_carries_its_row_s_place_is_no_edit():
    def scripted(ids):
        calls = (f"javascript:go('{place}','{9000 + id}')" for place, id in enumerate(ids))
        return re.sub(r"view\.do\?id=\d+", lambda _: next(calls), board(ids))

    assert not told(between(scripted([4, 3, 2, 1]), scripted([5, 4, 3, 2])))


def listed(top):
    items = (
        f'<li><a href="/view?id={n}">{title(n)}</a> <span>2026-02-{n}</span></li>'
        for n in range(top, top - 4, -1)
    )
    return f"<ul>{''.join(items)}</ul>"


def test_dated_rows_headed_advertisements_are_notices():
    box = "<div><h2>Advertisements</h2>{}</div>"
    found = between(box.format(listed(20)), box.format(listed(21)))
    assert (found.quiet, found.muted_rows, told(found)) == (False, set(), [])


def story(inside="", beside=""):
    head = f'<meta property="og:type" content="article"><title>{title(1)}</title>'
    body = f"<h1>{title(1)}</h1><p>입력 2026-02-01</p><div>{PROSE * 2}{inside}{PROSE * 2}</div>"
    return f"{head}<article>{body}</article><footer>끝</footer><div>{beside}</div>"


def link(id, words=""):
    return f'<a href="/story/{id}">{words or title(id)}</a>'


def test_the_rows_around_a_long_article_are_teasers():
    found = between(story(beside=listed(20)), story(beside=listed(24)))
    assert (found.muted_rows, told(found)) == ({0, 1, 2, 3}, [])


def test_the_rows_below_a_dated_introduction_or_under_a_heading_of_calls_are_posts():
    dated = '"article:published_time" content="2026-02-01"'
    pages = [story(beside=listed(top)).replace('"og:type" content="article"', dated) for top in (20, 21)]
    assert not between(*pages).muted_rows
    assert not between(
        *(story(beside=f"<h2>접수 중인 사업</h2>{listed(top)}") for top in (20, 21))
    ).muted_rows


def test_rows_that_read_as_calls_are_posts_even_beside_a_long_article():
    pages = (story(beside=listed(top).replace("호</a>", "호 모집 공고</a>")) for top in (20, 21))
    assert not between(*pages).muted_rows


def test_a_long_article_whose_box_is_like_those_of_its_teasers_still_has_its_edits_told():
    def among(day):
        head = f'<meta property="og:type" content="article"><title>{title(3)}</title>'
        own = f"<h1>{title(3)}</h1><p>입력 2026-02-01</p><div>{PROSE * 4}<p>마감은 {day}이다.</p></div>"
        texts = [own, *[f"{PROSE[:70]}</p>"] * 4]
        boxes = (f"<div>{text}<h3>{link(70000 + n, title(n) * 2)}</h3></div>" for n, text in enumerate(texts))
        return f"{head}<div>{''.join(boxes)}</div>"

    found = between(among("5일"), among("9일"))
    assert len(found.new.listing.rows) == 5
    assert told(found) == [("마감은 5일이다.", "마감은 9일이다.")]


def test_teasers_that_replace_each_other_around_or_in_a_long_article_are_muted():
    assert not told(between(*(story(f"<p>Related: {link(n)}</p>", link(n + 1)) for n in (2, 4))))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (story(), story(beside=link(2))),
        (story(beside=link(2, "신청서 작성")), story(beside=link(3, "신청서 작성"))),
        (story(beside='<img src="a.png">'), story(beside='<img src="b.png">')),
        (story(beside=link(2, "신청 (접수중)")), story(beside=link(2, "신청 (마감)"))),
        (story(f"<p>{link(2)}</p>"), story(f"<p>{link(3)}</p>")),
    ],
    ids=[
        "a link that only came",
        "a form's new address",
        "a poster",
        "a link's status",
        "a link in the text",
    ],
)
def test_what_is_no_teaser_is_reported_from_around_a_long_article(before, after):
    assert told(between(before, after))


def test_a_link_between_the_paragraphs_of_a_post_is_an_edit_unless_it_is_a_teaser():
    def added(paragraph):
        old, new = (page(html, hint=title(1)) for html in (story(), story(f"<p>{paragraph}</p>")))
        return told(compare(old, new, History(), as_post=True))

    assert added(link(3)) == [("", f"{title(3)} <http://example.org/story/3>")]
    assert added(f"[관련기사] {link(3)}") == []


def with_parameter(ids, value):
    return re.sub(r"id=(\d+)", lambda id: f"{id[0]}&amp;ord={value(int(id[1]))}", board(ids))


def test_a_tender_announced_again_in_its_next_round_is_an_edit_of_its_row():
    before = with_parameter([45, 44, 43, 42, 41], lambda id: 0)
    found = between(before, with_parameter([43, 45, 44, 42, 41], lambda id: int(id == 43)))
    ((_, after),) = told(found)
    assert (list(found.row_edits), after.endswith("view.do?id=43&ord=1>")) == ([0], True)


@pytest.mark.parametrize("value", [lambda ids, id: len(ids), list.index], ids=["total", "position"])
def test_a_total_or_a_position_in_the_links_is_no_round(value):
    lists = [45, 44, 43, 42, 41], [45, 44, 43, 46, 42, 41]
    assert not told(between(*(with_parameter(ids, partial(value, ids)) for ids in lists)))


def reread(before, after):
    head = f"<h3>{title(1)}</h3><p>작성일 2026-02-01 조회 3</p>"
    old, new = (page(framed(html.replace("§", head)), hint=title(1)) for html in (before, after))
    return compare(old, new, History(), as_post=True)


def test_a_file_that_a_script_fetches_is_replaced_by_its_arguments():
    html = f"§<div>{PROSE}</div><dl><dt>첨부<dd><a href=\"javascript:down('F1','{{}}')\">공고문.hwp</a></dl>"
    assert told(reread(html.format(0), html.format(1)))


@pytest.mark.parametrize(
    "tail",
    [
        "<h4>댓글 {0}</h4><ul><li>독자{0} 좋은 소식 고맙습니다</li></ul>",
        '<p>Next <a href="list.do?id={0}">청년 인턴 채용 안내 {0}</a></p>',
        '<p>▲ <a href="list.do?id={0}">청년 인턴 채용 안내 {0}</a></p>',
    ],
)
def test_comments_and_neighbours_are_no_edits_of_a_post(tail):
    assert reread(*(f"§<div>{PROSE}</div>{tail.format(n)}" for n in (1, 2))).quiet


def test_the_newest_post_is_not_edited_by_getting_a_neighbour():
    lines = "다음글이 없습니다.", '<a href="list.do?id=2">청년 인턴 채용 안내</a>'
    assert reread(*(f"§<div>{PROSE}</div><p>▲ {line}</p>" for line in lines)).quiet


def test_a_few_words_in_place_of_a_post_or_a_board_fail_the_check():
    notice = "<p>요청이 몰려 응답이 늦습니다.</p>"
    with pytest.raises(NotThePage):
        reread("§<p>접수는 누리집에서만 받습니다.</p>", notice)
    with pytest.raises(NotThePage):
        between(board([1]), framed(notice))


def test_a_row_that_is_a_route_of_its_own_page_is_not_fetched():
    rows = page(board([3, 2, 1]).replace("view.do?id=", "#/notice/")).listing.rows
    assert (rows[0].link, rows[0].token, rows[0].url) == (None, "/notice/3", f"{URL}#/notice/3")


def test_a_picture_that_moves_is_not_taken_for_its_neighbour():
    def gallery(*boxes):
        return "".join(
            "<div>" + "".join(f'<p><img src="{n}.jpg"></p>' for n in box) + "</div>" for box in boxes
        )

    assert told(between(gallery("a", "bc"), gallery("z", "bac"))) == [
        ("", "[image] <http://example.org/bbs/z.jpg>")
    ]
