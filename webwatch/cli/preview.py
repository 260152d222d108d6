"""`webwatch preview`."""

from typing import Any

import click
from msgspec.structs import replace
from rich import box
from rich.console import Console
from rich.table import Table

from webwatch.cli.terminal import console, print_json
from webwatch.config.load import load
from webwatch.config.schema import Config, Site
from webwatch.crawl.arguments import site_for
from webwatch.crawl.previews import Order
from webwatch.wording import counted, plain

SHOWN_LINES = 8


@click.command()
@click.argument("addresses", nargs=-1, required=True, metavar="URL...")
@click.option("--json", "as_json", is_flag=True, help="Print one object for each URL.")
@click.option("--render", is_flag=True, help="Run the page's scripts first.")
def command(addresses: tuple[str, ...], as_json: bool, render: bool) -> None:
    """Show how pages are read, without storing anything. A site's name stands for its first page."""
    from webwatch.crawl.previewer import previews

    config = load()
    sites = [_site(address, config) for address in addresses]
    if render:
        sites = [replace(site, render=True) for site in sites]
    found = previews(Order(sites, config.serve.allow_private))
    if as_json:
        print_json(preview.record for preview in found)
    else:
        for preview in found:
            _show(console(), preview.record)
    if not any(preview.source for preview in found):
        raise SystemExit(1)


def _site(address: str, config: Config) -> Site:
    """The configured site's keys apply, if the address is one of its pages."""
    if address in config.sites:
        return config.sites[address]
    url = address if "://" in address else f"https://{address}"
    return replace(site_for(url, config), url=(url,))


def _show(out: Console, record: dict[str, Any]) -> None:
    out.print(plain(record["url"]), style="dim", soft_wrap=True)
    if "kind" in record:
        what, show = record["kind"], _show_text
        if what == "list":
            what, show = f"list of {counted(len(record['posts']), 'post')}", _show_posts
        out.print(plain(record["title"]), style="bold", end="")
        out.print(f"  ({', '.join(filter(None, [what, record['published']]))})")
        show(out, record)
    for name, style in (("advice", "yellow"), ("error", "red")):
        if record.get(name):
            out.print(f"{name.capitalize()}: {plain(record[name])}", style=style)
    out.print()


def _show_posts(out: Console, record: dict[str, Any]) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, expand=True)
    table.add_column("Date", no_wrap=True, width=10)
    table.add_column("", style="yellow", no_wrap=True, width=3)
    table.add_column("Title", ratio=3)
    table.add_column("Link", style="dim", ratio=1, no_wrap=True)
    for post in record["posts"]:
        category = f"[{post['category']}] " if post["category"] else ""
        link = "-" if post["url"] == record["url"] else post["url"].rstrip("/").rpartition("/")[2]
        date = (post["published"] or "-")[:10]
        table.add_row(date, "pin" if post["pinned"] else "", plain(category + post["title"]), plain(link))
    out.print(table)
    if record["next"]:
        out.print(f"Next page: {plain(record['next'])}", style="dim", soft_wrap=True)


def _show_text(out: Console, record: dict[str, Any]) -> None:
    lines = record["text"].splitlines()
    for line in lines[:SHOWN_LINES]:
        out.print(f"  {plain(line)}", no_wrap=True, overflow="ellipsis")
    if len(lines) > SHOWN_LINES:
        out.print(f"  and {counted(len(lines) - SHOWN_LINES, 'more line')}", style="dim")
    for file in record["attachments"]:
        out.print(f"  Attachment: {plain(file['name'])}", style="cyan")
