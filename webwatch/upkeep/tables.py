"""Every table, and a way through one of any size."""

from collections.abc import Iterator
from importlib import import_module
from pkgutil import iter_modules

from webwatch import model
from webwatch.model.base import Record
from webwatch.store.protocol import R, Store, Value, Where

STRIDE = 1000


def kinds() -> dict[str, type[Record]]:
    """The records that `webwatch.model` declares, by table."""
    names = [module.name for module in iter_modules(model.__path__, f"{model.__name__}.")]
    for name in names:
        import_module(name)
    return {kind.table: kind for kind in Record.__subclasses__() if kind.__module__ in names}


def walk(
    store: Store,
    kind: type[R],
    where: Where | None = None,
    *,
    order: str = "id",
    start: Value | None = None,
    stop: Value | None = None,
    reverse: bool = False,
) -> Iterator[R]:
    """Scan in short strides, so that no query times out and no snapshot is held for long."""
    after = None
    while True:
        before = after
        for record in store.scan(
            kind, where, order=order, start=start, stop=stop, reverse=reverse, after=after, limit=STRIDE
        ):
            after = getattr(record, order), record.id
            yield record
        if after == before:
            return
