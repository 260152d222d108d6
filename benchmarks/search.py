"""Ingest and search on the NSMC film reviews, beside the analyser alone, `$text` and one array for each word.

    python -m benchmarks.search DATA [--posts 1000000] [--only sqlite|mongodb] [--same-terms]

DATA holds nsmc/posts.jsonl.gz, which is repeated with new ids as needed. Servers are started on loopback.
Ingest is in CPU time and searches are in elapsed time, so use a quiet machine.

SQLite     The whole `webwatch ingest` command: its start, its workers and the reading of the file.
Analyser   `morphemes(normalise(text))` for each post, with Mecab loaded and the texts in memory. It is timed
           on up to 100,000 posts before and after each command.
MongoDB    `index_posts` and each rival take the same batches in turn. Each has a server, whose time counts.
Arrays     The paper's tables: the posts, and the ids for each noun, with one `$push` a noun for each batch.
           With --same-terms, also arrays of webwatch's own terms, which can answer the same queries.
`$text`    A text index of the nouns, sorted by time.
"""

import argparse
import gzip
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import ExitStack, closing
from itertools import count, islice
from pathlib import Path

from pymongo import MongoClient, UpdateOne

from tests.project import Project
from tests.stores import running_mongod
from tests.streams.network import Network
from tests.streams.samples import commit, found, until
from webwatch.config.load import load
from webwatch.language.morphemes import morphemes
from webwatch.language.text import normalise
from webwatch.model.social import SocialPost
from webwatch.search.find import search
from webwatch.search.index import POSTS_AT_ONCE, index_posts, map_posts
from webwatch.store.mongodb import MongoStore
from webwatch.store.records import batches
from webwatch.streams.mapping import collect_seldom, usable_workers
from webwatch.streams.runner import Streams

COMMON = "영화"
QUERIES_OF_A_KIND = 200
ANALYSED = 100_000
LIVE_RATE = 200
LIVE_PROBES = 20


def read_posts(data):
    for lap in count():
        with gzip.open(data / "nsmc/posts.jsonl.gz") as lines:
            for row in map(json.loads, lines):
                when = f"{row['date']}T00:00:00.000+00:00"
                yield SocialPost(
                    id=f"{lap}-{row['id']}", time=when, content=row["text"], user=f"u{row['movie_id']}"
                )


def nouns(text):
    return [m.text for m in morphemes(normalise(text)) if m.tag in ("NNG", "NNP", "SL")]


def make_queries(posts):
    """Words as often as they are written, rare words, pairs, alternatives, negations and phrases."""
    rng, texts = random.Random(1), [post.content for post in islice(posts, 0, 200_000, 10)]
    words = [word for text in texts for word in nouns(text) if word.isalpha() and not word.isascii()]
    rare = [word for word, times in Counter(words).items() if times == 1]
    lines = [
        line for text in texts if len(line := normalise(text).split()[:2]) == 2 and "".join(line).isalpha()
    ]
    makers = {
        "word": lambda: rng.choice(words),
        "rare word": lambda: rng.choice(rare),
        "AND": lambda: " ".join(rng.sample(words, 2)),
        "OR": lambda: " OR ".join(rng.sample(words, 2)),
        "NOT": lambda: "{} NOT {}".format(*dict.fromkeys(rng.sample(words, 9))),
        "phrase": lambda: '"{} {}"'.format(*rng.choice(lines)),
    }
    return {kind: [make() for _ in range(QUERIES_OF_A_KIND)] for kind, make in makers.items()}


def milliseconds(work, queries):
    spent = []
    for query in queries:
        began = time.perf_counter()
        work(query)
        spent.append((time.perf_counter() - began) * 1000)
    return sorted(spent)


def report(name, spent):
    median, tail = spent[len(spent) // 2], spent[len(spent) * 99 // 100]
    print(f"{name:<44}{median:>10.2f} ms median {tail:>8.2f} ms p99", flush=True)
    return median


def report_memory(name, whose):
    peak = resource.getrusage(whose).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"{name:<44}{peak:>10,.0f} MB", flush=True)


def report_rate(name, posts, seconds, remark=""):
    print(f"{name:<44}{posts / seconds:>10,.0f} posts a CPU second{remark}", flush=True)


def time_searches(name, store, queries):
    spent = {kind: milliseconds(lambda query: search(store, query), each) for kind, each in queries.items()}
    for kind, each in spent.items():
        report(f"{name}: newest 20, {kind}", each)
    report(f"{name}: newest 20, all of these", sorted(ms for each in spent.values() for ms in each))


def time_analyser(posts):
    """CPU seconds a post."""
    texts = [post.content for post in islice(posts, ANALYSED)]
    morphemes(COMMON)
    began = time.process_time()
    for text in texts:
        morphemes(normalise(text))
    return (time.process_time() - began) / len(texts)


def time_command(project, *words):
    """CPU seconds and elapsed seconds for each post stored."""
    before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    assert project.start("ingest", *words, stdout=subprocess.DEVNULL).wait() == 0
    after, elapsed = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter() - began
    with project.store() as store:
        stored = store.count(SocialPost)
    return (sum(after[:2]) - sum(before[:2])) / stored, elapsed / stored


def time_live(project, posts):
    """From sending a post to finding it, while others come at `LIVE_RATE` a second."""
    network = Network()
    project.configure(streams={"live": {"network": "bluesky", "url": network.url}})
    with project.store() as store:
        streams, spent = Streams(store), []
        streams.configure(load(project.path / "webwatch.toml"))
        for probe in range(LIVE_PROBES):
            began, word = time.perf_counter(), f"probe {10**6 + probe}"
            for post in islice(posts, LIVE_RATE // 4):
                network.connection().put(commit(post.id, post.content))
            network.connection().put(commit(word, word))
            until(lambda word=word: found(store, word))
            spent.append((time.perf_counter() - began) * 1000)
            time.sleep(max(began + 0.25 - time.perf_counter(), 0))
        streams.stop()
    network.close()
    report("live: sent until found", sorted(spent))


def on_sqlite(folder, posts):
    file = folder / "posts.jsonl"
    with file.open("w", encoding="utf-8") as lines:
        for post in posts():
            row = {"id": post.id, "time": post.time, "user": post.user, "text": post.content}
            print(json.dumps(row, ensure_ascii=False), file=lines)
    before = time_analyser(posts())
    for workers in sorted({0, usable_workers()}):
        project = Project(Path(tempfile.mkdtemp(dir=folder)))
        used, elapsed = time_command(project, file, "--workers", workers)
        after = time_analyser(posts())
        alone, before = (before + after) / 2, after
        report_rate("analyser alone", 1, alone)
        shares = f": {alone / used:.2f} of the analyser, and {alone / elapsed:.2f} in elapsed time"
        report_rate(f"SQLite: ingest --workers {workers}", 1, used, shares)
    report_memory("SQLite: largest process of ingest", resource.RUSAGE_CHILDREN)
    print(f"{'SQLite: the file':<44}{(project.path / 'webwatch.db').stat().st_size / 2**20:>10,.0f} MB")
    with project.store() as store:
        time_searches("SQLite", store, make_queries(posts()))
    time_live(project, posts())


def on_mongodb(folder, posts, same_terms):
    with ExitStack() as stack:

        def server(name):
            host = stack.enter_context(running_mongod(folder / name))
            return host, stack.enter_context(MongoClient(host, w="majority", journal=True))

        host, ours = server("ours")
        store = stack.enter_context(closing(MongoStore(f"mongodb://{host}/webwatch")))
        writers = {"MongoDB: ingest": (ours, lambda batch: index_posts(store, batch))}
        for name, words in [("nouns", nouns_of), ("the same terms", terms_of)][: 1 + same_terms]:
            _, rival = server(name)
            writers[f"word arrays of {name}"] = rival, array_writer(rival.paper, words)
        time_writers(writers, posts())
        time_searches("MongoDB", store, make_queries(posts()))
        time_common_term(store, ours.text.posts, posts())


def time_writers(writers, posts):
    def server_seconds(client):
        used = client.admin.command("serverStatus")["extra_info"]
        return (used["user_time_us"] + used["system_time_us"]) / 1e6

    spent, done = {name: -server_seconds(client) for name, (client, _) in writers.items()}, 0
    for batch in batches(posts, POSTS_AT_ONCE):
        done += len(batch)
        for name, (_, write) in writers.items():
            began = time.process_time()
            write(batch)
            spent[name] += time.process_time() - began
    for name, (client, _) in writers.items():
        client.admin.command("fsync")
        spent[name] += server_seconds(client)
    (name, ours), *rivals = spent.items()
    report_rate(name, done, ours)
    for name, seconds in rivals:
        report_rate(name, done, seconds, f": ingest is {seconds / ours:.2f} times as fast")


def nouns_of(posts):
    return [set(nouns(post.content)) for post in posts]


def terms_of(posts):
    return [{term for term in entry.terms.split() if ":" not in term} for entry in map_posts(posts)]


def array_writer(database, words):
    def write(batch):
        ids = defaultdict(list)
        for post, terms in zip(batch, words(batch), strict=True):
            for term in terms:
                ids[term].append(post.id)
        database.posts.insert_many(
            {"_id": p.id, "time": p.time, "content": p.content, "user": p.user} for p in batch
        )
        pushes = [
            UpdateOne({"_id": term}, {"$push": {"ids": {"$each": new}}}, True) for term, new in ids.items()
        ]
        database.words.bulk_write(pushes, ordered=False)

    return write


def time_common_term(store, collection, posts):
    for batch in batches(posts, POSTS_AT_ONCE):
        collection.insert_many(
            {"time": p.time, "content": p.content, "words": nouns(p.content)} for p in batch
        )
    collection.create_index([("words", "text")], default_language="none")

    def newest(word):
        return list(collection.find({"$text": {"$search": word}}).sort("time", -1).limit(20))

    ours, theirs = [], []
    for _ in range(9):  # in turn, so that both meet the same load
        ours += milliseconds(lambda query: search(store, query), [COMMON] * 20)
        theirs += milliseconds(newest, [COMMON])
    ratio = report(f"$text: newest 20, {COMMON}", sorted(theirs)) / report(f"ours: {COMMON}", sorted(ours))
    print(f"  {ratio:.0f} times as fast")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--posts", type=int, default=100_000)
    parser.add_argument("--only", choices=["sqlite", "mongodb"])
    parser.add_argument("--same-terms", action="store_true")
    options = parser.parse_args()

    def posts():
        return islice(read_posts(options.data), options.posts)

    collect_seldom()  # as the command does, for the rivals too
    with tempfile.TemporaryDirectory() as folder:
        if options.only != "mongodb":
            on_sqlite(Path(folder), posts)
        if options.only != "sqlite":
            on_mongodb(Path(folder), posts, options.same_terms)
    report_memory("this process, which ran the rest", resource.RUSAGE_SELF)


if __name__ == "__main__":
    main()
