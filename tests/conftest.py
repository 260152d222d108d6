import pytest

from tests.project import Project
from tests.server import Server

pytest_plugins = ["tests.stores"]


@pytest.fixture
def servers():
    """Makes loopback sites, each on its own address."""
    started = []

    def start(**options):
        started.append(Server(**options))
        return started[-1]

    yield start
    for server in started:
        server.close()


@pytest.fixture
def server(servers):
    return servers()


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)
