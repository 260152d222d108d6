"""Filling the outbox. A row's id comes from its event and its channel, so nothing is queued twice."""

import time
from collections.abc import Iterable, Iterator
from functools import cache, partial

from msgspec.structs import replace

from webwatch.alerts import channels, rules
from webwatch.alerts.filters import Filter, filter_error
from webwatch.config.schema import Alert, Config
from webwatch.model.alerts import Event, Notice
from webwatch.model.base import digest
from webwatch.model.changes import Change
from webwatch.store import bodies
from webwatch.store.protocol import Store

STRAY_WAIT = 300.0
STRAY_LIFE = 30 * 86400.0
"""For how long a row outlives its rule, in case the rule comes back."""


def enqueue(store: Store, config: Config, changes: Iterable[Change]) -> None:
    """Queue each change for the channels of the rules that it matches. It is safe to call again."""
    now = time.time()
    queue(store, _notices(store, config, list(config.alerts.values()), changes, now))


def queue(store: Store, notices: Iterable[Notice]) -> None:
    """Insert the rows that are new. Where rules share a channel, the one that sends sooner wins."""
    soonest = {notice.id: notice for notice in sorted(notices, key=lambda notice: -notice.due)}
    if soonest:
        store.insert(list(soonest.values()))


def address(config: Config, rule: Alert, event: Event, now: float) -> Iterator[Notice]:
    """A row for each of the rule's channels."""
    for channel in channels.of_rule(config, rule):
        yield Notice(
            id=digest(event.id, channel.id),
            event=event,
            rule=rule.name,
            channel=channel.id,
            state="waiting",
            created=now,
            due=rules.send_time(rule, now),
        )


def reroute(store: Store, config: Config, strays: list[Notice], now: float) -> None:
    """Hand rows that have no channel to their rule as it now stands: its address or filter was corrected."""
    moved: list[Notice] = []
    spent, kept = [], []
    errors = {name: filter_error(config, rule) for name, rule in config.alerts.items()}
    changes = store.get(Change, {stray.event.id for stray in strays})
    for stray in strays:
        rule = config.alerts.get(stray.rule)
        if rule and stray.channel:
            moved += address(config, rule, stray.event, stray.created)
        elif rule and not errors[rule.name] and stray.event.id in changes:
            moved += _notices(store, config, [rule], [changes[stray.event.id]], stray.created)
        elif not rule and (heirs := _heirs(store, config, changes.get(stray.event.id), stray.created)):
            moved += heirs
        elif rule or now < stray.created + STRAY_LIFE:
            if stray.due <= now:
                kept.append(replace(stray, due=now + STRAY_WAIT))
            continue
        spent.append(stray.id)
    queue(store, moved)
    store.delete(Notice, set(spent) - {notice.id for notice in moved})
    store.swap(kept)


def _heirs(store: Store, config: Config, change: Change | None, created: float) -> list[Notice]:
    """Rows for the rules that want a change whose own rule is gone, and lack it: that rule was renamed."""
    wanted = list(_notices(store, config, list(config.alerts.values()), [change] if change else [], created))
    queued = store.get(Notice, [notice.id for notice in wanted])
    return [notice for notice in wanted if notice.id not in queued]


def _notices(
    store: Store, config: Config, among: list[Alert], changes: Iterable[Change], now: float
) -> Iterator[Notice]:
    filter_of = cache(lambda name: Filter(config, config.alerts[name]))
    for change in changes:
        event, text = Event(change.id, change.site), cache(partial(_text, store, change))
        for rule in (rule for rule in among if rules.concerns(rule, change)):
            if filter_of(rule.name).admits(change, text):
                yield from address(config, rule, event, now)
            elif error := filter_of(rule.name).error:
                yield _held(rule, event, error, now)


def _text(store: Store, change: Change) -> str:
    files = (bodies.text(store, file.text) for file in change.attachments if file.text)
    return rules.matched_text(change, files)


def _held(rule: Alert, event: Event, error: str, now: float) -> Notice:
    """A row that keeps a change for a rule which cannot judge it yet."""
    return Notice(
        id=digest(event.id, "held", rule.name),
        event=event,
        rule=rule.name,
        channel="",
        state="waiting",
        created=now,
        due=now,
        error=error,
    )
