"""`webwatch import`."""

from typing import BinaryIO

import click

from webwatch.cli.add import add
from webwatch.cli.terminal import counted, plain
from webwatch.config.sitelists.read import MAX_BYTES, ListError, read_sites


@click.command()
@click.argument("file", type=click.File("rb"))
def command(file: BinaryIO) -> None:
    """Add the sites in FILE: a list of addresses, CSV, OPML or a urlwatch jobs file. - is standard input."""
    try:
        found = read_sites(file.read(MAX_BYTES + 1))
    except ListError as error:
        raise ListError(f"{file.name}: {error}") from None
    added = add(found.tables, rename=True)
    for note in found.notes:
        click.secho(plain(f"{file.name}: {note}"), fg="yellow", err=True)
    click.echo(f"Imported {counted(added, 'site')}.")
