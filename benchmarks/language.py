"""Subjects and the analyst's speed on public data.

    python benchmarks/language.py DATA [subjects] [speed] [trends]

DATA holds ynat/headlines.jsonl.gz (KLUE-YNAT), ag-news/articles.jsonl.gz and sci-news-sum/articles.jsonl.
"""

import gzip
import json
import random
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from webwatch.analysis.analyst import Analyst
from webwatch.analysis.lessons import lesson, teach
from webwatch.analysis.trends import trends
from webwatch.config.schema import Config, Subject
from webwatch.model.base import timestamp
from webwatch.model.changes import Change
from webwatch.search.index import index_changes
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
NOW = 1_800_000_000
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


def collect(analyst: Analyst, texts: list[Text], index: bool = False) -> None:
    """As a crawl does, spread over 1,000 sites and a year."""
    for batch in batches(enumerate(texts), 100):
        changes = [
            Change(
                id=str(n),
                site=f"site{n % 1000}",
                page=str(n),
                url=f"https://example.org/{n}",
                title=title,
                text=body,
                kind="new",
                detected=timestamp(NOW - 365 * 86400 * (1 - n / len(texts))),
            )
            for n, (title, body, _) in batch
        ]
        analyst.analyse(changes)
        analyst.store.insert(changes)
        analyst.remember(changes)
        if index:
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


def speed(data: Path) -> None:
    """A first visit: texts made of real sentences drawn at random."""
    sentences = [f"{s}." for row in rows(data / "sci-news-sum/articles.jsonl") for s in row["sentences"]]
    draw = random.Random(0)
    for count, length in ((3000, 1), (3000, 20), (500, 2000)):
        texts = [
            (draw.choice(sentences)[:40], "\n".join(draw.choices(sentences, k=length)), "")
            for _ in range(count)
        ]
        with analyst_for({}) as analyst:
            began = time.process_time()
            collect(analyst, texts)
            each = (time.process_time() - began) / count * 1000
        print(f"{count:,} texts of about {len(texts[0][1]):,} characters: {each:.1f} CPU ms each, stored")


def trend_times(data: Path) -> None:
    titles = [row["title"] for row in rows(data / "ynat/headlines.jsonl.gz")]
    draw = random.Random(0)
    with analyst_for({}) as analyst:
        collect(
            analyst,
            [(draw.choice(titles), "\n".join(draw.choices(titles, k=5)), "") for _ in range(100_000)],
            True,
        )
        for words, days in (((), 30), ((), 365), (("대통령", "삼성", "AI"), 365)):
            began = time.process_time()
            found = trends(analyst.store, words, until=NOW, days=days, by="week")
            taken, capped = time.process_time() - began, sum(line.capped for line in found.lines)
            print(f"trends of {words or 'top ten'}, {days} days: {taken * 1000:.0f} CPU ms, {capped} capped")


if __name__ == "__main__":
    measures = {"subjects": subjects, "speed": speed, "trends": trend_times}
    for measure in sys.argv[2:] or measures:
        measures[measure](Path(sys.argv[1]))
