"""`webwatch reindex`."""

import sys

import click

from webwatch.config.load import load
from webwatch.search.rebuild import is_unfinished, reindex
from webwatch.store.connect import reading
from webwatch.wording import counted


@click.command()
@click.option("--restart", is_flag=True, help="Begin again, even if an earlier rebuild was interrupted.")
def command(restart: bool) -> None:
    """Rebuild the search index. Search keeps working, and an interrupted rebuild goes on where it stopped."""
    with reading(load()) as store:
        if is_unfinished(store) and not restart:
            click.echo("Going on from where the last rebuild stopped.", err=True)
        done = 0
        for count in reindex(store, restart=restart):
            done += count
            if sys.stderr.isatty():
                click.echo(f"{counted(done, 'record')}…\r", err=True, nl=False)
    click.echo(f"Rebuilt the index from {counted(done, 'record')}.")
