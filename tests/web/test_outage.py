"""A real `webwatch serve` whose MongoDB goes away."""

import re
import subprocess

import httpx

from tests.stores import running_mongod
from webwatch.store.mongodb_server import OPERATION_SECONDS

SOON = OPERATION_SECONDS / 2


def test_the_page_answers_and_the_service_stops_without_waiting_for_it(project):
    with running_mongod(project.path / "mongod") as address:
        project.env["MONGO_URI"] = f"mongodb://{address}/webwatch"
        process = project.start("serve", "--port", 0, stderr=subprocess.PIPE)
        origin = next(found[0] for line in process.stderr if (found := re.search(r"http://\S+", line)))
        assert httpx.get(f"{origin}api/sites", trust_env=False, timeout=SOON).status_code == 200
    try:
        assert httpx.get(origin, trust_env=False, timeout=SOON).status_code == 503
        process.terminate()
        assert "Traceback" not in process.communicate(timeout=SOON)[1]
        assert process.returncode == 0
    finally:
        process.kill()
