import subprocess
import sys
import zipfile
from contextlib import closing

import pytest

from tests.scrapyd import copy_checkout, running_scrapyd, scrapyd_deploy
from webwatch.config.schema import Config
from webwatch.model.state import Run
from webwatch.store import queries
from webwatch.store.connect import connect

SECRET = "s3cr3t-value"


def notice(people):
    return f"<title>채용</title><main><p>인공지능 연구원 모집 인원은 {people}명입니다.</p></main>"


@pytest.mark.parametrize("back_end", ["sqlite", "mongodb"])
def test_a_deployed_egg_crawls_with_its_own_configuration(back_end, request, project, server, tmp_path):
    uri = request.getfixturevalue("mongo_uri") if back_end == "mongodb" else ""
    sites = {
        "jobs": {"url": server.serve("/jobs", notice(15)), "headers": {"X-Api-Key": "${BOARD_KEY}"}},
        "other": {"url": server.serve("/other", notice(3))},
    }
    checkout = copy_checkout(tmp_path / "checkout", sites=sites)
    with running_scrapyd(tmp_path / "node", project.env | {"MONGO_URI": uri, "BOARD_KEY": SECRET}) as node:
        node.deploy(checkout)
        assert sorted(node.call("listspiders")["spiders"]) == ["jobs", "newsites", "other"]
        first = node.crawl("newsites")
        server.serve("/jobs", notice(25))
        server.serve("/other", notice(4))
        second = node.crawl("jobs")

    with closing(connect(Config(path=node.folder / "data" / "webwatch.toml"), uri)) as store:
        runs = store.get(Run, [first, second])
        changes = list(queries.changes(store))
    assert [(runs[job].sites, runs[job].error) for job in (first, second)] == [(2, ""), (1, "")]
    assert [(change.site, change.kind) for change in changes] == [("jobs", "updated")], node.log(second)
    assert "25명" in changes[0].added[0]
    assert any("인공지능" in keyword for keyword in changes[0].keywords)
    assert {got.headers["X-Api-Key"] for got in server.received if got.target == "/jobs"} == {SECRET}
    assert SECRET not in node.log(first) + node.log(second)
    assert (node.folder / "data" / "webwatch.db").exists() == (back_end == "sqlite")


def test_an_egg_with_a_literal_credential_is_refused(project, tmp_path):
    checkout = copy_checkout(
        tmp_path / "checkout", alerts={"mail": {"to": f"mailto://me:{SECRET}@example.org"}}
    )
    done = scrapyd_deploy(checkout, project.env, "--debug", "--build-egg", "made.egg")
    assert done.returncode and not (checkout / "made.egg").exists()
    assert "[alerts.mail] to: holds a credential" in done.stderr
    assert SECRET not in done.stderr + done.stdout


def test_an_egg_holds_no_secret_and_is_refused_by_another_version(project, tmp_path):
    checkout = copy_checkout(tmp_path / "checkout", sites={"a": {"url": "https://example.org/?token=${KEY}"}})
    with (checkout / "webwatch.toml").open("a") as file:
        file.write(f"# the old token was {SECRET}\n")
    egg, elsewhere = tmp_path / "made.egg", tmp_path / "elsewhere"
    assert not scrapyd_deploy(checkout, project.env | {"KEY": SECRET}, "--build-egg", egg).returncode
    with zipfile.ZipFile(egg) as archive:
        assert not any(SECRET.encode() in archive.read(name) for name in archive.namelist())
        assert "webwatch/demo/posts.toml" in archive.namelist()

    def load_with_checkout_installed():
        code = (
            f"import sys; sys.path.append({str(egg)!r}); from webwatch.config.load import load; c = load(); "
        )
        command = [sys.executable, "-c", code + "print(c.path, *c.sites)"]
        env = project.env | {"PYTHONPATH": str(checkout)}
        return subprocess.run(command, cwd=elsewhere, env=env, text=True, capture_output=True)

    elsewhere.mkdir()
    assert load_with_checkout_installed().stdout == "None a\n"
    (checkout / "webwatch" / "settings.py").write_text("BOT_NAME = 'older'\n")
    assert "different versions (webwatch/settings.py differs)" in load_with_checkout_installed().stderr
