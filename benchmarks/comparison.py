"""CPU time to re-check a page on which only noise moved, beside the time to parse it twice.

Usage: python benchmarks/comparison.py DATA, where DATA/versions holds page histories and their labels.
"""

import gzip
import json
import sys
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from statistics import median
from time import process_time

from webwatch.changes.compare import compare
from webwatch.config.schema import Site
from webwatch.model.history import History
from webwatch.model.reading import Source
from webwatch.pages.page import Page


def fastest(work: Callable[[Page, Page], object], sources: list[Source]) -> float:
    """In milliseconds, the best of seven."""
    times = []
    for _ in range(7):
        pages = [Page(source, Site(), datetime.now(UTC)) for source in sources]
        start = process_time()
        work(*pages)
        times.append(process_time() - start)
    return min(times) * 1000


def main(folder: Path) -> None:
    steps = [json.loads(line) for line in (folder / "labels.jsonl").read_text("utf-8").splitlines()]
    sizes, parsing, comparing = [], [], []
    for step in steps:
        if step["label"] == "noise":
            files = (folder / step["page"] / f"{step[side]}.html.gz" for side in ("before", "after"))
            sources = [Source(step["url"], gzip.decompress(file.read_bytes())) for file in files]
            sizes.append(len(sources[1].body) / 100_000)
            parsing.append(fastest(lambda old, new: (old.dom, new.dom), sources))
            comparing.append(fastest(lambda old, new: compare(old, new, History()), sources))
    print(f"{len(sizes)} steps, mean {100 * sum(sizes) / len(sizes):.0f} KB")
    for name, times in (("parsing both", parsing), ("comparing, with parsing", comparing)):
        print(f"{name}: {sum(times) / sum(sizes):.2f} ms for 100 KB, median {median(times):.2f} ms a step")


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "versions")
