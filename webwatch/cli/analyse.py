"""`webwatch analyse`."""

from io import BufferedReader

import click
from msgspec.structs import asdict

from webwatch.analysis.analyst import BATCH, Analyst
from webwatch.cli.lines import LineError, read_lines
from webwatch.cli.terminal import print_json
from webwatch.config.load import load
from webwatch.store.connect import reading
from webwatch.store.records import batches


@click.command()
@click.argument("file", type=click.File("rb"))
def command(file: BufferedReader) -> None:
    """Print the keywords, summary and subjects of texts.

    FILE has one JSON object a line, with "text" and perhaps "title"; `-` is standard input.
    One object is printed for each, in order. The texts are not stored.
    """
    config, lines, failed = load(), read_lines(file), False
    with reading(config) as store:
        analyst = Analyst(store, config)
        for batch in batches(lines, BATCH):
            texts, errors = [], list[dict[str, str]]()
            for line in batch:
                try:
                    texts.append(line.texts())
                    errors.append({})
                except LineError as error:
                    click.echo(f"{file.name}, line {line.number}: {error}", err=True)
                    texts.append(("", ""))
                    errors.append({"error": str(error)})
                    failed = True
            print_json(
                asdict(found) | error for found, error in zip(analyst.describe(texts), errors, strict=True)
            )
    if failed:
        raise SystemExit(1)
