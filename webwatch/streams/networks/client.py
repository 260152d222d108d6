"""HTTP and WebSocket for one stream. Its errors never quote an address's path or query, or a header."""

import asyncio
import json
import time
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from http import HTTPStatus
from typing import Any

import aiohttp
from yarl import URL

from webwatch.streams.networks.failures import Backoff, StreamError

MAX_MESSAGE = 2 * 2**20
MAX_ANSWER = 16 * 2**20
ANSWER_TIMEOUT = 30.0
USER_AGENT = "webwatch"

_REMEDIES = {
    401: "check the token",
    403: "check what the token is allowed to read",
    404: "check the url",
    429: "it limits requests, or another program holds the connection",
}


class Client:
    """aiohttp drops the token from a redirect to another origin."""

    def __init__(self, token: str) -> None:
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._session = aiohttp.ClientSession(
            headers={"User-Agent": USER_AGENT}, timeout=aiohttp.ClientTimeout(), trust_env=True
        )

    async def aclose(self) -> None:
        await self._session.close()

    async def json(self, url: URL, body: object = None) -> Any:
        """GET, or POST the body."""
        try:
            async with asyncio.timeout(ANSWER_TIMEOUT), self._request(url, body) as response:
                return json.loads(await _content(response))
        except TimeoutError:
            raise StreamError(f"{url.host} did not answer in {ANSWER_TIMEOUT:g} s") from None
        except (ValueError, RecursionError):
            raise StreamError(f"the answer of {url.host} is not JSON; check the url", "refused") from None

    async def page(self, url: URL) -> Any:
        """One of many, so a rate limit is waited out and not allowed to waste those before it."""
        backoff = Backoff()
        while True:
            try:
                return await self.json(url)
            except StreamError as error:
                if error.kind != "limited":
                    raise
                await asyncio.sleep(backoff.after(error))

    async def lines(self, url: URL) -> AsyncGenerator[bytes, None]:
        """An empty one first, when the server has accepted. A last line with no end is dropped."""
        async with self._request(url) as response:
            if response.content_type == "text/html":
                raise StreamError(f"{url.host} sent a web page, not a stream; check the url", "refused")
            yield b""
            held = b""
            async for chunk in response.content.iter_any():
                *whole, held = (held + chunk).split(b"\n")
                for line in whole:
                    yield line.removesuffix(b"\r")
                check_size(len(held))

    async def messages(self, url: URL) -> AsyncGenerator[str | bytes, None]:
        """Those of a WebSocket. An empty one first, when the server has accepted."""
        closing = aiohttp.ClientWSTimeout(ws_close=0.2)
        with _explained(url):
            async with self._session.ws_connect(
                url, headers=self._headers, max_msg_size=MAX_MESSAGE, timeout=closing
            ) as socket:
                yield ""
                async for message in socket:
                    if message.type is aiohttp.WSMsgType.ERROR:
                        raise StreamError(f"the connection to {url.host} broke: {message.data}")
                    yield message.data

    @asynccontextmanager
    async def _request(self, url: URL, body: object = None) -> AsyncIterator[aiohttp.ClientResponse]:
        method = "GET" if body is None else "POST"
        with _explained(url):
            async with self._session.request(method, url, json=body, headers=self._headers) as response:
                if response.status >= HTTPStatus.MULTIPLE_CHOICES:
                    raise _refusal(url, response.status, response.headers, _reason(await _content(response)))
                yield response


def check_size(size: int) -> None:
    if size > MAX_MESSAGE:
        raise StreamError(f"a message is over the limit of {MAX_MESSAGE // 2**20} MB", "refused")


async def _content(response: aiohttp.ClientResponse) -> bytes:
    content = bytearray()
    async for chunk in response.content.iter_any():
        content += chunk
        if len(content) > MAX_ANSWER:
            raise StreamError(f"an answer is over the limit of {MAX_ANSWER // 2**20} MB", "refused")
    return bytes(content)


@contextmanager
def _explained(url: URL) -> Iterator[None]:
    try:
        yield
    except aiohttp.WSServerHandshakeError as error:
        raise _refusal(url, error.status, error.headers or {}, "") from None
    except aiohttp.ClientConnectorError as error:
        raise StreamError(f"{url.host} cannot be reached: {error.strerror or error.os_error}") from None
    except (aiohttp.ClientError, OSError) as error:
        raise StreamError(f"the connection to {url.host} broke ({type(error).__name__})") from None


def _refusal(url: URL, status: int, headers: Mapping[str, str], reason: str) -> StreamError:
    message = "; ".join(filter(None, [f"{url.host} answered {status}{reason}", _REMEDIES.get(status)]))
    after, reset = headers.get("Retry-After", ""), headers.get("X-Rate-Limit-Reset", "")
    wait = float(after) if after.isdecimal() else 0
    if status != HTTPStatus.TOO_MANY_REQUESTS:
        return StreamError(message, "refused", status, wait)
    return StreamError(message, "limited", status, float(reset) - time.time() if reset.isdecimal() else wait)


def _reason(content: bytes) -> str:
    try:
        match json.loads(content):
            case {"error": str(reason)} | {"detail": str(reason)} | {"title": str(reason)}:
                return f" ({reason})"
    except (ValueError, RecursionError):
        pass
    return ""
