"""`webwatch import`."""

import click

from webwatch.cli.add import add
from webwatch.cli.terminal import counted, plain
from webwatch.config.sitelists.read import MAX_BYTES, ListError, read_sites


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
def command(file: str) -> None:
    """Add the sites in FILE: a list of addresses, CSV, OPML or a urlwatch jobs file. - is standard input."""
    try:
        with click.open_file(file, "rb") as stream:
            found = read_sites(stream.read(MAX_BYTES + 1))
    except ListError as error:
        raise ListError(f"{file}: {error}") from None
    added = add(found.tables, rename=True)
    for note in found.notes:
        click.secho(plain(f"{file}: {note}"), fg="yellow", err=True)
    click.echo(f"Imported {counted(added, 'site')}.")
