"""One alert when a site keeps failing, and one when it recovers."""

import time

from webwatch.alerts import outbox, rules
from webwatch.config.schema import Config
from webwatch.config.secrets import conceal
from webwatch.model.alerts import SERVICE, Event, Outage
from webwatch.model.base import digest
from webwatch.model.state import SiteState
from webwatch.store.protocol import Store

FAILURES = 3
"""Failed checks in a row after which a watch counts as broken."""


def enqueue_health(store: Store, config: Config, states: list[SiteState]) -> None:
    """Queue what these states call for. It is safe to call again."""
    errors = {state.id: state.error for state in states if state.failures >= FAILURES}
    announce(store, config, errors, [state.id for state in states if not state.failures])


def announce(store: Store, config: Config, broken: dict[str, str], healthy: list[str]) -> None:
    """Tell of each outage once, with its error, and of its end once. `SERVICE` may stand for a site."""
    listening = [rule for rule in config.alerts.values() if rule.health]
    if not listening:
        return
    now = time.time()
    store.insert([Outage(id=site, since=now) for site in broken])
    outages = store.get(Outage, [*broken, *healthy])
    events = [
        Event(digest(site, "broken", str(outage.since)), site, "broken", conceal(broken[site], config))
        if site in broken
        else Event(digest(site, "recovered", str(outage.since)), site, "recovered")
        for site, outage in outages.items()
    ]
    outbox.queue(
        store,
        (
            notice
            for event in events
            for rule in listening
            if event.site == SERVICE or rules.covers(rule, event.site)
            for notice in outbox.address(config, rule, event, now)
        ),
    )
    store.delete(Outage, outages.keys() - broken.keys())
