"""How each live stream is doing, as the store has it."""

from typing import Any, Literal

from msgspec import Struct, structs

from webwatch.config.schema import Config, Stream
from webwatch.model.base import timestamp
from webwatch.model.streams import StreamState
from webwatch.store.protocol import Store

NOTE_SHOWN = 86400.0

Health = Literal["ok", "failing", "waiting"]


class StreamHealth(Struct, frozen=True):
    stream: str
    network: str
    health: Health
    """It is waiting while no service follows it, or one is connecting."""
    followed: bool
    last_heard: float | None
    posts: int
    error: str
    note: str

    def exported(self) -> dict[str, Any]:
        return structs.asdict(self) | {"last_heard": self.last_heard and timestamp(self.last_heard)}


def stream_health(store: Store, config: Config, now: float) -> list[StreamHealth]:
    states = store.get(StreamState, list(config.streams)) if config.streams else {}
    return [_health(s, states.get(name) or StreamState(id=name), now) for name, s in config.streams.items()]


def _health(stream: Stream, state: StreamState, now: float) -> StreamHealth:
    link, followed = state.link, state.until > now
    health: Health = "waiting"
    if followed and link.connected:
        health = "ok"
    elif followed and link.error:
        health = "failing"
    return StreamHealth(
        stream=stream.name,
        network=stream.network,
        health=health,
        followed=followed,
        last_heard=link.heard or None,
        posts=state.posts,
        error=link.error,
        note=link.note if link.noted > now - NOTE_SHOWN else "",
    )
