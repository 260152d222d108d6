"""Writing the TK index. *Map* turns documents into entries and touches no store; *reduce* writes them.

A record is stored before its entry, and an entry never replaces a later revision of itself. So any of
these may be repeated, after a crash or by several machines at once, and the index ends up the same.
Only a deletion goes to the index first, since a deleted post is no longer found by its account or time.
"""

from collections.abc import Collection, Iterable, Sequence

from msgspec import msgpack
from msgspec.structs import replace

from webwatch.model.changes import Change
from webwatch.model.search import Entry
from webwatch.model.social import SocialPost
from webwatch.search.documents import Document, of_change, of_post
from webwatch.search.terms import key_of, terms_of
from webwatch.store import bodies
from webwatch.store.protocol import Store
from webwatch.store.records import batches, encode

PAGE, SOCIAL = "page:", "social:"
"""An entry's id is one of these, then the id of its page or social post."""

FINAL = "deleted"
"""The revision of a deleted post, which sorts after every number."""

CHANGES_AT_ONCE = 50
POSTS_AT_ONCE = 2000


def index_changes(store: Store, changes: Iterable[Change]) -> None:
    """Make each stored change its page's document, unless a later one is. Call it again after editing one."""
    for batch in batches(changes, CHANGES_AT_ONCE):
        stored = store.entries({PAGE + change.page for change in batch})
        newest = {PAGE + change.page: change for change in sorted(batch, key=_revision)}
        due = {
            id: new for id, new in newest.items() if id not in stored or stored[id].revision <= _revision(new)
        }
        texts = attachment_texts(store, due.values())
        store.index(_entries([(id, change, _of_change(change, texts)) for id, change in due.items()]))


def _of_change(change: Change, texts: dict[str, str]) -> Document | None:
    return None if change.kind == "removed" else of_change(change, texts)


def attachment_texts(store: Store, changes: Iterable[Change]) -> dict[str, str]:
    return bodies.texts(store, [file.text for change in changes for file in change.attachments])


def index_posts(store: Store, posts: Iterable[SocialPost]) -> int:
    """Store and index social posts, their edits and their deletions. Return how many changed the store."""
    return sum(reduce_posts(store, batch, map_posts(batch)) for batch in batches(posts, POSTS_AT_ONCE))


def forget_posts(store: Store, ids: Collection[str]) -> int:
    """Delete those that are stored. To bar one that is not, give `index_posts` its `deletion`."""
    return index_posts(store, map(deletion, store.get(SocialPost, ids)))


def forget_account(store: Store, account: str) -> int:
    """Delete every post whose `account` is this one."""
    posts = store.scan(SocialPost, {"account": account}) if account else ()
    return index_posts(store, (deletion(post.id) for post in posts))


def already_indexed(store: Store, posts: Sequence[SocialPost]) -> set[str]:
    """The ids of those that are stored and indexed just as they are."""
    stored = store.get(SocialPost, [post.id for post in posts])
    pairs = ((stored[post.id], post) for post in posts if post.id in stored)
    same = [old for old, new in pairs if old == replace(new, version=old.version)]
    entries = store.entries([SOCIAL + post.id for post in same]) if same else {}
    revisions = {id.removeprefix(SOCIAL): entry.revision for id, entry in entries.items()}
    return {post.id for post in same if revisions.get(post.id) == _revision(post)}


def deletion(id: str) -> SocialPost:
    return SocialPost(id=id, time="", content="", user="", deleted=True)


def map_posts(posts: Sequence[SocialPost]) -> list[Entry]:
    """One entry for each post. Arguments and results can be pickled, for worker processes."""
    return _entries([(SOCIAL + post.id, post, None if post.deleted else of_post(post)) for post in posts])


def reduce_posts(store: Store, posts: Sequence[SocialPost], entries: Sequence[Entry]) -> int:
    """Write posts with what `map_posts` made of them. Return how many changed the store.

    A deletion is final. Otherwise the latest edit wins, and of two as late, the one that comes last.
    """
    ranked = sorted(zip(posts, entries, strict=True), key=lambda pair: _rank(pair[0]))
    latest = {post.id: (post, entry) for post, entry in ranked}
    if erased := [entry for post, entry in latest.values() if post.deleted]:
        store.index(erased)
    inserted = store.insert([post for post, _ in latest.values()])
    current, changed = [latest[id][1] for id in inserted], len(inserted)
    waiting = latest.keys() - inserted
    while waiting:
        edits = []
        for stored in store.get(SocialPost, waiting).values():
            post, entry = latest[stored.id]
            post = replace(post, version=stored.version)
            if encode(post) == encode(stored):  # index it again, in case a crash came before its entry
                current.append(replace(entry, revision=_revision(stored)))
            elif _rank(post) >= _rank(stored):
                edits.append(post)
        won = store.swap(edits)
        current += [replace(latest[post.id][1], revision=_revision(post)) for post in edits if post.id in won]
        changed += len(won)
        waiting = {post.id for post in edits} - won
    store.index([entry for entry in current if entry.source])
    return changed


def _rank(post: SocialPost) -> tuple[bool, str]:
    return post.deleted, post.edited


def _revision(record: Change | SocialPost) -> str:
    if isinstance(record, Change):
        return f"{record.detected} {record.id}"
    return FINAL if record.deleted else f"{record.version:06}"


def _entries(sources: Sequence[tuple[str, Change | SocialPost, Document | None]]) -> list[Entry]:
    """Step by step over the whole batch, since the analyser is much faster when nothing runs in between."""
    passages = [list(document.passages()) if document else [] for _, _, document in sources]
    # A text without Korean has only zeros, which take no analyser to make again.
    marks = [[passage.marks if any(passage.marks) else b"" for passage in each] for each in passages]
    entries = []
    for (id, record, document), texts, cuts in zip(sources, passages, marks, strict=True):
        if document:
            key, terms = key_of(id, document.time or 0), terms_of(document.labels, texts)
            entries.append(Entry(id, key, _revision(record), record.id, msgpack.encode(cuts), terms))
        else:
            entries.append(Entry(id, key_of(id, 0), _revision(record)))
    return entries
