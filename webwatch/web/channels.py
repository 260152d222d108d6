"""Alert addresses as people give them, and as they are shown."""

import re
from urllib.parse import parse_qs, quote, urlencode

from webwatch.config.schema import PLACEHOLDER
from webwatch.web.edits import refusal

MAIL_SERVERS = {
    "gmail.com": "smtp.gmail.com:587",
    "naver.com": "smtp.naver.com:587",
    "daum.net": "smtp.daum.net:465",
    "hanmail.net": "smtp.daum.net:465",
}
_MAILBOX = re.compile(r"(?:mailto:)?([^\s@:/]+@([\w-]+(?:\.[\w-]+)+))")
_SERVER = re.compile(r"([\w.-]+)(?::([0-9]{1,5}))?")
_SERVICES = {
    "Slack": r"slack://|https://hooks\.slack\.com/",
    "Discord": r"discord://|https://discord(app)?\.com/",
    "Telegram": r"tgram://",
    "E-mail": r"mailtos?://",
    "Webhook": r"(json|form|xml)s?://",
}


def apprise_address(typed: str, password: str = "", server: str = "") -> str:
    """A plain e-mail address is mailed from its own account. Anything else is already an address."""
    if not (mailbox := _MAILBOX.fullmatch(typed)):
        return typed
    if not password:
        raise refusal("password", "Mail is sent from your own account, so its app password is needed.")
    if not (found := _SERVER.fullmatch(server.strip() or MAIL_SERVERS.get(mailbox[2].lower(), ""))):
        raise refusal("server", "Give the account's outgoing mail server, as in smtp.example.org:587.")
    host, port = found[1], found[2] or "587"
    options = {
        "smtp": host,
        "mode": "ssl" if port == "465" else "starttls",
        "from": mailbox[1],
        "to": mailbox[1],
    }
    return f"mailtos://{quote(mailbox[1], '')}:{quote(password, '')}@{host}:{port}?{urlencode(options)}"


def label(address: str) -> str:
    """The service, and for mail its recipients: almost any other part of an address can be a secret."""
    if PLACEHOLDER.fullmatch(address):
        return address
    service = next((name for name, start in _SERVICES.items() if re.match(start, address)), "")
    recipients = parse_qs(address.rpartition("?")[2]).get("to", []) if service == "E-mail" else []
    scheme = re.match(r"\w+(?=://)", address)
    return ", ".join(recipients) or service or (scheme[0] if scheme else "Apprise")
