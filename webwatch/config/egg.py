"""The configuration that `scrapyd-deploy` put in an egg."""

import zipfile
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from webwatch.config.errors import ConfigError


def deployed_text(eggs: Iterable[Path], name: str) -> str | None:
    """The file of that name in the first of the eggs that has it."""
    for path in filter(zipfile.is_zipfile, eggs):
        with zipfile.ZipFile(path) as egg:
            if name in egg.namelist():
                _require_same_code(egg)
                return egg.read(name).decode()
    return None


def _require_same_code(egg: zipfile.ZipFile) -> None:
    """An installed webwatch is imported in place of the egg's, whose spiders and settings would be lost."""
    running = files("webwatch")
    for name in egg.namelist():
        if name.startswith("webwatch/") and name.endswith(".py"):
            file = running.joinpath(name.removeprefix("webwatch/"))
            if not file.is_file() or file.read_bytes().splitlines() != egg.read(name).splitlines():
                raise ConfigError(
                    f"The deployed egg and the webwatch installed at {running} are different versions "
                    f"({name} differs), and the installed one would run; install the deployed version "
                    "on this Scrapyd node, or deploy the installed one"
                )
