"""The quality of subjects, and the speed of the commands that work on text, on public data.

    python -m benchmarks.language DATA subjects
    python -m benchmarks.language DATA commands [--sizes 20 2000 20000] [--stores sqlite mongodb]

DATA holds the folders ynat (KLUE-YNAT), ag-news, sci-news-sum, nsmc and articles. A store of size N has N
changes, 5N social posts and N/20 whole pages. Commands start cold. Their figures are CPU seconds, those of
workers and mongod included. Linux only.
"""

import argparse
import gzip
import json
import random
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import cycle, islice, product
from pathlib import Path

from benchmarks.interfaces import cpu_seconds
from tests.project import Project
from tests.stores import running_mongod
from webwatch.analysis.analyst import Analyst
from webwatch.analysis.lessons import lesson, teach
from webwatch.config.load import load
from webwatch.config.schema import Config, Subject
from webwatch.model.base import digest, timestamp
from webwatch.model.changes import Change
from webwatch.model.reading import Source
from webwatch.model.state import PageState
from webwatch.search.index import index_changes
from webwatch.store import bodies
from webwatch.store.connect import connect
from webwatch.store.records import batches

KOREAN = {
    "IT과학": "스마트폰 인공지능 5G 기술 개발 로봇 과학 네이버",
    "경제": "금리 주가 코스피 영업이익 은행 증권 투자 부동산",
    "사회": "경찰 검찰 법원 교육 노조 학생 사고 혐의",
    "생활문화": "날씨 여행 공연 축제 신간 영화 전시 문화",
    "세계": "미국 중국 일본 트럼프 이란 러시아 유럽 테러",
    "스포츠": "야구 축구 농구 배구 감독 월드컵 리그 우승",
    "정치": "대통령 국회 여야 총선 청와대 의원 북한 민주당",
}
ENGLISH = {
    "World": "president minister war election troops killed government Iraq",
    "Sports": "game team coach season league win cup Olympic",
    "Business": "stocks profit prices market company economy sales bank",
    "Sci/Tech": "software internet computer space Microsoft technology scientists web",
}
NOW, YEAR = time.time(), 365 * 86400
PAGES_A_SITE = 20
Text = tuple[str, str, str]
"""A title, a body and a subject."""


def rows(path: Path) -> list[dict]:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [json.loads(line) for line in data.split(b"\n") if line]


@contextmanager
def analyst_for(words: dict[str, str]) -> Iterator[Analyst]:
    """On an empty store: SQLite, or the database that MONGO_URI names."""
    with tempfile.TemporaryDirectory() as folder:
        subjects = {name: Subject(words=tuple(seeds.split())) for name, seeds in words.items()}
        config = Config(path=Path(folder) / "webwatch.toml", subjects=subjects)
        with closing(connect(config)) as store:
            yield Analyst(store, config)


def collect(analyst: Analyst, texts: list[Text]) -> None:
    """As a crawl does, spread over 1,000 sites and a year."""
    for batch in batches(enumerate(texts), 100):
        changes = [
            Change(
                id=digest(str(n)),
                site=f"site{n % 1000}",
                page=digest("page", str(n)),
                url=f"https://example.org/{n}",
                title=title,
                text=body,
                kind="new",
                detected=timestamp(NOW - YEAR * (1 - n / len(texts))),
            )
            for n, (title, body, _) in batch
        ]
        analyst.analyse(changes)
        analyst.store.insert(changes)
        analyst.remember(changes)
        index_changes(analyst.store, changes)


def macro_f1(analyst: Analyst, test: list[Text]) -> str:
    seen = analyst.describe([(title, body) for title, body, _ in test])
    pairs = [(text[2], next(iter(found.subjects), None)) for text, found in zip(test, seen, strict=True)]
    names = analyst.config.subjects
    scores = [2 * pairs.count((name, name)) / sum(pair.count(name) for pair in pairs) for name in names]
    none = sum(given is None for _, given in pairs) / len(pairs)
    return f"macro-F1 {sum(scores) / len(scores):.3f}, none given to {none:.1%}"


def compare(name: str, seeds: dict[str, str], train: list[Text], test: list[Text]) -> None:
    with analyst_for(seeds) as analyst:
        print(f"{name}, seed words, nothing collected: {macro_f1(analyst, test)}")
        collect(analyst, train)
        print(f"{name}, seed words, {len(train):,} unlabelled texts collected: {macro_f1(analyst, test)}")
    with analyst_for(dict.fromkeys(seeds, "")) as analyst:
        teach(analyst.store, [lesson(analyst.config, title, body, [label]) for title, body, label in train])
        print(f"{name}, no words, {len(train):,} lessons: {macro_f1(analyst, test)}")


def subjects(data: Path) -> None:
    parts: dict[bool, list[Text]] = {False: [], True: []}
    for row in rows(data / "ynat/headlines.jsonl.gz"):
        parts[row["in_official_dev"]].append((row["title"], "", row["label"]))
    random.Random(0).shuffle(parts[False])
    compare("YNAT", KOREAN, parts[False], parts[True])
    news = [(r["title"], r["description"], r["label"]) for r in rows(data / "ag-news/articles.jsonl.gz")]
    random.Random(0).shuffle(news)
    compare("AG News", ENGLISH, news[1000:], news[:1000])


def notices(data: Path, count: int) -> list[Text]:
    """Headlines, each once. One in four has a body: some lines of an article, or other headlines."""
    draw, headlines = random.Random(0), rows(data / "ynat/headlines.jsonl.gz")
    lines = [f"{s}." for row in rows(data / "sci-news-sum/articles.jsonl") for s in row["sentences"]]
    lines += [row["title"] for row in headlines]
    return [
        (row["title"], "" if n % 4 else "\n".join(draw.choices(lines, k=25)), row["label"])
        for n, row in enumerate(draw.sample(headlines, count))
    ]


def write_lines(path: Path, records: Iterator[dict]) -> None:
    path.write_text("".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records), "utf-8")


def prepare(project: Project, data: Path, size: int) -> list[Text]:
    """Write the files that the commands read, and store the pages that `concepts` reads."""
    texts = notices(data, size)
    write_lines(project.path / "texts", ({"title": a, "text": b, "subject": c} for a, b, c in texts))
    reviews = enumerate(rows(data / "nsmc/posts.jsonl.gz")[: 5 * size])
    posts = ({"id": n, "time": NOW - n * 7919 % YEAR, "user": "u", "text": r["text"]} for n, r in reviews)
    write_lines(project.path / "posts", posts)
    sites = {}
    with project.store() as store:
        for n, file in enumerate(islice(cycle(sorted((data / "articles/pages").iterdir())), size // 20)):
            site, url = f"site{n // PAGES_A_SITE}", f"https://example.org/{n}"
            sites[site], body = {"url": url}, bodies.pack(Source(url, gzip.decompress(file.read_bytes())))
            bodies.keep(store, [body])
            page = PageState(id=url, site=site, role="page", link=None, url=url, body=body.id)
            page.title = texts[n][0]
            store.put([page])
    project.configure(sites=sites, subjects={name: {"words": KOREAN[name].split()} for name in KOREAN})
    return texts


def time_commands(project: Project, texts: list[Text]) -> Iterator[tuple[str, float]]:
    began = cpu_seconds() + time.process_time()
    with project.store() as store:
        collect(Analyst(store, load(project.path / "webwatch.toml")), texts)
    yield "analysing, storing and indexing, as a crawl does", cpu_seconds() + time.process_time() - began
    for line in (
        *("ingest posts", "ingest posts --json", "learn texts", "analyse texts", "reindex"),
        *("search 영화", "search 대통령 영화", "search 영화 NOT 영화", "search 영화 --limit 1000"),
        *("trends", "trends --days 365", "trends 영화 대통령 AI --days 365", "concepts", "concepts --json"),
    ):
        began = cpu_seconds()
        assert project.start(*line.split(), stdout=subprocess.DEVNULL).wait() == 0
        yield line.replace(" --json", ", again"), cpu_seconds() - began


def commands(data: Path, sizes: list[int], stores: list[str]) -> None:
    table = defaultdict(list)
    for store, size in product(stores, sizes):
        with ExitStack() as stack:
            project = Project(Path(stack.enter_context(tempfile.TemporaryDirectory())))
            if store == "mongodb":
                address = stack.enter_context(running_mongod(project.path / "mongod"))
                project.env["MONGO_URI"] = f"mongodb://{address}/webwatch"
            for label, seconds in time_commands(project, prepare(project, data, size)):
                table[label].append(seconds)
    print("".join(f"{f'{store} {size}':>15}" for store, size in product(stores, sizes)))
    for label, row in table.items():
        print("".join(f"{seconds:15.2f}" for seconds in row), "", label)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("measure", choices=["subjects", "commands"])
    parser.add_argument("--sizes", type=int, nargs="+", default=[20, 2000, 20_000])
    parser.add_argument("--stores", nargs="+", choices=["sqlite", "mongodb"], default=["sqlite", "mongodb"])
    options = parser.parse_args()
    if options.measure == "subjects":
        subjects(options.data)
    else:
        commands(options.data, options.sizes, options.stores)


if __name__ == "__main__":
    main()
