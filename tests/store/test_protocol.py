"""One suite for both back ends."""

import math
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec import field
from msgspec.structs import replace

from webwatch.model.base import Count, Record
from webwatch.model.search import AllOf, AnyOf, Entry
from webwatch.store import records
from webwatch.store.protocol import StoreError


class Note(Record, kw_only=True):
    table = "notes"
    indexes = (("tags", "due"), ("site", "due"))

    site: str = ""
    due: float = 0
    tags: list[str] = field(default_factory=list)
    done: bool = False
    text: str = ""
    data: bytes = b""
    number: int = 0
    pairs: dict[str, tuple[int, int]] = field(default_factory=dict)
    by_number: dict[int, str] = field(default_factory=dict)
    inner: list[Count] = field(default_factory=list)


def ids(found):
    return [record.id for record in found]


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"text": "공고 \0 '\"$x 🎉", "data": b"\0\xff", "due": math.inf, "tags": ["가", ""]},
        {"pairs": {"a.b": (1, 2), "$set": (3, 4), "": (5, 6)}, "by_number": {7: "x"}},
        {"inner": [Count(id="c", value=3, version=2)]},
        {"number": 2**64 - 1, "pairs": {"a\0b": (1, 2)}},
    ],
)
def test_a_record_comes_back_as_it_was_written(sqlite_store, mongo_store, fields):
    for store in (sqlite_store, mongo_store):
        notes = [Note(id=id, **fields) for id in ("inserted", "put", "swapped")]
        for write, note in zip((store.insert, store.put, store.swap), notes, strict=True):
            write([note])
        assert list(store.scan(Note)) == notes
        assert store.get(Note, ["put", "absent"]) == {"put": notes[1]}


def test_a_lone_surrogate_does_not_stop_a_write(store):
    store.put([Note(id="a", text="x\ud83dy", site="\ud83d"), Note(id="b")])
    assert [note.text for note in store.scan(Note)] == ["x?y", ""]


def test_insert_keeps_what_is_there_and_put_replaces_it(store):
    assert store.insert([Note(id="a", text="1"), Note(id="a", text="twin")]) == {"a"}
    assert store.insert([Note(id="a", text="2"), Note(id="b"), Count(id="c")]) == {"b", "c"}
    assert store.get(Note, ["a"])["a"].text == "1"
    store.put([Note(id="a", text="3"), Note(id="a", text="4")])
    store.delete(Note, ["b", "absent"])
    assert list(store.scan(Note)) == [Note(id="a", text="4")]


def test_empty_batches_do_nothing(store):
    store.put([])
    store.increment({})
    store.delete(Note, [])
    store.index([])
    assert store.insert([]) == store.swap([]) == set()
    assert store.get(Note, []) == store.entries([]) == {}
    assert store.count(Note) == store.count(Note, {"site": []}) == 0
    assert ids(store.scan(Note, {"site": [], "tags": []}, order="due")) == []


def test_swap_writes_only_those_that_hold_the_stored_version(store):
    store.insert([Note(id="inserted")])
    assert store.swap([Note(id=id, text="old") for id in ("fresh", "stale", "taken")])
    store.swap([Note(id="stale", version=1)])
    versions = {"inserted": 0, "new": 0, "fresh": 1, "stale": 1, "taken": 0, "gone": 3}
    batch = [Note(id=id, version=version, due=5) for id, version in versions.items()]
    assert store.swap(batch) == {"inserted", "new", "fresh"}
    assert [note.version for note in batch] == [1, 1, 2, 1, 0, 3]
    assert list(store.scan(Note, order="due", start=5)) == sorted(batch[:3], key=lambda note: note.id)


def test_threads_that_race_lose_no_swap_and_no_increment(store):
    def work(_):
        won = 0
        for _ in range(10):
            notes = store.get(Note, "abc")
            won += len(store.swap([replace(note, number=note.number + 1) for note in notes.values()]))
            store.increment({"x": 2, "y": -1})
        return won

    store.insert([Note(id=id) for id in "abc"])
    with ThreadPoolExecutor(4) as pool:
        won = sum(pool.map(work, range(4)))
    assert won == sum(note.number for note in store.scan(Note)) >= 30
    assert {count.id: count.value for count in store.scan(Count)} == {"x": 80, "y": -40}


def test_scans_and_counts_equal_a_filtered_sorted_list(store):
    rng = random.Random(1)
    notes = [
        Note(
            id=f"{rng.random():.6}",
            site=rng.choice(["", "a", "나"]),
            due=rng.choice([0, 1, 1.5, 7]),
            tags=rng.sample(["x", "xy", "채용"], rng.randrange(3)),
            done=rng.random() < 0.5,
            number=rng.randrange(8),
        )
        for _ in range(250)
    ]
    store.put(notes)
    choices = {"site": ["", "나", ["a", "나"]], "tags": ["x", ["xy", "채용"]], "done": [True, False]}

    def holds(value, wanted):
        values, options = (each if isinstance(each, list) else [each] for each in (value, wanted))
        return bool(set(values) & set(options))

    for _ in range(80):
        where = {name: rng.choice(choices[name]) for name in rng.sample(list(choices), rng.randrange(3))}
        order, reverse = rng.choice(["id", "due", "number"]), rng.random() < 0.5
        start, stop = (rng.choice([None, getattr(rng.choice(notes), order)]) for _ in range(2))
        chosen = [n for n in notes if all(holds(getattr(n, name), where[name]) for name in where)]
        assert store.count(Note, where) == len(chosen)
        places = sorted(((getattr(note, order), note.id) for note in chosen), reverse=reverse)
        places = [p for p in places if (start is None or p[0] >= start) and (stop is None or p[0] < stop)]
        skip, limit = rng.randint(0, len(places)), rng.choice([None, 0, 3])
        after = places[skip - 1] if skip else None
        found = store.scan(
            Note, where, order=order, start=start, stop=stop, reverse=reverse, after=after, limit=limit
        )
        assert ids(found) == [id for _, id in places[skip:][:limit]]


def test_writing_during_a_scan_is_safe(store):
    store.put([Note(id=f"{n:04}", site="a", due=n) for n in range(1200)])
    seen = []
    for note in store.scan(Note, {"site": "a"}, order="due", stop=2000):
        seen.append(note.id)
        if note.due % 100 == 0:
            assert store.swap([replace(note, due=5000)])
    assert seen == [f"{n:04}" for n in range(1200)]


def test_an_unknown_field_is_refused(store):
    with pytest.raises(StoreError, match="Note has no field sight"):
        store.count(Note, {"sight": "a"})


def test_a_record_that_does_not_decode_is_absent_and_can_be_replaced(store, caplog):
    class Other(Record, kw_only=True):
        table = "notes"
        text: int

    store.put([Note(id="good"), Other(id="a", text=1, version=4), Other(id="b", text=1)])
    assert list(store.get(Note, ["a", "b", "good"])) == ids(store.scan(Note)) == ["good"]
    assert "Record a of notes is damaged" in caplog.text
    assert store.swap([Note(id="a")]) == {"a"}
    assert store.insert([Note(id="b")]) == {"b"}
    assert ids(store.scan(Note)) == ["a", "b", "good"]


def test_a_record_past_the_size_limit_is_refused_by_name(store):
    with pytest.raises(StoreError, match=r"Record big of notes .* limit of 64 MB"):
        store.put([Note(id="big", data=bytes(records.MAX_RECORD_BYTES))])


def test_find_combines_terms_within_a_range_of_keys(store):
    terms = {"a": "x c++", "b": "x 가나", "c": "c# 가나", "d": "c site:1"}
    store.index([Entry(id, key, "1", terms=terms[id]) for key, id in enumerate(terms)])

    def find(terms, start=0, stop=9, limit=9):
        return "".join(id for _, id in store.find(terms, start, stop, limit))

    assert [find(term) for term in ("x", "c", "c++", "site:1", "site")] == ["ba", "d", "a", "d", ""]
    assert find(AllOf(("x", "가나"))) == "b"
    assert find(AllOf(("가나", AnyOf(("x", "c#"))))) == "cb"
    assert find(AllOf(("x", "가나", "c#"))) == ""
    store.index([Entry("e", 20, "1", terms="x 가나 c#"), Entry("f", 21, "1", terms="x 가나 c# c")])
    assert find(AllOf(("x", AllOf(("가나", "c#")))), stop=99) == "fe"
    assert find(AllOf(("x", "가나", "c#", AnyOf(("c", "c++")))), stop=99) == "f"
    either = AnyOf(("x", "가나"))
    assert (find(either), find(either, 1, 2), find(either, limit=2)) == ("cba", "b", "cb")


def test_an_entry_gives_way_only_to_the_same_or_a_later_revision(store):
    store.index([Entry("a", 5, "2", "s2", b"m", "two"), Entry("a", 4, "1", terms="one")])
    store.index([Entry("a", 4, "1", terms="one")])
    assert store.find(AnyOf(("one", "two")), 0, 9, 9) == [(5, "a")]
    assert store.entries(["a", "b"]) == {"a": Entry("a", 5, "2", "s2", b"m")}
    store.index([Entry("a", 6, "2", terms="again")])
    assert (store.find("two", 0, 9, 9), store.find("again", 0, 9, 9)) == ([], [(6, "a")])
    store.index([Entry("a", 6, "3")])
    assert store.find("again", 0, 9, 9) == []


def test_entries_whose_keys_clash_are_all_kept_in_their_second(store):
    last = 2**31 - 1
    store.index([Entry(id, last, "1", terms="x") for id in "ab"])
    store.index([Entry(id, last, "1", terms="x") for id in "bc"])
    assert sorted(id for _, id in store.find("x", 2**30, 2**31, 9)) == ["a", "b", "c"]
