"""The `webwatch` command. Each subcommand is the `command` of one module, imported only when it is run."""

import io
import os
import sys
from importlib import import_module
from typing import Any

import click

COMMANDS = {
    "add": "Add a site to the configuration.",
    "remove": "Remove a site from the configuration.",
    "import": "Add sites from a list, CSV, OPML or urlwatch file, or restore an export.",
    "preview": "Show how pages are read, without storing anything.",
    "crawl": "Check every site, or those named, now.",
    "changes": "Show what changed, newest first.",
    "status": "Show each site's health.",
    "serve": "Run the web page, schedule, streams and alerts.",
    "alerts": "Try an alert channel.",
    "search": "Search pages, posts, attachments and social posts.",
    "trends": "Count keywords over time.",
    "concepts": "Show how the keywords of linked pages relate.",
    "analyse": "Print the keywords, summary and subjects of texts.",
    "learn": "Teach subjects from examples.",
    "ingest": "Store social posts from files.",
    "reindex": "Rebuild the search index.",
    "export": "Write the whole store to a file.",
    "prune": "Forget history older than an age.",
    "shard": "Prepare a sharded MongoDB cluster.",
    "demo": "Watch a sample site change, on this machine.",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"webwatch.cli.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand:
            raise click.NoSuchCommand(args[0], possibilities=COMMANDS, ctx=ctx) from None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        from webwatch.model.base import WebwatchError

        try:
            return super().invoke(ctx)
        except WebwatchError as error:
            from webwatch.wording import plain

            raise click.ClickException("\n".join(map(plain, str(error).split("\n")))) from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="webwatch")
def main() -> None:
    """Watch notice boards, news sites and pages, and say what is new or edited."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy's threads cost more than our matrices do.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A page can hold characters that the locale lacks.
