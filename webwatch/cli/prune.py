"""`webwatch prune`."""

import click

from webwatch.cli.tally import tally
from webwatch.config.durations import seconds
from webwatch.config.load import load
from webwatch.store.connect import reading
from webwatch.upkeep.prune import prune


@click.command()
@click.argument("age", type=seconds)
@click.option("--social", is_flag=True, help="Also forget social posts that were written before then.")
def command(age: float, social: bool) -> None:
    """Forget history older than AGE, such as 90d or 1y. Crawls may go on.

    What was seen, the current version of each page and post, and alerts that are still to be sent all stay.
    """
    with reading(load()) as store:
        click.echo(f"Pruned {tally(prune(store, age, social=social))}.")
