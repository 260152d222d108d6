"""Who gets in, what may be written, and what never comes out."""

import time

import pytest

from tests.web.samples import SITES, attributes, stored, texts
from webwatch.model.changes import Edit
from webwatch.model.reading import Attachment
from webwatch.model.state import Run, SiteState
from webwatch.web import guard

LOCKED = {"serve": {"password": "열려라 참깨", "hosts": ["watch.example.org"]}}
PROGRAMS = ["/api/changes", "/api/openapi.json", "/feed.atom", "/changes.csv", "/metrics"]


def every_address(change, site, rule=""):
    """Each route that can be read, filled in."""
    return [
        *("/", "/muted", "/sites", "/runs", "/alerts", "/trends", "/docs", *PROGRAMS),
        *("/search?q=공고", "/api/search?q=공고", "/feed.atom?q=공고", "/changes.csv?q=공고"),
        *("/api/sites", "/api/alerts", "/api/runs", f"/alerts/{rule}" if rule else "/new-alert"),
        *(f"/changes/{change.id}", f"/pages/{change.page}", f"/sites/{site}", f"/sites/{site}/outline"),
    ]


def test_a_name_that_is_not_ours_is_refused(serve):
    web = serve(serve={"hosts": ["watch.example.org"]})
    statuses = {"localhost:1": 200, "[::1]:1": 200, "other.example.org": 400, "watch.example.org": 403}
    assert {host: web.get("/api/sites", headers={"Host": host}).status_code for host in statuses} == statuses


def test_nobody_from_elsewhere_gets_in_without_a_password_being_set(serve):
    assert serve(listening="0.0.0.0").get("/").status_code == 403
    assert serve().get("/", headers={"X-Forwarded-For": "192.0.2.7"}).status_code == 403


def test_the_password_guards_pages_api_feeds_and_metrics(serve):
    web = serve(**LOCKED, **SITES)
    for path in PROGRAMS:
        assert web.get(path).status_code == 401
        assert (
            web.get(path, auth=("", "열려라 참깨"), headers={"Host": "watch.example.org"}).status_code == 200
        )
    assert texts(web.post("/sites/jobs/remove"), "h1") == ["Sign in"]
    [following] = attributes(web.get("/sites?find=job"), "[name=next]", "value")
    assert web.post("/login", data={"password": "참깨"}).status_code == 403
    assert texts(web.post("/login", data={"password": "열려라 참깨", "next": following}), "td .name") == [
        "jobs"
    ]
    web.file.write_text('[serve]\npassword = "another"')
    web.desk.service.wake()
    assert web.get("/api/sites").status_code == 401
    assert web.get("/api/sites", headers={"Authorization": "Bearer another"}).status_code == 200


def test_a_password_whose_variable_is_unset_admits_nobody(serve):
    web = serve(serve={"password": "${WEBWATCH_UNSET}"})
    for given in ("", "${WEBWATCH_UNSET}"):
        assert web.get("/api/sites", auth=("", given)).is_client_error
        assert web.post("/login", data={"password": given}).is_client_error


def test_repeated_wrong_passwords_are_slowed_down(serve):
    web = serve(**LOCKED)
    statuses = [web.get("/metrics", auth=("", f"{n}")).status_code for n in range(guard.MAX_GUESSES + 1)]
    assert statuses == [401] * guard.MAX_GUESSES + [429]


@pytest.mark.parametrize(
    "headers",
    [
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Origin": "http://127.0.0.1:9"},
        {"Origin": "null"},
    ],
)
def test_a_write_sent_for_another_site_changes_nothing(serve, headers):
    web = serve(**SITES)
    assert web.post("/sites/jobs/remove", headers=headers).status_code == 403
    assert web.delete("/api/sites/jobs", headers=headers).status_code == 403
    assert web.get("/api/sites/jobs").status_code == 200


def test_redirects_stay_on_this_site(serve):
    web = serve()
    for target in ("//127.0.0.1:9/", "/\\127.0.0.1:9", "http://127.0.0.1:9/", "/\t/127.0.0.1:9"):
        answer = web.get("/language", params={"to": "en", "next": target}, follow_redirects=False)
        assert answer.headers["Location"] == "/"


def test_a_body_past_the_limit_is_refused_by_name(serve):
    web = serve()
    for path in ("/add/list", "/api/import"):
        answer = web.post(path, data={"addresses": "a" * guard.MAX_BODY})
        assert answer.status_code == 413 and "5 MB" in answer.text
    assert web.post("/api/import", content=iter([b"a" * guard.MAX_BODY, b"a"])).status_code == 413


def test_text_from_pages_stays_text_and_only_web_addresses_become_links(serve):
    web, markup = serve(**SITES), '공고 <img src=x onerror="alert(1)">\x0b'
    fields = dict.fromkeys(("keywords", "summary", "subjects"), [markup])  # noqa: RUF024
    files = [Attachment(name=markup, url="data:text/html,x")]
    edits = [Edit("a", markup)]
    change = stored(
        web.store, markup, url="javascript:alert(1)", kind="updated", edits=edits, attachments=files, **fields
    )
    for path in every_address(change, "시청 공고"):
        answer = web.get(path)
        assert answer.status_code == 200, path
        assert "default-src 'none'" in answer.headers["Content-Security-Policy"]
        assert answer.headers["X-Content-Type-Options"] == "nosniff"
        if "ml" in answer.headers["Content-Type"]:
            assert not texts(answer, "[onerror]"), path
            assert all(
                href.startswith(("/", "#", "http://127.")) for href in attributes(answer, "[href]", "href")
            )


def test_no_view_shows_a_secret_wherever_it_turns_up(serve, monkeypatch):
    monkeypatch.setenv("BOARD_KEY", "SECRETvariable")
    url = "http://me:SECRETlogin@127.0.0.1:9/list?serviceKey=SECRETquery&k=${BOARD_KEY}"
    site = {
        "url": url,
        "headers": {"Authorization": "Bearer SECRETheader"},
        "cookies": {"session": "SECRETcookie"},
        "proxy": "http://me:SECRETproxy@127.0.0.1:9",
    }
    to = [
        "slack://SECRETa/SECRETb/SECRETc",
        "json://127.0.0.1:9/SECRETpath",
        "mailtos://me:SECRETmail@127.0.0.1:9",
    ]
    web = serve(sites={"api": site}, alerts={"all": {"to": to}})
    echo = "공고 SECRETvariable SECRETheader SECRETcookie SECRETproxy SECRETquery " + url
    change = stored(
        web.store, echo, site="api", url=url, kind="updated", edits=[Edit("공고", echo)], summary=[echo]
    )
    web.store.put([SiteState(id="api", checked=time.time(), error=echo, notes=[echo])])
    web.store.put([Run(id="1", node=site["proxy"], started=1, error=echo)])
    for path in [*every_address(change, "api", "all"), "/search?q=secre", "/api/search?q=secre"]:
        answer = web.get(path)
        assert answer.status_code == 200 and "SECRE" not in answer.text, path
    assert not texts(web.get("/sites?find=secretq"), "td .name")


def test_nothing_entered_can_name_a_variable(serve):
    web = serve(serve={"allow_private": True}, alerts={"mine": {"to": "${HOOK}"}}, **SITES)
    before = web.file.read_bytes()
    answers = [
        web.post("/api/sites", json={"url": "http://127.0.0.1:9/?a=${HOME}"}),
        web.post("/api/preview", json={"url": "http://127.0.0.1:9/?a=$%7BHOME%7D"}),
        web.post("/api/import", content="http://127.0.0.1:9/?a=${HOME}"),
        web.patch("/api/sites/jobs", json={"keywords": ["${HOME}"]}),
        web.put("/api/alerts/new", json={"to": ["json://127.0.0.1:9/${HOME}"]}),
        web.put("/api/alerts/${HOME}", json={"to": ["json://127.0.0.1:9/"]}),
        web.put("/api/alerts/mine", json={"to": ["${HOOK}", "json://127.0.0.1:9/"]}),
        web.put("/api/alerts/mine", json={"match": "${HOME}"}),
    ]
    assert [answer.status_code for answer in answers] == [400] * len(answers)
    assert web.file.read_bytes() == before


def test_the_owners_site_cannot_be_pointed_elsewhere_and_a_new_channel_is_not_the_owners(serve):
    web = serve(alerts={"mine": {"to": "${HOOK}"}}, **SITES)
    for values in (
        {"url": "http://127.0.0.1:9/"},
        {"proxy": "http://127.0.0.1:9"},
        {"from_web": False},
        {"depth": 3},
    ):
        assert web.patch("/api/sites/jobs", json=values).is_client_error
    web.put("/api/alerts/mine", json={"match": "공고"})
    rule = web.desk.service.config.alerts["mine"]
    assert (rule.match, rule.to, rule.from_web) == ("공고", ("${HOOK}",), False)
    web.put("/api/alerts/mine", json={"to": ["json://127.0.0.1:9/"]})
    rule = web.desk.service.config.alerts["mine"]
    assert (rule.to, rule.from_web) == (("json://127.0.0.1:9/",), True)


def test_private_addresses_are_out_of_reach_unless_the_file_allows_them(serve, server):
    web, url = serve(), server.serve("/", "<p>inside</p>")
    answers = [
        web.post("/api/sites", json={"url": url}),
        web.post("/api/preview", json={"url": url}),
        web.post("/api/import", content=url),
        web.post("/new-alert", data={"to": url.replace("http", "json"), "test": "true"}),
    ]
    assert all(answer.is_client_error and "allow_private" in answer.text for answer in answers)
    assert not server.received


def test_a_preview_sends_none_of_the_owners_default_secrets(serve, server):
    defaults = {"delay": 0, "headers": {"Authorization": "Bearer SECRET"}, "cookies": {"session": "SECRET"}}
    web = serve(defaults=defaults, serve={"allow_private": True})
    found = web.post(
        "/api/preview", json={"url": server.serve("/", "<title>안내</title><p>본문입니다</p>")}
    ).json()
    assert found["title"] == "안내" and found["outline"]["children"][0]["text"] == "본문입니다"
    assert not any("SECRET" in str(request.headers) for request in server.received)
