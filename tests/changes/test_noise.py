"""Each case is one page with `{old→new}` where its two versions differ."""

import re

import pytest

from tests.changes.watching import PROSE, Watch, between, framed, page, told
from webwatch.changes.compare import compare
from webwatch.model.history import History

POST = '<a href="/view?id=7">청년 인턴 채용 안내 공고문</a>'


def versions(case, around=PROSE):
    return [f"<body><div>{around}</div>" + re.sub(r"\{(.*?)→(.*?)\}", rf"\{side}", case) for side in (1, 2)]


NOISE = {
    "views": "<p>작성자 홍길동 | 조회수 {1,299→1,304} | 2026-01-05</p>",
    "views in a head's row": "<table><tr><th>작성자</th><td>홍길동</td><th>조회</th><td>{9→10}</td></tr>"
    "</table>",
    "views in a definition": "<dl><dt>조회수</dt><dd>{9→10}</dd></dl>",
    "views in the next block": "<div><div>Views</div><div>{9→10}</div></div>",
    "first comment": f'<p>{POST} <a href="/view?id=7#{{respond→comments}}">{{Leave a comment→1 comment}}</a>'
    f"</p>",
    "followers": "<p><b>{1.2K→1.3K}</b> followers</p>",
    "german views": "<p>{41→44} Aufrufe</p>",
    "chinese views": "<p>浏览次数：{41→44}</p>",
    "downloads of a file": '<p><a href="/a.hwp">공고.hwp</a> (35KB) [다운로드 {3→4}회]</p>',
    "count beside an icon": '<span><i class="fa fa-eye"></i> {41→44}</span>',
    "comments in brackets": f"<ul><li>{POST} <span>{{→[1]}}</span> <span>2026-01-05</span></li></ul>",
    "headless counter": f"<table><tr><td>{{3→4}}</td><td>{POST}</td><td>2026-01-05</td><td>{{7→9}}</td></tr>"
    f"</table>",
    "counter in a card": f"<ul><li><div>{POST}</div><div>2026-01-05</div><div>{{7→9}}</div></li></ul>",
    "visitors": "<div><h3>방문자 통계</h3><p>오늘 {12→15}</p><p>전체 {9,000→9,003}</p></div>",
    "age": "<p>홍길동 · {3분→2시간} 전</p>",
    "age across elements": "<p><em>{18 hours 4 min→1 day}</em> ago</p>",
    "age becomes a date": f"<p>{POST} <span>{{23시간 전→2026.03.01}}</span></p>",
    "french age": "<p>Publié {il y a 2 heures→il y a une semaine}</p>",
    "short age": '<p><span class="age">{59m→2h}</span></p>',
    "today becomes yesterday": "<p><span>{heute→gestern}, 17:08 Uhr</span></p>",
    "time of day becomes a date": f"<ul><li>{POST} <span>{{14:22→03-01}}</span></li></ul>",
    "one moment respelt": '<time datetime="2026-03-01T10:00">{net geplaatst→gisteren}</time>',
    "d-day": f"<p>{POST} <b>{{D-3→D-2}}</b></p>",
    "last day": f"<p>{POST} <b>{{D-1→오늘마감}}</b></p>",
    "countdown": "<p>Offer ends in {2 days 3 hours→1 day 22 hours}</p>",
    "today's date": "<p>{2026년 3월 1일 일요일→2026년 3월 2일 월요일}</p>",
    "clock": "<p>{2020-05-01 10:15:42→2020-05-01 11:02:07}</p>",
    "stamp": "<p>Last updated: {March 1, 2020 at 9:00 a.m.→March 2, 2020 at 4:30 p.m.} ET</p>",
    "korean stamp": "<p>({2020.05.01 10시→2020.05.02 11시} 기준)</p>",
    "stamp in two elements": "<p><b>Stand:</b> <span>{01.05.2020, 10:15→02.05.2020, 09:00} Uhr</span></p>",
    "render time": "<p>Page generated in {0.031→0.044} seconds with {12→14} queries</p>",
    "request id": "<p>Ray ID: <code>{7d1a9c0e→8f22b1aa}</code></p>",
    "copyright": "<p>© 2001-{2025→2026} 가상진흥원</p>",
    "weather": "<p>서울 {3°C 맑음→-1°C 흐림}</p>",
    "ticker in the header": "<header><span>KOSPI {2,501.1 ▲0.3%→2,498.0 ▼0.1%}</span></header>",
    "badge": f'<p>{POST}{{<img src="/img/icon_new.gif">→}}</p>',
    "text badge": f"<p>{POST}{{<span>N</span>→}}</p>",
    "session": '<p><a href="/v.do;{jsessionid=AA11.was_1→JSESSIONID=BB22.was-2}?id=5">공고</a>'
    '<img src="/i.do;jsessionid={AA11.was_1→BB22.was-2}?id=5"></p>',
    "cache-buster": '<img src="/poster.png?v={1700000000→1700000500}">',
    "signed file": '<a href="/a.pdf?Expires={1→2}&Signature={ab→cd}">공고.pdf</a>',
    "image mirror": '<img src="//{img1.cdn.example→img4.other.example}/2026/poster.png">',
    "asset hash": '<img src="/assets/logo.{3f9a1c7e→b81d22c0}.svg">',
    "rendition": '<img src="/up/poster-{300x200.jpg→600x400.webp}">',
    "scheme": '<p><a href="{http→https}://www.example.org/api">API</a></p>',
    "obfuscated e-mail": '<a href="/cdn-cgi/l/email-protection#{a1b2→c3d4}">[email protected]</a>',
    "encoded e-mail": '<a href="mailto:{%61b→a%62}@example.org">문의</a>',
    "accordion id": '<a href="#collapse{3a6b→997f}">열기</a>',
    "state in every link": "".join(
        f'<p><a href="/v?id={n}&end={{0301→0302}}">공고 {n}</a></p>' for n in range(3)
    ),
    "tracking pixel": '<img width="1" height="1" src="/t/{81→93}">',
    "hidden token": '<div style="display:none">{a81f3c99d0→77be01f2aa}</div>',
    "advertisement": '<div class="ad-slot"><a href="/{a→b}">{신발 9,900원→가방 19,900원}</a></div>',
    "labelled advertisement": '<div><span>Anzeige</span><p><a href="/{a→b}">{Schuhe→Taschen}</a></p></div>',
    "advertiser's link": '<p><a href="https://ad.doubleclick.net/{1→2}">{Shoes→Bags}</a></p>',
    "banner": '<div class="main-banner"><a href="/{a→b}"><img src="/{a→b}.png"></a></div>',
    "banner by its shape": '<a href="/{a→b}"><img width="728" height="90" src="/{a→b}.png"></a>',
    "most read": '<div><h3>많이 본 뉴스</h3><ol><li><a href="/{1→2}">{금리 인상→환율 급등}</a></li>'
    '<li><a href="/3">가</a></li><li><a href="/4">나</a></li></ol></div>',
    "related": '<div class="related-posts"><a href="/{1→2}">{금리 인상→환율 급등}</a></div>',
    "sidebar": '<aside><ul><li><a href="/{1→2}">{금리 인상→환율 급등}</a></li></ul></aside>',
    "random teasers": "<ul>"
    + "".join(f'<li><a href="/{{{n}→1{n}}}">{{봄→가을}} {n}</a></li>' for n in range(3))
    + "</ul>",
    "menu": '<nav><ul><li><a href="/a">소개</a></li>{→<li><a href="/b">연혁</a><p>걸어온 길</p></li>}</ul>'
    "</nav>",
    "footer": "<footer><p>{대표 홍길동→대표 김철수}</p></footer>",
    "cookie banner": '{→<div id="cookie-banner"><p>We use cookies.</p></div>}',
    "captcha": "<form><label>{3 + 4→9 + 2} =</label><input></form>",
    "sign-up prompt": '<div id="newsletter"><p>{Join us→Stay informed}</p><input></div>',
    "links reordered": '<p>{<a href="/a">가</a>, <a href="/b">나</a>'
    '→<a href="/b">나</a>, <a href="/a">가</a>}</p>',
    "views in ten thousands": "<p>조회수 {1.2→1.3}만회</p>",
    "visits of today and in all": "<p>TODAY {12→40} / TOTAL {3,455→3,483}</p>",
    "times downloaded": '<p><a href="/d?f=1">공고.hwp</a> {31→33}회 다운로드 | DATE : 2025-12-01</p>',
    "times in brackets": '<p><a href="/d?f=1">공고.hwp</a> [{31→35}회]</p>',
    "comments in a title": '<p><a href="/v?id=7">채용 안내 ({2→3})</a></p>',
    "votes on the page": "<p>이 페이지에 만족하십니까? (참여 {120→121}명, 평균 {4.2→4.3}점)</p>",
    "people viewing": "<p>{17→23} people are viewing this item</p>",
    "visitor's number": "<p>Sie sind Besucher Nr. {10233→10240}</p><p>あなたは {7→9} 人目の訪問者です</p>",
    "age after a sentence": "<p>신청을 원하는 분은 누리집에서 서류를 제출하여 주십시오.</p>"
    "<span>{방금 전→어제}</span>",
    "countdown with a clock": "<p>마감까지 {3일 00:00:05→2일 23:59:50} 남음</p>",
    "stamped picture": '<img src="/poster.jpg?dt={20260302085501→20260302085733}">',
    "refreshed download": '<a href="/?dl=7&refresh={6777a1→6777ff}">공고.pdf</a>',
    "teaser under another heading": f"<h3>주요</h3><ul>{{<li>{POST}</li>→}}</ul><h3>일반</h3>"
    f"<ul>{{→<li>{POST}</li>}}</ul>",
    "bare age in a larger unit": "<span>{5m→2h}</span>",
    "bare age beside a title": f"<li>{POST} <span>· {{3시간→5시간}}</span></li>",
    "capped age": "<p>Posted {29→30+} days ago</p>",
    "polish age": "<p>{2 godziny→3 godziny} temu</p>",
    "comments after brackets": "<p>({42→44}) Comments</p>",
    "tally of shares": '<div class="share"><a href="/s">공유하기</a><p>{12→13}</p></div>',
    "reactions": "<p>👍 {12→13} ❤️ {3→4}</p>",
    "count beside a button": "<div><button><svg></svg></button><button>{2,604→2,605}</button></div>",
    "readers": "<p>{123→130}명이 읽었어요</p>",
    "times accessed": "<p>This page has been accessed {12,345→12,377} times.</p>",
    "guests": "<p>We have {12→31} guests and no members online</p>",
    "visits with no heading": "<dl><dt>오늘<dd>{12→15}<dt>어제<dd>40<dt>전체<dd>{9,000→9,003}</dl>",
    "time of an edit": "<p>This page was last edited on {1→2} March 2020, at {10:15→11:20} (UTC).</p>",
    "american stamp": "<p>Data as of {3/1→3/2}/2020 {9→10}am</p>",
    "time of a build": "<p>Last build: {Sun Mar 1 10:15:02→Mon Mar 2 02:11:40} UTC 2020</p>",
    "server's name": "<p>Server: {WAS01→WAS02}</p>",
    "engine's version": "<p>Powered by Boardware {6.4.1→6.4.2}</p>",
    "countdown in tiles": "<div><div><b>{12→11}</b> Days</div><div><b>{03→22}</b> Hours</div>"
    "<div><b>{15→40}</b> Minutes</div><div><b>{09→51}</b> Seconds</div></div>",
    "days to go": "<p>{120→119} days until the conference</p>",
    "pictured weather": '<div><img src="/weather/{sun→rain}.png"><span>{3→5}°C</span></div>',
    "unnamed cookie banner": "{→<div><p>We use cookies.</p><button>Accept</button></div>}",
    "unnamed sign-up prompt": '<div><p>{News by e-mail→Our newsletter}</p><input type="email"></div>',
    "unnamed captcha": "<form><p>자동등록방지 숫자 <b>{48213→90177}</b></p><input></form>",
    "link to sign in": '<a href="/login?state={a81f→77be}&client=1">Log in</a>',
    "today in a link": '<a href="/calendar?date=2026-03-0{1→2}">일정</a>',
    "trap for robots": '<a href="/trap?id={a1→b2}" style="display: none"></a>',
    "pixel by its style": '<img style="width:1px;height:1px" src="/t/{81→93}">',
    "empty slot": "{→<div>Advertisement</div>}{<div>Loading...</div>→}",
    "quotation marks": "<p>{It's open→It’s open}</p>",
}

REAL = {
    "price": "<p>참가비 {10,000→12,000}원</p>",
    "bare count": "<div><h3>확진자</h3><p>{160→288}</p></div>",
    "bare number": "<p>{160→288}</p>",
    "animated count": '<div><span class="counter">{160→288}</span></div>',
    "count in a column": f"<table><tr><th>제목</th><th>등록일</th><th>모집 인원</th></tr><tr><td>{POST}</td>"
    "<td>2026-01-05</td><td>{15→25}</td></tr></table>",
    "count in a view's field": "<table><tr><th>County</th><th>Cases</th></tr><tr><td>Cook</td>"
    '<td class="views-field">{15→25}</td></tr></table>',
    "labelled count in a row": f"<ul><li>{POST} <span>2026-01-05</span> <span>정원</span> <b>{{15→25}}</b>"
    f"</li></ul>",
    "count with a unit in a row": f"<ul><li>{POST} <span>2026-01-05</span> <b>{{15→25}}</b>명</li></ul>",
    "count after a counter": "<p>조회 {3→4} 모집 {15→25}명</p>",
    "count in the header": "<header><p>Total cases: {160→288}</p></header>",
    "comments in prose": "<p>We received {15→25} comments on the draft.</p>",
    "comment deadline": "<p>Comments: {15→25} March</p>",
    "values swapped": "<div><div><h4>서울</h4><p>{1→2}</p></div><div><h4>부산</h4><p>{2→1}</p></div></div>",
    "cells swapped": "<table><tr><td>서울</td><td>{1→2}</td></tr><tr><td>부산</td><td>{2→1}</td></tr>"
    "</table>",
    "mark moved a column": "<table><tr><td>요가</td><td>{○→}</td><td>{→○}</td></tr></table>",
    "yes or no": f"<table><tr><td>{POST}</td><td>{{N→Y}}</td></tr></table>",
    "deadline": "<p>마감: {2026-03-01→2026-03-02}</p>",
    "deadline to the second": "<dl><dt>접수 기한</dt><dd>{2026-03-05 18:00:01→2026-03-06 18:00:01}</dd></dl>",
    "deadline in a column": "<table><tr><th>과제</th><th>마감일</th></tr><tr><td>가</td>"
    "<td>{2026-03-01→2026-03-02}</td></tr></table>",
    "deadline beside a stamp": "<p>Updated {1→2} March 2020. Apply by {5→9} April 2020.</p>",
    "date of an event": "<p>{2026-04-01→2026-04-08}</p>",
    "day of reckoning": "<p>{2026.1.1.→2026.2.1.} 기준 만 19세 이상</p>",
    "days before": "<p>취소는 행사 {3→5}일 전까지</p>",
    "days before, alone": "<dl><dt>취소 기한</dt><dd>{3→5}일 전</dd></dl>",
    "countdown extended": f"<p>{POST} <b>{{D-1→D-8}}</b></p>",
    "countdown closed": f"<p>{POST} <b>{{D-1→마감}}</b></p>",
    "opening hours": "<p>Today: 9:00 - {18→17}:00</p>",
    "duration": "<p><span>{2→3} hours</span></p>",
    "temperature of a pool": "<p>수온 {28→30}°C</p>",
    "poster": '<img src="poster{1→2}.png">',
    "linked poster": '<a href="/event/{1→2}"><img src="/up/{a→b}.png"></a>',
    "poster's description": '<img src="poster.png" alt="{접수중→마감}">',
    "file": '<a href="down?f={1→2}">공고문.hwp</a>',
    "file by script": '<a href="#" onclick="down(\'{1→2}\')">공고문.hwp</a>',
    "all files": "".join(f'<p><a href="/FileDown.do?id={{A→B}}&sn={n}">서식 {n}</a></p>' for n in range(3)),
    "video": '<iframe src="https://video.example/watch?v={abc→xyz}"></iframe>',
    "form's address": '<a href="https://forms.example/{a→b}">신청하기</a>',
    "closed tab": '<div style="display:none"><p>참가비 {무료→유료}</p></div>',
    "canteen's menu": '<div class="menu"><ul><li>{김치찌개→된장찌개}</li></ul></div>',
    "price in a sidebar": "<aside><p>Fee: ${10→12}</p></aside>",
    "notices in a sidebar": '<aside><div><h3>공지사항</h3><ul><li><a href="/{1→2}">{휴관→개관}</a></li></ul>'
    "</div></aside>",
    "alert in the header": '<header>{→<div class="alert"><a href="/storm">Closed today</a></div>}</header>',
    "text in a banner": '<div class="banner"><p>{접수중→접수 마감}</p></div>',
    "related documents": '<div class="related-links"><a href="/{1→2}.pdf">{지침→개정 지침}</a></div>',
    "topic in a class": '<article class="category-weather tag-ads"><p>{맑음→태풍}</p></article>',
    "an article's own footer": "<article><footer>{초안→확정}</footer></article>",
    "latest links shifted": "<ul>"
    + "".join(f'<li><a href="/{{{n}→{n + 1}}}">글 {{{n}→{n + 1}}}</a></li>' for n in (3, 2, 1))
    + "</ul>",
    "popular plan": '<div class="plan popular"><p>{5→3} seats</p><a href="/buy">Buy</a></div>',
    "popular post": '<ul>{→<li class="popular"><b>인기글</b><a href="/9">휴관 안내</a></li>}</ul>',
    "weekly menu": '<div class="menu"><a href="/week{1→2}.pdf">식단표</a></div>',
    "term of a link": "<p>It expires in {30→14} days.</p>",
    "views as a condition": "<p>조회수 {1,000→5,000}회 이상 영상만 응모 가능</p>",
    "nominations": "<table><tr><th>학과</th><th>추천</th></tr><tr><td>국문과</td><td>{3→7}</td></tr></table>",
    "shares of a company": "<p>Shares: {1,500,000→2,500,000}</p>",
    "item under another heading": "<h3>합격</h3><ul><li>가람</li>{→<li>다솜</li>}</ul><h3>대기</h3>"
    "<ul>{<li>다솜</li>→}<li>라온</li></ul>",
    "footer among paragraphs": "<div><p>접수 안내</p><footer>우편 접수 {가능→불가}</footer></div>",
    "ad for admission": '<div class="ad_info"><p>수시 모집 정원 {120→90}명</p></div>',
    "struck out": "<p>{1월 5일 설명회→<s>1월 5일 설명회</s>}</p>",
    "struck out by style": '<p><span style="{→text-decoration: line-through}">설명회</span></p>',
    "year in a link": '<p><a href="/plan">사업 계획 ({2025→2026})</a></p>',
    "kind of visa": "<dl><dt>체류자격</dt><dd>{D-4→D-2}</dd></dl>",
    "length": "<p><span>{25m→50m}</span></p>",
    "labelled duration": "<dl><dt>Duration</dt><dd>{45m→2h}</dd></dl>",
    "closure moved to today": "<p>휴관일: {2026-03-01→2026-03-02}</p>",
    "exam to the second": "<p>시험 일시 <b>{2026-03-05→2026-03-06} 10:00:30</b></p>",
    "servers bought": "<p>Server: {2→3} units</p>",
    "version required": "<p>Node {18→20} is required</p>",
    "limit on downloads": "<p>다운로드 {3→5}회 제한</p>",
    "applications in person": "<table><tr><th>구분<th>방문<th>우편<tr><td>접수<td>{3→7}<td>4</table>",
    "cases by day": "<h3>확진자</h3><dl><dt>오늘<dd>{12→15}<dt>어제<dd>40<dt>전체<dd>{90→93}</dl>",
    "temperature in training": "<p>Training pool {28→30}°C</p>",
    "countdown in tiles set back": "<div><b>{1→8}</b> days <b>3</b> hours <b>5</b> min <b>9</b> sec</div>",
    "news beside a cookie banner": "<div><p>{접수중→마감}</p><p>We use cookies.</p><button>OK</button></div>",
    "news beside a sign-up form": '<div><p>{접수중→마감}</p><p>소식지 구독</p><input type="email"></div>',
    "file for shareholders": '<div class="share"><a href="/{a→b}.pdf">주주 공고</a></div>',
    "another day in a link": '<a href="/apply?date=2026-04-0{1→8}">신청</a>',
    "status in a sidebar": "<aside><h3>상태</h3><p>{접수중→마감}</p></aside>",
    "seats in a sidebar": "<aside><h3>잔여석</h3><p>{12→0}</p></aside>",
    "letter case": "<p>code {ab→AB}</p>",
}


@pytest.mark.parametrize("case", NOISE.values(), ids=NOISE)
def test_noise_is_quiet_from_the_first_recheck(case):
    found = between(*versions(case))
    assert found.quiet, told(found)


@pytest.mark.parametrize("case", REAL.values(), ids=REAL)
def test_what_only_resembles_noise_is_not_muted(case):
    found = between(*versions(case))
    assert not found.quiet, found.muted
    assert not found.held
    assert not found.muted_rows
    assert told(found) or page(versions(case)[1]).listing.rows


def test_what_was_muted_is_kept_with_its_reason():
    (muted,) = between(*versions("<p>조회 {9→10}</p>")).muted
    assert (muted.reason, muted.before, muted.after) == (
        "a view, comment or like counter",
        "조회 9",
        "조회 10",
    )


def test_what_was_muted_is_bounded():
    case = "".join(f"<p>글 {n} | 조회 {{{n}→{n + 500}}}</p>" for n in range(300))
    assert 0 < len(between(*versions(case)).muted) <= 20


def test_a_stamp_is_told_beside_a_real_change():
    found = between(*versions("<p>정원 {15→25}명</p><p>Updated: {1→2} March 2020</p>"))
    assert [after for _, after in told(found)] == ["정원 25명", "Updated: 2 March 2020"]


def test_related_boxes_are_the_news_on_a_page_with_no_article():
    case = '<h1>문화</h1><div class="related-articles"><a href="/{1→2}">{금리 인상→환율 급등}</a></div>'
    assert not between(*versions(case, around="")).quiet


def test_a_menu_left_open_does_not_swallow_the_page():
    rows = "".join(
        f'<li><a href="/{n}">지역 중소기업 기술 개발 지원 사업 공고 {n}</a></li>' for n in range(12)
    )
    case = f'<nav><a href="/">처음</a><ul>{{→<li><a href="/99">청년 인턴 채용 안내 공고</a></li>}}{rows}</ul>'
    found = between(*versions(case, around=""))
    assert not found.quiet
    assert not found.muted_rows


def test_a_teaser_that_goes_does_not_cancel_a_post_that_comes():
    link = '<p><a href="/9">청년 인턴 채용 안내</a></p>'
    found = between(*versions(f"<aside>{{{link}→}}</aside>공고<div>{{→{link}}}</div>"))
    assert not found.quiet


def test_a_box_that_brings_links_back_is_learnt_as_rotating():
    def showing(*ids):
        links = "".join(f'<li><a href="/{id}">{id}</a></li>' for id in ids)
        facts = "".join(f"<div>안내 사항 {n}번을 읽어 주십시오</div>" for n in range(9))
        return framed(f"{facts}<ul>{links}</ul>")

    watch = Watch(showing("apple", "birch", "cedar"))
    assert not watch.check(showing("daisy", "elder", "fern")).quiet
    assert watch.check(showing("grape", "apple", "holly")).quiet
    assert watch.check(showing("iris", "juniper", "kale")).quiet


@pytest.mark.parametrize(
    ("case", "select"),
    [
        ('<p>공고 <span class="n">조회 {9→10}</span></p>', ".n"),
        ('<header><div class="weather"><b>{3→5}°C</b></div></header>', ".weather"),
        ('<nav><ul id="m"><li><a href="/a">소개</a></li>{→<li><a href="/b">연혁</a></li>}</ul></nav>', "#m"),
        ('<div class="banner"><a href="/{a→b}"><img src="/banner/{a→b}.png"></a></div>', ".banner"),
    ],
)
def test_select_overrules_muting(case, select):
    assert between(*versions(case)).quiet
    assert told(between(*versions(case), select=(select,)))


def test_counters_stay_muted_inside_a_large_selection():
    before, after = versions(f"<main>{PROSE}<p>조회 {{9→10}}</p></main>")
    assert between(before, after, select=("main",)).quiet


def test_ignore_wins_over_select():
    before, after = versions('<main><p class="x">{가→나}</p></main>')
    assert between(before, after, select=("main", ".x"), ignore=(".x",)).quiet
    assert between(before, after, select=(".x",), ignore=("main",)).edits == []


def test_the_quiet_path_reads_neither_lists_nor_article():
    old, new = map(page, versions(NOISE["headless counter"] + NOISE["advertisement"]))
    assert compare(old, new, History()).quiet
    assert not {"listing", "article", "kind"} & {*vars(old), *vars(new)}
