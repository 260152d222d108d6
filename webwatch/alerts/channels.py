"""The channels that the rules name. The store knows a channel only by its id, a digest of its address."""

from msgspec import Struct

from webwatch.config.schema import Alert, Config
from webwatch.model.base import WebwatchError, digest

SEALED = "sealed://"
"""Starts an address that gives only a channel's id: enough to queue an alert, but not to send it."""


class ChannelError(WebwatchError):
    """An address is wrong or forbidden, or a message did not arrive. The text never quotes the address."""


class MessageRefused(ChannelError):
    """The service objects to this message, and may take a smaller one."""


class Channel(Struct, frozen=True):
    address: str
    """As typed."""
    from_web: bool = False
    public_only: bool = False

    @property
    def id(self) -> str:
        if self.address.startswith(SEALED) and not self.from_web:
            return self.address.removeprefix(SEALED)
        # From the web page, `${NAME}` is not the owner's channel of the same spelling.
        return digest(self.address, str(self.from_web and "${" in self.address))


def of_rule(config: Config, rule: Alert) -> list[Channel]:
    public_only = rule.from_web and not config.serve.allow_private
    return [Channel(address, rule.from_web, public_only) for address in rule.to]


def by_id(config: Config) -> dict[str, Channel]:
    """The channels that can be sent to. One that the file's owner also wrote is the owner's."""
    rules = sorted(config.alerts.values(), key=lambda rule: not rule.from_web)
    return {
        channel.id: channel
        for rule in rules
        for channel in of_rule(config, rule)
        if channel.from_web or not channel.address.startswith(SEALED)
    }
