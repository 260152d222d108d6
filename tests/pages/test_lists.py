# ruff: noqa: E501
from datetime import UTC, datetime

import pytest

from webwatch.config.schema import Site
from webwatch.model.reading import Link, Source
from webwatch.pages.lists.find import read_lists
from webwatch.pages.lists.identity import keys
from webwatch.pages.markup import Markup

NOW = datetime(2026, 3, 20, 3, tzinfo=UTC)
HOME = "http://example.org/bbs/"
TITLES = [
    "2026년 상반기 연구개발 지원사업 공고",
    "청사 이전 안내",
    "[채용] 기간제 근로자 최종 합격자 발표",
    "제3차 이사회 결과 (2026.02.10.)",
    "개인정보 처리방침 개정 안내",
    "구내식당 위탁 운영 입찰 재공고",
]
MENU = "".join(
    f'<li><a href="/menu.do?id={n}">정보공개 제도 안내 {n}</a><ul><li><a href="/sub/view.do?id=1{n}">공공데이터 개방과 이용 안내</a>'
    f'<li><a href="/sub/view.do?id=2{n}">사전정보 공표 목록 바로가기</a><li><a href="/sub/view.do?id=3{n}">연혁</a></ul>'
    for n in range(6)
)
SIDE = "".join(
    f'<li><a href="view.do?id={n}">많이 읽은 지난해의 게시물 제목 {n}</a> 2025-01-0{n}' for n in range(1, 6)
)


def read(content, url=HOME + "list.do", **site):
    html = f"""<title>기관</title><div class="top"><ul id="gnb">{MENU}</ul></div><div id="body">{content}</div>
    <aside><ul>{SIDE}</ul></aside><footer><a href="/privacy">개인정보처리방침</a> 최종 수정 2025.01.01</footer>"""
    markup = Markup(Source(url, html.encode()), Site(**site), NOW)
    before = markup.dom.html
    listing = read_lists(markup)
    assert markup.dom.html == before
    return listing


def board(layout, count=6):
    before, row, after = layout.split("§")
    rows = (
        row.format(
            id=907 - 7 * n,
            no=40 - n,
            n=n,
            title=title,
            dom=15 - n,
            day=f"2026-03-{15 - n}",
            short=f"03-{15 - n}",
        )
        for n, title in enumerate(TITLES[:count])
    )
    return before + "".join(rows) + after


HEAD = "<thead><tr><th>번호<th>제목<th>작성자<th>등록일<th>조회</thead>"
TABLE = f"<table>{HEAD}§<tr><td>{{no}}<td><a href='view.do?id={{id}}'>{{title}}</a><td>총무과<td>{{day}}<td>{{n}}§</table>"
SUMMARY = "이 글은 사업의 목적과 신청 방법을 자세히 설명하며 2026.04.01. 까지 접수하는 내용을 담고 있습니다"
VIEW = "<script>function view(id) { location.href = 'view.do?id=' + id }</script>"
LAYOUTS = {
    "table": TABLE,
    "egovframe": f"""<table>{HEAD}§<tr><td>{{no}}<td><form method="get" action="view.do">
        <input type="hidden" name="id" value="{{id}}"><span class="link"><input type="submit" value="{{title}}"></span>
        </form><td>관리자<td>{{day}}<td>3§</table>""",
    "gnuboard": """<form name="fboardlist"><div class="tbl_head01"><table><thead><tr><th>번호<th>제목<th>글쓴이
        <th><a href="list.do?sst=wr_hit">조회</a><th><a href="list.do?sst=wr_datetime">날짜</a></thead>§
        <tr class="even"><td class="td_num2">{no}<td class="td_subject"><a href="list.do?sca=1" class="bo_cate_link">행정 지원</a>
        <div class="bo_tit"><a href="view.do?id={id}">{title}</a><span class="new_icon">N<span class="sound_only">새글</span></span>
        <span class="sound_only">댓글</span><span class="cnt_cmt">2</span></div>
        <td class="td_name"><span class="sv_wrap"><a href="profile.php?mb_id=u{n}" onclick="return false;">최고관리자</a>
        <span class="sv"><a href="memo.php?id=u{n}">쪽지보내기</a><a href="new.php?id=u{n}">전체게시물</a></span></span>
        <td class="td_num">7<td class="td_datetime">{short}§</table></div></form>""",
    "rhymix": """<table class="bd_lst"><thead><tr><th>번호<th>제목<th>글쓴이<th>날짜</thead>§<tr><td class="no">{no}
        <td class="title"><a href="view.do?id={id}" class="hx">{title} <span class="replyNum">[3]</span></a>
        <a href="view.do?id={id}#comment" class="replyNum">3</a><td class="author">
        <a href="#popup_menu_area" class="member_4" onclick="return false">운영자</a><td class="time" title="10:00">{day}§</table>""",
    "k2web": f"""<table>{HEAD}§<tr><td>{{no}}<td><a href="view.do?id={{id}}" onclick="jf_viewArtcl('a', '7', '{{id}}')">
        <span>[학사]</span> <strong>{{title}}</strong> <span class="newArtcl">새글</span></a><td>학과<td>{{day}}<td>1§</table>""",
    "kboard": """<table><thead><tr><td>번호<td>제목<td>작성자<td>작성일</thead>§<tr><td class="kboard-list-uid">{no}
        <td class="kboard-list-title"><a href="view.do?id={id}"><div class="kboard-default-cut-strings">
        <span class="kboard-default-new-notify">New</span> {title} <span class="kboard-comments-count">(2)</span></div></a>
        <div class="kboard-mobile-contents"><span>관리자</span><span>|</span><span class="kboard-date">{day}</span></div>
        <td>관리자<td>{day}§</table>""",
    "imweb": """<div class="li_board"><ul class="li_header"><li>No</li><li>제목</li><li>작성시간</li></ul>§
        <ul class="li_body"><li class="link_area"><a href="view.do?id={id}" class="blocked"></a><li class="count">{no}
        <li class="tit"><a href="list.do?category=x"><em>소식</em></a><a class="list_text_title" href="view.do?id={id}">
        <span>{title}</span></a><li class="name">관리자<li class="time" title="{day} 10:00">{day}<li>조회수 4</ul>§</div>""",
    "gallery": """<ul class="gall">§<li><div class="box"><div class="img"><a href="view.do?id={id}"><img src="{n}.jpg" alt=""></a></div>
        <div><a href="view.do?id={id}" class="bo_tit">{title}</a></div><div class="info"><span>작성일</span>
        <span class="gall_date">{short}</span></div></div>§</ul>""",
    "webzine": f"""<div class="cards">§<a href="view.do?id={{id}}"><span class="thumb"><img src="a.jpg"></span>
        <span class="a">보도</span><strong>{{title}}</strong><span class="c">{SUMMARY}</span><span class="d">{{day}}</span></a>§</div>""",
    "read more": f"""<div class="posts">§<article><h3>{{title}}</h3><p>{SUMMARY}</p><time datetime="{{day}}">그날</time>
        <a href="view.do?id={{id}}">자세히 보기</a></article>§</div>""",
    "summary link": f"""<ul class="list">§<li><h4><a href="view.do?id={{id}}">{{title}}</a></h4>
        <p><a href="view.do?id={{id}}">{SUMMARY}</a></p><span><em>사회</em><em>홍 기자</em><em>{{day}}</em></span>§</ul>""",
    "div table": """<div class="board"><div class="tr"><div>번호</div><div><a href="list.do?sort=1">제목</a></div><div>등록일</div></div>§
        <div class="tr"><div>{no}</div><div><a href="view.do?id={id}">{title}</a></div><div>{day}</div></div>§</div>""",
    "click on tr": f"""{VIEW}<table>{HEAD}§<tr onclick="view('{{id}}')"><td>{{no}}<td>{{title}}
        <td>지역산업육성본부 기업지원단 성장지원팀<td>{{day}}<td>1§</table>""",
    "click on td": f"""{VIEW}<table>§<tr><td onclick="view({{id}})">{{no}}<td onclick="view({{id}})">{{title}}
        <td onclick="view({{id}})">{{day}}§</table>""",
    "click on li": f"""{VIEW}<ul class="list">§<li onclick="view({{id}})"><span class="state">접수중</span><p>{{title}}</p>
        <dl><dt>접수기간<dd>2026-04-01 ~ 2026-04-30<dt>등록일<dd>{{day}}</dl>§</ul>""",
    "button": f"""{VIEW}<ul class="list">§<li><button type="button" onclick="view({{id}})">{{title}}</button><span>{{day}}</span>§</ul>""",
    "rowspan": """<table><tr><th rowspan=2>번호<th colspan=2>공고명<tr><th>기관<th>등록일§<tr><td rowspan=2>{no}
        <td colspan=2><a href="view.do?id={id}">{title}</a><tr><td><a href="org.do?o={n}">한국 가상 산업 진흥원</a><td>{day}§</table>""",
    "nested layout": """<table><tr><td><a href="/">처음</a><td><table>§<tr><td><table><tr><td>{no}<td>
        <a href=view.do?id={id}><font color=#333>{title}</font></a><td><font>{day}</font></table>
        <tr><td height=1 bgcolor=#eee>§<tr><td><a href="list.do?page=2">[2]</a></table></table>""",
    "table for each row": """<div>§<table><tr><td>{no}<td><a href="view.do?id={id}">{title}</a><td>{day}</table>§</div>""",
    "body for each row": f"""<table>{HEAD}§<tbody><tr><td>{{no}}<td><a href="view.do?id={{id}}">{{title}}</a><td>과<td>{{day}}<td>1</tbody>§</table>""",
    "terms": """<dl class="board">§<dt><a href="view.do?id={id}">{title}</a><dd>{day} | 조회 3§</dl>""",
    "deadline first": """<table><tr><th>번호<th>사업명<th>마감일<th>공고일<th>첨부§<tr><td>{no}<td><a href="view.do?id={id}">{title}</a>
        <td>2026-05-01<td>{day}<td><ul><li><a href="down.do?f={id}1">붙임1 사업 공고문 및 신청 안내서 최종본.hwp</a>
        <li><a href="down.do?f={id}2">붙임2 신청서 양식과 개인정보 동의서.hwp</a></ul>§</table>""",
    "labels for phones": """<ul class="bbs">§<li><div><span class="m">번호</span>{no}</div><div><span class="m">제목</span>
        <a href="view.do?id={id}"><span class="blind">새 글</span>{title}<i class="ico">첨부파일</i></a></div>
        <div><span class="m">작성일</span>{day}</div>§</ul>""",
    "date in the link": """<ul class="news">§<li><a href="view.do?id={id}">{title} <span>{day}</span></a>§</ul>""",
    "split date": """<ul class="news">§<li><a href="view.do?id={id}"><div class="date"><strong>{dom}</strong><span>2026.03</span></div>
        <div class="txt"><p class="tit">{title}</p><p>홍보실</p></div></a>§</ul>""",
    "school": """<script>$(function () { $(".info").click(function () { $("#id").val($(this).attr("data-id"));
        $("#f").attr("action", "view.do").submit(); }); });</script><form id=f><input type=hidden name=id id=id></form>
        <table><tr><th><input type=checkbox><th>번호<th>제목<th>등록일§<tr><td><input type=checkbox><td><em class=mTit>번호</em>{no}
        <td><a href="javascript:" data-id="{id}" class=info><img src=re.gif alt=답글> {title}</a><td><em class=mTit>등록일</em>{day}§</table>""",
    "blog": f"""<main>§<article class="post category-news tag-a"><header><span class=cat-links><a href="/category/news-of-the-week">이번 주의 새로운 소식</a></span>
        <h2 class=entry-title><a href="view.do?id={{id}}">{{title}}</a></h2><div class=entry-meta><a href="/2026/03/">{{day}}</a>
        <a href="/author/7">홍보 담당 관리자</a></div></header><p>{SUMMARY} <a href="view.do?id={{id}}#more">계속 읽기</a></p>
        <footer><ul><li><a href="/tag/1">연구개발 지원사업</a><li><a href="/tag/2">중소기업 기술혁신</a><li><a href="/tag/3">채용</a></ul></footer></article>§</main>""",
    "title without a link": """<table><tr><th>번호<th>제목<th>등록일<th>파일§<tr><td>{no}<td>{title}<td>{day}
        <td><a href="view.do?id={id}"><img src=pdf.gif alt=받기></a>§</table>""",
    "file name as the link": """<table><tr><th>번호<th>제목<th>등록일<th>파일§<tr><td>{no}<td>{title}<td>{day}
        <td><a href="view.do?id={id}">2026_report_{n}.pdf</a>§</table>""",
    "title class on the card": f"""<ul class="gallery">§<li><a href="view.do?id={{id}}"><div class="tit_box"><span>중소벤처기업부 창업정책과</span>
        <p class="tit">{{title}}</p></div><p class="txt">{SUMMARY}</p><ul><li>등록일 : {{day}}<li>조회 : 3</ul></a>§</ul>""",
    "empty link over the card": f"""<ul class="list">§<li><a href="view.do?id={{id}}" class="cover"></a><div><strong>{{title}}</strong>
        <p>{SUMMARY}</p><span>{{day}}</span></div>§</ul>""",
    "flat": """<div class="list">§· <a href="view.do?id={id}">{title}</a> <span class="date">{day}</span><br>§</div>""",
    "status in the link": """<ul class="list">§<li><a href="view.do?id={id}"><em class="ing">접수중</em> {title}</a>
        <span>마감</span><span>{day}</span>§</ul>""",
    "date in brackets": """<ul class="list">§<li><a href="view.do?id={id}"><b></b><font>{title}</font></a> ({day})§</ul>""",
    "cut titles": f"""<table>{HEAD}§<tr><td>{{no}}<td><a href="view.do?id={{id}}" title="{{title}} 상세보기">{{title:.6}}...</a>
        <td>과<td>{{day}}<td>1§</table>""",
    "misnamed wrapper": """<div class="side-on"><ul class="list">§<li><a href="view.do?id={id}">{title}</a><span>{day}</span>§</ul></div>""",
}  # fmt: skip
NEEDS_COMPANY = {"misnamed wrapper", "table for each row"}


@pytest.mark.parametrize("count", [6, 2, 1])
@pytest.mark.parametrize("name", LAYOUTS)
def test_reads_a_board_of_any_build_and_length(name, count):
    count = 5 if name in NEEDS_COMPANY and count == 1 else count
    listing = read(board(LAYOUTS[name], count))
    assert [(row.title, row.url, row.published, row.pinned) for row in listing.rows] == [
        (title, f"{HOME}view.do?id={907 - 7 * n}", f"2026-03-{15 - n}", False)
        for n, title in enumerate(TITLES[:count])
    ]
    assert len({node.mem_id for node in listing.lists[0].nodes}) == count


def test_a_grid_is_one_list():
    cells = [
        f'<td><a href="view.do?id={n}"><img src=a.jpg><br>{title}<br>2026.03.0{n + 1}</a>'
        for n, title in enumerate(TITLES)
    ]
    listing = read(f"<table><tr>{''.join(cells[:2])}<tr>{''.join(cells[2:4])}<tr>{cells[4]}<td></table>")
    assert [[row.title for row in posts.rows] for posts in listing.lists] == [TITLES[:5]]
    assert listing.rows[4].published == "2026-03-05"


def test_an_undated_gallery_beside_other_content_is_known_by_its_page_numbers():
    cards = "".join(
        f'<li><a href="view.do?id={n}"><img src="{n}.jpg"><p>봄 행사 {n}차</p></a>' for n in range(8)
    )
    page = f"<div>{PROSE * 5}</div><div><ul>{cards}</ul></div>"
    assert not read(page).rows
    assert len(read(f"{page}<p><b>1</b> <a href='?page=2'>2</a></p>").rows) == 8


@pytest.mark.parametrize("count", [2, 4])
@pytest.mark.parametrize("href", ["view.do?id={id}", "/notice/{id}.html"])
def test_an_undated_list_counts_when_its_page_has_little_else(href, count):
    posts = board(f"<ul>§<li><a href='{href}'>{{title:.12}}</a>§</ul>", count)
    titles = [title[:12].strip() for title in TITLES[:count]]
    assert [row.title for row in read(f"<h2>알림</h2>{posts}").rows] == titles
    assert not read(f"<div>{PROSE * 5}</div><div>{posts}</div>").rows


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("", 5),
        ("<h1>가상진흥원 소식</h1>", 5),
        ("<div id=app></div>", 0),
        ("<img src=a.png><img src=b.png>", 0),
    ],
)
def test_a_dated_list_in_a_side_box_counts_when_the_page_has_nothing_else(content, rows):
    assert len(read(content).rows) == rows


def test_a_page_s_only_list_may_be_marked_as_navigation():
    posts = board("<nav><ul>§<li><a href='view.do?id={id}'>{title}</a> {day}§</ul></nav>")
    assert [row.title for row in read(posts).rows] == TITLES


def dated_table(head, cells):
    row = f"<tr><td>{{no}}<td><a href='view.do?id={{id}}'>{{title}}</a><td>{cells}"
    return f"<table><tr><th>번호<th>제목<th>{head}§{row}§</table>"


def dated_items(facts):
    return f"<ul class=list>§<li><a href='view.do?id={{id}}'>{{title}}</a>{facts}§</ul>"


@pytest.mark.parametrize(
    "layout",
    [
        *(dated_table("등록일", day) for day in ("202603{dom}", "202603{dom}093000", "2603{dom}", "3/{dom}", "26.3.{dom}", "2026<br>03.{dom}")),
        dated_table("게시기간", "{day} ~ 2026-04-30"),
        dated_table("공고일<br>(마감일)", "{day}<br>(2026-04-30)"),
        dated_table("시작일<th>종료일<th>게재일", "2026-04-01<td>2026-04-30<td>{day}"),
        dated_items("<p>총무과 · 202603{dom} · 조회 3</p>"),
        dated_items("<div class=date><span>2026</span><span>03</span><span>{dom}</span></div>"),
        dated_items("<div class=date><span>{dom}</span><span>Mar</span><span>2026</span></div>"),
        dated_items("<span>수정일 2026-03-19</span><span>{day}</span>"),
        dated_items("<p>교육일시 : 2026-04-01</p><p>{day}</p>"),
        dated_items("<p>관리자<em>{day}</em><em>152</em></p>"),
        dated_items("<p>기획예산담당관 정책기획팀 담당 주무관 | 전화 042-000-0000 | {day} | 조회수 1,234</p>"),
    ],
)  # fmt: skip
def test_the_posting_date_is_found_in_any_spelling_and_among_other_dates(layout):
    rows = read(board(layout)).rows
    assert [(row.title, row.published[:10]) for row in rows] == [
        (title, f"2026-03-{15 - n}") for n, title in enumerate(TITLES)
    ]


def test_page_numbers_are_not_taken_for_a_menu():
    numbers = "".join(f"<li><a href='list.do?page={n}'>{n}페이지</a>" for n in range(2, 11))
    listing = read(f"{board(TABLE)}<nav><ul><li><b>1</b>{numbers}</ul></nav>")
    assert listing.next == Link(HOME + "list.do?page=2")


def test_category_and_summary_are_kept_apart_from_the_title():
    assert read(board(LAYOUTS["gnuboard"])).rows[0].category == "행정 지원"
    assert read(board(LAYOUTS["k2web"])).rows[0].category == "학사"
    assert read(board(LAYOUTS["webzine"])).rows[0].text == SUMMARY


def test_a_word_marked_by_a_search_stays_in_its_title():
    marked = (
        board(TABLE)
        .replace("청사", "<span class=highlight>청사</span>")
        .replace("운영", "<em class=x>운영</em>")
    )
    assert [row.title for row in read(marked).rows] == TITLES


@pytest.mark.parametrize("title", ["공지", "2026-03-02", "Download guide"])
def test_a_title_that_looks_like_a_badge_or_a_date_is_still_the_title(title):
    row = read(board(TABLE).replace(TITLES[1], title)).rows[1]
    assert (row.title, row.published, row.pinned) == (title, "2026-03-14", False)


def test_a_period_is_not_the_posting_date():
    rows = read(board(TABLE.replace("{day}", "{day} ~ 2026-04-01"))).rows
    assert [row.published for row in rows] == [None] * 6


@pytest.mark.parametrize(
    "start",
    ["<tr><td>공지", "<tr><td><img src=a.gif alt=공지>", "<tr><td><i></i>", "<tr class=notice><td>41"],
)
def test_pinned_rows_are_marked(start):
    pin = f"{start}<td><a href='view.do?id=893'>{TITLES[2]}</a><td>과<td><td>9"
    rows = read(board(TABLE.replace("</thead>", f"</thead><tbody>{pin}</tbody>"))).rows
    assert [row.pinned for row in rows] == [True] + [False] * 6
    assert len(set(keys(rows, frozenset())[0])) == 6


def test_a_category_called_notice_pins_nothing():
    layout = "<ul class=list>§<li class=notice_item><span>공지</span><a href='view.do?id={id}'>{title}</a> {day}§</ul>"
    assert [row.pinned for row in read(board(layout)).rows] == [False] * 6


def test_a_row_may_link_elsewhere():
    other = "<tr><td>41<td><a href='https://other.example/'>공고</a><td>과<td>2026-03-16<td>9"
    assert len(read(board(TABLE.replace("</thead>", "</thead>" + other))).rows) == 7


def test_a_copy_for_phones_adds_no_post():
    copy = "<ul class=m>§<li><a href='view.do?id={id}'>{title:.8}…</a><span>{day}</span>§</ul>"
    listing = read(board(TABLE) + board(copy))
    assert [[row.title for row in posts.rows] for posts in listing.lists] == [TITLES, TITLES]


def test_a_front_page_gives_its_lead_story_and_each_list():
    def story(n):
        return f'<a href="/news/20260{n}">정부, 내년 연구개발 예산 {n}조 원으로 늘린다</a>'

    sections = "".join(
        f"<section><h2>분야</h2><ul>{''.join(f'<li>{story(s + n)}' for n in range(7))}</ul></section>"
        for s in (10, 20)
    )
    ranking = "".join(f"<li>{story(n)}" for n in range(50, 55))
    listing = read(f"<div><h1>{story(1)}</h1></div>{sections}<div class=ranking><ol>{ranking}</ol></div>")
    assert sorted(len(posts.rows) for posts in listing.lists) == [1, 7, 7]


PROSE = "<p>이 문단은 사업의 배경과 목적을 길게 설명하는 본문이며 아래에 참고할 만한 자료를 함께 적어 둡니다. 자세한 내용은 각 기관에 문의하십시오.</p>"
NOT_LISTS = {
    "menus alone": "<h2>인사말</h2>" + PROSE * 3,
    "data": "<table><tr><th>날짜<th>확진<th>완치§<tr><td>{day}<td>{id}<td>{no}§</table>",
    "staff": "<table><tr><th>부서<th>업무<th>메일§<tr><td>총무과<td>{title}<td><a href='mailto:a{n}@example.org'>a{n}@example.org</a>§</table>",
    "references": PROSE + "<ul>§<li><a href='/doc/view?id={id}'>{title} 관련 참고 자료</a>§</ul>" + PROSE,
    "sentences": "<div>§<p>{day} 에 우리 기관은 여러 차례 논의를 거쳐 <a href='/doc/view?id={id}'>{title}</a> 자료를 널리 공개하였습니다.§</div>",
    "files": PROSE + "<ul>§<li><a href='down.do?id={id}'>{title}.hwp</a> (12KB) {day}§</ul>",
    "comments": PROSE + f"<ul>§<li><a href='/user/view?id={{id}}'>독자{{n}}호</a> <span>{{day}}</span><p>{SUMMARY}</p>§</ul>",
    "partners": "<ul>§<li><a href='https://site{n}.example/'>한국 가상 산업 기술 진흥원 {n}</a>§</ul>",
    "post": f"""<table><tr><th>제목<td colspan=3>{TITLES[0]}<tr><th>작성자<td><a href="user/view?id=3">관리자</a><th>등록일<td>2026-03-01
        <tr><th>첨부<td><a href="down.do?id=3">공고문.hwp</a> 2026-03-01</table>{PROSE * 2}
        <ul><li><b>이전글</b><a href="view.do?id=1">{TITLES[4]}</a><span>2026-02-01</span>
        <li><b>다음글</b><a href="view.do?id=3">{TITLES[5]}</a><span>2026-03-02</span></ul>""",
    "search box": "<div style='display: none'><ul><li>검색 결과가 없습니다.</ul></div>" + PROSE,
    "calendar": "<table><tr><th>일<th>월<tr>§<td><a href='day.do?d={day}'>{no}</a>§</table>",
    "archive": PROSE + "<ul>§<li><a href='/2025/0{n}/'>2025년 {n}월</a> (3)§</ul>",
}  # fmt: skip


@pytest.mark.parametrize("name", NOT_LISTS)
def test_other_repeated_things_are_not_lists_of_posts(name):
    content = NOT_LISTS[name]
    listing = read(board(content) if "§" in content else content)
    assert (listing.rows, listing.says_empty) == ([], False)


@pytest.mark.parametrize(
    "content",
    [
        f"<table>{HEAD}<tr><td colspan=5>등록된 게시물이 없습니다.</table>",
        "<div class=empty><p>No posts found.</p></div>",
    ],
)
def test_an_empty_board_says_so(content):
    listing = read(content)
    assert (listing.rows, listing.says_empty) == ([], True)


def test_a_row_opens_without_a_session_but_is_fetched_with_it():
    row = read(board(TABLE.replace("view.do", "view.do;jsessionid=AB.n1"))).rows[0]
    assert (row.url, row.link) == (HOME + "view.do?id=907", Link(HOME + "view.do;jsessionid=AB.n1?id=907"))


SCRIPTED = TABLE.replace("href='view.do?id={id}'", """href="#" onclick="open_post('b', 'X{id}')" """)


def test_a_post_behind_a_form_opens_at_its_list():
    form = """<form name=f method=post action=view.do><input type=hidden name=id></form>
    <script>function open_post(board, id) { f.id.value = id; f.submit() }</script>"""
    row = read(board(SCRIPTED) + form).rows[0]
    assert (row.url, row.link) == (HOME + "list.do", Link(HOME + "view.do", "id=X907"))


def test_post_url_gives_a_link_where_the_page_shows_none():
    row = read(board(SCRIPTED)).rows[0]
    assert (row.url, row.link, row.token) == (HOME + "list.do", None, "b,X907")
    assert read(board(SCRIPTED), post_url="v/{0}?n={1}").rows[0].link == Link(HOME + "v/b?n=X907")
    assert read(board(SCRIPTED), post_url="v/{2}").rows[0].link is None


@pytest.mark.parametrize("link", ["<a href=\"javascript:__doPostBack('grid$ctl0{n}$go','')\">", "<a>", "<b>"])
def test_rows_with_no_id_keep_their_keys_when_they_move(link):
    script = """<form id=f method=post><input type=hidden name=__EVENTTARGET></form>
    <script>function __doPostBack(t, a) { f.__EVENTTARGET.value = t; f.submit() }</script>"""
    layout = TABLE.replace("<a href='view.do?id={id}'>", link)
    first, known = keys(read(board(layout) + script).rows, frozenset())
    moved, _ = keys(read(board(layout.replace("ctl0", "ctl1")) + script).rows, known)
    assert first == moved and len(set(first)) == 6


def test_selectors_override_each_field():
    layout = "<div>§<p class='r r{n}'><u>{title}</u><i>분류{n}</i><q>{day}</q> 2020-01-01 <a href=x>먼 길로 돌아가는 다른 링크</a><s><a href='v?id={id}'>→</a></s>§</div><a id=more href=p2>+</a>"
    fields = {
        "row": ".r",
        "title": "u",
        "link": "s a",
        "date": "q",
        "category": "i",
        "pinned": ".r0",
        "next": "#more",
    }
    listing = read(board(layout), fields=fields)
    assert [(r.title, r.url, r.published, r.category, r.pinned) for r in listing.rows[:2]] == [
        (TITLES[0], HOME + "v?id=907", "2026-03-15", "분류0", True),
        (TITLES[1], HOME + "v?id=900", "2026-03-14", "분류1", False),
    ]
    assert listing.next == Link(HOME + "p2")


def test_a_row_selector_alone_is_enough_and_one_that_matches_nothing_gives_nothing():
    assert [row.title for row in read(board(TABLE), fields={"row": "tr"}).rows] == TITLES
    assert read(board(TABLE), fields={"row": "ul.board li"}).lists == []


def test_select_and_ignore_leave_rows_out():
    content = board(TABLE.replace("<tr><td>", "<tr class=r{n}><td>")) + "<p id=note>안내</p>"
    assert [row.title for row in read(content, ignore=(".r0",)).rows] == TITLES[1:]
    assert [row.title for row in read(content, select=(".r1",)).rows] == TITLES[1:2]
    assert read(content, select=("#note",)).rows == []
    assert len(read(content, select=("aside",)).rows) == 5


def pages(numbers, current, link="<a href='list.do?page={0}'>{0}</a>", mark="<strong>{0}</strong>"):
    return " ".join((mark if n == current else link).format(n) for n in numbers)


GO = "<script>function go(n) { location.href = 'list.do?page=' + n }</script>"
ARROWS = "<a href='list.do?page={}'><img alt='다음'></a><a class=last href='list.do?page=99'>»</a>"


@pytest.mark.parametrize(
    ("pager", "expected"),
    [
        (pages(range(1, 11), 1), 2),
        (pages(range(1, 11), 4) + ARROWS.format(11), 5),
        (pages(range(11, 21), 20) + ARROWS.format(21), 21),
        (pages(range(13, 18), 15), 16),
        (pages(range(1, 4), 3) + ARROWS.format(3), None),
        (pages(range(1, 4), 3), None),
        (pages([1], 1), None),
        (pages([1, 6, 7, 8, 40], 7), 8),
        (pages(range(1, 4), 2, mark="<a class='on' href='list.do?page={0}'>{0}</a>"), 3),
        (pages(range(1, 4), 2, "<li><a href='list.do?page={0}'>{0}</a>", "<li class=active><a href=#>{0}</a>"), 3),
        (pages(range(1, 4), 2, "<a href='list.do?page={0}'>{0}<span>페이지</span></a>", "열린<b>{0}</b>페이지"), 3),
        (pages(range(1, 4), 2, "<a href='list.do?page={0}'>[{0}]</a>", "[{0}]"), 3),
        (GO + pages(range(1, 4), 2, "<a href='javascript:go({0})'>{0}</a>"), 3),
        (GO + pages(range(1, 4), 1, "<button onclick='go({0})'>{0}</button>"), 2),
        ("<form><input type=hidden name=page value=1></form>" + pages(range(1, 4), 1, "<a onclick='unseen({0})'>{0}</a>"), 2),
        (pages(range(1, 4), 1, "<a href='?page={0}' onclick='unseen({0}); return false'>{0}</a>"), 2),
        ("<a href='list.do?page=2'>Older posts</a>", 2),
    ],
)  # fmt: skip
def test_finds_the_next_page_from_any_page(pager, expected):
    listing = read(f"{board(TABLE)}<a href=write.do>글쓰기</a><div>{pager}</div>")
    assert listing.next == (expected and Link(f"{HOME}list.do?page={expected}"))


def test_a_very_long_or_deep_page_is_read_whole():
    rows = "".join(
        f"<tr><td>{n}<td><a href='v?id={n}'>공고 {n}</a><td>과<td>2026-03-01<td>1" for n in range(2000, 0, -1)
    )
    assert len(read(f"{'<div>' * 2000}<table>{HEAD}{rows}</table>").rows) == 2000


def test_the_links_that_sort_an_emptied_board_are_not_rows():
    heads = "".join(
        f"<th><a href=\"javascript:sort({n},'2026-04-17')\">{name} 2026-04-17</a>"
        for n, name in enumerate(["작성일", "분류", "제목"])
    )
    assert read(f"<table><tr>{heads}</table>").rows == []


def test_the_link_in_the_title_column_is_the_post_s_though_another_is_longer():
    layout = TABLE.replace(
        "총무과", "<a href='org.do?o={n}'>한국 가상 산업 기술 진흥원 지역산업육성본부 기업지원단</a>"
    )
    assert read(board(layout)).rows[1].url == HOME + "view.do?id=900"


def test_beside_a_board_another_board_counts_and_a_box_of_news_does_not():
    other = board(TABLE.replace("view.do", "bid.do"))
    news = board("<ul>§<li><a href='/news/view?no={id}'>{title}</a> {day}§</ul>")
    assert [len(posts.rows) for posts in read(board(TABLE) + other + news).lists] == [6, 6]


def test_unmarked_page_numbers_go_on_from_the_list_s_address():
    pager = pages(range(1, 5), 0, "<a onclick='unseen({0})'>{0}</a>")
    assert read(board(TABLE) + pager, HOME + "list.do?page=2").next == Link(HOME + "list.do?page=3")
