"""The launchers, and which of them are fit for work."""

import logging
from collections.abc import Iterable

from webwatch.model.schedule import Node
from webwatch.service.launcher import Launcher
from webwatch.store.protocol import Store

PROBE_EVERY = 30.0
REST = 10.0
"""Seconds for which a node that failed is left alone."""

logger = logging.getLogger(__name__)


class Fleet:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._launchers: dict[str, Launcher] = {}
        self._nodes: dict[str, Node] = {}
        self._next_probe: dict[str, float] = {}

    def use(self, launchers: Iterable[Launcher]) -> None:
        self._launchers = {launcher.name: launcher for launcher in launchers}
        self._nodes = {name: self._nodes.get(name) or Node(id=name) for name in self._launchers}
        self._next_probe = {}
        self._store.delete(Node, [node.id for node in self._store.scan(Node) if node.id not in self._nodes])

    def get(self, name: str) -> Launcher | None:
        return self._launchers.get(name)

    def fit(self) -> list[Launcher]:
        return [launcher for name, launcher in self._launchers.items() if not self._nodes[name].error]

    def is_resting(self, name: str) -> bool:
        return name in self._nodes and bool(self._nodes[name].error)

    def troubles(self) -> str:
        return "; ".join(f"{node.id}: {node.error}" for node in self._nodes.values() if node.error)

    def probe(self, now: float) -> None:
        for name, launcher in self._launchers.items():
            if now >= self._next_probe.get(name, 0):
                try:
                    launcher.probe()
                except Exception as error:
                    self.rest(name, str(error), now)
                else:
                    self._note(Node(id=name, seen=now), now + PROBE_EVERY)

    def rest(self, name: str, error: str, now: float, seconds: float = REST) -> None:
        if node := self._nodes.get(name):
            if error != node.error:
                logger.warning("%s: %s", name, error)
            self._note(Node(id=name, seen=node.seen, error=error or "it failed"), now + seconds)

    def _note(self, node: Node, next_probe: float) -> None:
        self._nodes[node.id], self._next_probe[node.id] = node, next_probe
        self._store.put([node])
