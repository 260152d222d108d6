"""`webwatch alerts`: try the rules' channels, and see or send what is waiting."""

from datetime import datetime

import click

from webwatch.alerts.backlog import backlog
from webwatch.alerts.channels import ChannelError
from webwatch.alerts.delivery import deliver
from webwatch.alerts.filters import filter_error
from webwatch.alerts.trial import try_channel
from webwatch.config.errors import quoted, suggestion
from webwatch.config.load import load
from webwatch.config.schema import Alert, Config
from webwatch.model.base import WebwatchError
from webwatch.store.connect import reading


@click.group()
def command() -> None:
    """Try alert channels, and see or send what is waiting."""


@command.command()
@click.argument("targets", nargs=-1, metavar="[RULE | ADDRESS]...")
def test(targets: tuple[str, ...]) -> None:
    """Send a test message to the channels of these rules, or of all, or to an Apprise address."""
    config = load()
    rules = [_rule(config, target) for target in targets] or _all_rules(config)
    failed = False
    for rule in rules:
        if wrong := filter_error(config, rule):
            click.echo(f"{rule.name}: {wrong}")
            failed = True
        for number, address in enumerate(rule.to, 1):
            place = f"{rule.name}, address {number}" if len(rule.to) > 1 else rule.name
            try:
                try_channel(config, address, from_web=rule.from_web)
                click.echo(f"{place}: sent")
            except ChannelError as error:
                click.echo(f"{place}: {error}")
                failed = True
    if failed:
        raise SystemExit(1)


@command.command()
@click.option("--send", is_flag=True, help="First try to send what is due, or has failed.")
def waiting(send: bool) -> None:
    """Show how many alerts each rule has waiting, and why."""
    config = load()
    with reading(config) as store:
        if send:
            deliver(store, config)
        found = backlog(store)
    for name, entry in found.items():
        reason = entry.error or f"due at {datetime.fromtimestamp(entry.due):%Y-%m-%d %H:%M}"
        click.echo(f"{name}: {entry.waiting} waiting; {reason}")
    if not found:
        click.echo("Nothing is waiting.")


def _all_rules(config: Config) -> list[Alert]:
    if not config.alerts:
        raise WebwatchError('there are no alert rules; add [alerts.NAME] with to = "...", or give an address')
    return list(config.alerts.values())


def _rule(config: Config, target: str) -> Alert:
    if target in config.alerts:
        return config.alerts[target]
    if "://" in target or target.startswith("${"):
        return Alert(name=target.partition("://")[0], to=(target,))
    remedy = suggestion(target, config.alerts, "give a rule's name or an Apprise address")
    raise WebwatchError(f"there is no alert rule {quoted(target)}; {remedy}")
