"""Where crawls run, for `status` and the web page."""

from msgspec import Struct

from webwatch.model.schedule import Lease, Node
from webwatch.store.protocol import Store

SILENT = 120.0
"""Seconds without a report after which the service is taken to be off."""


class NodeStatus(Struct, frozen=True):
    name: str
    up: bool
    seen: float
    """When it last answered, or 0."""
    error: str
    crawls: int
    sites: int


def nodes(store: Store, now: float) -> list[NodeStatus]:
    """The Scrapyd nodes or, without a cluster, the service's machine. Empty until a service has run."""
    leases = [lease for lease in store.scan(Lease) if lease.until > now]
    found = []
    for node in store.scan(Node):
        own = [lease for lease in leases if lease.node == node.id]
        error = node.error or ("`webwatch serve` is not running" if now - node.seen > SILENT else "")
        sites = sum(len(lease.sites) for lease in own)
        found.append(NodeStatus(node.id, not error, node.seen, error, len(own), sites))
    return found
