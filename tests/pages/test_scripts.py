# ruff: noqa: E501
import random
from datetime import UTC, datetime

import pytest

from webwatch.config.schema import Site
from webwatch.model.reading import Link, Source
from webwatch.pages.handlers.links import link_of, token_of
from webwatch.pages.markup import Markup

HOME = "http://example.org/bbs/"
FORM = """<form name="f" id="frm" method="post" action="list.do"><input type="hidden" name="board" value="b">
<input type="hidden" name="no" id="no"><input type="checkbox" name="all"><input type="submit" name="go">
<select name="in"><option value="t">t<option value="w" selected>w</select></form>"""
POSTED = Link(HOME + "view.do", "board=b&no=77&in=w")
PLAIN = Link(HOME + "view.do?no=77")


def click(element, script="", encoding="utf-8"):
    html = f"<script>{script}</script>{FORM}<div id=here>{element}</div>"
    source = Source(HOME + "list.do?m=1", html.encode(encoding), encoding=encoding)
    markup = Markup(source, Site(), datetime.now(UTC))
    before = markup.dom.html
    node = markup.dom.css_first("#here a, #here [type=submit]")
    link = link_of(markup, node)
    assert markup.dom.html == before
    return link, token_of(node)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("location.href = 'view.do?no=' + n", PLAIN),
        ("var u = 'view.do'\n u += `?no=${n}`\n window.location = u", PLAIN),
        ("window.open(root + '\\/view.do?no=' + encodeURIComponent(n), 'w')", PLAIN),
        ("$(location).attr('href', address(n))", PLAIN),
        ("if (!member) { location.href = '/login'; return }\n location.assign(address(n))", PLAIN),
        ("if (kind == 'x') location = 'x.do?no=' + n; else location = address(n)", PLAIN),
        ("switch (kind) { case 'x': location = 'x?' + n; break; default: location = address(n) }", PLAIN),
        ("// location = 'old?' + n\n location = address(n) /* } */", PLAIN),
        ("document.f.no.value = n; document.f.action = 'view.do'; document.f.submit()", POSTED),
        ("var g = document.forms['f']; g.elements['no'].value = n; g.action = 'view.do'; g.submit()", POSTED),
        ("with (document.forms[0]) { no.value = n; action = 'view.do'; submit() }", POSTED),
        ("$('#no').val(n); $('#frm').attr('action', 'view.do').submit()", POSTED),
        ("$('#frm').find('[name=no]').val(n); $('#frm').attr({action: 'view.do'}); $('#frm')[0].submit()", POSTED),
        ("document.getElementById('no').value = n; f.action = 'view.do'; elsewhere(f)", POSTED),
        ("f.no.value = n; f.method = 'get'; f.action = 'view.do?lost=1'; f.submit()",
         Link(HOME + "view.do?board=b&no=77&in=w")),
        ("location.href = unknown + 'view.do?no=' + n", None),
        ("f.no.value = scramble(n); f.submit()", None),
        ("view(n); view(n)", None),
        ("var s = n; while (true) s += s", None),
    ],
)  # fmt: skip
def test_follows_an_inline_function(body, expected):
    script = f"""var root = '/bbs'; function address(id) {{ return 'view.do?no=' + id }}
    function view(n, kind) {{ {body}\n}} function other() {{ location = '/other' }}"""
    assert click("""<a href="#" onclick="view('77'); return false">t</a>""", script) == (expected, "77")


@pytest.mark.parametrize(
    ("element", "script"),
    [
        ("""<a href="view.do?no=77" onclick="track('a', 12345)">t</a>""", ""),
        ("""<a href="javascript:view(77)">t</a>""", "var view = function (n) { location = 'view.do?no=' + n };"),
        ("""<a href="javascript:bbs.view(77)">t</a>""",
         "var bbs = {a: 1, view: function (n) { location = 'view.do?no=' + n }, b: 2}"),
        ("""<a href="view.do" onclick="view(77); return false">t</a>""",
         "function view(n) { location = 'view.do?no=' + n }"),
        ("""<a onclick="location.href='view.do?no=77'">t</a>""", ""),
        ("""<a href="javascript:void(0)" onclick="popup('/bbs/view.do?no=77', 600, 400)">t</a>""", ""),
        ("""<a href="javascript:" class="post" data-id="77">t</a>""",
         "$(function () { $('.post').click(function () { location = 'view.do?no=' + $(this).data('id') }); })"),
        ("""<a href="#" class="post" data-post-id="77">t</a>""",
         "$(document).on('click', 'a.post', function (e) { location = 'view.do?no=' + this.dataset.postId })"),
        ("""<form action="view.do"><input type="hidden" name="no" value="77"><input type="submit"></form>""", ""),
    ],
)  # fmt: skip
def test_finds_the_target_however_the_handler_is_attached(element, script):
    assert click(element, script)[0] == PLAIN


def test_a_postback_sends_the_form():
    script = """var theForm = document.forms['frm']; if (!theForm) { theForm = document.frm; }
    function __doPostBack(target, argument) {
        if (!theForm.onsubmit || (theForm.onsubmit() != false)) { theForm.no.value = target; theForm.submit(); }
    }"""
    link, _ = click("""<a href="javascript:__doPostBack('grid$ctl02','')">t</a>""", script)
    assert link == Link(HOME + "list.do", "board=b&no=grid%24ctl02&in=w")


def test_fields_go_out_in_the_encoding_of_the_page():
    link, _ = click(
        """<a onclick="v('공고')">t</a>""", "function v(n) { f.no.value = n; f.submit() }", "cp949"
    )
    assert link.body == "board=b&no=%B0%F8%B0%ED&in=w"


@pytest.mark.parametrize(
    ("element", "token"),
    [
        ("""<a href="#" onclick="missing('X9', 3)">t</a>""", "X9,3"),
        ("""<a href="#" data-row="1" data-post="179">t</a>""", "179"),
        ("""<a href="javascript:void(0)">t</a>""", ""),
        ("""<a href="mailto:a@example.org">t</a>""", ""),
    ],
)
def test_an_element_with_no_known_target_still_gives_its_id(element, token):
    assert click(element) == (None, token)


def test_broken_scripts_never_raise():
    script = "function v(n){var g=document.f;if(n){g.no.value=`a${n}`+'\\ud800'}switch(n){case 1:$('#no').val(n)}g.submit()}"
    chance = random.Random(2)
    for _ in range(300):
        cut = chance.randrange(len(script))
        broken = (
            script[:cut] + chance.choice(["", "(", "}", "'", "[", "."]) + script[cut + chance.randrange(9) :]
        )
        assert click("<a onclick='v(1)'>t</a>", broken)[1] == "1"
