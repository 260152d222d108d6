"""`webwatch ingest`."""

import sys
from contextlib import closing
from dataclasses import asdict
from zoneinfo import ZoneInfo

import click

from webwatch.cli.terminal import print_json
from webwatch.config.load import load
from webwatch.store.connect import connect
from webwatch.streams.ingest import STANDARD_INPUT, Ingest, Tally
from webwatch.streams.mapping import collect_seldom, usable_workers
from webwatch.wording import counted, plain

MAX_COMPLAINTS = 100


@click.command()
@click.argument(
    "files", metavar="FILE...", nargs=-1, type=click.Path(exists=True, dir_okay=False, allow_dash=True)
)
@click.option(
    "--workers", type=click.IntRange(0, 64), help="Worker processes. By default one a core, up to four."
)
@click.option("--json", "as_json", is_flag=True, help="Print the counts as one JSON object.")
def command(files: tuple[str, ...], workers: int | None, as_json: bool) -> None:
    """Store social posts, and make them searchable.

    A FILE holds the JSON of X (Twitter), Mastodon or Bluesky, or lines of {"id", "time", "user", "text"}.
    It may be gzipped, and `-` is standard input. A bad line is reported, the rest is kept, and the exit
    status is 1.
    """
    if not files and sys.stdin.isatty():
        raise click.UsageError("Name a FILE, or pipe posts in.")

    def complain(problem: str) -> None:
        if ingest.tally.bad <= MAX_COMPLAINTS:
            click.echo(plain(problem), err=True)
        elif ingest.tally.bad == MAX_COMPLAINTS + 1:
            click.echo(f"Bad records after the first {MAX_COMPLAINTS} are only counted.", err=True)

    config = load()
    collect_seldom()
    with closing(connect(config)) as store:
        ingest = Ingest(store, ZoneInfo(config.defaults.timezone), complain)
        for tally in ingest.run(files or [STANDARD_INPUT], usable_workers() if workers is None else workers):
            if sys.stderr.isatty():
                click.echo(f"{counted(tally.posts, 'post')}…\r", err=True, nl=False)
    if as_json:
        print_json([asdict(ingest.tally)])
    else:
        click.echo(_summary(ingest.tally))
    if ingest.tally.bad:
        sys.exit(1)


def _summary(tally: Tally) -> str:
    read = counted(tally.posts, "post")
    if tally.deletions:
        read += f" and {counted(tally.deletions, 'deletion')}"
    result = f"{tally.changed:,} new, edited or deleted" if tally.changed else "nothing changed"
    sentences = [f"Read {read}: {result}."]
    if tally.other:
        sentences.append(f"Passed over {counted(tally.other, 'other record')}.")
    if tally.bad:
        sentences.append(f"{counted(tally.bad, 'record')} could not be read.")
    return " ".join(sentences)
