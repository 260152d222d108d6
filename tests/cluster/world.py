"""Sites whose true changes are known, a channel that hears alerts, and the audit of a store against both."""

import random
import re
from collections import Counter
from contextlib import ExitStack, closing

from tests.server import Server
from tests.sites import WORDS, Board, page, words
from webwatch.model.alerts import Notice
from webwatch.model.base import Body
from webwatch.model.changes import Change
from webwatch.model.state import PageState
from webwatch.search.documents import of_change
from webwatch.search.find import every_hit
from webwatch.search.index import attachment_texts
from webwatch.search.query import parse

MARK = re.compile(r"zq[a-j]+x")


class World(ExitStack):
    """Each change brings a word of its own, its mark, which exactly one record must add.

    There are three sites for each `size`: a paged board with bursts, a long board with edits, and a page.
    """

    def __init__(self, size=1, seed=0):
        super().__init__()
        self.random, self.marks, self.edited = random.Random(seed), [], set()
        self.servers = [self.enter_context(closing(Server())) for _ in range(3 * size)]
        self.paged = [Board(server, 12, files=True) for server in self.servers[:size]]
        self.long = [Board(server, 6, per_page=10_000) for server in self.servers[size : 2 * size]]
        self.pages = {server: [words(n) for n in range(5)] for server in self.servers[2 * size :]}
        addresses = [board.url for board in self.paged + self.long]
        for server, lines in self.pages.items():
            addresses.append(server.serve("/guide", lambda _, lines=lines: _paragraphs(lines)))
        self.sites = {f"site{n}": {"url": address} for n, address in enumerate(addresses)}
        self.channel = self.enter_context(closing(Server()))
        self.alerts = {"all": {"to": self.channel.serve("/", "").replace("http", "json"), "health": False}}

    def settings(self, **keys):
        return {"defaults": {"delay": 0} | keys, "sites": self.sites, "alerts": self.alerts}

    def change(self, *, burst=False):
        """Change one site of each sort. A burst adds more posts than a page shows."""
        for _ in range(13 if burst else self.random.randint(1, 2)):
            self._post(self.paged[0] if burst else self.random.choice(self.paged))
        board = self.random.choice(self.long)
        n = self.random.choice([n for n in board.posts if (board, n) not in self.edited])
        self.edited.add((board, n))
        old, mark = board.posts[n], self.mark()
        board.posts[n] = old | {"title": f"{old['title']} {mark}", "body": f"{old['body']} {mark}"}
        self._post(board)
        self.random.choice(list(self.pages.values())).append(f"{words(len(self.marks), 8)} {self.mark()}")

    def _post(self, board):
        board.add(title=f"{words(len(self.marks), 4)} {self.mark()} 공고")

    def mark(self):
        self.marks.append(f"zq{''.join(chr(97 + int(digit)) for digit in str(len(self.marks)))}x")
        return self.marks[-1]

    def requests(self):
        return sum(len(server.received) for server in self.servers)

    def heard(self):
        """How often each change was announced."""
        return Counter(
            re.findall(r"id ([0-9a-f]{32})", "".join(r.body.decode() for r in self.channel.received))
        )

    def faults(self, store):
        """Everything that is wrong with the store, by sort. It is empty if all is well."""
        changes, pages = list(store.scan(Change, order="detected")), list(store.scan(PageState))
        news = {change.id: _marks(change) for change in changes if change.kind != "baseline"}
        told, heard = Counter(mark for marks in news.values() for mark in marks), self.heard()
        named = {id for holder in changes + pages for id in _bodies(holder) if id}
        found = {
            "lost": [mark for mark in self.marks if not told[mark]],
            "stored twice": [mark for mark, count in told.items() if count > 1],
            "false": [(c.url, c.kind, c.edits) for c in changes if c.id in news and not news[c.id]],
            "not alerted": [id for id in news if id not in heard],
            "still waiting": [notice.id for notice in store.scan(Notice, {"state": "waiting"})],
            "unfinished": [page.url for page in pages if page.pending or page.owed],
            "missing bodies": sorted(named - store.get(Body, named).keys()),
            "index differs": _index_faults(store, changes, [*WORDS[:3], "공고문", *self.marks]),
        }
        return {name: items for name, items in found.items() if items}


def _paragraphs(lines):
    return page("".join(f"<p>{line}.</p>" for line in lines))


def _marks(change):
    return set(MARK.findall(" ".join(change.added))) - set(MARK.findall(" ".join(change.removed)))


def _bodies(holder):
    return [holder.body, *(file.text for file in holder.attachments)]


def _index_faults(store, changes, queries):
    """The queries for which the index gives other records than reading every page's newest does."""
    newest = {change.page: change for change in changes}.values()
    texts = attachment_texts(store, newest)
    documents = {change.id: of_change(change, texts) for change in newest}

    def scanned(query):
        condition = parse(query).condition
        return sorted(id for id, document in documents.items() if condition.holds(document))

    return [q for q in queries if sorted(hit.id for hit in every_hit(store, q, limit=10**6)) != scanned(q)]
