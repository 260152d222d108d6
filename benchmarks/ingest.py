"""`webwatch ingest` as a user runs it, beside the analyser alone, and how soon a live post can be found.

    python -m benchmarks.ingest DATA [--posts 1000000] [--workers N] [--array]

DATA holds nsmc/posts.jsonl.gz, which is repeated with new ids as needed. The command's CPU time includes
its start, its workers and the reading of the file. The live stream is a Jetstream on loopback.
"""

import argparse
import json
import resource
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from benchmarks.search import rate, read_posts, report
from tests.project import Project
from tests.streams.network import Network
from tests.streams.samples import commit, found, until
from webwatch.config.load import load
from webwatch.language.morphemes import morphemes
from webwatch.language.text import normalise
from webwatch.streams.runner import Streams

LIVE_RATE = 200
LIVE_PROBES = 40


def write(path, posts, array):
    with path.open("w", encoding="utf-8") as file:
        for number, post in enumerate(posts):
            row = {"id": post.id, "time": post.time, "user": post.user, "text": post.content}
            line = json.dumps(row, ensure_ascii=False)
            file.write(("," if number else "[") + line if array else line + "\n")
        file.write("]" * array)


def time_ingest(name, project, words):
    """Returns posts a CPU second, and posts a second."""
    before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    [tally] = project.records("ingest", "--json", *words)
    after, elapsed = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter() - began
    speed = tally["posts"] / (sum(after[:2]) - sum(before[:2]))
    peak = after.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"{name:<44}{speed:>10,.0f} posts a CPU second, {tally['posts'] / elapsed:,.0f} a second")
    print(f"  {tally['changed']:,} changed; the largest process so far took {peak:,.0f} MB")
    return speed, tally["posts"] / elapsed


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


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--posts", type=int, default=100_000)
    parser.add_argument("--workers", type=int)
    parser.add_argument("--array", action="store_true", help="one JSON array on one line")
    options = parser.parse_args()

    def posts():
        return islice(read_posts(options.data), options.posts)

    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder))
        write(project.path / "posts.json", posts(), options.array)
        words = ["posts.json"] + ([] if options.workers is None else ["--workers", options.workers])
        in_cpu, in_elapsed = time_ingest("ingest", project, words)
        time_ingest("the same file again", project, words)
        alone = rate(
            "analyser alone", posts(), lambda batch: [morphemes(normalise(p.content)) for p in batch]
        )
        print(
            f"  ingest is {in_cpu / alone:.2f} of this in CPU time, {in_elapsed / alone:.2f} in elapsed time"
        )
        time_live(project, posts())


if __name__ == "__main__":
    main()
