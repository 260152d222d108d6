"""Why a request failed, and how long to wait before the next. The waits are those that X asks for."""

from collections import Counter
from http import HTTPStatus
from typing import Literal

from webwatch.model.base import WebwatchError

Kind = Literal["network", "refused", "limited"]

NETWORK_STEP, NETWORK_MOST = 0.25, 16.0
REFUSED_FIRST, REFUSED_MOST = 5.0, 320.0
LIMITED_FIRST, LIMITED_MOST = 60.0, 960.0


class StreamError(WebwatchError):
    """`status` is the server's answer, if there was one, and `wait` the seconds that it asked for."""

    def __init__(self, message: str, kind: Kind = "network", status: int = 0, wait: float = 0) -> None:
        super().__init__(message)
        self.kind, self.status, self.wait = kind, status, wait

    @property
    def is_final(self) -> bool:
        """Asking again would get the same answer."""
        return self.kind == "refused" and self.status < 500 and self.status != HTTPStatus.REQUEST_TIMEOUT


class Backoff:
    def __init__(self) -> None:
        self._failures = Counter[Kind]()

    def after(self, error: StreamError) -> float:
        """Seconds. They grow with each failure of a kind."""
        self._failures[error.kind] += 1
        times = self._failures[error.kind]
        doubled = 2.0 ** min(times - 1, 10)
        own = {
            "network": min(NETWORK_STEP * times, NETWORK_MOST),
            "refused": min(REFUSED_FIRST * doubled, REFUSED_MOST),
            "limited": min(LIMITED_FIRST * doubled, LIMITED_MOST),
        }
        return max(own[error.kind], min(error.wait, LIMITED_MOST))
