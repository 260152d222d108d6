"""The last good configuration, kept up with its file, and the form of it that crawls are given."""

import logging
from functools import cached_property
from pathlib import Path
from threading import Lock

import tomlkit

from webwatch.alerts import channels
from webwatch.config.credentials import literal_credentials
from webwatch.config.errors import ConfigError
from webwatch.config.load import FILE_NAME, parse, read, tables
from webwatch.config.schema import Config

logger = logging.getLogger(__name__)


class Edition:
    """One version of the file."""

    def __init__(self, text: str, path: Path | None = None) -> None:
        self.config: Config = parse(text, path)
        if self.config.cluster.nodes:  # Nodes read the sites from the store.
            found = literal_credentials(self.config)
            if problems := [problem for problem in found if problem.section in ("sites", "defaults")]:
                raise ConfigError.at(path or FILE_NAME, problems)
        self.text = text

    @cached_property
    def for_crawls(self) -> str:
        """The text without channels' addresses and the service's passwords, so that the store may hold it.

        A crawl that is given this queues alerts, and leaves the sending to the service.
        """
        config, data = self.config, tables(self.text, self.config.path)
        data["serve"] = {"allow_private": config.serve.allow_private}
        data["cluster"] = {}
        data["streams"] = {name: {"network": stream.network} for name, stream in config.streams.items()}
        for name, rule in config.alerts.items():
            sealed = [channels.SEALED + channel.id for channel in channels.of_rule(config, rule)]
            data["alerts"][name] |= {"to": sealed, "from_web": False}
        return tomlkit.dumps(data)


class ConfigFile:
    """Raises `ConfigError` if the file is wrong from the start."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = Lock()
        self._stamp = self._stat()
        self.edition = Edition(read(path), path)
        self.error = ""

    def refresh(self, *, force: bool = False) -> None:
        with self._lock:
            stamp = self._stat()
            if stamp == self._stamp and not force:
                return
            self._stamp = stamp
            try:
                self._read()
                self.error = ""
            except ConfigError as error:
                if str(error) != self.error:
                    logger.error("%s\nThe last good configuration stays in use.", error)
                self.error = str(error)

    def _read(self) -> None:
        if self._stamp is None and self.edition.text:
            raise ConfigError(f"{self._path}: is missing")
        if (text := read(self._path)) != self.edition.text:
            self.edition = Edition(text, self._path)
            logger.info("The configuration was read again.")

    def _stat(self) -> tuple[int, ...] | None:
        try:
            status = self._path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
