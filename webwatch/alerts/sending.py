"""Emptying one channel's part of the outbox: claim a message's rows, send it, mark them."""

import logging
import os
import socket
from collections.abc import Callable
from contextlib import suppress
from itertools import takewhile
from typing import TYPE_CHECKING

from webwatch.alerts import entries
from webwatch.alerts.channels import Channel, ChannelError, MessageRefused
from webwatch.alerts.entries import Entry
from webwatch.alerts.messages import compose, first_group
from webwatch.config.mask import Mask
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
MAX_REFUSALS = 3
"""Single rows that a service may refuse before the rest are left for later."""

logger = logging.getLogger(__name__)


def is_ready(notice: Notice, now: float) -> bool:
    """Whether it may go with its channel's next message. A back-off only keeps it from starting one."""
    if notice.due <= now:
        return True
    return _has_died(notice.sender) if notice.sender else notice.attempts > 0


class Sender:
    def __init__(
        self, store: Store, config: Config, clock: Callable[[], float], stopped: Callable[[], bool]
    ) -> None:
        self._store, self._config, self._clock, self._stopped = store, config, clock, stopped

    def send(self, channel: Channel, notices: list[Notice]) -> None:
        """Oldest first. If that fails, new rows get a try apart, in case an old one is what fails."""
        notices = sorted(notices, key=lambda notice: (notice.created, notice.event.id))
        try:
            self._drain(channel, notices)
        except ChannelError as error:
            left = _unsent(notices)
            fresh = [notice for notice in left if not notice.attempts]
            if 0 < len(fresh) < len(left):
                with suppress(ChannelError):
                    self._drain(channel, fresh)
            self._postpone(_unsent(left), str(error))

    def _drain(self, channel: Channel, notices: list[Notice]) -> None:
        """A group that the service objects to is tried again in halves, and a single row is passed over."""
        from webwatch.alerts.transport import Transport

        transport, most = Transport(channel), MAX_GROUP
        mask = Mask(self._config) if channel.from_web else None  # Its author may not see the file's secrets.
        left, refusals = list(notices), list[MessageRefused]()
        while left and len(refusals) < MAX_REFUSALS and not self._stopped():
            alike = takewhile(lambda notice: notice.reached == left[0].reached, left[:most])
            wanted = _entries(self._store, self._config, list(alike))
            if mask:
                wanted = list(map(mask.within, wanted))
            group = first_group(wanted, transport.markup, transport.fits)
            try:
                self._send_one(transport, list(zip(left, group, strict=False)))
            except MessageRefused as refusal:
                if len(group) > 1:
                    most = len(group) // 2
                    continue
                refusals.append(refusal)
                most = MAX_GROUP
            del left[: len(group)]
        if refusals:
            raise refusals[0]

    def _send_one(self, transport: "Transport", group: list[tuple[Notice, Entry]]) -> None:
        """Send one message, without the rows that another process has claimed first."""
        for notice, _ in group:
            notice.due, notice.sender = self._clock() + CLAIM, f"{socket.gethostname()}:{os.getpid()}"
        won = self._store.swap([notice for notice, _ in group])
        if not (claimed := [notice for notice, _ in group if notice.id in won]):
            return
        message = compose([entry for notice, entry in group if notice.id in won], transport.markup)
        reached = set(claimed[0].reached)
        try:
            transport.send(message, reached)
        except ChannelError:
            for notice in claimed:
                notice.reached = tuple(sorted(reached))
            raise
        for notice in claimed:
            notice.state, notice.sender, notice.error, notice.reached = "sent", "", "", ()
            notice.version += 1
        self._store.put(claimed)  # Not `swap`: it has arrived, even if the claim lapsed meanwhile.

    def _postpone(self, notices: list[Notice], error: str) -> None:
        if not notices:
            return
        logger.warning("[alerts.%s] to: %s (%d kept, to be sent later)", notices[0].rule, error, len(notices))
        wait = BACK_OFF[min(max(notice.attempts for notice in notices), len(BACK_OFF) - 1)]
        for notice in notices:
            notice.attempts += 1
            notice.due, notice.sender, notice.error = self._clock() + wait, "", error
        self._store.swap(notices)


def _unsent(notices: list[Notice]) -> list[Notice]:
    return [notice for notice in notices if notice.state == "waiting"]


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
