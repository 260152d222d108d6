"""From a list's rows to the states of its posts."""

from time import time

from webwatch.changes.rows import board_key
from webwatch.crawl.visit import Visit
from webwatch.model.changes import Kind
from webwatch.model.reading import Row
from webwatch.model.state import Board, PageState
from webwatch.pages.lists.identity import keys


def post_ids(
    visit: Visit, state: PageState, rows: list[Row], board: Board
) -> tuple[list[str], frozenset[str]]:
    row_keys, parameters = keys(rows, board.parameters)
    within = board_key(state.url)
    ids = [visit.page_id(within, key) for key in row_keys]
    return [board.renamed.get(id, id) for id in ids], parameters


def new_post(board: PageState, id: str, row: Row, kind: Kind, referer: str) -> PageState:
    return PageState(
        id=id,
        site=board.site,
        role="post",
        link=row.link,
        url=row.url,
        title=row.title,
        row=row,
        kind=kind,
        seen=time(),
        root=board.root,
        depth=board.depth + 1,
        referer=referer,
    )
