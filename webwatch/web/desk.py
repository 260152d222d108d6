"""What every request works with."""

from threading import Semaphore

from webwatch.config.mask import Mask
from webwatch.config.schema import Config
from webwatch.service.runner import Service
from webwatch.store.protocol import Store
from webwatch.web.guard import Lock
from webwatch.web.mapper import Mapper

MAX_PREVIEWS = 3
"""At once, as each is a process. Others wait."""


class Desk:
    """`listening` is the address that the server is bound to."""

    def __init__(self, store: Store, service: Service, listening: str = "127.0.0.1") -> None:
        self.store, self.service, self.listening = store, service, listening
        self.lock, self.mapper = Lock(), Mapper()
        self.previews = Semaphore(MAX_PREVIEWS)
        self._mask = Mask(service.config)

    def close(self) -> None:
        self.mapper.stop()
        self.service.stop()

    def mask(self, config: Config) -> Mask:
        if (mask := self._mask).config is not config:
            self._mask = mask = Mask(config)
        return mask
