"""A configuration and an export of any size, made up from a seed, for `benchmarks.interfaces`."""

import random
import time
from datetime import datetime
from itertools import accumulate

import tomlkit
from msgspec.structs import replace

from webwatch.language.wordlists import SUBJECTS
from webwatch.model.alerts import Event, Notice
from webwatch.model.base import digest, timestamp
from webwatch.model.changes import Change, Edit, Muted
from webwatch.model.reading import Source
from webwatch.model.schedule import NEVER, Habits, Plan
from webwatch.model.state import PageState, Run, SiteState
from webwatch.store import bodies
from webwatch.upkeep import archive

CHANGES_A_SITE, VERSIONS_A_POST, DAYS = 100, 4, 180
WORDS = sorted({word for words in SUBJECTS.values() for word in words if not word.isascii()})


class Filling:
    """`origin` is the loopback server that all the sites are on. None is due, so none is fetched unasked."""

    def __init__(self, sites, origin, seed):
        self.origin, self.now, self.pick = origin, time.time(), random.Random(seed)
        self.hook = origin.replace("http", "json") + "/hook"
        self.names = [f"기관-{n}" for n in range(sites)]
        self.words = self.pick.sample(WORDS, len(WORDS))
        self.portals = [bodies.pack(Source(origin, self._portal(people).encode())) for people in (15, 25)]
        self.changes = list(self._changes())

    def configuration(self):
        """One site in ten has a key of its own in its address, which every view must look out for."""
        sites = {name: {"url": f"{self.origin}/list?board={n}"} for n, name in enumerate(self.names)}
        for name in self.names[9::10]:
            sites[name]["url"] += f"&serviceKey={digest(name)}"
        alerts = {word: {"match": word, "to": self.hook} for word in self.words[:10]}
        rest = {"defaults": {"delay": 0, "cron": "0 0 29 2 *"}, "serve": {"allow_private": True}}
        return tomlkit.dumps(rest | {"sites": sites, "alerts": alerts})

    def export(self, path):
        with path.open("wb") as file:
            archive.write(file, archive.Heading(id="filling", began=self.now), self._records())

    def _records(self):
        now, habits = self.now, Habits((0.37,) * 48, (12.5,) * 48)
        yield from (Plan(id=name, due=NEVER, paused=True, habits=habits) for name in self.names)
        for n, name in enumerate(self.names):
            yield SiteState(id=name, checked=now, error="" if n % 10 else "The server answered 503.")
        for n in range(10 * len(self.names)):
            yield Run(id=str(n), node="here", started=now - n * 9000, finished=now)
        muted = {"muted": [Muted("a counter", "조회 1", "조회 2")] * 5, "muted_at": now, "link": None}
        for name in self.names:
            yield PageState(
                id=name, site=name, role="start", url=self.origin, body=self.portals[0].id, **muted
            )
        for it in {change.page: change for change in self.changes}.values():
            yield PageState(
                id=it.page,
                site=it.site,
                role="post",
                url=it.url,
                change=it.id,
                body=it.body,
                due=NEVER,
                **muted,
            )
        yield from self.changes
        for it in self.changes[::10]:
            event = Event(it.id, it.site)
            yield Notice(id=it.id, event=event, rule="old", channel="old", state="sent", created=1, due=1)
        yield from self.portals
        post = bodies.pack_text(self.changes[0].text)
        yield from (
            replace(post, id=it.body, stored=datetime.fromisoformat(it.detected).timestamp())
            for it in self.changes
            if it.is_post
        )

    def _changes(self):
        """Oldest first. One in 100 is a version of a large page."""
        words, sites, subjects = map(self._skewed, (self.words, self.names, list(SUBJECTS)))
        count, posts = CHANGES_A_SITE * len(self.names), []
        for n in range(count):
            sentences = [" ".join(words(8)) + "입니다." for _ in range(3)]
            change = Change(
                id=digest(str(n)),
                site=sites(1)[0],
                page=digest("page", str(n)),
                url=f"{self.origin}/view?id={n}",
                title=" ".join(words(5)),
                kind="new" if n > count // 10 else "baseline",
                detected=timestamp(self.now - DAYS * 86400 * (1 - n / count)),
                is_post=True,
                text="\n".join(sentences),
                body=digest("body", str(n)),
                keywords=words(10),
                summary=sentences,
                subjects=subjects(1),
            )
            edited = {
                "kind": "updated",
                "edits": [Edit(f"{line} 15명", f"{line} 25명") for line in sentences],
            }
            if n % 100 == 99:
                body = self.portals[n // 100 % 2].id
                yield replace(change, site=self.names[0], page="portal", body=body, is_post=False, **edited)
            elif n % VERSIONS_A_POST:
                post = self.pick.choice(posts[-100:])
                yield replace(change, site=post.site, page=post.page, url=post.url, **edited)
            else:
                posts.append(change)
                yield change

    def _skewed(self, items):
        """A function that draws the first items most often, as with real words and real sites."""
        weights = list(accumulate(1 / (rank + 10) for rank in range(len(items))))
        return lambda count: self.pick.choices(items, cum_weights=weights, k=count)

    def _portal(self, people):
        """A menu of 500 links and 100 paragraphs, one of which has the number."""
        words = self.words
        menu = "".join(f'<li><a href="/menu/{n}">{words[n % len(words)]}</a></li>' for n in range(500))
        text = "".join(
            f"<p>{' '.join(words[n : n + 30])} {people if n == 50 else n}명</p>" for n in range(100)
        )
        return f"<nav><ul>{menu}</ul></nav><main>{text}</main>"
