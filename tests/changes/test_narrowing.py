"""Reading only what the alignment marks must show all that reading both pages whole would."""

import random
import re
from collections import Counter

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.changes.watching import PROSE, between, board, framed, page, title, told
from webwatch.changes import narrowing
from webwatch.changes.difference import Log
from webwatch.pages import scope
from webwatch.pages.bare import without_code
from webwatch.pages.tree import objects
from webwatch.pages.tree.reader import objects_in

TAGS = [
    "div",
    "p",
    "li",
    "ul",
    "section",
    "h2",
    "b",
    "span",
    "del",
    "table",
    "tr",
    "td",
    "noscript",
    "dl",
    "dd",
]
ODD = [
    "<br>",
    "<script>if (a<b) w('<p>{}</p>')</script>",
    "<!-- <p>{}</p> -->",
    "<!-- {} -->",
    "<style>p{{}}</style>",
    '<img src="/{}.png">',
    '<a href="/{}">글</a>',
    '<a title="<b>" href="/{}">글</a>',
    "<textarea><i>{}</textarea>",
    "<template><p>{}</p></template>",
    "<select><option>{}</select>",
    "1 < {}",
    "<form>",
    "</form>",
    '<span style="text-decoration: line-through">',
    "<script>w('<script src={}><\\/script>')</script>",
]


def piece(rng):
    kind, number = rng.random(), rng.randrange(10**6)
    if kind < 0.02:
        return rng.choice(ODD).format(number)
    if kind < 0.1:
        return f"<{rng.choice(['', '/', '/'])}{rng.choice(TAGS)}>"
    tag = rng.choice(TAGS[:8])
    return f'<{tag} class="c{number % 3}">낱말 {number}</{tag}>'


def edited(pieces, rng):
    pieces = list(pieces)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(pieces))
        new = rng.choice(
            [piece(rng), rng.choice(ODD).format(at), f"<{rng.choice(['', '/'])}{rng.choice(TAGS)}>"]
        )
        renumbered = re.sub(r"\d+", lambda number: str(int(number[0]) + 1), pieces[at])
        pieces[at : at + 1] = rng.choice([[], [new], [new, pieces[at]], [renumbered], [pieces[at - 1]]])
    return pieces


def parts(leaves):
    """Words and addresses, since a space between two runs of text is no content."""
    words = (word for leaf in leaves for piece in leaf.pieces for word in piece.text.split())
    return Counter([*words, *(reference.address for leaf in leaves for reference in leaf.references)])


def narrowed(before, after):
    versions = narrowing.versions(page(before), page(after), Log())
    if versions is None:
        return [[], []]
    same = narrowing.unchanged(*versions, lambda old, new: False)
    return [objects_in(version.page, scope.roots(version.page), same) for version in versions]


@pytest.mark.parametrize("seed", range(6))
def test_what_is_skipped_is_the_same_on_both_sides_even_in_broken_markup(seed):
    rng = random.Random(seed)
    for _ in range(60):
        pieces = [piece(rng) for _ in range(rng.choice([5, 40, 200]))]
        before, after = ("<!doctype html><body>" + "".join(side) for side in (pieces, edited(pieces, rng)))
        whole, read = [parts(objects(page(side))) for side in (before, after)], narrowed(before, after)
        was, now = map(parts, read)
        assert (was - now, now - was) == (whole[0] - whole[1], whole[1] - whole[0]), (before, after)


@pytest.mark.parametrize("seed", range(3))
def test_taking_out_the_code_takes_out_nothing_else(seed):
    rng = random.Random(seed)
    for _ in range(100):
        markup = "".join(rng.choice([piece(rng), rng.choice(ODD).format(1)]) for _ in range(30)).encode()
        doms = [LexborHTMLParser(side) for side in (markup, without_code(markup))]
        for dom in doms:
            dom.strip_tags(["script", "style"], recursive=True)
        assert doms[0].text() == doms[1].text()


@pytest.mark.parametrize(
    "opening",
    [
        '<a title="<script> 취약점 안내">공지</a>',
        "<a onclick=\"w('<p><script>x()<\\/script>')\">인쇄</a>",
        "<script><!-- w('<script src=a><\\/script>') //--></script>",
        "<script><!-- w('<script></script>'); w('<script><\\/script>') //--></script>",
        '<a title="<!-- <b>">공지</a>',
        "<!--[if !IE]><!--><p>안내</p>",
        "<!-- <script> -->",
        "<!-- <b> --!>",
        "<textarea><style></textarea>",
    ],
)
def test_what_only_looks_like_the_start_of_code_hides_no_change(opening):
    rest = "<!-- 끝 --><script>x()</script><style></style>"
    before, after = (framed(f"{opening}<p>마감 {day}일</p>{rest}") for day in (3, 9))
    assert told(between(before, after)) == [("마감 3일", "마감 9일")]


def test_versions_that_differ_only_in_code_and_attributes_are_never_parsed():
    shell = '<SCRIPT>t={0}</SCRIPT><!-- {0} --><div id="x{0}"><a href="#x{0}" class="c{0}">목차</a></div>{1}'
    old, new = (page(framed(shell.format(n, PROSE + " " * n))) for n in (1, 2))
    assert narrowing.versions(old, new, Log()) is None
    assert "dom" not in vars(old) | vars(new)


def test_only_the_row_that_came_and_its_neighbours_are_read():
    before, after = (
        re.sub(r"<tr><td>\d+", "<tr><td>", board(range(top, top - 300, -1))) for top in (900, 901)
    )
    assert all(0 < len(side) < 30 for side in narrowed(before, after))


@pytest.mark.parametrize("wrapper", ["<del>{}</del>", "<noscript>{}</noscript>", "<!-- {} -->"])
def test_blocks_that_are_struck_or_hidden_by_what_is_put_around_them_are_a_change(wrapper):
    blocks = "<p>첫째 안내</p><p>둘째 안내</p><p>셋째 안내</p>"
    found = between(framed(PROSE + blocks), framed(PROSE + wrapper.format(blocks)))
    assert {before for before, _ in told(found)} >= {"첫째 안내", "둘째 안내", "셋째 안내"}


@pytest.mark.parametrize("select", ["section.on", "section:nth-of-type(2)"])
def test_a_selector_that_now_picks_another_element_is_a_change(select):
    first, second = "<p>접수 중</p><p>안내</p>", "<p>접수 끝</p><p>안내</p>"
    before = f'<section class="off">{first}</section><section class="on">{second}</section>'
    after = f'<section></section><section class="on">{first}</section><section class="off">{second}</section>'
    assert told(between(framed(before), framed(after), select=(select,))) == [("접수 끝", "접수 중")]


@pytest.mark.parametrize("row", ["<li>{}</li>", "<li><div><p>{}</p><p>담당 총무과</p></div></li>"])
@pytest.mark.parametrize("moved", [1, 3])
def test_rows_that_cross_into_the_next_section_are_told(row, moved):
    def sections(cut):
        rows = [row.format(title(id)) for id in range(10)]
        return f"<h2>접수중</h2><ul>{''.join(rows[:cut])}</ul><h2>마감</h2><ul>{''.join(rows[cut:])}</ul>"

    edits = told(between(framed(PROSE + sections(5)), framed(PROSE + sections(5 - moved))))
    assert {(f"접수중: {title(id)}", f"마감: {title(id)}") for id in range(5 - moved, 5)} <= set(edits)


@pytest.mark.parametrize(
    "markup",
    [
        '<table><tr><td>모집</td><td><a title="<공고> 서식" href="/{}.pdf">신청서</a></td></tr></table>',
        '<table><tr><td>모집</td><td><a title="공고 > 서식" href="/{}.pdf">신청서</a></td></tr></table>',
        '<p><a data-log="type=file&data=" href="/{}.pdf">신청서</a></p>',
        '<p>포스터<image src="/{}.png"></p>',
        '<textarea><script>load("{}")</script></textarea>',
        '<img src=a.png alt="<!--"><p>마감 {}</p><p>다음 --> 끝</p>',
    ],
)
def test_odd_attributes_and_text_areas_hide_no_change(markup):
    ((before, after),) = told(between(*(framed(PROSE + markup.format(word)) for word in ("first", "second"))))
    assert "first" in before and "second" in after


def test_a_selector_sees_the_attributes_of_a_script():
    box = '<div><script src="/widget.js" data-path="a>b">x()</script><p>{}</p></div>'
    versions = (framed(PROSE + box.format(saying)) for saying in ("명언 하나", "격언 둘"))
    assert between(*versions, ignore=("div:has(> script[src*=widget])",)).quiet


def test_a_row_whose_letter_case_changed_is_not_taken_for_a_counter():
    before, after = (framed(f"<ul><li>code {code}</li><li>조회 3</li></ul>") for code in ("ab", "AB"))
    assert told(between(before, after)) == [("code ab", "code AB")]


@pytest.mark.parametrize(
    ("before", "after", "unparsed", "quiet"),
    [
        ("조회 12", "조회 1,340", True, True),
        ("3 hours ago", "2 days ago", True, True),
        ("5일 남음", "4일 남음", True, True),
        ("4일 남음", "9일 남음", False, False),
        ("D-5", "D-4", False, True),
        ("조회 12 마감 3일", "조회 13 마감 9일", False, False),
    ],
)
def test_a_text_that_is_noise_wherever_it_stands_is_muted_unparsed(before, after, unparsed, quiet):
    old, new = (framed(f"{PROSE}<p>접수 <span>{text}</span></p>") for text in (before, after))
    assert (narrowing.versions(page(old), page(new), Log()) is None) == unparsed
    found = between(old, new)
    assert (found.quiet, bool(found.muted)) == (quiet, quiet)
    assert between(old, new, ignore=(".none",)).quiet == quiet  # which is always parsed
