"""The order of a crawl's requests."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass

from webwatch.crawl.visit import Visit
from webwatch.model.state import PageState

WINDOW = 8
POLITE_WINDOW = 2


@dataclass(frozen=True, slots=True)
class Turn:
    """One page's place in the crawl. It is in `meta["turn"]`, so it outlives redirects and retries."""

    visit: Visit
    state: PageState
    host: str
    survey: bool
    conditional: bool


class Frontier:
    """A site goes level by level, so that each page is reached by its shortest path.

    Only a few checks on each host are under way at once, so that a slow host never fills Scrapy's queue.
    The rest wait as turns, which take a fraction of a request's memory.
    """

    def __init__(self, send: Callable[[Turn], None]) -> None:
        self.send = send
        self.waiting: defaultdict[str, deque[Turn]] = defaultdict(deque)
        self.busy: Counter[str] = Counter()

    def add(self, turn: Turn) -> None:
        visit, state = turn.visit, turn.state
        if not visit.admit(state):
            return
        if state.depth > visit.level:
            visit.deeper.setdefault(state.depth, {})[state.id] = turn
        else:
            self._queue(turn)

    def done(self, turn: Turn) -> None:
        self.busy[turn.host] -= 1
        self.release(turn.visit)
        self._send_next(turn.host)

    def release(self, visit: Visit) -> None:
        """End one piece of a level's work, and after the last, begin the next level."""
        while visit.under_way == 1 and visit.deeper:
            visit.level = min(visit.deeper)
            for id, turn in visit.deeper.pop(visit.level).items():
                if visit.depths[id] == visit.level:
                    self._queue(turn)
        visit.under_way -= 1
        visit.end_if_idle()

    def _queue(self, turn: Turn) -> None:
        turn.visit.under_way += 1
        self.waiting[turn.host].append(turn)
        self._send_next(turn.host)

    def _send_next(self, host: str) -> None:
        queue = self.waiting[host]
        while queue and self.busy[host] < (POLITE_WINDOW if queue[0].visit.site.delay else WINDOW):
            self.busy[host] += 1
            self.send(queue.popleft())
