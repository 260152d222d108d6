"""Which store a project uses."""

import os
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from webwatch.config.schema import Config
from webwatch.store.protocol import Store


def connect(config: Config, mongo_uri: str | None = None) -> Store:
    """MongoDB if it is named here or in `MONGO_URI`, and then never anything else. Otherwise SQLite."""
    if uri := (mongo_uri or os.environ.get("MONGO_URI", "")).strip():
        # Importing pymongo warns of its use of `cryptography`, which a user can do nothing about.
        warnings.filterwarnings("ignore", module="pymongo.ocsp_support")
        from webwatch.store.mongodb import MongoStore

        return MongoStore(uri)

    from webwatch.store.sqlite import SqliteStore

    return SqliteStore(sqlite_path(config))


@contextmanager
def reading(config: Config) -> Iterator[Store]:
    """The store, for a command that adds nothing to it. Where there is none, an empty one stands in."""
    path = sqlite_path(config)
    if os.environ.get("MONGO_URI", "").strip() or path.exists() or Path(f"{path}-wal").exists():
        with closing(connect(config)) as store:
            yield store
        return

    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder, closing(connect(Config(path=Path(folder, "absent.toml")))) as store:
        store.location = str(path)
        yield store


def sqlite_path(config: Config) -> Path:
    """Beside the configuration or, when that has no file, in `WEBWATCH_DATA` or the user's data folder."""
    if config.path:
        return config.path.parent / "webwatch.db"

    from platformdirs import user_data_dir

    folder = os.environ.get("WEBWATCH_DATA") or user_data_dir("webwatch", appauthor=False)
    return Path(folder).expanduser() / "webwatch.db"
