from tests.changes.watching import board, page
from webwatch.pages.tree import objects, outline


def texts(html, **site):
    return [leaf.text for leaf in objects(page(html, **site))]


def branches(branch):
    return [branch, *(below for child in branch.children for below in branches(child))]


def test_an_object_is_a_block_of_text():
    html = "<h1>안내</h1>앞<p>접<b>수</b> 중<br>끝<script>x</script></p>뒤<pre>가\n나</pre><style>p{}</style>"
    assert texts(html) == ["안내", "앞", "접수 중", "끝", "뒤", "가", "나"]


def test_a_row_of_data_is_one_object_and_a_layout_table_is_many():
    data = "<table><tr><th>서울</th><td><p>1</p></td></tr></table>"
    assert texts(f"<table><tr><td>메뉴</td><td>{data}</td></tr></table>") == ["메뉴", "서울 | 1"]


def test_links_and_lazy_images_belong_to_their_object():
    (leaf,) = objects(
        page('<p><a href="a.do;jsessionid=1">공고</a><img src="x.gif" data-src="/p.png" alt="표"></p>')
    )
    assert leaf.describe() == "공고 <http://example.org/bbs/a.do> [image: 표] <http://example.org/p.png>"


def test_select_and_ignore_bound_the_objects():
    html = '<p>밖</p><main><p>안</p><p class="x">뺌</p></main>'
    assert texts(html, select=("main", "main p"), ignore=(".x",)) == ["안"]


def test_a_frameset_has_its_frames_for_objects():
    (leaf,) = objects(page('<frameset><frame src="/main.do"></frameset>'))
    assert "main.do" in leaf.describe()


def test_each_selector_of_an_outline_matches_its_element_alone():
    shown = page(
        board([3, 2, 1], extra='<p class="a:b 1x">가</p><p id="x">나</p><p id="x">다</p><o:p><p>라</p></o:p>')
    )
    found = branches(outline(shown))
    assert {"#gnb", "#content", "#footer"} <= {branch.selector for branch in found}
    for branch in found:
        (node,) = shown.dom.css(branch.selector)
        assert branch.text.split()[0] in node.text()


def test_an_outline_avoids_generated_names():
    found = branches(outline(page('<div id="w8f31a2" class="css-1x9 price">1</div><div>2</div>')))
    assert found[1].selector == "div.price"


def test_an_outline_of_a_deep_or_long_page_is_bounded():
    assert len(branches(outline(page("<div>가" * 3000)))) <= 40
    assert len(branches(outline(page("<p>가</p>" * 5000)))) <= 2001
