import os

import pytest
import tomlkit

from tests.streams.network import Network
from webwatch.config.load import parse
from webwatch.streams import follower
from webwatch.streams.networks import failures
from webwatch.streams.runner import Streams


@pytest.fixture
def networks(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    started = []

    def start():
        started.append(Network())
        return started[-1]

    yield start
    for network in started:
        network.close()


@pytest.fixture
def network(networks):
    return networks()


@pytest.fixture
def follow(network, sqlite_store, monkeypatch):
    """Follows a stream named `live` on the loopback server, with short waits."""
    monkeypatch.setenv("STREAM_TOKEN", "a-secret-token")
    monkeypatch.setattr(failures, "REFUSED_FIRST", 0.2)
    monkeypatch.setattr(failures, "LIMITED_FIRST", 0.2)
    monkeypatch.setattr(follower, "STANDBY", 0.1)
    monkeypatch.setattr(follower, "AFTER_FAILURE", 0.1)
    started = []

    def start(kind, store=sqlite_store, sections=None, **keys):
        stream = {"network": kind, "url": network.url, "token": "${STREAM_TOKEN}"} | keys
        start.config = parse(tomlkit.dumps({"streams": {"live": stream}} | (sections or {})))
        started.append(Streams(store))
        started[-1].configure(start.config)
        return started[-1]

    yield start
    for streams in started:
        streams.stop()
