"""The sample site's pages, before and after it changes."""

import io
import re
import tomllib
import zipfile
from datetime import date, timedelta
from html import escape
from importlib.resources import files

from msgspec import Struct, convert, structs

BOARD = "/board/list.do"
NEWS = "/news/"
HTML = "text/html; charset=utf-8"

_LAYOUT = """<!doctype html>
<html lang="ko"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{title} | 가람과학기술진흥원</title>
<style>
body {{ font: 16px/1.7 system-ui, sans-serif; max-width: 56rem; margin: auto; padding: 1rem; color: #223 }}
header, footer {{ display: flex; flex-wrap: wrap; justify-content: space-between; padding: 1rem 0 }}
footer, time, dl {{ color: #667 }} a {{ color: #1a4f9c; text-decoration: none }} dt, dd {{ display: inline }}
dd {{ margin: 0 1.5rem 0 .5rem }} table {{ width: 100%; border-collapse: collapse; border-top: 2px solid }}
th, td {{ padding: .6rem; border-bottom: 1px solid #dde; text-align: left }}
</style></head><body>
<header><strong>가람과학기술진흥원</strong>
<nav><a href="{board}">공지사항</a> · <a href="{news}">보도자료</a></nav></header>
<main>{content}</main>
<footer><p>webwatch의 예시 사이트입니다. 기관과 내용은 실제가 아닙니다.</p>
<p>오늘 방문자 {visitors:,}명</p></footer>
</body></html>"""


class Post(Struct):
    id: int
    title: str
    body: str
    team: str = ""
    age: int = 0
    later: bool = False
    edit: dict[str, str] = {}
    file: str = ""
    file_text: str = ""


class Page(Struct):
    body: bytes
    type: str = HTML


def pages(today: date, *, changed: bool) -> dict[str, Page]:
    """Every page, by its path and query."""
    text = files(__package__).joinpath("posts.toml").read_text("utf-8")
    notices, news = (
        [_as_shown(post, today, changed) for post in reversed(posts) if changed or not post.later]
        for posts in convert(tomllib.loads(text), dict[str, list[Post]]).values()
    )
    contents = {
        BOARD: ("공지사항", _board(notices, today, changed)),
        NEWS: ("보도자료", _newsroom(news, today)),
    }
    contents |= {_notice_path(post): (post.title, _notice(post, today, changed)) for post in notices}
    contents |= {f"{NEWS}{post.id}": (post.title, _article(post, today)) for post in news}
    visitors = 1342 if changed else 1287
    return {
        path: Page(
            _LAYOUT.format(title=title, content=content, board=BOARD, news=NEWS, visitors=visitors).encode()
        )
        for path, (title, content) in contents.items()
    } | {
        _file_path(post): Page(_hwpx(post.file_text), "application/hwp+zip") for post in notices if post.file
    }


def _as_shown(post: Post, today: date, changed: bool) -> Post:
    def shown(text: str) -> str:
        for old, new in post.edit.items() if changed else ():
            text = text.replace(old, new)
        return escape(re.sub(r"\{(\d+)\}", lambda days: _spelt(today + timedelta(int(days[1]))), text))

    return structs.replace(post, title=shown(post.title), body=shown(post.body))


def _spelt(day: date) -> str:
    return f"{day.month}월 {day.day}일"


def _board(posts: list[Post], today: date, changed: bool) -> str:
    rows = "\n".join(
        f'<tr><td>{len(posts) - place}</td><td><a href="{escape(_notice_path(post))}">{post.title}</a></td>'
        f"<td>{post.team}</td><td>{today - timedelta(post.age)}</td><td>{_views(post, changed)}</td></tr>"
        for place, post in enumerate(posts)
    )
    heads = "".join(f"<th>{head}</th>" for head in ("번호", "제목", "담당부서", "등록일", "조회수"))
    return f"<h1>공지사항</h1><table><thead><tr>{heads}</tr></thead><tbody>{rows}</tbody></table>"


def _notice(post: Post, today: date, changed: bool) -> str:
    facts = {"담당부서": post.team, "등록일": today - timedelta(post.age), "조회수": _views(post, changed)}
    listed = "".join(f"<dt>{label}</dt><dd>{value}</dd>" for label, value in facts.items())
    file = (
        f'<div class="files">첨부파일 <a href="{_file_path(post)}">{post.file}</a></div>' if post.file else ""
    )
    return (
        f'<div class="board-view"><h1>{post.title}</h1><dl>{listed}</dl>'
        f'<div class="content">{_paragraphs(post)}</div>{file}</div><p><a href="{BOARD}">목록</a></p>'
    )


def _newsroom(posts: list[Post], today: date) -> str:
    cards = "\n".join(
        f'<li><h2><a href="{NEWS}{post.id}">{post.title}</a></h2><p>{post.body.splitlines()[0]}</p>'
        f"<time>{today - timedelta(post.age):%Y.%m.%d}</time></li>"
        for post in posts
    )
    return f"<h1>보도자료</h1><ul>{cards}</ul>"


def _article(post: Post, today: date) -> str:
    day = today - timedelta(post.age)
    dateline = f'<time datetime="{day}">{day:%Y.%m.%d}</time>'
    return f"<article><h1>{post.title}</h1>{dateline}{_paragraphs(post)}</article>"


def _paragraphs(post: Post) -> str:
    return "".join(f"<p>{line}</p>" for line in post.body.splitlines())


def _views(post: Post, changed: bool) -> int:
    return post.age * 37 + (post.id % 17 + 3 if changed else 0)


def _notice_path(post: Post) -> str:
    return f"/board/view.do?bbsId=notice&nttId={post.id}"


def _file_path(post: Post) -> str:
    return f"/board/download.do?fileId={post.id}"


def _hwpx(text: str) -> bytes:
    """The least that makes a Hangul word processor's document readable: its type, and one section."""
    paragraphs = "".join(f"<hp:p><hp:run><hp:t>{line}</hp:t></hp:run></hp:p>" for line in text.splitlines())
    spaces = " ".join(
        f'xmlns:{prefix}="http://www.hancom.co.kr/hwpml/2011/{name}"'
        for prefix, name in [("hs", "section"), ("hp", "paragraph")]
    )
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(zipfile.ZipInfo("mimetype"), "application/hwp+zip")
        archive.writestr(zipfile.ZipInfo("Contents/section0.xml"), f"<hs:sec {spaces}>{paragraphs}</hs:sec>")
    return data.getvalue()
