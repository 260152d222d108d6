"""Ingest and search on the NSMC film reviews, beside the analyser alone, `$text` and one array for each word.

    python -m benchmarks.search DATA [--posts 1000000] [--only sqlite|mongodb]

DATA holds nsmc/posts.jsonl.gz, which is repeated with new ids as needed. A `mongod` is started on loopback.
Ingest is in CPU seconds, the server's included. Searches are in elapsed time.
"""

import argparse
import gzip
import json
import random
import resource
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import closing
from itertools import count, islice
from pathlib import Path

from pymongo import MongoClient, UpdateOne

from tests.stores import running_mongod
from webwatch.language.morphemes import morphemes
from webwatch.language.text import normalise
from webwatch.model.social import SocialPost
from webwatch.search.find import search
from webwatch.search.index import POSTS_AT_ONCE, index_posts, map_posts
from webwatch.search.timeline import timeline
from webwatch.store.mongodb import MongoStore
from webwatch.store.records import batches
from webwatch.store.sqlite import SqliteStore

COMMON = "영화"
QUERIES_OF_A_KIND = 200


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
    rng, texts = random.Random(1), [post.content for post in islice(posts, 0, None, 10)][:20_000]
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


def rate(name, posts, work, clock=time.process_time):
    """Posts a CPU second, leaving out the reading of the file."""
    spent = done = 0
    for batch in batches(posts, POSTS_AT_ONCE):
        began = clock()
        work(batch)
        spent += clock() - began
        done += len(batch)
    print(f"{name:<44}{done / spent:>10,.0f} posts a CPU second", flush=True)
    return done / spent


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


def time_searches(name, store, queries):
    spent = {kind: milliseconds(lambda query: search(store, query), each) for kind, each in queries.items()}
    for kind, each in spent.items():
        report(f"{name}: newest 20, {kind}", each)
    report(f"{name}: newest 20, all of these", sorted(ms for each in spent.values() for ms in each))
    report(f"{name}: timeline", milliseconds(lambda query: timeline(store, query), queries["word"][:50]))
    return report(f"{name}: newest 20, {COMMON}", milliseconds(lambda q: search(store, q), [COMMON] * 100))


def on_sqlite(folder, posts, queries):
    alone = rate("analyser alone", posts(), lambda batch: [morphemes(normalise(p.content)) for p in batch])
    rate("map alone", posts(), map_posts)
    with closing(SqliteStore(folder / "webwatch.db")) as store:
        ingest = rate("SQLite: ingest", posts(), lambda batch: index_posts(store, batch))
        print(f"  {ingest / alone:.2f} of the analyser alone")
        time_searches("SQLite", store, queries)
    print(f"  the file takes {(folder / 'webwatch.db').stat().st_size / 2**20:,.0f} MB")


def on_mongodb(host, posts, queries):
    with MongoClient(host, w="majority", journal=True) as client:

        def clock():
            used = client.admin.command("serverStatus")["extra_info"]
            return time.process_time() + (used["user_time_us"] + used["system_time_us"]) / 1e6

        with closing(MongoStore(f"mongodb://{host}/webwatch")) as store:
            ingest = rate("MongoDB: ingest", posts(), lambda batch: index_posts(store, batch), clock)
            common = time_searches("MongoDB", store, queries)
        client.drop_database("webwatch")
        for words, operator in (nouns_of, "$push"), (nouns_of, "$addToSet"), (terms_of, "$push"):
            name = f"word arrays, {words.__name__.removesuffix('_of')}, {operator}"
            arrays = rate(name, posts(), array_writer(client.paper, words, operator), clock)
            print(f"  ingest is {ingest / arrays:.2f} times as fast")
            client.drop_database("paper")
        print(
            f"  {time_text_index(client.text.posts, posts()) / common:.0f} times as long as ours on MongoDB"
        )


def nouns_of(posts):
    return [set(nouns(post.content)) for post in posts]


def terms_of(posts):
    return [[term for term in entry.terms.split() if ":" not in term] for entry in map_posts(posts)]


def array_writer(database, words, operator):
    """The paper's two tables, with one update for each word of a batch. Only `$addToSet` bears a replay."""

    def write(batch):
        ids = defaultdict(list)
        for post, terms in zip(batch, words(batch), strict=True):
            for term in terms:
                ids[term].append(post.id)
        database.posts.insert_many(
            {"_id": p.id, "time": p.time, "content": p.content, "user": p.user} for p in batch
        )
        pushes = [
            UpdateOne({"_id": term}, {operator: {"ids": {"$each": new}}}, True) for term, new in ids.items()
        ]
        database.words.bulk_write(pushes, ordered=False)

    return write


def time_text_index(collection, posts):
    for batch in batches(posts, POSTS_AT_ONCE):
        collection.insert_many(
            {"time": p.time, "content": p.content, "words": nouns(p.content)} for p in batch
        )
    collection.create_index([("words", "text")], default_language="none")

    def newest(word):
        return list(collection.find({"$text": {"$search": word}}).sort("time", -1).limit(20))

    return report(f"$text: newest 20, {COMMON}", milliseconds(newest, [COMMON] * 15))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--posts", type=int, default=100_000)
    parser.add_argument("--only", choices=["sqlite", "mongodb"])
    options = parser.parse_args()

    def posts():
        return islice(read_posts(options.data), options.posts)

    queries = make_queries(posts())
    with tempfile.TemporaryDirectory() as folder:
        if options.only != "mongodb":
            on_sqlite(Path(folder), posts, queries)
        if options.only != "sqlite":
            with running_mongod(Path(folder) / "mongod") as host:
                on_mongodb(host, posts, queries)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"peak memory of this process: {peak:,.0f} MB")


if __name__ == "__main__":
    main()
