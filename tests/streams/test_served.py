import subprocess

from tests.streams.network import event
from tests.streams.samples import found, status, until


def test_serve_follows_the_streams_and_status_shows_them(project, network):
    project.env["STREAM_TOKEN"] = "a-secret-token"
    stream = {"network": "mastodon", "url": network.url, "token": "${STREAM_TOKEN}"}
    project.configure(streams={"toots": stream})
    with project.start("serve", "--port", 0, stderr=subprocess.PIPE) as service:
        try:
            network.connection().put(event("update", status(1, "반도체 공고")))
            with project.store() as store:
                until(lambda: found(store, "반도체"))
            assert "✓ toots  ok  mastodon" in project.run("status").stdout
        finally:
            service.terminate()
        log = service.stderr.read()
    [shown] = project.records("status", "--json")
    assert (shown["stream"], shown["health"], shown["posts"]) == ("toots", "waiting", 1)
    assert "Traceback" not in log and "a-secret-token" not in log
    assert not any(b"a-secret-token" in file.read_bytes() for file in project.path.glob("webwatch.db*"))
