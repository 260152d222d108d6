"""Tells a page from what a server sends in its place with status 200."""

import re

from webwatch.changes.noise.places import Places
from webwatch.changes.noise.words import unlinked
from webwatch.model.base import WebwatchError
from webwatch.pages import scope
from webwatch.pages.elements import ids, size_of, within
from webwatch.pages.lazy import regex
from webwatch.pages.page import Page
from webwatch.pages.text import squeezed
from webwatch.pages.tree.leaves import Object, clean
from webwatch.pages.tree.reader import objects

MAX_PLACEHOLDER = 600
"""A placeholder says no more than this many characters of its own."""
MAX_NOTICE = 150
"""So few characters in place of a post or a board are a notice from the server, whatever they say."""
MIN_PAGE = 300
"""A page with fewer characters may shrink to anything."""

_KINDS = {
    "a maintenance page": r"점검 ?중|점검으로|점검 ?(?:안내|시간)|서비스.{0,12}(?:일시 ?)?중[단지]"
    r"|under (?:\w+ )?maintenance|(?:down|closed|unavailable) for (?:\w+ )?maintenance"
    r"|maintenance (?:mode|in progress)|be (?:right )?back (?:soon|shortly)"
    r"|wartungs(?:arbeiten|modus)|en maintenance|en mantenimiento|メンテナンス中|维护中|維護中",
    "a waiting room": r"접속 ?대기|대기 ?(?:중입니다|순번|인원|열)|(?:접속|사용|이용)자가 많"
    r"|잠시 ?후에? ?다시 ?(?:이용|시도|접속)"
    r"|waiting room|try again later|you are (?:now )?in (?:line|the queue)|warteschlange|アクセスが集中",
    "a check for robots": r"just a moment|checking your browser|verify(?:ing)? (?:that )?you are (?:a )?human"
    r"|are you a robot|unusual traffic|enable javascript and cookies|자동 ?입력 ?방지",
    "a refusal": r"(?:접근|접속|요청)이? ?(?:차단|거부|제한)|(?:잘못된|비정상적인) ?(?:접근|요청)|권한이 없"
    r"|access denied|403 forbidden|request (?:was )?(?:rejected|blocked)|too many requests"
    r"|zugriff verweigert",
    "a login page": r"로그인(?:이 필요| ?후 ?(?:이용|사용))|로그인 ?하[셔신]|세션이 (?:만료|종료)"
    r"|session (?:has )?expired|(?:please|must|need to) (?:log|sign) ?in"
    r"|(?:log|sign) ?in (?:is )?(?:required|to continue)|ログインして|请先?登录",
    "a page that says it was not found": r"(?:페이지|게시[글물]|파일)[을를이가]? ?(?:찾을 수 없|존재하지 않)"
    r"|(?:존재하지 않는|삭제된) (?:페이지|게시|글)"
    r"|(?:page|404)\W+(?:was )?not found|^not found|(?:page|post) .{0,30}(?:not be found|n[o']t exist)"
    r"|seite .{0,20}nicht gefunden|page introuvable|página no encontrada|ページが見つかりません|页面不存在",
    "an error page": r"(?:오류|에러|장애)가 발생|일시적인 ?(?:오류|장애)"
    r"|internal server error|bad gateway|gateway time-?out|(?:service|temporarily) unavailable"
    r"|error (?:has )?occurred|something went wrong|database (?:connection|error)|fatal error"
    r"|welcome to nginx|account (?:has been )?suspended|fehler (?:ist )?aufgetreten|エラーが発生",
}
_SAYINGS = {kind: regex(pattern, re.MULTILINE) for kind, pattern in _KINDS.items()}
_ALERT = regex(r"""\balert\(\s*(["'])(.{1,200}?)\1""")
SHELL = "the page is an empty shell that scripts fill: set render = true, or watch its data's address"


class NotThePage(WebwatchError):
    """The response stands in for the page. The check has failed, and the baseline stays."""


def vet(page: Page) -> None:
    """Raise `NotThePage` for what is plainly a placeholder, with no baseline to go by."""
    require_selection(page)
    body = page.dom.body
    if body is None or page.rewritten:
        return
    if not page.site.render and page.is_shell:
        raise NotThePage(_blank(page) if size_of(body) == 0 else SHELL)
    lone = page.hint and len(page.article.text) < MAX_NOTICE
    if lone and (kind := _kind(page.article.text)) and not _is_post(page):
        raise NotThePage(f"the response is {kind}: {page.article.text[:100]!r}")
    if page.site.select or page.site.ignore or size_of(body) > MAX_PLACEHOLDER:
        return
    if not (leaves := objects(page)):
        raise NotThePage(_blank(page))
    if len(body.css("a[href]")) <= 5 and (kind := _says(leaves)) and not _is_post(page):
        raise NotThePage(_quoted(kind, leaves))


def require_selection(page: Page) -> None:
    selectors = page.site.select
    if selectors and not scope.selected(page) and not page.listing.says_empty:
        remedy = "if the page was redesigned, change or remove it"
        raise NotThePage(f"select = {', '.join(selectors)!r} matches nothing: {remedy}")


def vet_loss(old: Page, new: Page, gone: list[Object], came: list[Object]) -> bool:
    """Raise `NotThePage` if a placeholder took the content's place. Else, whether most of it went."""
    lost, gained = _length(gone), _length(came)
    if not gone or gained > MAX_PLACEHOLDER:
        return False
    before, after = (sum(map(size_of, scope.roots(page))) for page in (old, new))
    if not after and not objects(new) and not new.listing.says_empty:
        raise NotThePage(_blank(new))
    kind = _says(came) or _asks_password(old, new)
    if kind and not _says(gone) and _kept(new, came) < lost and not _is_about_it(new, came):
        raise NotThePage(_quoted(kind, came))
    if gained < min(lost, MAX_NOTICE) and _lost_post(old, new):
        raise NotThePage(_quoted("a notice in place of the post", came))
    if before < MIN_PAGE or 2 * after >= before or new.site.select:
        return False
    if 10 * after < before and 2 * gained > after:
        raise NotThePage(_quoted("almost empty, with nothing of the page left", came))
    if not new.site.render and new.is_shell:
        raise NotThePage(SHELL)
    return True


def vet_board(old: Page, new: Page, came: list[Object]) -> None:
    """A board that had rows and has none must say that it is empty, or have other content in their place."""
    if not old.listing.rows or new.listing.rows or new.listing.says_empty or old.kind != "list":
        return
    shown = _shown(new)
    titles = [squeezed(row.title) for row in old.listing.lists[0].rows[:50]]
    enough = min(MAX_PLACEHOLDER, sum(map(len, titles)))
    if old.listing.is_board:
        enough = max(enough, MAX_NOTICE)
    if _length(came) < enough and not any(title in shown for title in titles):
        raise NotThePage(
            f"the list had {len(old.listing.rows)} rows and now has none, without saying it is empty"
        )


def _shown(page: Page) -> str:
    return squeezed("".join(leaf.text for leaf in objects(page)))


def _length(leaves: list[Object]) -> int:
    return sum(len(piece.text) for leaf in leaves for piece in leaf.pieces)


def _kept(page: Page, came: list[Object]) -> int:
    """The characters of the page's own text that were there before."""
    places, fresh = Places(page), {leaf.text for leaf in came}
    own = (leaf for leaf in objects(page) if leaf.text not in fresh and not places.reason(leaf))
    return sum(len(piece.text) for leaf in own for piece in leaf.pieces if not piece.linked)


def _says(leaves: list[Object]) -> str:
    """The kind of placeholder that the words outside links announce."""
    return _kind("\n".join(map(unlinked, leaves)))


def _kind(text: str) -> str:
    text = text[: 5 * MAX_PLACEHOLDER].lower()
    return next((kind for kind, saying in _SAYINGS.items() if saying.search(text)), "")


def _asks_password(old: Page, new: Page) -> str:
    had, has = (page.dom.css_first("input[type=password]") for page in (old, new))
    return "a login page" if has and not had else ""


def _is_post(page: Page) -> bool:
    """A real post may be about maintenance: it has the title of its row, or a posting date."""
    hint = squeezed(page.hint).rstrip(".…")
    if hint:
        return hint[:20] in _shown(page)
    return page.kind == "post" and page.article.published is not None


def _lost_post(old: Page, new: Page) -> bool:
    """A listed post has neither its title nor its body any more."""
    if not new.hint or new.kind == "post" or _is_post(new) or not _is_post(old):
        return False
    return max(old.article.text.splitlines() or [""], key=len) not in new.article.text


def _is_about_it(page: Page, came: list[Object]) -> bool:
    """The words of a placeholder stand in a real post, or in the rows of a list."""
    rows = ids(page.listing.nodes)
    outside = [leaf for leaf in came if not within(leaf.node, rows)]
    return _is_post(page) or bool(_says(came) and not _says(outside))


def _blank(page: Page) -> str:
    if alert := _ALERT.search(page.html):
        return f"the response is only a script's alert: {clean(alert[2])!r}"
    if page.dom.css_first("script") and not page.site.render:
        return SHELL
    return "the response is blank"


def _quoted(kind: str, leaves: list[Object]) -> str:
    words = " ".join(leaf.text for leaf in leaves).strip()[:100]
    return f"the response is {kind}: {words!r}" if words else f"the response is {kind}"
