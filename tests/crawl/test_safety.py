"""Secrets and private addresses."""

from tests.server import Reply
from tests.sites import Board, prose
from webwatch.model.base import Body
from webwatch.store.bodies import unpack

SECRETS = {"KEY": "k3y+v/alue==", "TOKEN": "t0ken-value", "SESSION": "c00kie-value"}


def test_secrets_go_to_the_sites_own_host_and_nowhere_else(project, servers):
    own, other = servers(), servers()
    project.env |= SECRETS
    own.serve(
        "/",
        lambda request: prose(1, request.path + "&page=x", "away", "leak?t=${TOKEN}", "echo?s=c00kie-value"),
    )
    own.serve("/away", Reply("", 302, headers={"Location": other.serve("/there", prose(2))}))
    keys = {"headers": {"X-Token": "${TOKEN}"}, "cookies": {"s": "${SESSION}"}, "depth": 1}
    project.configure(sites={"site": {"url": own.origin + "/?key=${KEY}"} | keys})
    records = project.crawl("--verbose", baselines=True)
    assert own.origin + "/?key=${KEY}" in [record["url"] for record in records]
    first = next(request for request in own.received if request.target == "/?key=k3y%2Bv%2Falue%3D%3D")
    assert (first.headers["X-Token"], first.headers["Cookie"]) == ("t0ken-value", "s=c00kie-value")
    assert other.targets == ["/there"] and not any("t0ken" in target for target in own.targets)
    with project.store() as store:
        kept = [unpack(body).body.decode() for body in store.scan(Body)]
    files = [path.read_bytes().decode("latin-1") for path in project.path.iterdir()]
    shown = " ".join(
        [project.last.stderr, *kept, *files, *(str(request.headers) for request in other.received)]
    )
    assert not any(part in shown for part in ("k3y", "t0ken", "c00kie"))


def test_a_public_site_cannot_steer_the_crawler_to_a_private_address(project, servers):
    """The public site stands behind a loopback proxy, and a stub resolver names both."""
    proxy, inside = servers(), servers()
    names = {"public.test": "93.184.216.34", "inside.test": inside.address}
    project.patch(f"import socket\nsocket.gethostbyname = lambda name: {names}.get(name, name)")
    by_name, by_number = f"http://inside.test:{inside.port}/a", inside.origin + "/b"
    board = Board(proxy, files=True)
    view = proxy.pages["/bbs/view.do"]
    proxy.serve("/bbs/view.do", lambda request: view(request).replace("download.do", by_name))
    proxy.serve("/", prose(1, by_name, by_number, "away", "local"))
    proxy.serve("/away", Reply("", 302, headers={"Location": by_number}))
    proxy.serve("/local", Reply("", 302, headers={"Location": f"file://{project.path}/webwatch.toml"}))
    public = ["http://public.test/", board.url.replace(proxy.origin, "http://public.test")]
    owned = {"url": inside.serve("/owned", prose(2))}
    project.configure(
        sites={"site": {"url": public, "proxy": proxy.origin, "depth": 1, "allow": "."}, "owned": owned}
    )
    records = project.crawl(baselines=True)
    assert len(records) == 13 and inside.targets == ["/owned"]
    assert all(target.startswith("http://public.test/") for target in proxy.targets)
    assert {"private" in file["error"] for record in records for file in record["attachments"]} == {True}


def test_a_site_from_the_web_page_needs_leave_to_be_private(project, server):
    sites = {"site": {"url": server.serve("/", prose(1)), "from_web": True}}
    project.configure(sites=sites)
    assert project.crawl(baselines=True) == server.received == []
    assert "allow_private" in project.health().error
    project.configure(sites=sites, serve={"allow_private": True})
    assert len(project.crawl(baselines=True)) == 1


def test_a_name_that_resolves_only_at_the_second_try_is_still_judged(project, server):
    project.patch(
        "import socket\n"
        f"answers = iter([None] + [{server.address!r}] * 9)\n"
        "def resolve(name):\n"
        "    if address := next(answers):\n"
        "        return address\n"
        "    raise socket.gaierror\n"
        "socket.gethostbyname = resolve\n"
    )
    assert project.watch(f"http://shy.test:{server.port}/", from_web=True, robots=False) == []
    assert server.received == []
