"""`webwatch status`."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import click
from rich.cells import cell_len
from rich.text import Text

from webwatch.alerts.backlog import backlog
from webwatch.cli.terminal import console, local, no_sites, print_json, relative
from webwatch.config.errors import unknown_site
from webwatch.config.load import load
from webwatch.config.schema import Config
from webwatch.model.state import Run
from webwatch.report.health import Health, SiteHealth, exported_run, last_runs, site_health
from webwatch.schedule.status import nodes
from webwatch.store.connect import reading
from webwatch.store.protocol import Store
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
        if runs and as_json:
            print_json(map(exported_run, last_runs(store, RUNS_LISTED)))
        elif runs:
            _print(store, _nodes(store, config, now), _runs(store, config, RUNS_LISTED))
        else:
            healths = site_health(store, config, now, list(sites) or None)
            streams = [] if sites else stream_health(store, config, now)
            if as_json:
                print_json([*map(SiteHealth.exported, healths), *map(StreamHealth.exported, streams)])
                return
            crawls = _runs(store, config, RUNS_SHOWN) if config.sites else ()
            parts = _sites(healths, now), _streams(streams, now), _rules(config), _alerts(store)
            _print(store, *parts, _nodes(store, config, now), crawls)


def _print(store: Store, *parts: Iterable[str]) -> None:
    for lines in map(list, parts):
        if lines:
            click.echo("\n".join(lines) + "\n")
    click.secho(f"Store: {store.location}", dim=True)


def _sites(healths: Sequence[SiteHealth], now: float) -> Iterator[str]:
    """Those that need attention come last, where a long list leaves them in view."""
    if not healths:
        return
    width = max(4, min(MAX_NAME_WIDTH, max(cell_len(site.site) for site in healths)))
    order = list(Health)
    yield click.style(_row("  " + _padded("SITE", width), "HEALTH  ", "CHECKED", "CHANGED", "NEXT"), dim=True)
    for site in sorted(healths, key=lambda site: (-order.index(site.health), bool(site.notes))):
        checked, changed = (relative(at, now) if at else "-" for at in (site.last_check, site.last_change))
        following = (
            "checking" if site.checking else relative(site.next_check, now) if site.next_check else "-"
        )
        health = click.style(site.health.ljust(8), _LOOKS[site.health][1])
        row = _row(_padded(site.site, width), health, checked, changed, following)
        yield from _marked(site.health, row, _explained(site))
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
        health = Health(stream.health)
        heard = f", last heard {relative(stream.last_heard, now)}" if stream.last_heard else ""
        account = f"{stream.network}, {counted(stream.posts, 'post')}{heard}"
        error = stream.error if stream.followed else "`webwatch serve` is not running."
        yield from _marked(
            health, f"{stream.stream}  {click.style(health, _LOOKS[health][1])}  {account}", error
        )
        yield from _indented(stream.note, "yellow")


def _rules(config: Config) -> Iterator[str]:
    if not config.alerts:
        return
    from webwatch.alerts.filters import filter_error

    errors = {name: error for name, rule in config.alerts.items() if (error := filter_error(config, rule))}
    if errors:
        yield click.style("ALERT RULES TO CORRECT", dim=True)
    for name, error in errors.items():
        yield from _marked(Health.FAILING, plain(name), error)


def _alerts(store: Store) -> Iterator[str]:
    if stuck := {rule: queue for rule, queue in backlog(store).items() if queue.error}:
        yield click.style("ALERTS NOT SENT", dim=True)
    for rule, queue in stuck.items():
        yield from _marked(Health.FAILING, f"{plain(rule)}  {queue.waiting:,} waiting", queue.error)


def _nodes(store: Store, config: Config, now: float) -> Iterator[str]:
    if cluster := nodes(store, now) if config.cluster.nodes else []:
        yield click.style("NODES", dim=True)
    for node in cluster:
        work = f"{counted(node.crawls, 'crawl')} of {counted(node.sites, 'site')}"
        yield from _marked(
            Health.OK if node.up else Health.FAILING, f"{plain(node.name)}  {work}", node.error
        )


def _runs(store: Store, config: Config, limit: int) -> Iterator[str]:
    runs = last_runs(store, limit)
    yield click.style("LAST CRAWLS", dim=True) if runs else "No crawl yet. Start one with `webwatch crawl`."
    for run in runs:
        started = local(run.started, config.defaults.timezone)
        yield f"  {started}  {_account(run)}  {click.style(plain(run.node), dim=True)}"
        yield from _indented(run.error, "red")


def _account(run: Run) -> str:
    if not run.finished:
        return "not finished"
    counts = [counted(run.sites, "site"), counted(run.checked, "page"), counted(run.changes, "change")]
    if run.failed:
        counts.append(click.style(f"{run.failed:,} failed", "red"))
    return f"{', '.join(counts)} in {run.finished - run.started:,.1f} s"


def _marked(health: Health, line: str, error: str) -> Iterator[str]:
    mark, colour = _LOOKS[health]
    yield f"{click.style(mark, colour)} {line}"
    yield from _indented(error, colour)


def _row(name: str, health: str, checked: str, changed: str, following: str) -> str:
    return f"{name}  {health}  {checked:<11} {changed:<11} {following}"


def _padded(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))


def _indented(text: str, colour: str) -> Iterator[str]:
    if text:
        out = console()
        for line in Text(plain(text)).wrap(out, max(out.width - 4, 30), overflow="fold"):
            yield click.style(f"    {line.plain.rstrip()}", colour)
