"""Which post a row is, from one check of its board to the next.

A key is the post's address without its query, the fields that name its board, and the fewest fields
that tell the rows apart. A field is a parameter, an argument of the row's script or, failing those,
its title and date. The choice of fields is remembered, so that it does not depend on the rows in view.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise
from urllib.parse import parse_qsl, unquote, urlsplit

from webwatch import urls
from webwatch.model.reading import Row
from webwatch.pages.lazy import regex
from webwatch.pages.results import day_of
from webwatch.pages.text import squeezed

MAX_FIELDS = 40
"""Of one kind of address that are considered, the commonest first."""
_TITLE, _SLUG = "#title", "#slug"
_SESSION = regex(r"^_|csrf|sess|token|nonce|^(?:ts|timestamp|rnd|rand(?:om)?)$", re.IGNORECASE)
_STATE = regex(
    r"page(?!_id)|^(?:pn|pg|cp|q|s[fs]l|stx|s[os][dtp]|sca|spt|rn|rnum)$|offset|limit|search|srch|^sch|word|date"
    r"|sort|order|^row|start|^end|menu|cat|view_?(?:cnt|count)|hit|from|ref|return|status|^state",
    re.IGNORECASE,
)
_BOARD = regex(r"(?:q_)?(?:(?:bbs|board|brd|b)_?(?:id|cd|code|name)|bo_table|table|tbl|board|bbs|code)", re.I)
_ID = regex(r"(?:id|idx|no|num|number|seq|sn|srl|key|ntt|article|post|^p)$", re.IGNORECASE)
_OWN_NUMBER = regex(r"(?<!\d)(?!(?:19|20)\d\d[01]\d(?:[0-3]\d)?(?!\d))\d{6,}")
_ONE_POST = regex(r"/\d+(?:\.\w+)?$|/.*\d{5}|/.*\w-\w+-\w+-\w")
_FRONT_DOOR = regex(r"[^/]*/(?:.*\b(?:main|index|home)\.\w+)?")


@dataclass
class _Post:
    row: Row
    place: str
    fields: dict[str, str]

    def key(self, names: list[str]) -> str:
        board = [name for name in self.fields if _BOARD.fullmatch(name)]
        own = [name for name in names if name in self.fields]
        if not own and (not self.place or (names and not _ONE_POST.search(self.place))):
            own = [_TITLE]
        return self.place + "?" + "&".join(f"{name}={self.fields[name]}" for name in sorted({*own, *board}))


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


def retitled(before: Mapping[str, Row], after: Mapping[str, Row]) -> dict[str, str]:
    """The old name of each row with no id that was retitled. Both map names to rows, in the page's order.

    It took the place of the one row that went from there, with the same date and nearly the same title.
    """
    if before.keys().isdisjoint(after):
        return {}
    gone, found = _gaps(before, after), {}
    for place, names in _gaps(after, before).items():
        if len(gone.get(place, ())) == 1:
            old = gone[place][0]
            likeness, name = max((_likeness(before[old], after[name]), name) for name in names)
            if likeness >= 0.6:
                found[name] = old
    return found


def _gaps(rows: Mapping[str, Row], others: Mapping[str, Row]) -> dict[str, list[str]]:
    """The rows that the others lack, by the shared row that follows them."""
    gaps, below = defaultdict(list), ""
    for name in reversed(list(rows)):
        if name in others:
            below = name
        else:
            gaps[below].append(name)
    return gaps


def _likeness(old: Row, new: Row) -> float:
    if (old.link, old.token, day_of(old)) != (new.link, new.token, day_of(new)):
        return 0
    return SequenceMatcher(None, old.title[:200], new.title[:200]).ratio()


def _post(row: Row) -> _Post:
    fields = {f"#{n}": value for n, value in enumerate(row.token.split(",")) if value}
    fields[_TITLE] = f"{squeezed(row.title)} {day_of(row)}"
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
    """The fields that identify the posts of one kind of address. They grow only when two posts clash."""
    counts = Counter(name for post in posts for name in post.fields if name != _TITLE)
    present = sorted(name for name, _ in counts.most_common(MAX_FIELDS) if not _is_position(posts, name))
    names = [name for name in remembered if name in counts or name == _TITLE] or _first_choice(posts, present)
    while clashes := _clashes(posts, names):
        # A few clashes are one story under two headlines; many mean that the key lacks something.
        many = clashes * 2 >= len(posts) and (len(posts) > 3 or not _ONE_POST.search(posts[0].place))
        useful = [
            name
            for name in present
            if name not in names
            and (many or _is_id(posts, name))
            and _clashes(posts, [*names, name]) < clashes
        ]
        if not useful:
            return [*names, _TITLE] if many and (len(posts) > 3 or not names) else names
        names.append(max(useful, key=lambda name: _rank(posts, name)))
    return names


def _first_choice(posts: list[_Post], present: list[str]) -> list[str]:
    place = posts[0].place
    fields = [name for name in present if name[0] != "#" or name == "#id" or not place]
    if len({post.place for post in posts}) > 1 or _ONE_POST.search(place):
        # The path may say it all, so only a parameter that is plainly an id is added to it.
        fields = [name for name in fields if _is_id(posts, name) and _varies_like_an_id(posts, name)]
    if differing := [name for name in fields if len(set(_values(posts, name))) > 1]:
        return [max(differing, key=lambda name: _rank(posts, name))]
    return _guess(posts[0], fields) if len({post.fields[_TITLE] for post in posts}) == 1 else []


def _guess(post: _Post, fields: list[str]) -> list[str]:
    """With one post there is nothing to compare: keep all that could be its id."""
    fields = [name for name in fields if name in post.fields]
    if not post.place:
        numbers = [name for name in fields if post.fields[name].isdigit()]
        return sorted(numbers or fields, key=lambda name: len(post.fields[name]))[-1:]
    chosen = [name for name in fields if _is_id([post], name) and not _BOARD.fullmatch(name)]
    chosen = chosen or [name for name in fields if not _STATE.search(name)]
    return chosen or ([_TITLE] if _FRONT_DOOR.fullmatch(post.place) else [])


def _is_id(posts: list[_Post], name: str) -> bool:
    return bool(_ID.search(name) and not _STATE.search(name) and re.search(r"\d", _values(posts, name)[0]))


def _varies_like_an_id(posts: list[_Post], name: str) -> bool:
    """A section's number repeats, and is short."""
    values = _values(posts, name)
    numbered = re.search(r"\d{5}$", posts[0].place)
    if len({post.place for post in posts}) == 1:
        return len(set(values)) > 1 or len(values[0]) > 3 or not numbered
    return len(set(values)) * 4 > len(posts) * 3 and not numbered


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
    return unnamed and values[:2] in (["0", "1"], ["1", "2"]) and _is_count(values)


def _clashes(posts: list[_Post], names: list[str]) -> int:
    """How many posts would be taken for another. A pinned copy is no other post."""
    titles = defaultdict(set)
    for post in posts:
        titles[post.key(names), post.row.pinned].add(post.fields[_TITLE])
    return sum(len(seen) - 1 for seen in titles.values())
