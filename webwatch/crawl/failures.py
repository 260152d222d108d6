"""Why a fetch failed, in the user's words."""

from http import HTTPStatus
from typing import Self

from scrapy import exceptions
from twisted.internet.error import ConnectError, ConnectingCancelledError

from webwatch.config.schema import Site
from webwatch.model.base import WebwatchError
from webwatch.settings import DOWNLOAD_MAXSIZE

_HINTS = {
    304: " to a request that was not conditional",
    401: "; the site may need `headers` or `cookies`",
    403: "; the site may need `headers` or `cookies`",
}


class FetchError(WebwatchError):
    status = 0

    @property
    def lasting(self) -> bool:
        """Whether asking again would get the same answer."""
        return self.status in (404, 410) or isinstance(self, Forbidden)

    @classmethod
    def of_status(cls, status: int) -> Self:
        phrase = next((f" {known.phrase}" for known in HTTPStatus if known == status), "")
        error = cls(f"the server answered {status}{phrase}{_HINTS.get(status, '')}")
        error.status = status
        return error


class Strayed(FetchError):
    """A redirect led to another page. Many boards answer so for a post that is gone."""

    status = 404


class Refused(FetchError, exceptions.IgnoreRequest):
    """webwatch itself declined to send the request."""


class Forbidden(Refused):
    """By robots.txt, or because the address is private."""


def explain(error: BaseException, site: Site) -> FetchError:
    """Libraries' messages are never passed on whole, since they may quote an address with its secrets."""
    if isinstance(error, WebwatchError):
        return error if isinstance(error, FetchError) else FetchError(str(error))
    return FetchError(_cause(error, site))


def _cause(error: BaseException, site: Site) -> str:
    said = str(error).lower()
    if "certificate" in said or "verificationerror" in said:
        return (
            "its TLS certificate cannot be verified (it may be expired, for another name, or sent without "
            'its intermediate); to fetch it anyway, set tls = "unverified" for this site'
        )
    if "ssl" in said:
        legacy = ', and for an old one, set tls = "legacy"' if site.tls == "strict" else ""
        return f"the TLS handshake failed; for a server that has no TLS, write http://{legacy}"
    match error:
        case exceptions.CannotResolveHostError():
            return "the host's name cannot be resolved; check the address"
        case exceptions.DownloadConnectionRefusedError():
            return f"the {'proxy' if site.proxy else 'server'} refused the connection"
        case exceptions.DownloadTimeoutError():
            return f"no whole answer within {site.timeout:g} s; a slow site needs a larger `timeout`"
        case exceptions.ResponseDataLossError() | exceptions.DecompressionError():
            return "the answer was cut off or damaged"
        case exceptions.IgnoreRequest() if "redirections" in said:
            return "it redirects in a loop"
        case exceptions.DownloadCancelledError() | exceptions.IgnoreRequest():
            return f"it is larger than the limit of {DOWNLOAD_MAXSIZE >> 20} MB"
        case ConnectError() | ConnectingCancelledError() | OSError():
            return "the host cannot be reached; check the address and this machine's network"
        case exceptions.DownloadFailedError():
            return "the server closed the connection without a whole answer"
    return f"it could not be fetched ({type(error).__name__})"
