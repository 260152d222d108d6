"""`webwatch import`."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from tempfile import TemporaryFile
from typing import IO

import click

from webwatch.cli.add import add
from webwatch.cli.tally import tally
from webwatch.config.load import load
from webwatch.config.sitelists.read import MAX_BYTES, ListError, read_sites
from webwatch.store.connect import connect
from webwatch.upkeep.archive import Archive, ArchiveError, is_export
from webwatch.wording import counted, plain

MAX_NAMED = 10


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
def command(file: str) -> None:
    """Add the sites in FILE: a list of addresses, CSV, OPML or a urlwatch jobs file. - is standard input.

    If FILE was made by `webwatch export`, add its records to the store.
    """
    with click.open_file(file, "rb") as stream:
        start = stream.read(MAX_BYTES + 1)
        if is_export(start):
            _restore("standard input" if file == "-" else file, start, stream)
        else:
            _add_sites(file, start)


def _add_sites(file: str, content: bytes) -> None:
    try:
        found = read_sites(content)
    except ListError as error:
        raise ListError(f"{file}: {error}") from None
    added = add(found.tables, rename=True)
    for note in found.notes:
        click.secho(plain(f"{file}: {note}"), fg="yellow", err=True)
    click.echo(f"Imported {counted(added, 'site')}.")


def _restore(name: str, start: bytes, rest: IO[bytes]) -> None:
    from webwatch.upkeep.restore import restore

    with _seekable(name, start, rest) as whole:
        archive = Archive(whole, name)
        with closing(connect(load())) as store:
            restored = restore(store, archive)
    if kept := restored.kept:
        names = ", ".join(kept if len(kept) <= MAX_NAMED else [*kept[:MAX_NAMED], "…"])
        note = f"Passed over {counted(len(kept), 'site')} that this store already has: {names}."
        click.secho(
            plain(f"{note} To restore everything, import into an empty store."), fg="yellow", err=True
        )
    click.echo(f"Imported {tally(restored.added)} into {store.location}.")


@contextmanager
def _seekable(name: str, start: bytes, rest: IO[bytes]) -> Iterator[IO[bytes]]:
    """An export is read twice, so a pipe is copied to a file."""
    if rest.seekable():
        yield rest
        return
    try:
        with TemporaryFile() as copy:
            copy.write(start)
            shutil.copyfileobj(rest, copy)
            copy.flush()
            yield copy
    except OSError as error:
        raise ArchiveError(f"{name} cannot be copied to a temporary file: {error.strerror}.") from None
