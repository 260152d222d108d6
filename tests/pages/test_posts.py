"""Posts as the common kinds of board lay them out."""

# ruff: noqa: E501  (samples of markup)

import gc
import random
import weakref
from datetime import UTC, datetime

import pytest

from webwatch.config.schema import Site
from webwatch.model.reading import Link, Source
from webwatch.pages.markup import Unreadable
from webwatch.pages.page import Page

NOW = datetime(2026, 3, 10, tzinfo=UTC)
TITLE = "2026년 반도체 인재 양성 사업 공고"
MENU = "".join(
    f'<li><a href="/m/{n}">{name}</a></li>' for n, name in enumerate(["소개", "사업", "공지사항", "자료실"])
)
FOOT = (
    '<div class="bottom"><a href="/p">개인정보처리방침</a><p>(우)12345 가상시 가상구 가상로 1 가상진흥원 대표전화 '
    "000-0000 팩스 000-0001 (평일 09시부터 18시까지 운영하며 점심시간에는 받지 않습니다)</p>"
    "<p>Copyright 가상진흥원. All rights reserved.</p></div>"
)
ROWS = "".join(
    f'<tr><td>{n}</td><td><a href="view.do?id={n}">지난 사업 설명회 {n}차 개최 안내</a></td><td>총무과</td>'
    f"<td>2026-02-0{n}</td><td>{n}{{views}}</td></tr>"
    for n in range(6, 0, -1)
)
LIST = f"<table><tr><th>번호</th><th>제목</th><th>작성자</th><th>등록일</th><th>조회</th></tr>{ROWS}</table>"
FILE = '<a href="/down.do?f=1">공고문.hwp</a>'

BOARDS = {
    "egov": """<form><table class="bbs_view"><caption>게시물 상세: 제목, 작성자, 작성일, 조회수, 내용</caption>
        <tr><th>제목</th><td colspan=5>{title}</td></tr>
        <tr><th>작성자</th><td>관리자</td><th>작성일</th><td>2026-03-02</td><th>조회수</th><td>{views}</td></tr>
        <tr><th>내용</th><td colspan=5>{body}</td></tr>
        <tr><th>첨부파일</th><td colspan=5><a href="javascript:fn_down('F_1','0')">공고문.hwp&nbsp;[2048&nbsp;byte]</a>
        </td></tr></table></form><div><a href="list.do">목록</a></div>
        <script>function fn_down(a, b) {{ window.open("/down.do?id=" + a + "&sn=" + b); }}</script>""",
    "definitions": """<div class="view"><dl><dt>제 목</dt><dd>{title}</dd></dl>
        <dl><dt>등록일</dt><dd>2026.03.02</dd><dt>조회</dt><dd>{views}</dd></dl>
        <dl><dt>첨부</dt><dd><ul><li><span>공고문.hwp (24 KB)</span> <a href="/down.do?f=1">다운로드</a>
        <a href="/viewer.do?f=1">미리보기</a></li></ul><a href="/zip.do">전체 다운로드</a></dd></dl>
        <div>{body}</div></div><dl><dt>이전글</dt><dd><a href="view.do?id=1">{other}</a></dd>
        <dt>다음글</dt><dd>다음글이 없습니다.</dd></dl>""",
    "gnuboard": """<article id="bo_v"><header><h2 id="bo_v_title"><span class="bo_v_cate">일반</span>
        <span class="bo_v_tit">{title}</span></h2></header><section id="bo_v_info"><h2>페이지 정보</h2>
        <span class="sound_only">작성자</span> <strong><span class="sv_member">최고관리자</span></strong>
        <span class="sound_only">댓글</span><strong><a href="#bo_vc">{views}건</a></strong>
        <span class="sound_only">조회</span><strong>{views}회</strong>
        <strong class="if_date"><span class="sound_only">작성일</span>26-03-02 08:30</strong></section>
        <section id="bo_v_file"><h2>첨부파일</h2><ul><li><a href="download.php?no=0" class="view_file_download">
        <strong>공고문.hwp</strong> (24.0K)</a><span class="bo_v_file_cnt">{views}회 다운로드</span>
        <span>DATE : 2026-03-03 09:00:00</span></li></ul></section>
        <div id="bo_v_top"><ul><li><a href="?wr_id=1">이전글</a></li><li><a href="?bo_table=n">목록</a></li></ul></div>
        <section id="bo_v_atc"><h2 id="bo_v_atc_title">본문</h2><div id="bo_v_con">{body}</div>
        <div id="bo_v_act"><a href="good.php">추천 <strong>{views}</strong></a></div></section></article>
        <section id="bo_vc"><h2>댓글목록</h2><article><p>{other} 관련하여 문의드립니다.</p></article></section>""" + LIST,
    "xe": """<div class="board_read"><div class="read_header"><h1><a href="/notice/7">{title}</a></h1>
        <p class="meta"><a href="#popup_menu_area" class="member_4 author">관리자</a><span class="sum">
        <span class="read_count">조회 수:{views}</span><span class="time">2026.03.02 08:30</span></span></p></div>
        <div class="read_body"><div class="document_7_4 xe_content">{body}</div></div>
        <div class="read_footer"><div class="fileList"><button class="toggleFile">첨부 [<strong>1</strong>]</button>
        <ul class="files"><li><a href="/?act=procFileDownload&file_srl=8">공고문.hwp <span class="fileSize">
        [File Size:24KB/Download:{views}]</span></a></li></ul></div></div></div>
        <div class="feedback" id="comment"><h2>댓글 {views}</h2><ul><li><div class="xe_content">{other}</div>
        <p>2026.03.04</p></li></ul></div>""" + LIST,
    "k2web": """<h2 class="artclViewTitle">{title}</h2><div class="artclViewHead"><div class="left">
        <dl><dt>글번호</dt><dd>8123</dd></dl></div><div class="right"><dl><dt>작성일</dt><dd>2026.03.02</dd></dl>
        <dl><dt>수정일</dt><dd>2026.03.05</dd></dl><dl><dt>조회수</dt><dd>{views}</dd></dl></div></div>
        <div class="artclView">{body}</div><div class="artclItem viewForm"><dl><dt>첨부파일</dt><dd><ul><li>
        <a href="/bbs/u/1/9/download.do">공고문.hwp</a></li></ul></dd></dl></div>
        <div class="artclNavi"><dl><dt>이전글</dt><dd><a href="javascript:go('1')">{other}</a></dd></dl></div>""",
    "kboard": """<div class="kboard-document-wrap"><div class="kboard-title"><h1>{title}</h1></div>
        <div class="kboard-detail"><div class="detail-attr detail-date"><div class="detail-name">작성일</div>
        <div class="detail-value">2026-03-02 08:30</div></div><div class="detail-attr detail-view">
        <div class="detail-name">조회</div><div class="detail-value">{views}</div></div></div>
        <div class="kboard-content"><div class="content-view">{body}</div></div>
        <div class="kboard-document-action"><button onclick="like(this)">좋아요 <span>{views}</span></button></div>
        <div class="kboard-attach"><button class="kboard-button-download" title="다운로드 공고문.hwp"
        onclick="window.location.href='/?action=kboard_file_download&uid=7'">공고문.hwp</button></div></div>
        <div class="kboard-document-navi"><a href="?uid=6"><span>«</span> <span>{other}</span></a></div>
        <div class="kboard-control"><a href="?mod=list">목록보기</a></div>""",
    "layout tables": """<table><tr><td><b>{title}</b></td></tr>
        <tr><td>글쓴이 : 관리자 | 날짜 : 2026/03/02 | 조회 : {views}</td></tr>
        <tr><td>Download #1 : """ + FILE + """ (24 KB), Download : {views}</td></tr><tr><td>{body}</td></tr>
        <tr><td><a href="list.php"><img src="/img/btn_list.gif" alt="목록"></a></td></tr></table>""",
    "column heads": """<table><thead><tr><th colspan=3>{title}</th></tr></thead>
        <tr><th>작성자</th><th>등록일</th><th>조회수</th></tr><tr><td>총무과</td><td>2026-03-02</td><td>{views}</td></tr>
        <tr><td colspan=3>{body}</td></tr><tr><th>파일</th><td colspan=2>""" + FILE + """</td></tr></table>
        <div><p>이 페이지에서 제공하는 정보에 만족하십니까?</p><label>매우 만족 {views}명</label></div>""",
    "no labels": """<div><div class="top"><strong class="tit">{title}</strong><span class="date">2026.03.02</span>
        <span class="hit">{views}</span></div><div class="file">""" + FILE + """</div><div class="txt">{body}</div>
        </div><button onclick="history.back()">목록</button>""",
    "title and facts in one cell": """<table><tr><th>{title} <span>작성일 : 2026-03-02 조회 : {views}</span></th></tr>
        <tr><td>{body}</td></tr><tr><td>첨부파일 : """ + FILE + """</td></tr></table>""" + LIST,
    "date below the body": """<div class="view"><h4>{title}</h4><div class="cont">{body}</div>
        <ul><li>등록일 : 2026-03-02</li><li>조회수 : {views}</li><li>첨부파일 : """ + FILE + """</li></ul></div>
        <a href="list.do">목록</a>""",
}  # fmt: skip
LONG = [
    f"{n}. 반도체 분야의 전문 인력을 기르기 위하여 다음과 같이 {n}차 참여 기관을 모집합니다."
    for n in range(1, 9)
]
PASTED = [
    "가상진흥원 공고 제2026-1호",
    "2026년 2월 27일",
    "구분",
    "목록",
    "번호",
    "17",
    "작성자",
    "신청 기관",
    "신청 바로가기",
]
BODIES = {
    "long": ("".join(f"<p>{line}</p>" for line in LONG), LONG),
    "line breaks": ("<br>".join(LONG), LONG),
    "two words": ("붙임 참조", ["붙임 참조"]),
    "image": ('<p><img src="/upload/poster.png"></p>', []),
    "pasted": (
        "<p><span>가상진흥원 공고 </span><span>제2026-1호</span></p><p>2026년 2월 27일</p><table><tr><td><p>구분</p></td>"
        "<td><p>목록</p></td></tr><tr><td>번호</td><td>17</td></tr><tr><td>작성자</td><td>신청 기관</td></tr></table>"
        '<p><a class="btn" href="/apply">신청 바로가기</a></p>',
        PASTED,
    ),
}


def read(content, site=None, hint="", head="<title>가상진흥원</title>"):
    html = f"""<!doctype html><html><head>{head}</head><body><div id="wrap"><div><h1>가상진흥원</h1><ul>{MENU}</ul>
    </div><div><h3 class="title">공지사항</h3>{content}</div>{FOOT}</div></body></html>"""
    return Page(Source("http://board.test/bbs/view.do?id=7", html.encode()), site or Site(), NOW, hint)


def post(board, body="long", views=4321, other="청사 이전에 따른 휴무 안내", **options):
    return read(BOARDS[board].format(title=TITLE, body=BODIES[body][0], views=views, other=other), **options)


def held(page):
    return [node.html for node in page.article.nodes]


@pytest.mark.parametrize("body", BODIES)
@pytest.mark.parametrize("board", BOARDS)
def test_a_post_is_read_with_no_selector(board, body):
    page = post(board, body)
    article = page.article
    assert (page.kind, page.title, (article.published or "")[:10]) == ("post", TITLE, "2026-03-02")
    assert article.text.splitlines() == BODIES[body][1]
    assert [(file.name, bool(file.link)) for file in article.attachments] == [("공고문.hwp", True)]
    assert article.images == ["http://board.test/upload/poster.png"] * (body == "image")


@pytest.mark.parametrize("body", BODIES)
@pytest.mark.parametrize("board", BOARDS)
def test_the_body_s_nodes_hold_all_of_it_and_nothing_that_moves(board, body):
    before, after = post(board, body), post(board, body, views=98765, other="구내식당 운영 업체 선정 결과")
    assert held(before) == held(after) != []
    text = "".join(node.text() for node in before.article.nodes)
    assert all(line in text for line in BODIES[body][1])


@pytest.mark.parametrize("board", BOARDS)
def test_random_paragraphs_of_a_body_are_never_lost(board):
    chance = random.Random(board)
    shapes = [
        "<p>{}</p>",
        "<div>{}</div>",
        "{}<br>",
        "<h3>{}</h3>",
        "<ul><li>{}</li></ul>",
        "<table><td>{}</table>",
    ]
    texts = [
        *LONG,
        "접수 마감 2026. 3. 20.(금)",
        "문의 000-0000",
        "끝.",
        "2026. 3. 1.",
        "15",
        "제출 서류 목록",
    ]
    for _ in range(10):
        lines = [LONG[0], *chance.sample(texts, chance.randint(1, 8))]
        body = "".join(chance.choice(shapes).format(line) for line in lines)
        page = read(BOARDS[board].format(title=TITLE, body=body, views=1, other="다른 글의 제목입니다"))
        assert (page.title, page.article.text.splitlines()) == (TITLE, lines), body


def test_a_deadline_among_the_fields_is_part_of_the_body():
    page = read(f"""<table><tr><th>제목</th><td>{TITLE}</td></tr><tr><th>등록일</th><td>2026-03-02</td></tr>
        <tr><th>마감일</th><td>2026-03-20</td></tr><tr><th>모집 인원</th><td>15</td></tr>
        <tr><th>조회</th><td>77</td></tr><tr><td colspan=2>붙임 참조</td></tr></table><a href="list.do">목록</a>""")
    assert page.article.text.splitlines() == ["마감일", "2026-03-20", "모집 인원", "15", "붙임 참조"]
    assert page.article.published == "2026-03-02"


def test_a_post_may_be_nothing_but_its_attachment():
    page = read(BOARDS["k2web"].format(title=TITLE, body="", views=1, other="다른 글의 제목입니다"))
    assert (page.kind, page.article.text, len(page.article.attachments)) == ("post", "", 1)


def test_the_row_s_title_finds_an_unmarked_heading_and_the_page_s_wording_wins():
    page = read(f"<div>{TITLE} (정정)</div><div>붙임 참조</div>", hint=TITLE[:15] + "...")
    assert (page.kind, page.title, page.article.text) == ("post", TITLE + " (정정)", "붙임 참조")


def test_a_time_is_in_the_site_s_zone():
    assert post("gnuboard").article.published == "2026-03-02T08:30:00+09:00"


def test_a_script_link_is_traced_or_else_the_file_is_still_listed():
    assert post("egov").article.attachments[0].link == Link("http://board.test/down.do?id=F_1&sn=0")
    page = read(
        BOARDS["egov"]
        .format(title=TITLE, body="본문입니다", views=1)
        .replace("function fn_down", "function x")
    )
    assert [(file.name, file.url, file.link) for file in page.article.attachments] == [
        ("공고문.hwp", page.source.url, None)
    ]


def test_two_files_may_share_a_name():
    second = FILE + '<a href="/down.do?f=2">공고문.hwp</a><a href="/down.do?f=2">내려받기</a>'
    page = read(BOARDS["no labels"].replace(FILE, second).format(title=TITLE, body="본문입니다", views=1))
    assert [file.url[-3:] for file in page.article.attachments] == ["f=1", "f=2"]


def test_a_news_story_loses_its_captions_teasers_and_comments():
    paragraphs = "".join(f"<p>{line}</p>" for line in LONG)
    teasers = "".join(
        f'<li><a href="/news/{n}">함께 읽을 만한 {n}번째 기사의 제목</a> 2026.03.0{n}</li>'
        for n in range(1, 7)
    )
    page = read(
        f"""<article><header><h3 class="heading">{TITLE}</h3><ul><li>김가상 기자</li><li>입력 2026.03.02 08:30</li>
        <li>댓글 3</li></ul></header><div id="article-view-content-div"><figure><img src="/photo/1.jpg">
        <figcaption>사진 설명입니다.</figcaption></figure>{paragraphs}<div class="ad-template">특가 판매</div></div>
        <ul>{teasers}</ul><div class="comments"><p>{"좋은 기사 잘 읽었습니다. " * 40}</p></div></article>""",
        head=f'<title>{TITLE} - 가상일보</title><meta property="article:published_time" content="2026-03-01T23:30:00Z">',
    )
    assert (page.kind, page.title, page.article.published) == ("post", TITLE, "2026-03-02T08:30:00+09:00")
    assert page.article.text.splitlines() == LONG
    assert page.article.images == ["http://board.test/photo/1.jpg"]


@pytest.mark.parametrize(
    "above", ["", "<p>전체 6건</p><p>2026.03.10</p>", "<dl><dt>등록일</dt><dd>~</dd></dl>"]
)
def test_a_list_is_no_post(above):
    page = read(above + LIST.format(views=0) + '<a href="list.do">목록</a>')
    assert (page.kind, page.title) == ("list", "가상진흥원")


def test_an_ordinary_page_is_its_content_without_menus():
    page = read("<p>오시는 길</p><table><tr><td>버스</td><td>101번</td></tr></table><nav>빠른 메뉴</nav>")
    assert page.kind == "page"
    assert {"오시는 길", "101번"} <= set(page.article.text.splitlines())
    assert not {"자료실", "빠른 메뉴"} & set(page.article.text.splitlines())


def test_selectors_override_each_field():
    fields = {"post_title": "i", "post_date": "u", "post_body": "em", "post_attachments": "s"}
    own = '<i>고른 제목</i><u>2025.1.2</u><em>고른 본문</em><s><a href="/get/1">신청서</a></s>'
    article = read(
        own + BOARDS["egov"].format(title=TITLE, body="본문", views=1), Site(fields=fields)
    ).article
    assert (article.title, article.published, article.text) == ("고른 제목", "2025-01-02", "고른 본문")
    assert [(file.name, file.url) for file in article.attachments] == [("신청서", "http://board.test/get/1")]


def test_select_and_ignore_bound_the_body():
    assert post("k2web", site=Site(ignore=(".artclView p + p",))).article.text == LONG[0]
    assert post("k2web", site=Site(select=(".artclView p:last-child",))).article.text == LONG[-1]
    assert post("k2web", site=Site(select=("table.list",))).article.text.splitlines() == LONG


def test_a_broken_selector_is_named():
    with pytest.raises(Unreadable, match="p >> q"):
        _ = post("k2web", site=Site(fields={"post_body": "p >> q"})).article


def test_reading_leaves_the_tree_as_it_was():
    page = post("gnuboard")
    before = page.dom.html
    assert page.kind and page.article and page.anchors and not page.frames and not page.is_shell
    assert page.dom.html == before


@pytest.mark.parametrize("board", BOARDS)
def test_words_that_end_a_page_do_not_end_a_body(board):
    lines = [
        "개인정보 처리방침 개정을 알립니다",
        "2026년 고객 만족도 조사",
        "서비스에 만족하십니까?",
        "제출 서류 목록",
        "다음 글은 전년도 수상작입니다",
        "Copyright 표기 방법",
        "날짜 : 2026-04-01",
        LONG[0],
    ]
    body = "".join(f"<p>{line}</p>" for line in lines).replace(lines[3], f'<a href="/d">{lines[3]}</a>')
    page = read(BOARDS[board].format(title=TITLE, body=body, views=1, other="다른 글"), hint=TITLE)
    assert page.article.text.splitlines() == lines


@pytest.mark.parametrize(
    "heading",
    [
        f'<h4><span class="cate">사업공고</span> {TITLE} <span class="state">접수중</span></h4>',
        f'<h4 class="subject">{TITLE.replace(" 양성", "<br>양성")}</h4>',
        f'<p class="tit">{TITLE} <span class="blind">새 글</span></p>',
    ],
)
def test_a_title_is_whole_and_has_no_badge(heading):
    assert read(f"<div>{heading}<ul><li>등록일 2026-03-02</li></ul><div>붙임 참조</div></div>").title == TITLE


def test_a_deadline_is_no_posting_date():
    page = read(f"<h4>{TITLE}</h4><ul><li>접수 마감 2026-03-20</li><li>조회 5</li></ul><div>붙임 참조</div>")
    assert (page.article.published, page.article.text) == (None, "접수 마감 2026-03-20\n붙임 참조")


def test_form_controls_may_hold_the_body_and_the_buttons():
    page = read(f"""<table><tr><th>제목<td>{TITLE}<tr><th>작성일<td>2026-03-02
        <tr><th>내용<td><textarea readonly>첫 줄\n둘째 줄</textarea></table>
        <input type="submit" value="목록"><p>오늘 방문자 15명</p>""")
    assert page.article.text == "첫 줄\n둘째 줄"


def test_a_post_with_a_bare_date_and_neighbours_is_a_post_above_its_list():
    neighbours = "".join(
        f'<li>{name} <a href="view.do?id={n}">청사 이전에 따른 {n}차 휴무 안내</a> 2026-03-0{n}</li>'
        for n, name in enumerate(["이전글", "다음글"], 1)
    )
    page = read(f"<h4>{TITLE}</h4><p>2026.03.02</p><div>붙임 참조</div><ul>{neighbours}</ul>" + LIST)
    assert (page.kind, page.article.text) == ("post", "붙임 참조")


def test_select_says_nothing_of_a_post_that_a_list_led_to():
    page = post("k2web", site=Site(select=(".artclView p:last-child",)), hint=TITLE)
    assert page.article.text.splitlines() == LONG


def test_a_closed_tab_and_a_file_named_without_its_type_belong_to_the_post():
    article = read(
        f"<h3>{TITLE}</h3><p>작성일 令和8年2月26日</p><div class=tab1><p>{LONG[0]}</p></div>"
        '<div class=tab2 style="display:none"><p>업력 3년 이내 기업</p></div><p>첨부파일 <a href="/d?f=1">공고문</a>'
    ).article
    assert "업력 3년 이내 기업" in article.text
    assert (article.published, [file.name for file in article.attachments]) == ("2026-02-26", ["공고문"])


def with_parts(files=FILE, above="", below=""):
    return read(f"""<div class=view><h4>{TITLE}</h4><ul><li>작성일 2026-03-02<li>조회 5</ul>{above}
        <div class=cont>{BODIES["long"][0]}</div><dl><dt>첨부파일<dd>{files}</dl>{below}</div><a href=list.do>목록</a>""")


OPTIONS = (
    "<option value=''>선택<option value='{0}1'>공고문.hwp (24KB)<option value='{0}2'>신청서.pdf</select>"
)


@pytest.mark.parametrize(
    "files",
    [
        "<select>" + OPTIONS.format("/down.do?f=") + "<button onclick='unseen()'>다운로드</button>",
        """<select onchange="location.href = '/down.do?f=' + this.value">""" + OPTIONS.format(""),
        """<select onchange="open('/down.do?f=' + this.options[this.selectedIndex].value)">""" + OPTIONS.format(""),
        "<select id=s>" + OPTIONS.format("") + """<a href="javascript:get()">받기</a>
        <script>function get() { location.href = '/down.do?f=' + $('#s option:selected').val() }</script>""",
    ],
)  # fmt: skip
def test_files_may_be_offered_in_a_menu(files):
    article = with_parts(files).article
    assert [(file.name, file.url) for file in article.attachments] == [
        ("공고문.hwp", "http://board.test/down.do?f=1"),
        ("신청서.pdf", "http://board.test/down.do?f=2"),
    ]
    assert article.text.splitlines() == LONG


@pytest.mark.parametrize(
    "files",
    [
        FILE + '<a href="https://viewer.example/download">Acrobat Reader 다운로드</a>',
        FILE + '<a href="/preview.do?f=1"><span class=blind>공고문.hwp</span> 보기</a>',
        FILE + '<a href="/tts.do?atchFileId=1">듣기</a><a href="/downAll.do?id=1">한번에 받기</a>',
        '<a href="/down.do?f=1"><img src="/ico_hwp.gif" alt="hwp 파일"></a> ' + FILE,
        '<a href="/down.do?f=1"><i>HWP</i>공고문.hwp</a>',
        '<a href="/down.do?f=1"><span>한글 파일 첨부</span><span>공고문.hwp</span></a>',
        '<a href="/down.do?f=1"><b>공고</b>문.hwp</a>',
        '<div>공고문 [hwp, 24KB]</div><div><a href="/down.do?f=1">다운로드</a></div>',
    ],
)
def test_a_file_is_listed_once_by_its_own_name(files):
    assert [(file.name, file.url) for file in with_parts(files).article.attachments] == [
        ("공고문.hwp", "http://board.test/down.do?f=1")
    ]


@pytest.mark.parametrize(
    "parts",
    [
        {"above": '<ul><li><a href="#" onclick="zoom(1)">글자 크게</a><li><a href="#" onclick="fb()">페이스북</a></ul>'},
        {"below": '<div><b>태그</b> <a href="/s?t=1">#반도체</a> <a href="/s?t=2">#인재</a></div>'},
        {"below": "<div><p>이 정보가 도움이 되셨나요?</p><label><input type=radio>예</label></div>"},
        {"below": "<form><h5>의견쓰기</h5><textarea></textarea><p>0 / 300자</p></form>"},
        {"below": "<div>본 공공저작물은 공공누리 “출처표시” 조건에 따라 자유롭게 활용이 가능합니다.</div>"},
    ],
)  # fmt: skip
def test_tools_polls_and_tags_are_no_part_of_the_body(parts):
    assert with_parts(**parts).article.text.splitlines() == LONG


def test_a_file_whose_name_is_cut_short_is_kept_beside_whole_ones():
    files = with_parts(FILE + '<a href="/down.do?f=2">2026년 참여 기관 신청...</a>').article.attachments
    assert [file.url[-3:] for file in files] == ["f=1", "f=2"]


def test_a_page_that_was_read_is_freed_with_no_collection():
    gc.disable()
    try:
        page = post("gnuboard")
        assert page.listing.rows and page.article.text
        gone = weakref.ref(page)
        del page
        assert gone() is None
    finally:
        gc.enable()
