"""The main flows, in Chromium."""

import re
import socket
import subprocess
import time
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.web.samples import SITES, stored
from webwatch.config.load import load
from webwatch.demo.server import SampleServer
from webwatch.demo.site import BOARD
from webwatch.model.changes import Edit

PATIENCE = 90_000


@pytest.fixture
def page(browser):
    """Fails if a page breaks its content security policy, or asks anything of another host."""
    with closing(browser.new_context(locale="en")) as context:
        page, faults, origins = context.new_page(), [], set()
        page.set_default_timeout(PATIENCE)
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: origins.add(request.url.split("/")[2]))
        yield page
    assert not faults and len(origins) == 1


@pytest.fixture
def running(project):
    """The address of a real `webwatch serve`."""
    project.configure(serve={"allow_private": True})
    with project.start("serve", "--port", 0, stderr=subprocess.PIPE) as process:
        try:
            yield next(found[0] for line in process.stderr if (found := re.search(r"http://\S+", line)))
        finally:
            process.terminate()
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 0


def reload_until(page, locator):
    deadline = time.monotonic() + PATIENCE / 1000
    while not locator.count():
        assert time.monotonic() < deadline, page.inner_text("main")
        time.sleep(0.3)
        page.reload()


def test_a_newcomer_pastes_a_board_and_is_alerted_to_a_new_post(page, running, server):
    with SampleServer() as site:
        page.goto(running)
        page.get_by_label("Which pages?").fill(site.origin + BOARD)
        page.get_by_label("Which keywords?").fill("인공지능, 반도체")
        page.get_by_label("Where should alerts go?").fill(server.serve("/hook", "").replace("http", "json"))
        page.get_by_role("button", name="Start watching").click()
        reload_until(page, page.get_by_text("Watching 1 site"))

        site.change()
        page.get_by_role("link", name="Sites").click()
        page.get_by_role("button", name="Check now").click()
        page.get_by_role("link", name="Inbox").click()
        reload_until(page, page.locator(".unread").nth(2))
        page.get_by_role("link", name="기간 연장").click()
        expect(page.locator("ins", has_text="25개사")).to_be_visible()
        page.get_by_role("link", name="2 versions").click()
        page.get_by_role("button", name="Compare").click()
        expect(page.locator("del", has_text="15개사")).to_be_visible()

        page.goto(running + "concepts")
        reload_until(page, page.locator(".graph"))
    deadline = time.monotonic() + PATIENCE / 1000
    while not server.received and time.monotonic() < deadline:
        time.sleep(0.1)
    assert "nttId" in server.received[0].body.decode()


def test_a_site_is_previewed_then_confirmed_with_an_object_ignored(page, serve):
    web = serve(defaults={"delay": 0}, serve={"allow_private": True})
    with SampleServer() as site:
        page.goto(f"{web.base_url}/add")
        page.get_by_label("One address", exact=True).fill(site.origin + BOARD)
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text(re.compile(r"Found \d+ posts"), timeout=PATIENCE)
    assert not load(web.file).sites
    page.get_by_label("Name").fill("진흥원")
    page.get_by_text("Choose what to watch").click()
    page.locator(".outline > ul > li", has_text="오늘 방문자").get_by_label("Ignore").first.check()
    page.get_by_role("button", name="Watch this site").last.click()
    expect(page.locator("h1")).to_have_text("진흥원")
    assert load(web.file).sites["진흥원"].ignore == ("footer",)

    page.get_by_role("link", name="Choose what to watch").click()
    page.get_by_label("Ignore", exact=True).uncheck()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("status")).to_have_text("Saved.")
    assert load(web.file).sites["진흥원"].ignore == ()


def test_the_inbox_is_read_by_keyboard(page, serve):
    web = serve(**SITES)
    first, _ = stored(web.store, "첫 글", 10), stored(web.store, "둘째 글", 20)
    page.goto(str(web.base_url))
    for key in "jjm":
        page.keyboard.press(key)
    expect(page.locator(".unread h3")).to_have_text(["첫 글"])
    assert [change["id"] for change in web.get("/api/changes?unread=true").json()["changes"]] == [first.id]
    for key in ("k", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("h1")).to_have_text("첫 글")


def test_no_view_is_wider_than_a_phone(page, serve):
    web, long = serve(**SITES, alerts={"a" * 90: {"to": "json://127.0.0.1:9/"}}), "공고 " + "w" * 200
    change = stored(
        web.store,
        long,
        kind="updated",
        edits=[Edit("a", long)],
        keywords=[long],
        url=f"http://127.0.0.1:9/{long}",
    )
    page.set_viewport_size({"width": 360, "height": 700})
    paths = [
        "/",
        "/muted",
        "/search?q=공고",
        "/trends",
        "/sites",
        "/sites/시청 공고",
        "/add",
        "/alerts",
        "/new-alert",
    ]
    for path in [*paths, "/docs", f"/changes/{change.id}", f"/pages/{change.page}"]:
        page.goto(f"{web.base_url}{path}")
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path


def test_serve_refuses_an_open_address_without_a_password_and_a_port_in_use(project):
    assert "needs a password" in project.run("serve", "--host", "0.0.0.0", check=False).stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert (
            "another --host or --port"
            in project.run("serve", "--port", taken.getsockname()[1], check=False).stderr
        )
