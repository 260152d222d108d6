"""Which changes a rule wants, and when."""

from collections.abc import Iterable
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from webwatch.config.schema import Alert
from webwatch.model.changes import Change


def covers(rule: Alert, site: str) -> bool:
    return not rule.sites or site in rule.sites


def concerns(rule: Alert, change: Change) -> bool:
    """Whether the change meets all of the rule but its subjects and query."""
    return (
        change.kind != "baseline"
        and (change.kind != "removed" or rule.removals)
        and covers(rule, change.site)
    )


def matched_text(change: Change, attachment_texts: Iterable[str]) -> str:
    """The whole of a post, but only what changed of any other page. Of a new page, all is new."""
    if change.kind == "updated" and not change.is_post:
        return "\n".join([*change.added, *change.removed])
    names = [file.name for file in change.attachments]
    return "\n".join([change.title, change.category, change.text, *change.added, *names, *attachment_texts])


def send_time(rule: Alert, now: float) -> float:
    """At once, or when the rule's next digest goes out."""
    if not rule.digest:
        return now
    zone = ZoneInfo(rule.timezone)
    today = datetime.combine(datetime.fromtimestamp(now, zone), time.fromisoformat(rule.digest), zone)
    return (today if today.timestamp() >= now else today + timedelta(days=1)).timestamp()
