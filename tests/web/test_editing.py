"""Sites and alert rules, added and changed through forms."""

import time
import tomllib

import pytest
from apprise import Apprise

from tests.web.samples import SITES, attributes, texts
from webwatch.model.schedule import Node, Plan
from webwatch.model.state import Run, SiteState
from webwatch.model.streams import Link, StreamState
from webwatch.web.channels import apprise_address
from webwatch.web.forms import any_of

OPEN = {"serve": {"allow_private": True}}
HOOK = "json://127.0.0.1:9/hook"


def written(web):
    return tomllib.loads(web.file.read_text("utf-8"))


def test_the_first_page_takes_twenty_addresses_two_keywords_and_a_channel(serve):
    web = serve(**OPEN)
    addresses = "\r\n".join(f" http://127.0.0.1:9/board/{n} " for n in [*range(20), 0]) + "\r\n\r\n"
    page = web.post("/start", data={"addresses": addresses, "keywords": "인공지능, 반도체", "to": HOOK})
    assert texts(page, ".notice") == ["Added 20 sites. The first checks have started."]
    file = written(web)
    assert len(file["sites"]) == 20 and all(site["from_web"] for site in file["sites"].values())
    assert list(file["alerts"].values()) == [{"match": "인공지능 OR 반도체", "to": [HOOK], "from_web": True}]
    assert web.file.read_text("utf-8").startswith("# Mine")


@pytest.mark.parametrize(
    ("wrong", "field"),
    [
        ({"addresses": ""}, "addresses"),
        ({"addresses": "시청 게시판"}, "addresses"),
        ({"keywords": '"반도체'}, "keywords"),
        ({"keywords": "${HOME}"}, "keywords"),
        ({"to": ""}, "to"),
        ({"to": "my-channel"}, "to"),
        ({"to": "me@example.org"}, "password"),
        ({"to": "me@example.org", "password": "open sesame"}, "server"),
    ],
)
def test_a_mistake_in_the_first_form_is_named_and_nothing_is_lost_or_written(serve, wrong, field):
    web = serve(**OPEN)
    typed = {"addresses": "http://127.0.0.1:9/", "keywords": "반도체", "to": HOOK} | wrong
    page = web.post("/start", data=typed)
    assert page.status_code == 422
    assert attributes(page, "[aria-invalid]", "name") == [field] and texts(page, ".problem")[0]
    assert texts(page, "textarea") == [typed.pop("addresses")]
    assert {name: attributes(page, f"[name={name}]", "value")[0] or "" for name in typed} == typed
    assert written(web) == OPEN


@pytest.mark.parametrize(
    ("typed", "query"),
    [
        ("인공지능 반도체", "인공지능 OR 반도체"),
        ("machine learning, 반도체,", '"machine learning" OR 반도체'),
        ("공고 -결과", "공고 -결과"),
        ("a OR b", "a OR b"),
        ('(주)가람, "서울, 경기", 채용 -결과', '"(주)가람" OR "서울, 경기" OR 채용 -결과'),
        (" ", ""),
    ],
)
def test_keywords_become_a_query_for_any_of_them(typed, query):
    assert any_of(typed) == query


@pytest.mark.parametrize(
    ("typed", "server", "expected"),
    [
        ("me+watch@gmail.com", "", ("smtp.gmail.com", 587, "starttls")),
        ("me@daum.net", "", ("smtp.daum.net", 465, "ssl")),
        ("me@example.org", "mail.example.org", ("mail.example.org", 587, "starttls")),
    ],
)
def test_a_plain_mail_address_is_mailed_from_its_own_account(typed, server, expected):
    mail = Apprise.instantiate(apprise_address(typed, "p@ss/w:rd #1", server))
    assert (mail.smtp_host, mail.port, mail.secure_mode) == expected
    assert (mail.user, mail.password, mail.from_addr[1]) == (typed, "p@ss/w:rd #1", typed)
    assert [address for _, address in mail.targets] == [typed]


def test_a_slack_webhook_is_taken_as_slack_gives_it_and_is_never_shown_again(serve):
    web = serve()
    page = web.post("/new-alert", data={"to": "https://hooks.slack.com/services/T0000/B0000/sampletoken"})
    assert (
        texts(page, ".card b") == ["Slack"]
        and "sampletoken" not in page.text + web.get("/alerts/Everything").text
    )


def test_an_uploaded_list_is_added_and_what_is_left_out_is_named(serve):
    web = serve(**OPEN)
    sheet = "이름,주소\r\n시청,http://127.0.0.1:9/a\r\n도서관,ftp://127.0.0.1/b\r\n".encode("cp949")
    page = web.post("/add/list", files={"file": ("sites.csv", sheet)})
    assert texts(page, "h1") == ["Added 1 site"] and "3" in texts(page, ".rows p")[0]
    assert list(written(web)["sites"]) == ["시청"]


def test_a_sites_settings_are_saved_or_refused_beside_their_field(serve):
    web = serve(defaults={"every": "1h"}, **SITES)
    page = web.post("/sites/jobs", data={"every": "soon", "keywords": "채용"})
    assert attributes(page, "[aria-invalid]", "value") == ["soon"]
    web.post("/sites/jobs", data={"every": "1h", "keywords": "채용, 임용"})
    assert written(web)["sites"]["jobs"] == SITES["sites"]["jobs"] | {"keywords": ["채용", "임용"]}
    web.post("/sites/jobs", data={})
    assert (
        web.desk.service.config.sites["jobs"].every == "" and "keywords" not in written(web)["sites"]["jobs"]
    )


def test_sites_are_paused_checked_and_removed(serve):
    web = serve(**SITES)
    web.post("/sites/시청 공고/pause", data={"paused": "true"})
    assert texts(web.get("/sites"), "td .badge") == ["Not checked yet", "Paused"]
    web.post("/sites/jobs/check")
    assert web.store.get(Plan, ["jobs"])["jobs"].asked
    assert texts(web.post("/sites/jobs/remove"), "td .name") == ["시청 공고"]


def test_failing_sites_come_first_with_the_cause_in_the_readers_language(serve):
    web = serve(**SITES)
    web.store.put([SiteState(id="jobs", checked=time.time(), failures=2, error="the server answered 503")])
    page = web.get("/sites", headers={"Accept-Language": "ko"})
    assert texts(page, "td .name") == ["jobs", "시청 공고"]
    assert texts(page, ".reason") == ["사이트의 서버에 장애가 있습니다."]
    assert "The last 2 checks failed" in texts(web.get("/sites/jobs"), ".notice")[0]


def test_nodes_and_runs_show_their_true_results(serve):
    web, now = serve(**SITES), time.time()
    web.store.put([Node(id="a", seen=now), Node(id="b", seen=now, error="it does not answer")])
    ends = [{"finished": now}, {"finished": now, "failed": 2}, {"finished": now, "error": "killed"}, {}]
    web.store.put([Run(id=f"{n}", node="a", started=now - n, **end) for n, end in enumerate(ends)])
    assert texts(web.get("/runs"), ".badge") == ["Up", "Down", "Done", "2 failed", "Failed", "Not finished"]


def test_what_an_import_left_out_is_told_in_the_readers_language(serve):
    sheet = "기관명,주소,담당\n가람,http://127.0.0.1:9/a,김\n나라,없음,이\n"
    page = serve(**OPEN).post("/add/list", data={"addresses": sheet}, headers={"Accept-Language": "ko"})
    assert texts(page, "section.rows p") == [
        '"담당" 열은 가져오지 않았습니다.',
        '3번째 줄: 2번째 열에 주소가 없어 건너뛰었습니다: "나라, 없음, 이"',
    ]


def test_a_missing_network_is_not_blamed_on_robots_txt(serve):
    web, error = serve(**SITES), "it could not be fetched (NoRouteError) (at robots.txt)"
    web.store.put([SiteState(id="jobs", checked=time.time(), failures=1, error=error)])
    [reason] = texts(web.get("/sites", headers={"Accept-Language": "ko"}), ".reason")
    assert "인터넷 연결" in reason


def test_streams_show_their_health(serve):
    web = serve(streams={name: {"network": "bluesky"} for name in ("up", "down", "new")})
    links = {"up": Link(connected=True), "down": Link(error="the server answered 503")}
    web.store.put([StreamState(id=name, until=time.time() + 600, link=link) for name, link in links.items()])
    page = web.get("/sites")
    assert texts(page, "#streams .badge") == ["Healthy", "Cannot be read", "Connecting"]
    assert texts(page, "#streams .reason") == ["the server answered 503"]
    assert [stream["health"] for stream in web.get("/api/streams").json()] == ["ok", "failing", "waiting"]
    assert 'webwatch_stream_up{stream="down"} 0.0' in web.get("/metrics").text


def test_a_rule_is_tried_saved_changed_and_removed(serve, server):
    web = serve(**OPEN, **SITES)
    form = {
        "name": "칩",
        "match": "반도체",
        "to": server.serve("/hook", "").replace("http", "json"),
        "health": "true",
    }
    assert texts(web.post("/new-alert", data=form | {"test": "true"}), ".notice") == [
        "A test message was sent."
    ]
    assert server.targets == ["/hook"] and "alerts" not in written(web)
    web.post("/new-alert", data=form)
    assert attributes(web.post("/new-alert", data=form), "[aria-invalid]", "name") == ["name"]
    web.post("/alerts/칩", data={"sites": "jobs", "digest": "09:00"})
    changed = {"to": [form["to"]], "from_web": True, "sites": ["jobs"], "digest": "09:00", "health": False}
    assert written(web)["alerts"] == {"칩": changed}
    del server.pages["/hook"]
    assert "did not arrive" in texts(web.post("/alerts/칩/test"), ".notice")[0]
    assert texts(web.post("/alerts/칩/remove"), ".empty h2") == ["No alerts yet"]


def test_a_broken_edit_of_the_file_is_reported_while_the_last_good_one_stays(serve):
    web = serve(**SITES)
    web.file.write_text("[sites.jobs\n")
    web.desk.service.wake()
    page = web.get("/sites")
    assert "not valid TOML" in texts(page, ".notice")[0] and len(texts(page, "td .name")) == 2
