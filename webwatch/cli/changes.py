"""`webwatch changes`."""

import re
import sys
import time
from contextlib import suppress
from datetime import datetime
from zoneinfo import ZoneInfo

import click

from webwatch.cli.terminal import no_sites, print_json
from webwatch.config.durations import DurationError, seconds
from webwatch.config.errors import quoted, unknown_site
from webwatch.config.load import load
from webwatch.config.schema import Config
from webwatch.model.base import timestamp
from webwatch.model.changes import Change
from webwatch.model.state import SiteState
from webwatch.report import muted
from webwatch.report.spreadsheet import changes_csv
from webwatch.store import queries
from webwatch.store.connect import reading
from webwatch.store.protocol import Store

SHOWN = 20


@click.command()
@click.option("--site", help="Only this site's.")
@click.option("--subject", help="Only those with this subject.")
@click.option(
    "--since", metavar="3d|2026-03-02", help="Only those found in this last while, or from this date."
)
@click.option(
    "--limit",
    type=click.IntRange(1, 10**9),
    metavar="N",
    help=f"At most N. [default: {SHOWN}; all in JSON and CSV]",
)
@click.option("--muted", "show_muted", is_flag=True, help="Show what was judged to be noise, and why.")
@click.option("--full", is_flag=True, help="Show every edit, whole.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV for Excel.")
def command(
    site: str | None,
    subject: str | None,
    since: str | None,
    limit: int | None,
    show_muted: bool,
    full: bool,
    as_json: bool,
    as_csv: bool,
) -> None:
    """Show what changed, newest first."""
    if as_json and as_csv:
        raise click.UsageError("Give --json or --csv, not both.")
    if show_muted and (as_csv or subject):
        raise click.UsageError("--muted goes with neither --csv nor --subject.")
    config = load()
    timezone = config.defaults.timezone
    start = _moment(since, timezone) if since else 0
    most = limit or (None if as_json or as_csv else SHOWN)
    with reading(config) as store:
        _require_site(site, config, store)
        pages = muted.muted_pages(store, site=site, since=start, limit=most) if show_muted else iter(())
        changes = queries.changes(store, site=site, subject=subject, since=timestamp(start), limit=most)
        if as_json:
            print_json(map(muted.exported, pages) if show_muted else map(Change.exported, changes))
            return
        if as_csv:
            sys.stdout.buffer.writelines(changes_csv(changes, timezone))
            return
        from webwatch.cli.cards import Cards

        cards = Cards(timezone, full)
        count = cards.muted(pages) if show_muted else cards.changes(changes)
    if not count:
        click.echo("Nothing matches." if site or subject or since else _why_none(config, show_muted))
    elif count == SHOWN and not limit:
        click.secho(f"These are the newest {SHOWN}; --limit shows more.", dim=True)


def _moment(text: str, timezone: str) -> float:
    with suppress(DurationError):
        return max(0, time.time() - seconds(text))
    spelt = re.sub(
        r"^(\d{4})[./-] ?(\d\d?)[./-] ?(\d\d?)\.?",
        lambda day: f"{day[1]}-{day[2]:0>2}-{day[3]:0>2}",
        text.strip(),
    )
    try:
        moment = datetime.fromisoformat(spelt)
        return max(0, moment.replace(tzinfo=moment.tzinfo or ZoneInfo(timezone)).timestamp())
    except (ValueError, OverflowError):
        remedy = "write a length of time such as 3d, or a date such as 2026-03-02"
        raise click.BadParameter(f"{quoted(text)} is not a time; {remedy}", param_hint="--since") from None


def _require_site(site: str | None, config: Config, store: Store) -> None:
    """A site that was removed from the configuration still has its changes."""
    if site and site not in config.sites and not store.get(SiteState, [site]):
        raise unknown_site(site, config.sites)


def _why_none(config: Config, show_muted: bool) -> str:
    if not config.sites:
        return no_sites(config)
    if show_muted:
        return "Nothing has been muted."
    return "No changes yet. A site's first crawl takes its baseline, and later ones report what differs."
