"""`webwatch add`."""

from collections.abc import Sequence
from typing import Any

import click

from webwatch.config import checks, edit, naming
from webwatch.config.errors import quoted
from webwatch.config.load import FILE_NAME, load
from webwatch.config.schema import Site
from webwatch.wording import plain


@click.command()
@click.argument("urls", metavar="URL...", nargs=-1, required=True)
@click.option("--name", help="The site's name. Several addresses under one name are one site.")
@click.option("--depth", type=int, help="Follow links this many hops; 0 reads the page alone.")
@click.option("--backfill", type=int, help="List pages to collect on the first visit.")
@click.option("--select", multiple=True, metavar="CSS", help="Watch only this. Can be repeated.")
@click.option("--ignore", multiple=True, metavar="CSS", help="Never report this. Can be repeated.")
@click.option("--keyword", "keywords", multiple=True, help="Keep only pages with one of these words.")
@click.option("--every", metavar="90m", help="Check at this interval under `webwatch serve`.")
@click.option("--cron", metavar="'0 9 * * *'", help="Check at these times under `webwatch serve`.")
@click.option("--delay", type=float, help="Seconds between requests.")
@click.option("--encoding", help="Overrule the encoding that the site declares.")
@click.option("--timezone", help="The zone of the site's dates.")
@click.option("--render", is_flag=True, default=None, help="Run the page's scripts in a browser.")
def command(urls: tuple[str, ...], name: str | None, **options: Any) -> None:
    """Add a site for each address to the configuration."""
    for url in urls:
        if wrong := checks.web_address(naming.address(url)):
            raise click.BadParameter(f"{quoted(url)} {wrong}", param_hint="URL")
    keys = {key: value for key, value in options.items() if value not in (None, ())}
    sites = [{"url": urls, "name": name}] if name else [{"url": url} for url in urls]
    if add([site | keys for site in sites]):
        click.echo("Check now with `webwatch crawl`, or keep watching with `webwatch serve`.")


def add(tables: Sequence[dict[str, Any]], *, rename: bool = False) -> int:
    """Add the sites, say what became of each, and return how many were new."""
    config = load()
    known = set(config.sites)
    fresh = config.path and not config.path.exists()
    names = edit.add_sites(config.path, tables, rename=rename)
    if fresh and names:
        click.echo(f"Made {config.path}", err=True)
    for name, table in zip(names, tables, strict=True):
        if name in known:
            click.echo(f"Already watching {plain(name)}{_other_scheme(config.sites.get(name), table)}")
        else:
            click.echo(f"Added {click.style(plain(name), bold=True)}")
        known.add(name)
    return len(known) - len(config.sites)


def _other_scheme(site: Site | None, table: dict[str, Any]) -> str:
    """http and https are one page, so adding the other does not correct a site that has the wrong one."""
    typed = [table["url"]] if isinstance(table["url"], str) else table["url"]
    if site and _schemes(site.url) != _schemes(typed):
        return f", but over {' and '.join(_schemes(site.url))}; to change that, edit its url in {FILE_NAME}"
    return ""


def _schemes(urls: Sequence[str]) -> list[str]:
    return sorted({"http" if url.lower().startswith("http:") else "https" for url in urls})
