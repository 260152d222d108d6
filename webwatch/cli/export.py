"""`webwatch export`."""

import sys
from pathlib import Path

import click

from webwatch.cli.tally import tally
from webwatch.config.load import load
from webwatch.store.connect import reading
from webwatch.upkeep.archive import ArchiveError, is_export
from webwatch.upkeep.export import export, export_to


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True), default="-")
def command(file: str) -> None:
    """Write the whole store to FILE, or to standard output, for `webwatch import`. Crawls may go on."""
    if file == "-" and sys.stdout.isatty():
        raise click.UsageError("Name a file, as in: webwatch export backup.jsonl.gz")
    try:
        with reading(load()) as store:
            counts = export(store, sys.stdout.buffer) if file == "-" else export_to(store, _target(file))
        sys.stdout.flush()
    except OSError as error:
        name = "Standard output" if file == "-" else file
        raise ArchiveError(f"{name} cannot be written: {error.strerror or error}.") from None
    click.echo(f"Exported {tally(counts)} from {store.location}.", err=True)


def _target(file: str) -> Path:
    """Only an earlier export is replaced, so that a slip cannot destroy the store or the configuration."""
    path = Path(file).resolve()
    if path.exists() and not (path.is_file() and _is_spare(path)):
        raise ArchiveError(f"{file} exists and is not an export. Choose another name.")
    return path


def _is_spare(path: Path) -> bool:
    with path.open("rb") as old:
        start = old.read(100)
    return not start or is_export(start)
