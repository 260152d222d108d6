"""Posts from social networks."""

from webwatch.model.base import Record


class SocialPost(Record, kw_only=True):
    """The (id, time, content, user) of Shim et al. 2012. The id must be unique across networks."""

    table = "social"
    indexes = (("account",), ("time",))

    time: str
    """When it was written, from `timestamp`."""
    content: str
    user: str
    """The name that is shown, and that `author:` finds."""
    network: str = ""
    url: str = ""
    account: str = ""
    """The author's lasting id, unique across networks, if the network deletes whole accounts."""
    edited: str = ""
    """When this version was written, from `timestamp`, if it is not the first."""
    deleted: bool = False
    """Only the id is kept, so that a replay cannot bring the post back."""
