"""What the bar charts count, and where the concept graph puts things. `charts.html` draws both."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from datetime import date, timedelta
from typing import NamedTuple
from unicodedata import east_asian_width

from webwatch.model.language import Relation

MAX_BARS = 62
MIN_DAYS = 14
COLUMN, ROW, COLUMNS = 230, 34, 4
MAX_LABEL = 14

_DAY = timedelta(days=1)
_STARTS: Sequence[tuple[int, Callable[[date], date]]] = (
    (1, lambda day: day),
    (7, lambda day: day - day.weekday() * _DAY),
    (30, lambda day: day.replace(day=1)),
    (365, lambda day: day.replace(month=1, day=1)),
)


class Bar(NamedTuple):
    first: date
    last: date
    total: int


class Concept(NamedTuple):
    name: str
    label: str
    x: float
    y: float
    width: float
    leads: bool
    """Others are placed under it."""


class Graph(NamedTuple):
    concepts: list[Concept]
    links: list[tuple[Relation, str]]
    """Each with its SVG path."""
    width: int
    height: int


def bars(days: Mapping[date, int], today: date, at_least: int = MIN_DAYS) -> list[Bar]:
    """By day, week, month or year, whichever is the first to fit. The gaps are filled."""
    last = max(days, default=today)
    first = min([*days, last - (at_least - 1) * _DAY])
    start_of = next(
        (start for size, start in _STARTS if (last - first).days < size * MAX_BARS), _STARTS[-1][1]
    )
    periods: dict[date, Bar] = {}
    for day in (first + n * _DAY for n in range((last - first).days + 1)):
        bar = periods.get(start_of(day), Bar(day, day, 0))
        periods[start_of(day)] = Bar(bar.first, day, bar.total + days.get(day, 0))
    return list(periods.values())


def graph(relations: Sequence[Relation]) -> Graph:
    """General concepts stand on the left, each level with what it leads to, and no two share a place."""
    children, roots = _forest(relations)
    places: dict[str, tuple[int, float]] = {}
    rows = 0

    def place(name: str, depth: int) -> None:
        nonlocal rows
        first, in_last_column = rows, depth >= COLUMNS - 1
        if in_last_column or not children[name]:
            rows += 1
        for child in children[name]:
            place(child, depth + 1)
        places[name] = (COLUMNS - 1, first) if in_last_column else (depth, (first + rows - 1) / 2)

    for root in roots:
        place(root, 0)
    columns = 1 + max((column for column, _ in places.values()), default=0)
    concepts = {}
    for name, (column, row) in places.items():
        label = name if len(name) <= MAX_LABEL else name[: MAX_LABEL - 1] + "…"
        width = 22 + sum(12.5 if east_asian_width(letter) in "WF" else 7.5 for letter in label)
        concepts[name] = Concept(
            name, label, (column + 0.5) * COLUMN, (row + 1) * ROW, width, bool(children[name])
        )
    links = [
        (relation, _curve(concepts[relation.source], concepts[relation.target])) for relation in relations
    ]
    return Graph(list(concepts.values()), links, columns * COLUMN, (rows + 1) * ROW)


def _forest(relations: Sequence[Relation]) -> tuple[dict[str, list[str]], list[str]]:
    """Each concept under the first that reaches it, starting from those that lead to the most."""
    onward, lead = defaultdict(list), Counter[str]()
    for relation in relations:
        onward[relation.source].append(relation.target)
        if relation.kind == "equal":
            onward[relation.target].append(relation.source)
        lead[relation.source] += 1
        lead[relation.target] -= len(relations) if relation.kind == "general" else 0  # So it is no root.
    children: dict[str, list[str]] = {}
    roots = []
    for root, _ in lead.most_common():
        if root not in children:
            roots.append(root)
            children[root], waiting = [], deque([root])
            while waiting:
                for child in onward[parent := waiting.popleft()]:
                    if child not in children:
                        children[child] = []
                        children[parent].append(child)
                        waiting.append(child)
    return children, roots


def _curve(source: Concept, target: Concept) -> str:
    side = -1 if target.x < source.x else 1
    start = source.x + side * source.width / 2
    if source.x == target.x:
        end = target.x + target.width / 2
        bend = max(start, end) + 40
    else:
        end = target.x - side * target.width / 2
        bend = (start + end) / 2
    return f"M{start} {source.y}C{bend} {source.y} {bend} {target.y} {end} {target.y}"
