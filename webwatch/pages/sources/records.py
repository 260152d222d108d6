"""JSON, or XML of no known kind: a list of posts if it holds one, and otherwise a line for each value."""

import re
from collections.abc import Iterator
from datetime import datetime
from zoneinfo import ZoneInfo

from webwatch import urls
from webwatch.model.reading import Row
from webwatch.pages.handlers.links import as_token, post_link
from webwatch.pages.markup import Markup, Unreadable
from webwatch.pages.sources.columns import Record, find_columns
from webwatch.pages.sources.rewritten import Rewritten
from webwatch.pages.sources.text import body_text, title_text

_LIST = re.compile(r"(?:^|list|items|rows|data|posts|results?|articles|content)$", re.IGNORECASE)
_NEXT = re.compile(r"(?:^|\.)next(?:_?(?:page_?)?url)?$", re.IGNORECASE)
_PINNED = re.compile(r"notice|top|pin|sticky|fix", re.IGNORECASE)
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_records(data: object, markup: Markup) -> Rewritten:
    chosen = markup.site.fields
    title = urls.host(markup.source.url)
    arrays, values = _arrays(data), _flatten(data, into_lists=False)
    if "row" in chosen:
        arrays = {path: items for path, items in arrays.items() if path == chosen["row"].strip("$.")}
    lists = {path: rows for path, items in arrays.items() if (rows := _rows(items, markup))}
    if not lists:
        if arrays and not any(arrays.values()) and ("row" in chosen or any(map(_LIST.search, arrays))):
            return Rewritten(title, rows=[])
        return Rewritten(title, [f"{path}: {value}" for path, value in _flatten(data).items()])
    main = max(
        lists,
        key=lambda path: (
            any(row.published for row in lists[path]),
            not _is_pinned(path, lists),
            len(lists[path]),
        ),
    )
    pinned = [row for path, rows in lists.items() if path != main and _is_pinned(path, lists) for row in rows]
    for row in pinned:
        row.pinned = True
    href = values.get(chosen.get("next") or next(filter(_NEXT.search, values), ""), "")
    older = markup.link(href) if href.startswith(("http", "/", "?")) else None
    return Rewritten(title, rows=pinned + lists[main], next=older)


def _is_pinned(path: str, lists: dict[str, list[Row]]) -> bool:
    """Boards often send their pinned posts as a second array."""
    return len(lists) > 1 and bool(_PINNED.search(path.rpartition(".")[2]))


def _rows(items: list[object], markup: Markup) -> list[Row]:
    records = [_flatten(item, into_lists=False) for item in items if isinstance(item, dict)]
    chosen = markup.site.fields
    columns = find_columns(records, chosen.get("title", "")) | chosen
    if markup.site.post_url and "link" in chosen:
        columns["id"] = columns.pop("link")
    return [row for record in records if "title" in columns and (row := _row(record, columns, markup))]


def _row(record: Record, columns: dict[str, str], markup: Markup) -> Row | None:
    value = {role: record.get(path, "") for role, path in columns.items()}
    if not (title := title_text(value["title"])):
        return None
    ids = [record.get(path.strip(), "") for path in columns.get("id", "").split(",")]
    link = markup.link(value.get("link", ""))
    if markup.site.post_url and all(ids) and not (link := post_link(markup, as_token(ids))):
        raise Unreadable("post_url needs more values: name their paths in fields.link, with commas")
    return Row(
        title=title,
        url=markup.opens(link),
        link=link,
        token=as_token(ids),
        published=_date(value.get("date", ""), markup),
        category=value.get("category", ""),
        pinned=value.get("pinned", "").lower() in ("true", "y", "yes", "1"),
        text=body_text(value.get("text", "")),
    )


def _date(value: str, markup: Markup) -> str | None:
    """Also seconds or milliseconds since 1970."""
    if value.isascii() and value.isdecimal() and len(value) in (10, 13) and value[0] == "1":
        return datetime.fromtimestamp(int(value[:10]), ZoneInfo(markup.site.timezone)).isoformat()
    return markup.date(value)


def _arrays(data: object) -> dict[str, list[object]]:
    return {path: value for path, value in _walk(data, into_lists=False) if isinstance(value, list)}


def _flatten(data: object, into_lists: bool = True) -> Record:
    return {
        _SURROGATE.sub("", path): _SURROGATE.sub("", str(value)).strip()
        for path, value in _walk(data, into_lists)
        if value is not None and not isinstance(value, list)
    }


def _walk(data: object, into_lists: bool) -> Iterator[tuple[str, object]]:
    """Each value and array with its dotted path, in order. An array of one value is always entered."""
    stack = [("", data)]
    while stack:
        path, value = stack.pop()
        if isinstance(value, dict):
            stack += reversed([(f"{path}.{key}", item) for key, item in value.items()])
            continue
        yield path[1:], value
        if isinstance(value, list) and (into_lists or len(value) == 1):
            stack += reversed([(f"{path}.{n}", item) for n, item in enumerate(value)])
