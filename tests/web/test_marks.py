import random

import pytest

from webwatch.model.base import timestamp
from webwatch.model.changes import Change
from webwatch.store import queries
from webwatch.web import marks
from webwatch.web.marks import Marks


@pytest.mark.parametrize("seed", range(3))
def test_marks_agree_with_a_plain_set_of_unread_changes(store, seed, monkeypatch):
    monkeypatch.setattr(marks, "MARKED_SINGLY", 3)
    pick, changes, unread = random.Random(seed), [], set()
    for step in range(1, 40):
        for n in range(pick.randrange(5)):
            own = {"site": pick.choice("ab"), "subjects": [pick.choice("xy")], "detected": timestamp(step)}
            changes.append(Change(id=f"{step}-{n}", page="p", url="", title="", kind="new", **own))
            store.put(changes[-1:])
            unread.add(changes[-1].id)
        site, subject = pick.choice(["", "", "a"]), pick.choice(["", "", "x"])
        chosen = [change.id for change in queries.changes(store, site=site, subject=subject)]
        if pick.random() < 0.3:
            Marks(store).read_all(timestamp(step), site, subject)
            unread -= {id for id in chosen if not id.startswith(f"{step}-")}
        elif changes:
            change, read = pick.choice(changes), pick.random() < 0.3
            Marks(store).mark(change, read)
            unread = unread - {change.id} if read else unread | {change.id}

        now = Marks(store)
        assert {change.id for change in store.scan(Change) if not now.is_read(change)} == unread
        found = list(now.unread(site=site, subject=subject))
        assert [change.id for change in found] == [id for id in chosen if id in unread]
        if found:
            cursor = queries.cursor_after(found[0])
            assert list(now.unread(site=site, subject=subject, cursor=cursor, limit=2)) == found[1:3]
    assert any(now.is_read(change) and not change.read for change in store.scan(Change))
