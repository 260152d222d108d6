"""What the commands share in writing to a terminal. Text from pages goes out as text, never as codes."""

import json
import sys
from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

from webwatch.wording import CONTROL

if TYPE_CHECKING:
    from rich.console import Console

    from webwatch.config.schema import Config

PIPE_WIDTH = 120
_UNITS = (("d", 86400), ("h", 3600), ("min", 60))


def console() -> "Console":
    """A Rich console that reads no markup or emoji codes. Pass text from pages through `plain` first."""
    from rich.console import Console

    made = Console(markup=False, emoji=False, highlight=False)
    if not made.is_terminal:
        made.width = max(made.width, PIPE_WIDTH)
    return made


def print_json(objects: Iterable[Any]) -> None:
    """One a line, in UTF-8 whatever the locale."""
    for value in objects:
        line = CONTROL.sub(lambda code: f"\\u{ord(code[0]):04x}", json.dumps(value, ensure_ascii=False))
        sys.stdout.buffer.write(line.encode() + b"\n")
    sys.stdout.buffer.flush()


def no_sites(config: "Config") -> str:
    """A likely cause is that the command was run in another folder."""
    advice = "Add one with `webwatch add URL`, or try `webwatch demo`."
    if config.path and not config.path.exists():
        return f"No sites yet: {config.path.parent} has no {config.path.name}.\n{advice}"
    return f"No sites yet. {advice}"


def relative(moment: float, now: float) -> str:
    """`3 min ago`, `in 2 h`."""
    seconds = now - moment
    for unit, size in _UNITS:
        if abs(seconds) >= size:
            length = f"{round(abs(seconds) / size)} {unit}"
            return f"{length} ago" if seconds > 0 else f"in {length}"
    return "just now" if seconds >= 0 else "now"


def local(moment: float | str, timezone: str) -> str:
    """Seconds since the epoch, or ISO 8601 with an offset, as the date and time in that zone."""
    seconds = datetime.fromisoformat(moment).timestamp() if isinstance(moment, str) else moment
    return f"{datetime.fromtimestamp(seconds, ZoneInfo(timezone)):%Y-%m-%d %H:%M}"
