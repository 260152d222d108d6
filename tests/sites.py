"""Pages and boards for the tests to serve."""

import random
from datetime import date, timedelta
from urllib.parse import parse_qs, urlsplit

from tests.server import Reply

WORDS = ["연구", "개발", "사업", "지원", "과제", "선정", "결과", "모집", "기술", "정책", "산업", "혁신"]
WORDS += ["인재", "양성", "국제", "협력", "평가", "위원", "바이오", "에너지"]


def words(seed, count=30):
    return " ".join(random.Random(str(seed)).choices(WORDS, k=count))


def page(content, title="가상진흥원"):
    return (
        f"<!DOCTYPE html><html><head><title>{title}</title></head><body><main>{content}</main></body></html>"
    )


def prose(seed, *links, extra=""):
    """A page with text of its own that links to these targets."""
    anchors = " ".join(f'<a href="{link}">{n}번</a>' for n, link in enumerate(links))
    return page(f"<p>{words(seed)}.</p><p>{words((seed, 1))}. {anchors}</p>{extra}", f"안내 {seed}")


class Board:
    """A paged board whose posts can be added, edited, pinned and deleted. Its counters keep moving."""

    newest_first = True

    def __init__(self, server, count=10, *, per_page=10, folder="/bbs", files=False):
        self.server, self.per_page, self.folder, self.files = server, per_page, folder, files
        self.posts, self.pinned, self.views = {}, [], 100
        self.url = server.serve(f"{folder}/list.do", self._list)
        server.serve(f"{folder}/view.do", self._view)
        server.serve(f"{folder}/download.do", self._file)
        self.add(count)

    def add(self, count=1, **fields):
        """Returns the last new post's number."""
        for _ in range(count):
            n = max(self.posts, default=0) + 1
            own = {
                "title": f"{words(n, 4)} 제{n}호 공고",
                "body": words((n, "body")),
                "file": f"{n}번 공고문",
            }
            self.posts[n] = own | {"date": date(2020, 1, 1) + timedelta(n)} | fields
        return max(self.posts, default=0)

    def address(self, n):
        return f"{self.server.origin}{self.folder}/view.do?id={n}"

    def link(self, n):
        return f'href="view.do?id={n}"'

    def readdress(self):
        """Move every post to a new address, as a redesign does."""
        self.server.pages["/renewed/read.jsp"] = self.server.pages.pop(f"{self.folder}/view.do")
        self.link = lambda n: f'href="/renewed/read.jsp?menu=3&id={n}"'

    def _row(self, n, number):
        post = self.posts[n]
        cells = number, f"<a {self.link(n)}>{post['title']}</a>", post["date"], self.views + n
        return "<tr>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>"

    def _list(self, request):
        self.views += 7
        at = int(_field(request, "page") or 1)
        shown = sorted(self.posts, reverse=self.newest_first)[(at - 1) * self.per_page : at * self.per_page]
        rows = "".join([*(self._row(n, "공지") for n in self.pinned), *(self._row(n, n) for n in shown)])
        last = -(-len(self.posts) // self.per_page)
        pages = "".join(
            f"<strong>{n}</strong>" if n == at else f'<a href="list.do?page={n}">{n}</a>'
            for n in range(max(1, at - 3), min(last, at + 3) + 1)
        )
        head = "<tr><th>번호</th><th>제목</th><th>등록일</th><th>조회</th></tr>"
        table = f"<table><thead>{head}</thead><tbody>{rows}</tbody></table>"
        return page(f'<h2>공지사항</h2>{table}<div class="paging">{pages}</div>')

    def _view(self, request):
        n = int(_field(request, "id"))
        if n not in self.posts:
            return Reply("Not found", 404)
        post = self.posts[n]
        if "status" in post:
            return Reply("Error", post["status"])
        self.views += 1
        file = f'<p class="file">첨부파일 <a href="download.do?id={n}">공고문.txt</a></p>' * self.files
        facts = f"<ul><li>등록일 {post['date']}</li><li>조회 {self.views}</li></ul>"
        body = f'<div class="body"><p>{post["body"]}.</p></div>'
        return page(f'<div class="view"><h3>{post["title"]}</h3>{facts}{body}{file}</div>')

    def _file(self, request):
        text = self.posts[int(_field(request, "id"))]["file"]
        return Reply(text, type="text/plain", etag=True) if text else Reply("Error", 500)


def _field(request, name):
    fields = parse_qs(urlsplit(request.path).query) | parse_qs(request.body.decode())
    return fields.get(name, [""])[0]
