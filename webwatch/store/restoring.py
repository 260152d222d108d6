"""Keeps crawls off a store that is half imported, where they would take old posts for new."""

from webwatch.model.upkeep import Restoring
from webwatch.store.protocol import Store, StoreError


def refuse_unfinished(store: Store) -> None:
    for restoring in store.scan(Restoring):
        raise StoreError(
            f"{store.location} is half way through importing {restoring.file}. "
            "Wait for that to end or, if it was interrupted, import the file again."
        )
