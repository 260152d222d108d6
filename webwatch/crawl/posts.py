"""From a list's rows to the states of its posts."""

from time import time

from msgspec.structs import replace

from webwatch.changes.decide import MAX_TEXT
from webwatch.changes.rows import board_key
from webwatch.crawl.visit import Visit
from webwatch.model.changes import Kind
from webwatch.model.reading import Row
from webwatch.model.state import PageState
from webwatch.pages.lists.identity import keys


def post_ids(
    visit: Visit, state: PageState, rows: list[Row], parameters: frozenset[str]
) -> tuple[list[str], frozenset[str]]:
    """The id that each row's address gives, and the parameters to remember."""
    row_keys, parameters = keys(rows, parameters)
    within = board_key(state.url)
    return [visit.page_id(within, key) for key in row_keys], parameters


def new_post(board: PageState, id: str, row: Row, kind: Kind, referer: str) -> PageState:
    return PageState(
        id=id,
        site=board.site,
        role="post",
        link=row.link,
        url=row.url,
        title=row.title,
        row=replace(row, text=row.text[:MAX_TEXT]),
        kind=kind,
        seen=time(),
        root=board.root,
        depth=board.depth + 1,
        referer=referer,
    )
