"""Reserving sites and hosts in the store, so that schedulers which share it never collide.

A lease is stored before any plan or host points to it, and is read after them. A pointer counts only while
the lease still lists the site or host, so a crash at any step leaves nothing reserved for good.
"""

from collections.abc import Iterable, Sequence

from webwatch.model.schedule import Host, Lease, Plan
from webwatch.store.protocol import Store


def busy_hosts(leases: Iterable[Lease]) -> set[str]:
    return {host for lease in leases for hosts in lease.sites.values() for host in hosts}


def acquire(store: Store, lease: Lease, plans: Sequence[Plan]) -> bool:
    """Reserve what is free of `lease.sites`, and leave only that in it. False if nothing is.

    The plans are written as they stand, unless someone else has written them since they were read.
    """
    store.swap([lease])
    wanted = busy_hosts([lease])
    stored = store.get(Host, wanted)
    rivals = store.get(Lease, {host.lease for host in stored.values()} | {plan.lease for plan in plans})
    held = {id: busy_hosts([rival]) for id, rival in rivals.items()}
    hosts = [stored.get(name) or Host(id=name) for name in wanted]
    free = [host for host in hosts if host.id not in held.get(host.lease, ())]
    for host in free:
        host.lease = lease.id
    won = store.swap(free)

    ours = [
        plan
        for plan in plans
        if won.issuperset(lease.sites[plan.id])
        and not (plan.lease in rivals and plan.id in rivals[plan.lease].sites)
    ]
    for plan in ours:
        plan.lease, plan.node, plan.started, plan.asked = lease.id, lease.node, lease.started, False
    lease.sites = {site: lease.sites[site] for site in sorted(store.swap(ours))}
    if lease.sites:
        return bool(store.swap([lease]))
    store.delete(Lease, [lease.id])
    return False
