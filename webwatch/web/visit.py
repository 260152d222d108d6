"""One request, and the ways to answer it."""

import re
import time
from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from fastapi import Depends, HTTPException, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from msgspec import json

from webwatch.analysis.trends import Trends, Unit, trends
from webwatch.config.schema import Alert, Site
from webwatch.model.changes import Change
from webwatch.store import queries
from webwatch.store.protocol import Store
from webwatch.web.desk import Desk
from webwatch.web.marks import Marks
from webwatch.web.rendering import TEMPLATES
from webwatch.web.words import Words, language_of

LANGUAGE_COOKIE = "webwatch-language"
DONE_COOKIE = "webwatch-done"
MAX_COUNTED = 99


class Visit:
    def __init__(self, request: Request, desk: Desk) -> None:
        self.request, self.desk = request, desk
        self.config = desk.service.config
        self.mask = desk.mask(self.config)
        self.now = time.time()
        language = language_of(
            request.cookies.get(LANGUAGE_COOKIE, ""), request.headers.get("accept-language", "")
        )
        self.say = Words(language, ZoneInfo(self.config.defaults.timezone), self.now)

    @cached_property
    def store(self) -> Store:
        """A reader is told that it is away, and not kept waiting as a crawl is."""
        self.desk.store.ping()
        return self.desk.store

    @cached_property
    def marks(self) -> Marks:
        return Marks(self.store)

    @property
    def here(self) -> str:
        """The address that shows this page again. A form's answer has none."""
        scope = self.request.scope
        target = b"?".join(filter(None, [scope["raw_path"], scope["query_string"]]))
        return target.decode("latin-1") if self.request.method == "GET" else ""

    def reload(self) -> None:
        """Put an edit of the configuration into effect."""
        self.desk.service.wake()
        self.config = self.desk.service.config
        self.mask = self.desk.mask(self.config)

    def site(self, name: str) -> Site:
        if name not in self.config.sites:
            raise HTTPException(404, "There is no such site.")
        return self.config.sites[name]

    def rule(self, name: str) -> Alert:
        if name not in self.config.alerts:
            raise HTTPException(404, "There is no such alert.")
        return self.config.alerts[name]

    def change(self, id: str) -> Change:
        if not (change := self.store.get(Change, [id]).get(id)):
            raise HTTPException(404, "There is no such change.")
        return change

    def changes(self, limit: int, *, unread: bool = False, **filters: Any) -> tuple[list[Change], str]:
        """A page of `queries.changes`, and the cursor of the next one if there is any."""
        if unread:
            found = list(self.marks.unread(limit=limit + 1, **filters))
        else:
            found = list(queries.changes(self.store, limit=limit + 1, **filters))
        return found[:limit], queries.cursor_after(found[limit - 1]) if found[limit:] else ""

    def trends(self, words: Sequence[str], days: int, by: Unit, site: str) -> Trends:
        settings: dict[str, Any] = {"timezone": self.say.zone.key, "language": self.config.language}
        return trends(self.store, words, until=self.now, days=days, by=by, site=site or None, **settings)

    def page(self, template: str, status: int = 200, /, **values: Any) -> Response:
        """A view inside the frame, which shows what the last form did."""
        unread = sum(1 for _ in self.marks.unread(limit=MAX_COUNTED + 1))
        done, _, count = self.request.cookies.get(DONE_COOKIE, "").partition(".")
        frame = {
            "unread": f"{MAX_COUNTED}+" if unread > MAX_COUNTED else unread,
            "is_read": self.marks.is_read,
            "done": done,
            "done_count": int(count) if re.fullmatch("[0-9]{1,9}", count) else 0,
            "config": self.config,
            "config_error": self.desk.service.config_error,
        }
        response = self.bare_page(template, status, **frame | values)
        if done:
            response.delete_cookie(DONE_COOKIE)
        return response

    def bare_page(self, template: str, status: int = 200, /, **values: Any) -> Response:
        """A page that needs no store."""
        return HTMLResponse(self.render(template, **values), status)

    def render(self, template: str, /, **values: Any) -> str:
        own = {"_": self.say, "mask": self.mask, "here": self.here, "problems": {}}
        return TEMPLATES.get_template(template).render(own | values)

    def json(self, value: Any, status: int = 200) -> Response:
        return Response(json.encode(self.mask.within(value)), status, media_type="application/json")

    def go(self, address: str, done: str = "", count: int = 0) -> Response:
        """Redirect within this site. `done` names the message in `done.html` that the next page shows."""
        local = re.fullmatch(r"/(?![/\\])[^\x00-\x1f]*", address)
        response = RedirectResponse(address if local else "/", 303)
        if done:
            response.set_cookie(DONE_COOKIE, f"{done}.{count}", max_age=60, httponly=True)
        return response

    def back(self, done: str = "") -> Response:
        """To the page that the form was on."""
        return self.go(re.sub(r"^https?://[^/]*", "", self.request.headers.get("referer", "")), done)


async def _current(request: Request) -> Visit:
    visit: Visit = request.state.visit
    return visit


Current = Annotated[Visit, Depends(_current)]
