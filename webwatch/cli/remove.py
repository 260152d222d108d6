"""`webwatch remove`."""

import click

from webwatch.config import edit
from webwatch.config.load import location


@click.command()
@click.argument("sites", metavar="SITE...", nargs=-1, required=True)
def command(sites: tuple[str, ...]) -> None:
    """Remove sites from the configuration. What was collected from them stays in the store."""
    edit.remove(location(), "sites", *sites)
    for site in dict.fromkeys(sites):
        click.echo(f"Removed {site}")
