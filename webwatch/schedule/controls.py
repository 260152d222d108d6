"""What a user can ask of the schedule. A running service notices within seconds, or at `wake()`."""

import time
from collections.abc import Callable, Collection

from webwatch.model.schedule import NEVER, Plan
from webwatch.store.protocol import Store


def check_now(store: Store, site: str) -> None:
    """Check the site once, even if it is paused. If it is being checked, check it again afterwards."""

    def ask(plan: Plan) -> None:
        plan.asked, plan.due = True, time.time()

    amend(store, [site], ask)


def pause(store: Store, site: str, paused: bool) -> None:
    """Stop checking the site, or start again with a check."""

    def switch(plan: Plan) -> None:
        if plan.paused != paused:
            plan.paused, plan.asked, plan.due = paused, not paused, NEVER if paused else time.time()

    amend(store, [site], switch)


def amend(store: Store, sites: Collection[str], edit: Callable[[Plan], None]) -> None:
    """Edit the sites' plans, starting over with any that someone else wrote meanwhile."""
    left = set(sites)
    while left:
        stored = store.get(Plan, left)
        plans = [stored.get(site) or Plan(id=site) for site in left]
        for plan in plans:
            edit(plan)
        left -= store.swap(plans)
