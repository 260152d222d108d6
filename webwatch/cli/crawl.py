"""`webwatch crawl`"""

import gc
from typing import get_args

import click

from webwatch.config.schema import Mode


@click.command()
@click.argument("sites", nargs=-1)
@click.option("--mode", type=click.Choice(get_args(Mode)), default="auto", help="Which pages to visit.")
@click.option(
    "-O", "overwrite", metavar="FILE", help="Write each change to FILE (.jsonl, .json, .csv, .xml)."
)
@click.option("-o", "append", metavar="FILE", help="Add each change to the end of FILE.")
@click.option("--run", hidden=True)
@click.option("-v", "--verbose", is_flag=True, help="Show Scrapy's log.")
def command(
    sites: tuple[str, ...],
    mode: str,
    overwrite: str | None,
    append: str | None,
    run: str | None,
    verbose: bool,
) -> None:
    """Check every site, or those named, now. Then send the alerts that are waiting."""
    gc.disable()  # imports make no garbage; the crawl turns it on again
    from scrapy.exceptions import UsageError
    from scrapy.utils.conf import feed_process_params_from_cli

    from webwatch.crawl import process
    from webwatch.spiders.newsites import NewSites

    settings = process.project_settings(**({"LOG_LEVEL": "DEBUG"} if verbose else {}))
    if overwrite or append:
        try:
            feeds = feed_process_params_from_cli(
                settings, [append] if append else [], overwrite_output=[overwrite] if overwrite else None
            )
        except UsageError as error:
            raise click.UsageError(str(error)) from None
        settings.set("FEEDS", feeds, priority="cmdline")
    crawler = process.run(
        NewSites, settings, site=",".join(sites), mode=mode, **({"run": run} if run else {})
    )
    failures = ("finish_reason_error", "feedexport/failed_count")
    if any(value and name.startswith(failures) for name, value in crawler.stats.get_stats().items()):
        raise SystemExit(1)
