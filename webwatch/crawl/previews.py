"""How pages are read, without storing anything."""

import subprocess
import sys
from collections.abc import Sequence
from typing import Any

from msgspec import Struct, msgpack
from msgspec.structs import replace

from webwatch.config.schema import Site
from webwatch.model.base import WebwatchError
from webwatch.model.reading import Source

DEADLINE = 180


class Preview(Struct):
    record: dict[str, Any]
    """What `preview --json` prints. It has `error` if the page could not be read."""
    source: Source | None = None
    """None if it could not be fetched."""


class Order(Struct):
    sites: list[Site]
    """The first address of each is previewed."""
    allow_private: bool = False


def preview(urls: Sequence[str], site: Site, allow_private: bool = False) -> list[Preview]:
    """Preview each address under the site's keys, in a child process, as a server must."""
    order = Order([replace(site, url=(url,)) for url in urls], allow_private)
    command = [sys.executable, "-P", "-m", "webwatch.crawl.previewer"]
    try:
        done = subprocess.run(
            command, input=msgpack.encode(order), capture_output=True, timeout=DEADLINE, check=True
        )
    except subprocess.TimeoutExpired:
        raise WebwatchError(f"the preview took longer than {DEADLINE} s") from None
    except subprocess.CalledProcessError as error:
        raise WebwatchError(f"the preview failed with status {error.returncode}") from None
    return msgpack.decode(done.stdout, type=list[Preview])
