"""The API, feeds, CSV and metrics."""

import csv
import random
import time
from xml.etree import ElementTree

import feedparser
from prometheus_client.parser import text_string_to_metric_families
from pydantic import TypeAdapter

from tests.web.samples import SITES, stored
from webwatch.model.changes import Edit, Muted
from webwatch.model.reading import Attachment
from webwatch.model.state import PageState, SiteState
from webwatch.web.api import reading, watching

RULES = {"alerts": {"all": {"to": "json://127.0.0.1:9/"}}}


def test_every_answer_has_the_shape_that_openapi_gives_it(serve, store):
    web = serve(store, **SITES, **RULES)
    web.desk.mapper.draw = lambda *_: False
    old = stored(store, "공고", 100, attachments=[Attachment(name="a.hwp", url="", error="too large")])
    new = stored(store, "공고", 50, kind="updated", edits=[Edit("a", "b")], text="공고 수정")
    store.put(
        [PageState(id="p", site="jobs", role="start", link=None, url="", muted=[Muted("a pin")], muted_at=9)]
    )
    needed = {"q": "공고", "old": old.id, "new": new.id}
    for route in (*reading.router.routes, *watching.router.routes):
        if "GET" in route.methods:
            answer = web.get(route.path.format(id=new.id, name="jobs"), params=needed)
            assert answer.status_code == 200, route.path
            if route.response_model:
                assert TypeAdapter(route.response_model).validate_json(answer.content), route.path


def test_changes_and_search_are_paged_by_cursor(serve):
    web = serve(**SITES)
    ids = [stored(web.store, f"공고 {n}", age=n * 60).id for n in range(5)]
    for path, key in [("/api/changes", "changes"), ("/api/search", "results")]:
        found, cursor = [], ""
        while cursor is not None:
            page = web.get(path, params={"q": "공고", "limit": 2, "cursor": cursor}).json()
            found, cursor = found + [record["id"] for record in page[key]], page["next"]
        assert found == ids


def test_a_site_is_added_changed_paused_and_removed(serve):
    web = serve(serve={"allow_private": True})
    assert web.post("/api/sites", json={"url": "http://127.0.0.1:9/a", "name": "a"}).status_code == 201
    site = web.patch("/api/sites/a", json={"depth": 0, "ignore": [".ad"], "paused": True}).json()
    assert (site["depth"], site["ignore"], site["health"]) == (0, [".ad"], "paused")
    assert web.patch("/api/sites/a", json={"every": "soon"}).json()["problems"][0]["field"] == "every"
    imported = web.post(
        "/api/import", content="http://127.0.0.1:9/b\n", headers={"Content-Type": "text/plain"}
    )
    assert web.delete("/api/sites/a").status_code == 204
    assert [site["site"] for site in web.get("/api/sites").json()] == imported.json()["sites"]


def test_feeds_are_well_formed_and_follow_a_site_subject_or_search(serve):
    web = serve(**SITES)
    stored(web.store, "R&D\x0b <공고>", 10, subjects=["입찰"])
    stored(web.store, "채용", 20, site="jobs", kind="updated", edits=[Edit("15명 모집", "25명 모집")])

    def titles(**query):
        answer = web.get("/feed.atom", params=query)
        ElementTree.fromstring(answer.content)
        return [entry.title for entry in feedparser.parse(answer.content).entries]

    assert titles() == ["R&D  <공고>", "[Edited] 채용"]
    assert titles(subject="입찰") == titles(q="공고") == ["R&D  <공고>"]
    assert titles(site="jobs") == titles(q="본문", site="jobs") == ["[Edited] 채용"]
    assert "<del>15명</del><ins>25명</ins>" in web.get("/feed.atom").text


def test_csv_opens_in_excel_with_no_live_formula(serve):
    web = serve(**SITES)
    stored(web.store, "=SUM(1) 공고")
    stored(web.store, "옛 공고", age=400 * 86400)
    content = web.get(
        "/changes.csv", params={"since": time.strftime("%Y-%m-%d", time.gmtime(time.time() - 2 * 86400))}
    ).content
    assert content.startswith(b"\xef\xbb\xbf")
    assert [row["title"] for row in csv.DictReader(content.decode("utf-8-sig").splitlines())] == [
        "'=SUM(1) 공고"
    ]


def test_metrics_give_health_and_counts(serve):
    web = serve(**SITES, **RULES)
    stored(web.store, "공고")
    web.store.put([SiteState(id="시청 공고", checked=time.time(), failures=3)])
    families = text_string_to_metric_families(web.get("/metrics").text)
    values = {(it.name, *it.labels.values()): it.value for family in families for it in family.samples}
    assert values["webwatch_sites", "failing"] == values["webwatch_changes", "new"] == 1
    assert values["webwatch_site_failures", "시청 공고"] == 3
    assert values["webwatch_alerts_waiting", "all"] == 0


def test_odd_parameters_never_crash_a_view(serve):
    web, pick = serve(**SITES), random.Random(1).choice
    web.desk.mapper.draw = lambda *_: False
    stored(web.store, "공고")
    odd = [
        "",
        "공고",
        "-1",
        "0",
        "9" * 30,
        "\0",
        '"',
        "{x}|",
        "0001-01-01",
        "9999-12-31",
        "jobs",
        "a_b",
        "9" * 19 + "-x",
    ]
    schema = web.get("/api/openapi.json").json()["paths"]
    routes = {
        path: [it["name"] for it in ways["get"].get("parameters", [])]
        for path, ways in schema.items()
        if "get" in ways
    }
    routes |= {
        "/": ["site", "subject", "cursor"],
        "/search": ["q", "since", "until", "cursor"],
        "/trends": ["words", "days", "site"],
        "/sites": ["health", "find", "page"],
        "/concepts": ["site", "threshold"],
    }
    for path, names in routes.items():
        for _ in range(4 * len(names)):
            query = {"q": "공고"} | {pick(names): pick(odd) for _ in range(2)}
            assert web.get(path.format(id="x", name="jobs"), params=query).status_code < 500, (path, query)
