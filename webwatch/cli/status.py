"""`webwatch status`."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence

import click
from rich.cells import cell_len
from rich.text import Text

from webwatch.alerts.backlog import Backlog, backlog
from webwatch.cli.terminal import console, local, no_sites, print_json, relative
from webwatch.config.errors import unknown_site
from webwatch.config.load import load
from webwatch.model.state import Run
from webwatch.report.health import Health, SiteHealth, exported_run, last_runs, site_health
from webwatch.schedule.status import NodeStatus, nodes
from webwatch.store.connect import reading
from webwatch.streams.health import StreamHealth, stream_health
from webwatch.wording import counted, plain

RUNS_SHOWN = 3
RUNS_LISTED = 20
MAX_NAME_WIDTH = 36
_LOOKS = {
    Health.FAILING: ("✗", "red"),
    Health.OVERDUE: ("!", "yellow"),
    Health.WAITING: ("…", "blue"),
    Health.OK: ("✓", "green"),
    Health.PAUSED: ("-", "bright_black"),
}


@click.command()
@click.argument("sites", metavar="[SITE]...", nargs=-1)
@click.option("--runs", is_flag=True, help="Show only the last crawls.")
@click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON object a line: sites and streams, or crawls."
)
def command(sites: tuple[str, ...], runs: bool, as_json: bool) -> None:
    """Show each site's health, its last and next check, and the last crawls."""
    config, now = load(), time.time()
    for site in sites:
        if site not in config.sites:
            raise unknown_site(site, config.sites)
    if not config.sites and not config.streams and not runs:
        click.echo(no_sites(config), err=as_json)
        return
    with reading(config) as store:
        healths = [] if runs else site_health(store, config, now, list(sites) or None)
        crawls = last_runs(store, RUNS_LISTED if runs else RUNS_SHOWN)
        cluster = nodes(store, now) if config.cluster.nodes else []
        streams = [] if runs or sites else stream_health(store, config, now)
        waiting, location = {} if runs else backlog(store), store.location
    if as_json:
        print_json(map(exported_run, crawls) if runs else (site.exported() for site in healths))
        print_json(stream.exported() for stream in streams)
        return
    footer = [click.style(f"Store: {location}", dim=True)]
    parts = [
        _sites(healths, now),
        _streams(streams, now),
        _alerts(waiting),
        _nodes(cluster),
        _runs(crawls, config.defaults.timezone) if config.sites or runs else (),
        footer,
    ]
    click.echo("\n\n".join(filter(None, map("\n".join, parts))))


def _sites(healths: Sequence[SiteHealth], now: float) -> Iterator[str]:
    """Those that need attention come last, where a long list leaves them in view."""
    if not healths:
        return
    width = max(4, min(MAX_NAME_WIDTH, max(cell_len(site.site) for site in healths)))
    order = list(Health)
    yield click.style(_row("  " + _padded("SITE", width), "HEALTH  ", "CHECKED", "CHANGED", "NEXT"), dim=True)
    for site in sorted(healths, key=lambda site: (-order.index(site.health), bool(site.notes))):
        mark, colour = _LOOKS[site.health]
        checked, changed = (relative(at, now) if at else "-" for at in (site.last_check, site.last_change))
        following = (
            "checking" if site.checking else relative(site.next_check, now) if site.next_check else "-"
        )
        name = f"{click.style(mark, colour)} {_padded(site.site, width)}"
        yield _row(name, click.style(site.health.ljust(8), colour), checked, changed, following)
        yield from _indented(_explained(site), colour)
        for note in site.notes:
            yield from _indented(note, "yellow")
    counts = Counter(site.health for site in healths)
    tally = (
        click.style(f"{counts[health]:,} {health}", _LOOKS[health][1]) for health in Health if counts[health]
    )
    yield f"\n{counted(len(healths), 'site')}: {', '.join(tally)}"


def _explained(site: SiteHealth) -> str:
    if site.health == Health.OVERDUE and not site.error:
        return "Its planned check did not happen. Is `webwatch serve` running?"
    return site.error + (f" ({site.failures} checks in a row)" if site.failures > 1 else "")


def _streams(streams: Sequence[StreamHealth], now: float) -> Iterator[str]:
    if streams:
        yield click.style("STREAMS", dim=True)
    for stream in streams:
        mark, colour = _LOOKS[Health(stream.health)]
        heard = f", last heard {relative(stream.last_heard, now)}" if stream.last_heard else ""
        account = f"{stream.network}, {counted(stream.posts, 'post')}{heard}"
        yield f"{click.style(mark, colour)} {stream.stream}  {click.style(stream.health, colour)}  {account}"
        yield from _indented(stream.error if stream.followed else "`webwatch serve` is not running.", colour)
        yield from _indented(stream.note, "yellow")


def _alerts(waiting: dict[str, Backlog]) -> Iterator[str]:
    if stuck := {rule: queue for rule, queue in waiting.items() if queue.error}:
        yield click.style("ALERTS NOT SENT", dim=True)
    mark, colour = _LOOKS[Health.FAILING]
    for rule, queue in stuck.items():
        yield f"{click.style(mark, colour)} {plain(rule)}  {queue.waiting:,} waiting"
        yield from _indented(queue.error, colour)


def _nodes(cluster: Sequence[NodeStatus]) -> Iterator[str]:
    if cluster:
        yield click.style("NODES", dim=True)
    for node in cluster:
        mark, colour = _LOOKS[Health.OK if node.up else Health.FAILING]
        work = f"{counted(node.crawls, 'crawl')} of {counted(node.sites, 'site')}"
        yield f"{click.style(mark, colour)} {plain(node.name)}  {work}"
        yield from _indented(node.error, colour)


def _runs(runs: Sequence[Run], timezone: str) -> Iterator[str]:
    yield click.style("LAST CRAWLS", dim=True) if runs else "No crawl yet. Start one with `webwatch crawl`."
    for run in runs:
        account = "not finished"
        if run.finished:
            counts = [
                counted(run.sites, "site"),
                counted(run.checked, "page"),
                counted(run.changes, "change"),
            ]
            failed = [click.style(f"{run.failed:,} failed", "red")] * bool(run.failed)
            account = f"{', '.join(counts + failed)} in {run.finished - run.started:,.1f} s"
        yield f"  {local(run.started, timezone)}  {account}  {click.style(plain(run.node), dim=True)}"
        yield from _indented(run.error, "red")


def _row(name: str, health: str, checked: str, changed: str, following: str) -> str:
    return f"{name}  {health}  {checked:<11} {changed:<11} {following}"


def _padded(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))


def _indented(text: str, colour: str) -> Iterator[str]:
    if text:
        out = console()
        for line in Text(plain(text)).wrap(out, max(out.width - 4, 30), overflow="fold"):
            yield click.style(f"    {line.plain.rstrip()}", colour)
