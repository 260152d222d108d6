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


@pytest.fixture(params=["sqlite", "mongodb"])
def any_project(request, project):
    """A project on each store in turn."""
    if request.param == "mongodb":
        project.env["MONGO_URI"] = request.getfixturevalue("mongo_uri")
    return project
