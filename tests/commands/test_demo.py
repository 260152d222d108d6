import subprocess
import time

import requests

from tests.stores import free_port


def test_the_served_demo_has_a_filled_inbox_and_leaves_nothing_behind(project, tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    project.env["TMPDIR"] = str(temporary)
    port, browser = free_port(), requests.Session()
    browser.trust_env = False
    with project.start("demo", "--serve", "--port", port, stdout=subprocess.PIPE) as demo:
        try:
            board = next(word for line in demo.stdout for word in line.split() if word.startswith("http://"))
            inbox, deadline = "", time.monotonic() + 120
            while not inbox:
                assert demo.poll() is None and time.monotonic() < deadline
                try:
                    inbox = browser.get(f"http://127.0.0.1:{port}/").text
                except requests.ConnectionError:
                    time.sleep(0.2)
            assert "정규직 연구원 공개 채용 공고" in inbox
            assert "기간 연장" in browser.get(board).text
        finally:
            demo.terminate()
            try:
                demo.communicate(timeout=60)
            finally:
                demo.kill()
    assert demo.returncode == 0
    assert not list(temporary.glob("webwatch-demo-*"))
