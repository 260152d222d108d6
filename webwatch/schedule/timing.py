"""When a site is checked next. These edit a `Plan` in place, and are told the time."""

from datetime import datetime
from zoneinfo import ZoneInfo

from cronsim import CronSim

from webwatch.config.durations import seconds
from webwatch.config.schema import Site
from webwatch.model.base import digest
from webwatch.model.schedule import NEVER, Plan
from webwatch.model.state import SiteState
from webwatch.schedule import habits
from webwatch.schedule.habits import HOUR, Profile

SHORTEST = 300.0
LONGEST = 4 * HOUR
STEP = 60.0
"""Learnt times fall on whole minutes, so that many sites share one crawl."""
TOLERATED = 3
"""Failures in a row through which `every` and `cron` are still kept exactly."""
MAX_RETRY_AFTER = 24 * HOUR
DEADLINE = 1800.0


def rule(site: Site) -> str:
    return digest(repr(site))


def configured(plan: Plan, site: Site, now: float) -> None:
    """The site is new or was edited: check it at once, unless `cron` says when."""
    if plan.rule == rule(site):
        return
    plan.rule = rule(site)
    if not plan.paused and not plan.asked:
        plan.due = _cron(site, now) if site.cron else now
        plan.asked = bool(plan.lease) and not site.cron


def unconfigured(plan: Plan, now: float) -> None:
    """The site was removed, and another of its name must not start paused."""
    plan.paused, plan.due = False, now


def observe(plan: Plan, site: Site, state: SiteState, common: Profile) -> None:
    """Learn from the site's last check, whoever made it. A failed check says nothing of its habits."""
    if plan.checked and state.checked > plan.checked and not state.failures:
        shift = _offset(site, state.checked)
        changed = state.changed != plan.changed
        plan.habits = habits.learn(plan.habits, common, plan.checked + shift, state.checked + shift, changed)
    plan.checked, plan.changed = state.checked, state.changed


def checked(plan: Plan, site: Site, state: SiteState, common: Profile, now: float) -> None:
    """The crawl that started at `plan.started` has given its result."""
    observe(plan, site, state, common)
    plan.misses = 0
    if site.every or site.cron:
        # A check that began on its turn counts from the turn, so that the times do not drift.
        on_turn = site.every and 0 <= plan.started - plan.due < seconds(site.every) / 2
        due = _fixed(site, plan.due if on_turn else plan.started, state.failures)
    elif state.failures:
        due = now + min(SHORTEST * 2 ** min(state.failures, 10), LONGEST)
    else:
        due = _learnt(plan, site, common, now)
    _release(plan, max(due, min(state.retry_after, now + MAX_RETRY_AFTER)))


def missed(plan: Plan, now: float) -> None:
    """The crawl died, or passed its deadline, without a result for the site."""
    plan.misses += 1
    _release(plan, now + min(15 * 4 ** min(plan.misses - 1, 10), LONGEST))


def interrupted(plan: Plan) -> None:
    """The crawl was lost through no fault of the site, which is still due."""
    plan.lease = ""


def deadline(misses: int) -> float:
    """Seconds that a crawl may take. One that ran out of time gets longer, and goes on where it stopped."""
    return min(DEADLINE * 2.0 ** min(misses, 10), LONGEST)


def _release(plan: Plan, due: float) -> None:
    plan.lease = ""
    if not plan.asked:
        plan.due = NEVER if plan.paused else due


def _learnt(plan: Plan, site: Site, common: Profile, now: float) -> float:
    wait = habits.wait(plan.habits, common, now + _offset(site, now), LONGEST)
    due = (now + max(wait, SHORTEST)) // STEP * STEP
    return due if due >= now + SHORTEST else due + STEP


def _fixed(site: Site, started: float, failures: int) -> float:
    """A site that keeps failing skips turns: at most seven in eight, and for at most an hour."""
    due = _cron(site, started) if site.cron else started + seconds(site.every)
    if failures <= TOLERATED:
        return due
    rested = started + min((due - started) * 2.0 ** min(failures - TOLERATED, 3), HOUR)
    return max(due, _cron(site, rested - 1) if site.cron else rested)


def _cron(site: Site, after: float) -> float:
    turn = next(CronSim(site.cron, datetime.fromtimestamp(after, ZoneInfo(site.timezone))), None)
    return turn.timestamp() if turn else NEVER


def _offset(site: Site, time: float) -> float:
    offset = datetime.fromtimestamp(time, ZoneInfo(site.timezone)).utcoffset()
    return offset.total_seconds() if offset else 0.0
