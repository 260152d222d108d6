"""Pages to compare, and a watch that keeps its baseline as a crawl does."""

from datetime import UTC, datetime

from webwatch.changes.compare import compare
from webwatch.config.schema import Site
from webwatch.model.history import History
from webwatch.model.reading import Source
from webwatch.pages.page import Page

NOW = datetime(2026, 3, 2, 3, 0, tzinfo=UTC)
URL = "http://example.org/bbs/list.do"
PROSE = "".join(
    f"<p>제{n}조 이 사업은 지역의 중소기업이 새로운 기술을 개발하고 인재를 기르도록 돕는 것을 목적으로 한다."
    f"</p>"
    for n in range(1, 9)
)
TITLES = [
    "연구 개발 사업 공고",
    "청년 인턴 채용 안내",
    "구내식당 운영 입찰",
    "기술 이전 설명회 개최",
    "해외 연수 선정 결과",
]


def page(html, url=URL, hint="", **site):
    return Page(Source(url, html.encode()), Site(**site), NOW, hint)


def framed(content):
    menu = "".join(f'<li><a href="/menu/{n}">메뉴 {n}</a></li>' for n in range(8))
    return (
        f'<html><head><title>가상진흥원</title></head><body><div id="gnb"><ul>{menu}</ul></div>'
        f'<div id="content">{content}</div><div id="footer">가상시 가상로 1</div></body></html>'
    )


def title(id):
    return f"{TITLES[id % len(TITLES)]} 제{id}호"


def board(ids, turn=0, titles=None, extra=""):
    """Row numbers and view counters move with `turn`."""
    rows = "".join(
        f'<tr><td>{len(ids) - place + turn}</td><td><a href="view.do?id={id}">'
        f"{(titles or {}).get(id, title(id))}</a></td><td>2026-02-{id % 28 + 1:02}</td>"
        f"<td>{id * 3 + turn * 7}</td></tr>"
        for place, id in enumerate(ids)
    )
    head = "<tr><th>번호</th><th>제목</th><th>등록일</th><th>조회</th></tr>"
    return framed(f"<h2>공지사항</h2>{extra}<table><thead>{head}</thead><tbody>{rows}</tbody></table>")


def between(before, after, url=URL, **site):
    return compare(page(before, url, **site), page(after, url, **site), History())


def told(comparison):
    edits = comparison.edits + [edit for edits in comparison.row_edits.values() for edit in edits]
    return [(edit.before, edit.after) for edit in edits]


class Watch:
    def __init__(self, html, **site):
        self.baseline, self.site, self.history = html, site, History()

    def check(self, html, **options):
        found = compare(page(self.baseline, **self.site), page(html, **self.site), self.history, **options)
        self.history = found.history
        if not (found.quiet or found.held):
            self.baseline = html
        return found
