"""Dividing the sites that are due among crawls. A host is in one crawl at a time, so its delay holds."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import ceil

from webwatch import urls
from webwatch.config.schema import Site
from webwatch.model.schedule import Plan

MAX_BATCH = 200
"""Sites in one crawl. Their names must fit on a command line."""


def hosts(site: Site) -> list[str]:
    return sorted({urls.host(url) or url for url in site.url})


def divide(due: Sequence[Plan], sites: Mapping[str, Site], nodes: int) -> list[list[Plan]]:
    """Batches that share no host. The longest overdue come first.

    Sites whose crawl died go in ever smaller batches of their own, until the one to blame is alone.
    """
    by_host: dict[str, list[Plan]] = defaultdict(list)
    first_host: dict[str, str] = {}
    for plan in due:
        needed = hosts(sites[plan.id])
        groups = {first_host[host] for host in needed if host in first_host} or {needed[0]}
        if len(groups) == 1:
            [group] = groups
            first_host |= dict.fromkeys(needed, group)
            by_host[group].append(plan)

    share = min(ceil(len(due) / nodes), MAX_BATCH)
    batches: list[list[Plan]] = []
    filling: dict[int, list[Plan]] = {}
    for plans in by_host.values():
        misses = plans[0].misses
        size = max(MAX_BATCH // 15 ** min(misses, 2), 1)
        together = [plan for plan in plans if plan.misses == misses][:size]
        if misses not in filling or len(filling[misses]) + len(together) > min(size, share):
            filling[misses] = []
            batches.append(filling[misses])
        filling[misses] += together
    return batches
