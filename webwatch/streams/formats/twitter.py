"""X, formerly Twitter: API v1.1 and v2.

An edit is a new post that lists the ids of its earlier versions, which it replaces.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct, convert, field

from webwatch.model.base import timestamp
from webwatch.streams.events import Event, UnreadableError, deleted, departed, post
from webwatch.streams.formats.times import moment

NETWORK = "x"
NOTICES = frozenset(
    {
        "limit",
        "scrub_geo",
        "disconnect",
        "warning",
        "status_withheld",
        "user_withheld",
        "friends",
        "friends_str",
    }
    | {"withheld", "drop", "undrop", "tweet_edit", "user_profile_modification"}
    | {"user_undelete", "user_unprotect", "user_unsuspend"}
)
"""The messages of a stream that change no post."""
REMOVALS = frozenset({"delete", "user_delete", "user_protect", "user_suspend"})

_ID_EPOCH = 1_288_834_974_657
_FIRST_TIMED_ID = 10**13


class _User(Struct):
    id: int | str = ""
    id_str: str = ""
    screen_name: str = ""
    username: str = ""


class _LongText(Struct):
    full_text: str = ""
    text: str = ""


class _History(Struct):
    edit_tweet_ids: list[str] = []


class _Reference(Struct):
    type: str
    id: str


class Tweet(Struct):
    """The fields of both versions, which do not clash."""

    id: int | str = ""
    id_str: str = ""
    created_at: str = ""
    text: str | None = None
    full_text: str | None = None
    extended_tweet: _LongText | None = None
    note_tweet: _LongText | None = None
    user: _User | None = None
    author: _User | None = None
    author_id: str = ""
    retweeted_status: "Tweet | None" = None
    referenced_tweets: list[_Reference] = []
    edit_history: _History = field(default_factory=_History)
    edit_history_tweet_ids: list[str] = []


class Includes:
    """The users and posts that come beside those of a v2 response."""

    def __init__(self, includes: Mapping[str, Any]) -> None:
        self.users = {str(user.id): user for user in convert(includes.get("users", []), list[_User])}
        self.tweets = {str(tweet.id): tweet for tweet in convert(includes.get("tweets", []), list[Tweet])}


NO_INCLUDES = Includes({})


def read(record: dict[str, Any], includes: Includes = NO_INCLUDES) -> Iterator[Event]:
    tweet = convert(record, Tweet)
    id, author = tweet.id_str or str(tweet.id), _author(tweet, includes)
    if not id:
        raise UnreadableError('it has no "id"')
    account, name = author.id_str or str(author.id), author.screen_name or author.username
    yield post(
        f"{NETWORK}:{id}",
        moment(tweet.created_at) if tweet.created_at else _time_of(id),
        _text(tweet, includes).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"),
        name or account,
        network=NETWORK,
        url=f"https://x.com/{name or 'i'}/status/{id}",
        account=account and f"{NETWORK}:{account}",
    )
    versions = tweet.edit_history_tweet_ids or tweet.edit_history.edit_tweet_ids
    if id in versions:
        yield from (deleted(f"{NETWORK}:{earlier}") for earlier in versions[: versions.index(id)])


def read_removal(kind: str, notice: dict[str, Any]) -> Event:
    """One of the `REMOVALS`, from a stream of either version."""
    subject = convert(notice.get("status") or notice.get("tweet") or notice.get("user") or notice, _User)
    if not (id := subject.id_str or subject.id):
        raise UnreadableError(f'its "{kind}" has no "id"')
    return deleted(f"{NETWORK}:{id}") if kind == "delete" else departed(f"{NETWORK}:{id}")


def _author(tweet: Tweet, includes: Includes) -> _User:
    return tweet.user or tweet.author or includes.users.get(tweet.author_id) or _User(tweet.author_id)


def _text(tweet: Tweet, includes: Includes) -> str:
    """Whole: `text` is cut short in a long post and in a repost."""
    reposted = (includes.tweets.get(to.id) for to in tweet.referenced_tweets if to.type == "retweeted")
    original, own = tweet.retweeted_status or next(reposted, None), _own_text(tweet)
    if original and own.startswith("RT @"):
        return f"{own.partition(': ')[0]}: {_own_text(original)}"
    return own


def _own_text(tweet: Tweet) -> str:
    long = tweet.note_tweet or tweet.extended_tweet or _LongText()
    text = long.full_text or long.text or tweet.full_text or tweet.text
    if text is None:
        raise UnreadableError('it has no "text"')
    return text


def _time_of(id: str) -> str:
    """v2 leaves out `created_at` unless asked, but an id has held its time since November 2010."""
    if not (id.isdecimal() and _FIRST_TIMED_ID <= int(id[:20]) < 2**63):
        raise UnreadableError('it has no "created_at"')
    return timestamp(((int(id) >> 22) + _ID_EPOCH) / 1000)
