"""`webwatch concepts`."""

import click
from msgspec.structs import asdict

from webwatch.analysis.concepts import MAX_RELATIONS, concepts, refresh
from webwatch.cli.terminal import no_sites, print_json
from webwatch.config.errors import unknown_site
from webwatch.config.load import load
from webwatch.language.concepts import dot
from webwatch.model.language import Relation
from webwatch.store.connect import reading
from webwatch.wording import plain


@click.command()
@click.option("--site", help="Only this site's pages.")
@click.option(
    "--threshold", type=click.IntRange(1), default=1, metavar="N", help="Leave out relations of fewer links."
)
@click.option(
    "--limit", type=click.IntRange(1, MAX_RELATIONS), default=50, show_default=True, help="The strongest N."
)
@click.option("--dot", "as_dot", is_flag=True, help="Print a graph for Graphviz.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
def command(site: str | None, threshold: int, limit: int, as_dot: bool, as_json: bool) -> None:
    """Show how the keywords of linked pages relate."""
    if as_dot and as_json:
        raise click.UsageError("Give --dot or --json, not both.")
    config = load()
    if site and site not in config.sites:
        raise unknown_site(site, config.sites)
    with reading(config) as store:
        refresh(store, config, [site] if site else None)
        found = concepts(store, site, threshold, limit)
    if as_json:
        print_json(map(asdict, found))
    elif as_dot:
        click.echo(dot(found).encode(), nl=False)
    elif found:
        _show(found)
    elif config.sites:
        click.echo(f"No two keywords are joined by {threshold} or more links between collected pages.")
    else:
        click.echo(no_sites(config))


def _show(found: list[Relation]) -> None:
    for source in dict.fromkeys(relation.source for relation in found):
        click.secho(plain(source), bold=True)
        for relation in (relation for relation in found if relation.source == source):
            sign = "=" if relation.kind == "equal" else ">"
            click.echo(f"  {sign} {plain(relation.target)} ({relation.weight})")
    click.secho("\n> more specific   = equal   (links)", dim=True)
