"""The order of writes that needs no transaction: a crash at any point loses nothing and repeats nothing.

1. The bodies, under their digests.
2. One compare-and-set on each page: its new baseline and validators, with the change as `pending`.
3. The change, its index entries and its outbox rows, under deterministic ids.
4. `pending` is cleared. Any that is left is finished before that page is compared again.
"""

from collections import defaultdict
from collections.abc import Callable

from msgspec.structs import replace

from webwatch.config.schema import Config
from webwatch.model.base import Body
from webwatch.model.changes import Change
from webwatch.model.state import PageState, SiteState
from webwatch.store.bodies import keep
from webwatch.store.protocol import Store

Remember = Callable[[list[Change]], None]


def commit(store: Store, states: list[PageState], bodies: list[Body]) -> list[PageState]:
    """Steps 1 and 2. Returns the pages with a change to finish, unless another crawl wrote them first."""
    _drop_duplicates(store, states)
    for state in states:
        state.unfinished = state.pending is not None
    if bodies:
        keep(store, bodies)
    written = store.swap(states)
    return [state for state in states if state.pending and state.id in written]


def finish(store: Store, config: Config, states: list[PageState], remember: Remember) -> list[Change]:
    """Steps 3 and 4. Returns the records that are new."""
    if not states:
        return []
    from webwatch.alerts.outbox import enqueue
    from webwatch.search.index import index_changes

    changes = [state.pending for state in states if state.pending]
    inserted = store.insert(changes)
    filled = {change.id: change for change in changes if change.completed and change.id not in inserted}
    store.put([replace(filled[id], read=old.read) for id, old in store.get(Change, filled).items()])
    enqueue(store, config, changes)
    index_changes(store, changes)
    fresh = [change for change in changes if change.id in inserted]
    remember(fresh)
    for state in states:
        state.pending, state.unfinished = None, False
    store.swap(states)
    return [change for change in changes if not change.completed]


def _drop_duplicates(store: Store, states: list[PageState]) -> None:
    """A page that equals another of its site is its alias, and has no record while they are equal.

    Only a part of the batch may be written. So no alias is an original, and all crawls choose the same one.
    """
    arrivals = [s for s in states if s.pending and not s.pending.completed and s.fingerprint]
    if not arrivals:
        return
    changing = {state.id for state in arrivals}
    twins = defaultdict(list)
    for known in store.scan(PageState, {"fingerprint": list({state.fingerprint for state in arrivals})}):
        if known.id not in changing and not known.alias:
            twins[known.fingerprint].append(known)
    for state in sorted(arrivals, key=lambda s: (s.role != "start", s.depth, s.seen, s.id)):
        edited = state.pending is not None and state.pending.kind == "updated"
        alike = (twin for twin in twins[state.fingerprint] if not edited or twin.event == state.event)
        twin = None if state.role == "start" else next(alike, None)
        state.alias = twin.id if twin else ""
        if twin:
            state.pending, state.owed = None, False
        else:
            twins[state.fingerprint].append(state)


def record_health(store: Store, config: Config, outcomes: list[SiteState]) -> None:
    """A crawl that began later than ours keeps the last word."""
    stored = store.get(SiteState, [outcome.id for outcome in outcomes])
    current = [new for new in outcomes if new.id not in stored or stored[new.id].checked <= new.checked]
    for new in current:
        new.version = stored[new.id].version if new.id in stored else 0
    written = store.swap(current)
    if config.alerts:
        from webwatch.alerts.health import enqueue_health

        enqueue_health(store, config, [new for new in current if new.id in written])
