"""The *map* of the TK index, in worker processes once there is enough work to pay for them."""

import gc
import os
import signal
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import ExitStack
from threading import Thread

from msgspec import Struct, msgpack

from webwatch.model.base import WebwatchError
from webwatch.model.search import Entry
from webwatch.model.social import SocialPost
from webwatch.search.index import map_posts

MAX_WORKERS = 4
"""One writer cannot keep up with more."""
ALONE = 5
"""Up to this many full batches are mapped without workers, which take about as long to start."""


class Batch(Struct):
    posts: list[SocialPost] = []
    departed: list[str] = []
    full: bool = False
    """More is waiting. Otherwise this one is wanted at once."""


def usable_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MAX_WORKERS) if cores > 1 else 0


def collect_seldom() -> None:
    """For a process that only ingests. A batch has many objects and no cycles to collect."""
    gc.set_threshold(200_000)


def mapped(batches: Iterable[Batch], workers: int) -> Iterator[tuple[Batch, list[Entry]]]:
    """Each batch with its entries, in order. Only a few are under way at a time."""
    waiting: deque[tuple[Batch, Future[bytes]]] = deque()
    pool = None

    def finished(leave: int) -> Iterator[tuple[Batch, list[Entry]]]:
        while len(waiting) > leave:
            batch, future = waiting.popleft()
            yield batch, msgpack.decode(future.result(), type=list[Entry])

    with ExitStack() as cleanup:
        try:
            for batch, backlog in _with_backlog(batches):
                if workers and backlog and not pool:
                    pool = _pool(workers)
                    cleanup.callback(pool.shutdown, cancel_futures=True)
                if pool:
                    waiting.append((batch, pool.submit(_map, msgpack.encode(batch.posts))))
                    yield from finished(workers + 1 if batch.full else 0)
                else:
                    yield batch, map_posts(batch.posts)
            yield from finished(0)
        except BrokenExecutor:
            raise WebwatchError(
                "A worker process was killed, as when memory runs out. What was stored is kept: "
                "run the same command again, with fewer --workers."
            ) from None


def _with_backlog(batches: Iterable[Batch]) -> Iterator[tuple[Batch, bool]]:
    """Each batch, and whether workers would pay. Looking ahead spares this process the analyser."""
    held, full = list[Batch](), 0
    for batch in batches:
        held.append(batch)
        if batch.full and batch.posts:
            full += 1
        if full > ALONE or not batch.full or not batch.posts:
            yield from ((each, full > ALONE) for each in held)
            held.clear()
    yield from ((each, False) for each in held)


def _pool(workers: int) -> Executor:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    return ProcessPoolExecutor(workers, get_context("spawn"), _start_worker)


def _start_worker() -> None:
    """Ctrl-C is the parent's to handle, and a worker ends when its parent does, however that happens."""
    from multiprocessing import parent_process

    def follow_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    collect_seldom()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=follow_parent, daemon=True).start()


def _map(posts: bytes) -> bytes:
    return msgpack.encode(map_posts(msgpack.decode(posts, type=list[SocialPost])))
