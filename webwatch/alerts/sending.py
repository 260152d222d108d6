"""Emptying one channel's part of the outbox: claim a message's rows, send it, mark them."""

import logging
import os
import socket
from collections.abc import Callable
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING

from webwatch.alerts import entries
from webwatch.alerts.channels import Channel, ChannelError, MessageRefused
from webwatch.alerts.entries import Entry
from webwatch.alerts.messages import compose, first_group
from webwatch.config.schema import Config
from webwatch.model.alerts import Notice
from webwatch.model.changes import Change
from webwatch.store.protocol import Store

if TYPE_CHECKING:
    from webwatch.alerts.transport import Transport

CLAIM = 120.0
"""Seconds for which rows belong to the process that is sending them."""
BACK_OFF = (2, 10, 30, 120, 300, 900, 1800, 3600)
"""Seconds after each failure in a row. The last repeats for as long as it takes."""
MAX_GROUP = 100

logger = logging.getLogger(__name__)


def is_ready(notice: Notice, now: float) -> bool:
    """Whether it may go with its channel's next message. A back-off only keeps it from starting one."""
    if notice.due <= now:
        return True
    return _has_died(notice.sender) if notice.sender else notice.attempts > 0


def send_all(
    store: Store,
    config: Config,
    channel: Channel,
    notices: list[Notice],
    clock: Callable[[], float],
    stopped: Callable[[], bool],
) -> None:
    """Send until a message fails. A group that the service objects to is tried again in halves.

    What failed last goes last, and apart from the rest, so that one bad message blocks no other.
    """
    from webwatch.alerts.transport import Transport

    left = sorted(notices, key=lambda notice: (notice.refused, notice.created, notice.event.id))
    try:
        transport, most = Transport(channel), MAX_GROUP
        while left and not stopped():
            _, run = next(groupby(left[:most], key=attrgetter("refused")))
            alike = list(run)
            group = first_group(_entries(store, config, alike), transport.markup, transport.fits)
            try:
                _send(store, transport, list(zip(alike, group, strict=False)), clock())
                del left[: len(group)]
            except MessageRefused:
                if len(group) == 1:
                    raise
                most = len(group) // 2
    except ChannelError as error:
        logger.warning("[alerts.%s] to: %s (%d kept, to be sent later)", left[0].rule, error, len(left))
        wait = BACK_OFF[min(max(notice.attempts for notice in left), len(BACK_OFF) - 1)]
        for notice in left:
            notice.attempts += 1
            notice.due, notice.sender, notice.error = clock() + wait, "", str(error)
        store.swap(left)


def _send(store: Store, transport: "Transport", group: list[tuple[Notice, Entry]], now: float) -> None:
    """Send one message, without the rows that another process has claimed first."""
    for notice, _ in group:
        notice.due, notice.sender = now + CLAIM, f"{socket.gethostname()}:{os.getpid()}"
    won = store.swap([notice for notice, _ in group])
    if not (claimed := [notice for notice, _ in group if notice.id in won]):
        return
    try:
        transport.send(compose([entry for notice, entry in group if notice.id in won], transport.markup))
    except ChannelError:
        for notice in claimed:
            notice.refused = now
        raise
    for notice in claimed:
        notice.state, notice.sender, notice.error = "sent", "", ""
        notice.version += 1
    store.put(claimed)  # Not `swap`: it has arrived, even if the claim lapsed meanwhile.


def _entries(store: Store, config: Config, notices: list[Notice]) -> list[Entry]:
    changes = store.get(Change, [notice.event.id for notice in notices])
    found = []
    for event in (notice.event for notice in notices):
        site = config.sites.get(event.site)
        if change := changes.get(event.id):
            found.append(entries.of_change(change))
        else:
            found.append(entries.of_event(event, site.url[0] if site else ""))
    return found


def _has_died(sender: str) -> bool:
    """Known only of a process on this machine. Any other's claim has to lapse."""
    machine, _, pid = sender.rpartition(":")
    if os.name == "posix" and machine == socket.gethostname():
        try:
            os.kill(int(pid), 0)
        except OSError as error:
            return isinstance(error, ProcessLookupError)
    return False
