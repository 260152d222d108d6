"""Which post a row is, from one check of its board to the next.

A key is the post's address without its query, the fields that name its board, and the fewest fields
that tell the rows apart. A field is a parameter, an argument of the row's script or, failing those,
its title and date. The choice of fields is remembered, so that it does not depend on the rows in view.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise
from urllib.parse import parse_qsl, unquote, urlsplit

from webwatch import urls
from webwatch.model.reading import Row

_TITLE, _SLUG = "#title", "#slug"
_SESSION = re.compile(r"^_|csrf|sess|token|nonce|^(?:ts|timestamp|rnd|rand(?:om)?)$", re.IGNORECASE)
_STATE = re.compile(
    r"page(?!_id)|^(?:pn|pg|cp|q|s[fs]l|stx|s[os][dtp]|sca|spt|rn|rnum)$|offset|limit|search|srch|^sch|word|date"
    r"|sort|order|^row|start|^end|menu|cat|view_?(?:cnt|count)|hit|from|ref|return|status|^state",
    re.IGNORECASE,
)
_BOARD = re.compile(
    r"(?:q_)?(?:(?:bbs|board|brd|b)_?(?:id|cd|code|name)|bo_table|table|tbl|board|bbs|code)", re.I
)
_ID = re.compile(r"(?:id|idx|no|num|number|seq|sn|srl|key|ntt|article|post|^p)$", re.IGNORECASE)
_OWN_NUMBER = re.compile(r"(?<!\d)(?!(?:19|20)\d\d[01]\d(?:[0-3]\d)?(?!\d))\d{6,}")
_FRONT_DOOR = re.compile(r"[^/]*/(?:.*\b(?:main|index|home)\.\w+)?")


@dataclass
class _Post:
    row: Row
    place: str
    fields: dict[str, str]

    def key(self, names: list[str]) -> str:
        board = [name for name in self.fields if _BOARD.fullmatch(name)]
        values = [(name, self.fields.get(name)) for name in sorted({*names, *board})]
        if _TITLE not in names and not self.place and not any(value for _, value in values):
            values = [(_TITLE, self.fields[_TITLE])]
        return self.place + "?" + "&".join(f"{name}={value}" for name, value in values if value)


def keys(rows: list[Row], known: frozenset[str]) -> tuple[list[str], frozenset[str]]:
    """Each row's identity within its board, and what to pass as `known` next time."""
    posts = [_post(row) for row in rows]
    kinds = [re.sub(r"\d+", "0", post.place) + ("?" if post.place else "token?") for post in posts]
    groups = defaultdict(list)
    for kind, post in zip(kinds, posts, strict=True):
        groups[kind].append(post)
    remembered = defaultdict(list)
    for entry in sorted(known):
        kind, mark, name = entry.partition("?")
        remembered[kind + mark].append(name)
    names = {kind: _names(group, remembered[kind]) for kind, group in groups.items()}
    learnt = {kind + name for kind, chosen in names.items() for name in chosen}
    return [post.key(names[kind]) for kind, post in zip(kinds, posts, strict=True)], known | learnt


def _post(row: Row) -> _Post:
    fields = {f"#{n}": value for n, value in enumerate(row.token.split(",")) if value}
    fields[_TITLE] = f"{''.join(row.title.split())} {(row.published or '')[:10]}"
    if row.link is None:
        return _Post(row, "", fields)
    parts = urlsplit(urls.key(row.link.url))
    route, _, route_query = parts.fragment.partition("?")
    for query in (parts.query, route_query, row.link.body or ""):
        for n, (name, value) in enumerate(parse_qsl(query, keep_blank_values=True, encoding="latin-1")):
            if not value and n == 0 and re.search(r"\d", name):
                name, value = "#id", name
            if value and not _SESSION.search(name):
                fields[name] = value
    if fragment := urlsplit(row.link.url).fragment:
        fields["#fragment"] = fragment
    path = re.sub(r"/page/\d+", "", unquote(parts.path + route)).rstrip("/") or "/"
    if (short := _without_slug(path)) != path:
        fields[_SLUG] = path
    return _Post(row, urls.host(row.link.url) + short.replace("?", "%3F"), fields)


def _without_slug(path: str) -> str:
    """A path that has a number of its own does without the words, which follow the title."""
    parts = [
        "".join(re.findall(r"(?<=-)\d+(?=(?:\.\w+)?$)", part))
        if len(re.findall(r"[^\W\d]-[^\W\d]", part)) > 1
        else part
        for part in path.split("/")
    ]
    short = "/".join(parts)
    return short if _OWN_NUMBER.search(short) else path


def _names(posts: list[_Post], remembered: list[str]) -> list[str]:
    """The fields that identify the posts of one kind of address."""
    present = sorted({name for post in posts for name in post.fields} - {_TITLE})
    names = [name for name in remembered if name in present or name == _TITLE]
    if not names:
        names = _first_choice(posts, present)
    while clashes := _clashes(posts, names):
        useful = [name for name in present if name not in names and _clashes(posts, [*names, name]) < clashes]
        useful = [name for name in useful if not _is_position(posts, name)]
        if clashes * 2 < len(posts):
            useful = [name for name in useful if _ID.search(name) and not _STATE.search(name)]
        if useful:
            names.append(max(useful, key=lambda name: _rank(posts, name)))
        elif clashes * 2 >= len(posts) and not (
            len(posts) == 2 and (names or _OWN_NUMBER.search(posts[0].place))
        ):
            return [*names, _TITLE]
        else:
            break
    return names


def _first_choice(posts: list[_Post], present: list[str]) -> list[str]:
    own = [name for name in present if name[0] != "#" or name == "#id" or not posts[0].place]
    own = [name for name in own if not _is_position(posts, name)]
    ids = [
        name
        for name in own
        if _ID.search(name) and not _STATE.search(name) and re.search(r"\d", _values(posts, name)[0])
    ]
    differing = [name for name in own if len(set(_values(posts, name))) > 1]
    if len({post.place for post in posts}) > 1 or re.search(r"/\d+(?:\.\w+)?$|\d{5}", posts[0].place):
        apart = {post.place for post in posts}
        if len(apart) > 1 or not differing:
            differing = [
                name for name in differing if name in ids and len(set(_values(posts, name))) * 2 > len(posts)
            ]
            ids = [name for name in ids if len(apart) == 1 and len(_values(posts, name)[0]) > 3]
            own = []
    if differing:
        return [max(differing, key=lambda name: _rank(posts, name))]
    if len({post.fields[_TITLE] for post in posts}) > 1:
        return []
    if not posts[0].place:
        numbers = [name for name in own if _values(posts, name)[0].isdigit()]
        return [max(numbers or own, key=lambda name: len(_values(posts, name)[0]))] if own else []
    chosen = [name for name in ids if not _BOARD.fullmatch(name)] or [
        name for name in own if not _STATE.search(name)
    ]
    return chosen or ([_TITLE] if _FRONT_DOOR.fullmatch(posts[0].place) else [])


def _values(posts: list[_Post], name: str) -> list[str]:
    return [post.fields[name] for post in posts if name in post.fields]


def _rank(posts: list[_Post], name: str) -> tuple[bool | int, ...]:
    values = _values(posts, name)
    shown = {post.fields[_TITLE]: post.fields.get(name) for post in posts}
    return (
        len(set(shown.values())) * 4 > len(shown) * 3,
        not _STATE.search(name),
        values[0].isdigit() or len(values[0]) < 20,
        not _is_count(values),
        bool(_ID.search(name)),
        len(set(values)),
        int(values[0]) if values[0].isdecimal() and len(values[0]) < 20 else 0,
    )


def _is_count(values: list[str]) -> bool:
    if len(values) < 2 or not all(value.isdecimal() and len(value) < 20 for value in values):
        return False
    return {int(b) - int(a) for a, b in pairwise(values)} in ({1}, {-1})


def _is_position(posts: list[_Post], name: str) -> bool:
    """An argument that counts the rows from the top says where a post stands, not which it is."""
    values = _values(posts, name)
    unnamed = name[0] == "#" or bool(_STATE.search(name)) or name.lower() in ("index", "i")
    if any(post.row.link and "__EVENTTARGET" in (post.row.link.body or "") for post in posts[:1]):
        return name[0] == "#"
    return unnamed and values[:2] in (["0", "1"], ["1", "2"]) and _is_count(values)


def _clashes(posts: list[_Post], names: list[str]) -> int:
    """How many posts would be taken for another. A pinned copy, or a title cut short, is no other post."""
    titles = defaultdict(set)
    for post in posts:
        titles[post.key(names), post.row.pinned].add(post.fields[_TITLE])
    return sum(Counter({key: len(seen) - 1 for key, seen in titles.items()}).values())
