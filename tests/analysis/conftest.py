import itertools

import pytest

from webwatch.model.base import timestamp
from webwatch.model.changes import Change


@pytest.fixture
def change():
    """Makes a new post, a second later than the last."""
    numbers = itertools.count()

    def make(title, text="", **fields):
        number = next(numbers)
        usual = {"id": f"c{number}", "page": f"p{number}", "site": "a", "kind": "new", "is_post": True}
        usual |= {"url": f"http://a.test/{number}", "detected": timestamp(1_800_000_000 + number)}
        return Change(title=title, text=text, **usual | fields)

    return make
