"""`webwatch trends`."""

import math
import time

import click

from webwatch.analysis.trends import MAX_DAYS, MAX_WORDS, Trend, Trends, Unit, trends
from webwatch.cli.terminal import console, print_json
from webwatch.config.load import load
from webwatch.store.connect import reading
from webwatch.wording import plain

MAX_COUNTED = 5_000_000
BARS = "·▁▂▃▄▅▆▇█"


@click.command()
@click.argument("words", nargs=-1)
@click.option("--days", type=click.IntRange(1, MAX_DAYS), default=30, show_default=True, help="How far back.")
@click.option(
    "--by",
    type=click.Choice(["day", "week", "month"]),
    help="The period.  [default: day up to 60 days, then week up to 400, then month]",
)
@click.option("--site", help="Only this site, or this social network.")
@click.option(
    "--top",
    type=click.IntRange(1, MAX_WORDS),
    default=10,
    show_default=True,
    help="How many keywords to show when no words are given.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each word.")
def command(
    words: tuple[str, ...], days: int, by: Unit | None, site: str | None, top: int, as_json: bool
) -> None:
    """Count the pages, posts and social posts that have each of the WORDS, or the top keywords, over time."""
    config = load()
    by = by or ("day" if days <= 60 else "week" if days <= 400 else "month")
    with reading(config) as store:
        found = trends(
            store,
            words,
            until=time.time(),
            days=days,
            by=by,
            timezone=config.defaults.timezone,
            site=site,
            top=top,
            most=MAX_COUNTED,
            language=config.language,
        )
    if as_json:
        print_json(
            {
                "word": line.word,
                "total": line.total,
                "capped": line.capped,
                "counts": dict(zip(found.periods, line.counts, strict=True)),
            }
            for line in found.lines
        )
    elif found.lines:
        _show(found, by)
    else:
        click.echo(f"Nothing collected is dated since {found.periods[0]}; --days looks further back.")


def _show(found: Trends, by: Unit) -> None:
    from rich.table import Column, Table

    numbers = (Column(heading, justify="right") for heading in ("Total", "Peak"))
    table = Table("Word", *numbers, Column(f"By {by} from {found.periods[0]}", overflow="fold"), box=None)
    for line in found.lines:
        peak = max(count or 0 for count in line.counts)
        total = f"{line.total:,}+" if line.capped else f"{line.total:,}"
        table.add_row(plain(line.word), total, f"{peak:,}", _bars(line, peak))
    console().print(table)


def _bars(line: Trend, peak: int) -> str:
    return "".join(
        "?" if count is None else BARS[math.ceil(8 * count / (peak or 1))] for count in line.counts
    )
