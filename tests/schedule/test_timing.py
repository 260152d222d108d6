import random
from datetime import datetime

import pytest

from benchmarks import schedule as simulation
from webwatch.config.schema import Site
from webwatch.model.schedule import Plan
from webwatch.model.state import SiteState
from webwatch.schedule import batches, habits, timing


def at(text):
    return datetime.fromisoformat(text).timestamp()


MONDAY = at("2026-03-02T00:00+09:00")


def wait_after(site, now=MONDAY, plan=None, **state):
    plan = plan or Plan(id="a")
    plan.started = now
    timing.checked(plan, site, SiteState(id="a", checked=now, **state), habits.FLAT, now)
    return plan.due - now


def test_changes_are_seen_far_sooner_than_by_the_rivals_for_the_same_requests():
    load = simulation.workload(40, seed=1, office=0.8, weeks=(3, 1))
    ours = simulation.webwatch(load)
    assert ours.mean <= 0.35 * simulation.fixed(load, ours.requests).mean
    assert ours.mean <= 0.5 * simulation.nutch(load, ours.requests).mean


@pytest.mark.parametrize(("busy", "limit"), [(True, timing.SHORTEST), (False, timing.LONGEST)])
def test_a_learnt_wait_reaches_its_limit_and_never_passes_it(busy, limit):
    plan, now = Plan(id="a"), MONDAY + 7
    for _ in range(1500):
        wait = wait_after(Site(), now, plan, changed=now * busy)
        assert timing.SHORTEST <= wait <= timing.LONGEST
        now += wait
    assert wait == limit


def test_a_site_is_learnt_in_its_own_zone():
    site, plan, now, changed = Site(timezone="America/New_York"), Plan(id="a"), MONDAY, 0
    for hour in range(28 * 24):
        now = at("2026-01-05T00:00-05:00") + hour * 3600
        changed = now if hour % 24 == 10 and hour // 24 % 7 < 5 else changed
        wait_after(site, now, plan, changed=changed)
    assert [slot for slot, count in enumerate(plan.habits.changes) if count] == [9]


def test_every_counts_from_the_start_of_the_last_check():
    plan = Plan(id="a", started=MONDAY)
    timing.checked(plan, Site(every="90s"), SiteState(id="a", checked=MONDAY + 20), habits.FLAT, MONDAY + 21)
    assert plan.due == MONDAY + 90


@pytest.mark.parametrize(
    ("zone", "now", "due"),
    [
        ("Asia/Seoul", "2026-03-06T09:00+09:00", "2026-03-09T09:00+09:00"),
        ("America/New_York", "2026-03-06T09:00-05:00", "2026-03-09T09:00-04:00"),
    ],
)
def test_cron_runs_in_the_sites_zone(zone, now, due):
    assert wait_after(Site(cron="0 9 * * 1-5", timezone=zone), at(now)) == at(due) - at(now)


@pytest.mark.parametrize(
    ("site", "minutes"),
    [
        (Site(), [10, 20, 40, 80, 160, 240, 240]),
        (Site(every="1m"), [1, 1, 1, 2, 4, 8, 8]),
        (Site(cron="*/20 * * * *"), [20, 20, 20, 40, 60, 60, 60]),
        (Site(every="1d"), [1440] * 7),
    ],
)
def test_a_failing_site_backs_off(site, minutes):
    assert [wait_after(site, failures=count) / 60 for count in (1, 2, 3, 4, 5, 6, 5000)] == minutes


def test_a_server_that_asks_us_to_stay_away_is_obeyed_for_up_to_a_day():
    assert wait_after(Site(every="1m"), failures=1, retry_after=MONDAY + 7200) == 7200
    assert wait_after(Site(), failures=1, retry_after=MONDAY + 1e9) == 86400


@pytest.mark.parametrize("seed", range(10))
def test_batches_share_no_host_and_fit_a_command_line(seed):
    chance = random.Random(seed)
    hosts = [f"https://{chance.choice(['', 'www.'])}h{number}.example/" for number in range(3**seed)]
    sites = {str(n): Site(url=tuple(chance.choices(hosts, k=chance.choice([1, 1, 2])))) for n in range(900)}
    due = [Plan(id=name, misses=chance.choice([0] * 20 + [1, 2])) for name in sites]
    divided = batches.divide(due, sites, chance.randint(1, 3))
    used = [{host for plan in batch for host in batches.hosts(sites[plan.id])} for batch in divided]
    assert sum(map(len, used)) == len(set().union(*used))
    assert all(0 < len(batch) <= (1 if batch[0].misses == 2 else batches.MAX_BATCH) for batch in divided)
    assert divided[0][0] is due[0]
