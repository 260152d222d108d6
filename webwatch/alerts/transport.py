"""Sending through Apprise, which is imported only with this module."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, cast
from urllib.parse import unquote

from apprise import Apprise, AppriseAsset, NotifyFormat, OverflowMode
from apprise.plugins import url_to_dict

from webwatch.alerts import guard
from webwatch.alerts.channels import Channel, ChannelError, MessageRefused
from webwatch.alerts.messages import Markup, Message
from webwatch.config import secrets
from webwatch.config.errors import ConfigError
from webwatch.model.base import digest

WEB_SCHEMES = {
    *("slack", "discord", "tgram", "workflows", "gchat", "kakaotalk", "line", "lark", "wxteams", "zulip"),
    *("mmost", "mmosts", "rocket", "rockets", "ntfy", "ntfys", "gotify", "gotifys", "pover", "pbul"),
    *("mailto", "mailtos", "json", "jsons", "form", "forms", "xml", "xmls"),
}
"""What the web page may use: each does nothing but speak HTTP or SMTP."""
TIMEOUT = 10.0

_LOCAL_OPTION = re.compile(r"template|attach$|pgp|wkd|.*file$|.*path$")
_RENDERS_MARKDOWN = ("Discord", "Mattermost", "Zulip")  # Even in what Apprise calls text.
_CAUSE = re.compile(r"\[Errno -?\d+\] [^'\")]+|timed out|certificate verify failed[^(]*")
_BAD_MESSAGE = re.compile(r"error=(400|413|422)\b|^\(55[024], ")  # Of HTTP, and of SMTP.
_PRIVATE = (
    "it leads to a private address or an unknown host, which a channel entered on the web page may not; "
    "write it in the configuration file, or set allow_private under [serve]"
)
_heard: ContextVar[list[str] | None] = ContextVar("heard", default=None)


class Transport:
    """One channel, ready to send. Raises `ChannelError` if its address cannot be used."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        try:
            self._address = channel.address if channel.from_web else secrets.expand(channel.address)
        except ConfigError as error:
            raise ChannelError(str(error)) from None
        with self._explaining("it is not an address that Apprise can use"):
            self._plugin = self._load()
        preferred = self._plugin.resolve_format()
        self._format = preferred if preferred == NotifyFormat.HTML else self._plugin.resolve_format("text")
        renders_markdown = self._plugin.service_name in _RENDERS_MARKDOWN
        self.markup = cast(Markup, "markdown" if renders_markdown else self._format.value)

    def fits(self, body: str) -> bool:
        """Whether the service takes this body whole, once Apprise has put it into the service's dialect."""
        plugin = self._plugin
        if 0 < plugin.body_max_line_count <= body.count("\n"):
            return False
        forms = (body, plugin.dialect_convert(body, self._format))
        size = max(len(form.encode() if plugin.maxlen_in_bytes else form) for form in forms)
        return bool(size <= plugin.body_maxlen - plugin.overflow_buffer or plugin.body_maxlen <= 0)

    def send(self, message: Message, reached: set[str] | None = None) -> None:
        """An address may have several recipients. Those in `reached` are skipped, and it gains the others."""
        plugin = self._plugin
        _track_recipients(plugin, set() if reached is None else reached)
        # Where a title would be put above the body, it would only repeat the first heading.
        # Teams would read it as Markdown.
        has_title = (
            plugin.title_maxlen > 0 and not plugin.overflow_amalgamate_title and self.markup != "markdown"
        )
        with self._explaining("the message did not arrive"):
            if not plugin.notify(
                body=message.body,
                title=message.title if has_title else "",
                body_format=self._format,
                body_passthrough=False,
                overflow=OverflowMode.SPLIT,
            ):
                raise _Failed

    def _load(self) -> Any:
        parts = url_to_dict(self._address)  # type: ignore[no-untyped-call]
        if not parts:
            raise _Failed(
                "write it as in slack://TokenA/TokenB/TokenC or mailtos://user:password@example.org"
            )
        if self._channel.from_web:
            _vet(self._address, parts)
        asset = AppriseAsset(app_id="webwatch", app_desc="webwatch", image_url_mask="", image_url_logo="")
        timeouts = {"cto": TIMEOUT, "rto": TIMEOUT}
        plugin = Apprise.instantiate(timeouts | parts, asset=asset, suppress_exceptions=False)
        if plugin is None:
            raise _Failed
        return plugin

    @contextmanager
    def _explaining(self, failure: str) -> Iterator[None]:
        """Turn whatever goes wrong into a `ChannelError` with Apprise's reasons, less the address."""
        reasons: list[str] = []
        token = _heard.set(reasons)
        try:
            with guard.keeping_public(self._channel.public_only) as refused:
                yield
        except ChannelError:
            raise
        except Exception as error:  # Apprise's plugins raise what they like.
            if refused:
                raise ChannelError(_PRIVATE) from None
            own = isinstance(error, _Failed)
            told = _scrub(" ".join(dict.fromkeys([*reasons, "" if own else str(error)])), self._address)
            kind = MessageRefused if any(map(_BAD_MESSAGE.search, reasons)) else ChannelError
            raise kind(f"{failure}: {(own and str(error)) or told.strip()[:300]}") from None
        finally:
            _heard.reset(token)


class _Failed(Exception):
    """Apprise said no. Without a text of ours, its log has the reason."""


def _track_recipients(plugin: Any, reached: set[str]) -> None:
    """Apprise's plugins report to these two hooks, whose own memory does not outlast one call."""
    earlier = frozenset(reached)
    plugin.is_delivered = lambda key, per_message=False: digest(repr(key)) in earlier
    plugin.mark_delivered = lambda key, per_message=False: reached.add(digest(repr(key)))


def _vet(address: str, parts: dict[str, Any]) -> None:
    remedy = "write this channel in the configuration file, without from_web"
    if secrets.names(address):
        raise ChannelError(f"${{NAME}} cannot be entered on the web page; {remedy}")
    if parts["schema"] not in WEB_SCHEMES:
        raise ChannelError(f"{parts['schema']}:// cannot be entered on the web page; {remedy}")
    if option := next(filter(_LOCAL_OPTION.match, parts.get("qsd") or ()), None):
        raise ChannelError(f"the option {option[:20]!r} reaches this machine's files; {remedy}")


def _scrub(text: str, address: str) -> str:
    """The text without any part of the address but its scheme: a token can be anywhere in it."""
    rest = address.partition("://")[2] or address
    pieces = {piece for spelling in (rest, unquote(rest)) for piece in re.split(r"[/:@?&=#,+\s]", spelling)}
    for piece in sorted(filter(None, pieces), key=len, reverse=True):
        pattern = re.escape(piece) if len(piece) > 5 else rf"(?<!\w){re.escape(piece)}(?!\w)"
        text = re.sub(pattern, "…", text, flags=re.IGNORECASE)
    return text


def _overhear(record: logging.LogRecord) -> bool:
    """Note the reasons in Apprise's log, and let none of it through, since it quotes addresses."""
    if (reasons := _heard.get()) is not None:
        text = record.getMessage()
        if record.levelno >= logging.WARNING:
            reasons.append(text)
        elif text.startswith("Socket Exception: "):
            cause = _CAUSE.search(text)
            reasons.append(cause[0] if cause else text.removeprefix("Socket Exception: "))
    return False


logging.getLogger("apprise").addFilter(_overhear)
logging.getLogger("apprise").setLevel(logging.DEBUG)
logging.getLogger("urllib3").setLevel(logging.ERROR)  # It logs each request's path.
