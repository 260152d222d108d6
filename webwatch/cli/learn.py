"""`webwatch learn`."""

from collections import Counter
from contextlib import closing
from io import BufferedReader

import click

from webwatch.analysis.lessons import LessonError, lesson, teach
from webwatch.analysis.subjects import Sorter
from webwatch.cli.lines import LineError, read_lines
from webwatch.config.load import load
from webwatch.store.connect import connect
from webwatch.wording import counted, plain

MAX_PROBLEMS = 20


@click.command()
@click.argument("file", type=click.File("rb"))
def command(file: BufferedReader) -> None:
    """Teach subjects from examples.

    FILE has one JSON object a line, with "text", "subject" and perhaps "title"; `-` is standard input.
    A subject of null teaches that the text fits none. If any line is wrong, nothing is learnt.
    """
    config, lessons, problems = load(), {}, []
    for line in read_lines(file):
        try:
            example = lesson(config, *line.texts(), line.subjects())
            lessons[example.id] = example
        except (LineError, LessonError) as error:
            problems.append(plain(f"{file.name}, line {line.number}: {error}"))
            if len(problems) == MAX_PROBLEMS:
                break
    if problems or not lessons:
        raise click.ClickException(
            "\n".join(["Nothing was learnt.", *(problems or [f"{file.name} is empty."])])
        )
    with closing(connect(config)) as store:
        teach(store, list(lessons.values()))
        Sorter(store, config).classifier()
    sizes = Counter(name for example in lessons.values() for name in example.subjects or ["none"])
    shares = ", ".join(f"{name} {size:,}" for name, size in sizes.most_common())
    click.echo(plain(f"Learnt from {counted(len(lessons), 'example')}: {shares}."))
