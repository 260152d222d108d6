"""Our own lines: `{id, time, user, text}`."""

from datetime import tzinfo
from typing import Any

from webwatch.model.social import SocialPost
from webwatch.streams.events import UnreadableError, deleted, post
from webwatch.streams.formats.times import moment

_FORM = 'a post is {"id": ..., "time": ..., "user": ..., "text": ...}, or a network\'s own JSON'


def read(record: dict[str, Any], zone: tzinfo) -> SocialPost:
    fields = {key.strip().lower(): value for key, value in record.items() if value is not None}
    id, network = _word(fields, "id"), _word(fields, "network")
    if not id:
        raise UnreadableError(f'it has no "id"; {_FORM}')
    if network:
        id = f"{network}:{id}"
    if "deleted" in fields and _is_deleted(fields["deleted"]):
        return deleted(id)
    text = fields.get("text", fields.get("content"))
    if text is None or "time" not in fields:
        raise UnreadableError(f'it has no "{"text" if text is None else "time"}"; {_FORM}')
    if type(text) not in (str, int, float):
        raise UnreadableError('"text" must be a string')
    edited = moment(fields["edited"], zone) if fields.get("edited") else ""
    time, user, url = moment(fields["time"], zone), _word(fields, "user"), _word(fields, "url")
    return post(id, time, str(text), user, network=network, url=url, edited=edited)


def _word(fields: dict[str, Any], key: str) -> str:
    value = fields.get(key, "")
    if type(value) is str:
        return value.strip()
    if type(value) is float and value.is_integer() and abs(value) < 2**53:  # A larger one has lost digits.
        value = int(value)
    if type(value) is not int:
        raise UnreadableError(f'"{key}" must be a string or a whole number')
    return str(value)


def _is_deleted(value: object) -> bool:
    word = str(value).strip().lower()
    if word not in ("false", "0", "", "true", "1"):
        raise UnreadableError('"deleted" must be true or false')
    return word in ("true", "1")
