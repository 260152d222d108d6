"""How long changes wait to be seen under webwatch's schedule and its rivals, at the same number of requests.

    python benchmarks/schedule.py [--sites N] [--seed S]

Sites change at random, at rates spread evenly on a log scale from once a quarter to 20 times a day. In the
office workload four sites in five make 95% of their changes on weekdays from 09:00 to 18:00. Every policy
keeps between 5 minutes and 4 hours, starts knowing nothing, and learns for four weeks before it is measured.
"""

import argparse
import random
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from math import exp, log
from operator import attrgetter
from statistics import fmean, quantiles
from zoneinfo import ZoneInfo

from webwatch.config.schema import Site
from webwatch.model.schedule import Plan
from webwatch.model.state import SiteState
from webwatch.schedule import habits, timing

HOUR, DAY, WEEK = 3600, 86400, 7 * 86400
SITE = Site()
MONDAY = datetime(2026, 1, 5, tzinfo=ZoneInfo(SITE.timezone)).timestamp()


@dataclass
class Workload:
    changes: list[list[float]]
    """For each site, when it changes."""
    start: float
    """Of the part that is measured."""
    end: float


@dataclass
class Result:
    requests: int
    mean: float
    p95: float


def workload(
    sites: int,
    seed: int,
    office: float,
    weeks: tuple[int, int] = (4, 4),
    daily: tuple[float, float] = (1 / 90, 20),
) -> Workload:
    chance = random.Random(seed)
    length = sum(weeks) * WEEK
    changes = []
    for number in range(sites):
        rate = daily[0] * (daily[1] / daily[0]) ** ((number + 0.5) / sites) / DAY
        keeps_hours = chance.random() < office
        times, time = [], chance.expovariate(rate)
        while time < length:
            if keeps_hours and chance.random() < 0.95:
                day = time // WEEK * WEEK + chance.randrange(5) * DAY
                times.append(MONDAY + day + chance.uniform(9, 18) * HOUR)
            else:
                times.append(MONDAY + time)
            time += chance.expovariate(rate)
        changes.append(sorted(times))
    return Workload(changes, MONDAY + weeks[0] * WEEK, MONDAY + length)


def measure(load: Workload, checks: list[list[float]]) -> Result:
    delays = [
        times[bisect_right(times, change)] - change
        for changes, times in zip(load.changes, checks, strict=True)
        for change in changes
        if change >= load.start
    ]
    requests = sum(load.start <= time < load.end for times in checks for time in times)
    return Result(requests, fmean(delays), quantiles(delays, n=20)[-1])


def webwatch(load: Workload) -> Result:
    """The functions that the service calls, with its default settings."""
    plans = [Plan(id="", due=MONDAY) for _ in load.changes]
    states = [SiteState(id="") for _ in load.changes]
    checks: list[list[float]] = [[] for _ in load.changes]
    for midnight in range(int(MONDAY) + DAY, int(load.end) + 2 * DAY, DAY):
        common = habits.common_profile(plan.habits for plan in plans)
        for plan, state, changes, times in zip(plans, states, load.changes, checks, strict=True):
            while (now := plan.due) < midnight:
                if bisect_right(changes, now) > bisect_right(changes, state.checked):
                    state.changed = now
                plan.started = state.checked = now
                timing.checked(plan, SITE, state, common, now)
                times.append(now)
    return measure(load, checks)


def multiplying(load: Workload, longest: float, unchanged: float, changed: float, floor: float) -> Result:
    """The interval is multiplied after each check, by one factor or the other."""
    checks = []
    for changes in load.changes:
        times, interval, seen = [MONDAY], longest, 0
        while times[-1] < load.end:
            times.append(times[-1] + interval)
            before, seen = seen, bisect_right(changes, times[-1])
            interval = min(max(interval * (changed if seen > before else unchanged), floor), longest)
        checks.append(times)
    return measure(load, checks)


def fixed(load: Workload, requests: int) -> Result:
    interval = (load.end - load.start) * len(load.changes) / requests
    return multiplying(load, interval, 1, 1, interval)


def nutch(load: Workload, requests: int) -> Result:
    """×1.4 when unchanged and ×0.8 when changed, with the best of several limits that spend as much."""
    tight = spending(requests, lambda longest: multiplying(load, longest, 1.4, 0.8, timing.SHORTEST))
    results = [tight]
    for longest in (1 * HOUR, 1.5 * HOUR, 2 * HOUR, timing.LONGEST):
        results.append(spending(requests, partial(multiplying, load, longest, 1.4, 0.8)))
    return min(
        (result for result in results if result.requests <= tight.requests * 1.02), key=attrgetter("mean")
    )


def spending(requests: int, policy: Callable[[float], Result]) -> Result:
    low, high = log(timing.SHORTEST), log(timing.LONGEST)
    for _ in range(10):
        middle = (low + high) / 2
        low, high = (middle, high) if policy(exp(middle)).requests > requests else (low, middle)
    return policy(exp(low))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sites", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    loads = {
        "office hours": workload(options.sites, options.seed, 0.8),
        "no office hours": workload(options.sites, options.seed, 0),
        "office hours, first week": workload(options.sites, options.seed, 0.8, weeks=(0, 1)),
        "office hours, weekly to 5 a day": workload(options.sites, options.seed, 0.8, daily=(1 / 7, 5)),
    }
    for name, load in loads.items():
        ours = webwatch(load)
        days = (load.end - load.start) / DAY
        print(f"{name}\n  {'':9} checks a site a day   mean, min   p95, min   webwatch's mean against it")
        results = {"webwatch": ours, "fixed": fixed(load, ours.requests), "Nutch": nutch(load, ours.requests)}
        for policy, result in results.items():
            daily = result.requests / options.sites / days
            times = f"{result.mean / 60:11.1f} {result.p95 / 60:10.1f}"
            print(f"  {policy:9} {daily:19.1f} {times} {ours.mean / result.mean:28.2f}")


if __name__ == "__main__":
    main()
