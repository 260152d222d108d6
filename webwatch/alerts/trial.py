"""Checking rules and channels before an alert depends on them."""

from webwatch.alerts import channels
from webwatch.alerts.channels import ChannelError
from webwatch.alerts.entries import Entry, Line
from webwatch.alerts.filters import filter_error
from webwatch.alerts.messages import compose
from webwatch.config.schema import Alert, Config

_TRIAL = Entry(
    "test", "webwatch", "[Test] webwatch", "", (Line("Alerts will arrive here. 알림이 여기로 옵니다."),)
)


def try_channel(config: Config, address: str, *, from_web: bool) -> None:
    """Send a test message, or raise `ChannelError`. Pass `from_web` for an address from a form or the API."""
    from webwatch.alerts.transport import Transport

    [channel] = channels.of_rule(config, Alert(to=(address,), from_web=from_web))
    transport = Transport(channel)
    transport.send(compose([_TRIAL], transport.markup))


def problems(config: Config, rule: Alert) -> list[str]:
    """What is wrong with the rule, each starting with its key, as `to: `. Nothing is sent."""
    from webwatch.alerts.transport import Transport

    found = [filter_error(config, rule)]
    for number, channel in enumerate(channels.of_rule(config, rule), 1):
        try:
            Transport(channel)
        except ChannelError as error:
            found.append(f"to: item {number}: {error}" if len(rule.to) > 1 else f"to: {error}")
    return list(filter(None, found))
