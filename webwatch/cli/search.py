"""`webwatch search`."""

from itertools import islice

import click

from webwatch.cli.terminal import local, no_sites, print_json
from webwatch.config.load import load
from webwatch.search.find import every_hit
from webwatch.search.query import parse
from webwatch.search.results import Hit
from webwatch.search.snippets import Snippet
from webwatch.store.connect import reading
from webwatch.wording import plain

COUNT = click.IntRange(1, 10**9)


# In a query, `-word` excludes the word, so nothing with a single dash is taken for an option.
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@click.option("--limit", type=COUNT, default=20, show_default=True, metavar="N", help="Results on a page.")
@click.option("--page", type=COUNT, default=1, metavar="N", help="Show the Nth page.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
def command(words: tuple[str, ...], limit: int, page: int, as_json: bool) -> None:
    """Search pages, posts, attachments and social posts, newest first.

    \b
    webwatch search 인공지능 공고
    webwatch search '(반도체 OR "이차 전지") NOT 채용'
    webwatch search 입찰 site:grants subject:입찰 since:2026-03-01
    """
    if words == ("-h",):
        click.echo(click.get_current_context().get_help())
        return
    if option := next((word for word in words if word.startswith("--")), None):
        raise click.NoSuchOption(option)
    config = load()
    query, timezone = " ".join(words), config.defaults.timezone
    parsed = parse(query, timezone)  # a mistake in it is told without waiting for the store
    with reading(config) as store:
        found = every_hit(store, query, limit=limit * page + 1, timezone=timezone)
        hits = islice(found, limit * (page - 1), limit * page)
        if as_json:
            print_json(hit.exported() for hit in hits)
            return
        shown = 0
        for hit in hits:
            click.echo(_card(hit, timezone))
            shown += 1
        if not shown:
            from webwatch.analysis.labels import misnamed

            click.echo("Nothing matches." if page == 1 else f"There is no page {page}.")
            if not config.sites and not config.streams:
                click.echo(no_sites(config), err=True)
            elif page == 1 and (hint := misnamed(config, parsed)):
                click.echo(f"Note: {plain(hint)}", err=True)
        elif next(found, None):
            click.secho(f"--page {page + 1} shows older results.", dim=True)


def _card(hit: Hit, timezone: str) -> str:
    facts = [hit.day or local(hit.time, timezone), hit.site, ", ".join(hit.subjects)]
    lines = [
        _marked(hit.marked_title, bold=True) or click.style(plain(hit.author) or "(no title)", bold=True),
        click.style(plain(" · ".join(filter(None, facts))), dim=True),
        click.style(f"in {plain(hit.attachment.name)}:", dim=True) if hit.attachment else "",
        _marked(hit.snippet),
        click.style(plain(hit.url), fg="cyan") if hit.url else "",
    ]
    return "\n  ".join(filter(None, lines)) + "\n"


def _marked(snippet: Snippet, bold: bool = False) -> str:
    return "".join(
        click.style(plain(text), fg="yellow" if matched else None, bold=bold or matched)
        for text, matched in snippet.spans()
    )
