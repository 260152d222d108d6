"""`webwatch demo`: the real commands, run on a sample site in a folder of their own."""

import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from webwatch.config import edit
from webwatch.config.load import FILE_NAME
from webwatch.demo.server import SampleServer
from webwatch.demo.site import BOARD, NEWS
from webwatch.model.base import WebwatchError

_OWN_SETTINGS = ("MONGO_URI", "SCRAPY_")


@click.command()
@click.option("--serve", is_flag=True, help="Then open the result in the web page, until Ctrl-C.")
@click.option("--port", type=click.IntRange(0, 65535), help="The web page's port. Implies --serve.")
def command(serve: bool, port: int | None) -> None:
    """Watch a sample site change. It all happens on this machine, in a temporary folder."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with TemporaryDirectory(prefix="webwatch-demo-") as folder, SampleServer() as site:
        config = Path(folder, FILE_NAME)
        step = partial(_step, config)
        pages = {"공지사항": site.origin + BOARD, "보도자료": site.origin + NEWS}
        edit.add_sites(config, [{"name": name, "url": url, "delay": 0} for name, url in pages.items()])
        step(f"A sample notice board and newsroom are at {site.origin}{BOARD}", "crawl")
        site.change()
        step("Now three posts appear, a deadline is extended, and every view counter moves.", "crawl")
        step("That is all the news.", "changes")
        step("The counters were noticed, and kept quiet.", "changes --muted --site 공지사항 --limit 2")
        step("Everything can be searched. This word is only inside an attachment.", "search 자율주행")
        if serve or port is not None:
            step("The same, in your browser.", "serve" if port is None else f"serve --port {port}")
        else:
            click.echo("\nWatch a site of your own with `webwatch add URL`, then `webwatch crawl`.")
            click.echo("See this one in your browser with `webwatch demo --serve`.")


def _step(config: Path, story: str, line: str) -> None:
    words = line.split()
    click.secho(f"\n{story}", bold=True)
    click.secho(f"$ webwatch {line}\n", fg="magenta")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(_OWN_SETTINGS)}
    environment |= {"WEBWATCH_CONFIG": str(config), "no_proxy": "127.0.0.1"}
    with subprocess.Popen(
        [sys.executable, "-m", "webwatch", *words], cwd=config.parent, env=environment
    ) as child:
        try:
            while child.poll() is None:  # a blocking wait would miss a signal that another thread took
                time.sleep(0.02)
        except KeyboardInterrupt:
            child.terminate()
            child.wait()
            raise click.exceptions.Exit(0 if words[0] == "serve" else 130) from None
    if child.returncode:
        raise WebwatchError(f"The demo stopped, because `webwatch {words[0]}` failed")
