"""The Korean texts, and the geometry of charts."""

import random
import re
from datetime import date, timedelta
from itertools import combinations, pairwise

from webwatch.language.wordlists import SUBJECTS
from webwatch.model.language import Relation
from webwatch.web import charts
from webwatch.web.rendering import TEMPLATES
from webwatch.web.words import korean


def test_every_text_of_the_templates_has_korean_with_the_same_blanks():
    sources = (TEMPLATES.loader.get_source(TEMPLATES, name)[0] for name in TEMPLATES.list_templates())
    used = {text for source in sources for _, text in re.findall(r"""\b_\((["'])(.+?)\1""", source)}
    assert used - korean()["texts"].keys() == set()
    for english, translated in korean()["texts"].items():
        assert set(re.findall(r"\{\w+}", english)) == set(re.findall(r"\{\w+}", translated)), english
    assert korean()["subjects"].keys() == SUBJECTS.keys()


def test_bars_keep_every_count_and_leave_no_gap():
    pick, today = random.Random(1), date(2026, 3, 2)
    for span in (1, 20, 61, 62, 400, 2000, 20_000):
        days = {today - timedelta(pick.randrange(span)): pick.randint(1, 9) for _ in range(50)}
        bars = charts.bars(days, today)
        assert sum(bar.total for bar in bars) == sum(days.values()) and len(bars) <= charts.MAX_BARS + 2
        assert all(one.last + timedelta(1) == other.first for one, other in pairwise(bars))


def test_concepts_never_overlap_or_leave_the_picture():
    pick = random.Random(1)
    for _ in range(100):
        names = [f"{n}" + "가" * pick.randrange(20) for n in range(pick.randint(2, 30))]
        relations = [Relation(*pick.sample(names, 2), 1, pick.choice(["general", "equal"])) for _ in names]
        graph = charts.graph(relations)
        assert {it.name for it in graph.concepts} == {
            name for it in relations for name in (it.source, it.target)
        }
        assert all(
            it.width / 2 <= it.x <= graph.width - it.width / 2 and it.y < graph.height
            for it in graph.concepts
        )
        for one, other in combinations(graph.concepts, 2):
            assert abs(one.x - other.x) >= (one.width + other.width) / 2 or abs(one.y - other.y) >= charts.ROW
