"""The spider that all sites share."""

import logging
from collections.abc import AsyncIterator
from functools import cached_property
from time import time
from typing import Any, Self

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import Response
from scrapy.spiderloader import SpiderLoader
from twisted.python.failure import Failure

from webwatch.config.schema import Site
from webwatch.crawl.arguments import Arguments, unwritable
from webwatch.crawl.check import check, failed
from webwatch.crawl.client import Client
from webwatch.crawl.failures import Refused, explain
from webwatch.crawl.follow import Output, follow, request_for
from webwatch.crawl.frontier import Turn
from webwatch.crawl.session import Session, in_groups
from webwatch.crawl.visit import Visit
from webwatch.items import Checked
from webwatch.middlewares.pace import stay_away
from webwatch.model.base import WebwatchError
from webwatch.model.reading import Source
from webwatch.model.state import SiteState
from webwatch.store.protocol import StoreError

logger = logging.getLogger(__name__)


class SiteSpider(Spider):
    """Checks the site of its name. Subclass it, under that name, to override `prepare` or `repair`."""

    session: Session
    error = ""
    """Why the crawl could not begin."""

    def __init__(self, name: str | None = None, **arguments: str) -> None:
        super().__init__(name)
        self.arguments = arguments

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        if not crawler.settings.frozen and (error := unwritable(crawler.settings.getdict("FEEDS"))):
            spider.error = error
            crawler.settings["FEEDS"].clear()
        return spider

    def prepare(self, request: Request) -> Request:
        """Alter each request to this site's own hosts, just before it is sent."""
        return request

    def repair(self, source: Source) -> Source:
        """Alter each page of this site before it is read."""
        return source

    def chosen(self) -> dict[str, str]:
        return {"site": self.name} | self.arguments

    async def start(self) -> AsyncIterator[Any]:
        try:
            if self.error:
                raise WebwatchError(self.error)
            given = Arguments.parse(self.chosen())
            config, store, sites = given.open(self.settings["MONGO_URI"])
        except WebwatchError as error:
            self.error = str(error)
            raise CloseSpider("failed", error=True) from None
        if store is None:
            return
        self.session = session = Session(
            self.crawler.engine, config, store, given.mode, given.run, self._send
        )
        try:
            for change in await session.begin(sites):
                yield session.report(change)
            for group in in_groups(sites):
                for visit in await session.visits(group, self._visit):
                    for request in self._first_requests(visit):
                        yield request
                    session.frontier.release(visit)
        except Exception as error:
            session.stop(error)

    def _visit(self, site: Site, health: SiteState) -> Visit:
        own = self if site.name == self.name else self._custom.get(site.name, self)
        client = Client(
            site,
            self.crawler.engine,
            allow_private=self.session.config.serve.allow_private,
            prepare=None if type(own).prepare is SiteSpider.prepare else own.prepare,
        )
        return Visit(site, client, health, time(), own.repair, self.session.end_visit)

    def _first_requests(self, visit: Visit) -> list[Output]:
        pages, until = visit.starts.values(), visit.health.retry_after
        if until <= time():
            return [request for page in pages for request in follow(visit, page, self.session.mode)]
        visit.client.retry_after = until
        visit.errors += [f"{page.url}: {stay_away(until)}" for page in pages]
        return []

    def _routed(self, output: Output) -> Output | None:
        """A check that found nothing skips the pipelines."""
        if isinstance(output, Request):
            return output
        if output.state.pending:
            output.visit.unstored += 1
        else:
            self.session.save(output)
            return None
        return output

    def _send(self, turn: Turn) -> None:
        request = request_for(turn)
        request.callback, request.errback = self.parse, self.parse_failure
        self.crawler.engine.crawl(request)

    def parse(self, response: Response, **_: Any) -> AsyncIterator[Output]:
        return self._check(response.meta["turn"], response)

    def parse_failure(self, failure: Failure) -> AsyncIterator[Output]:
        turn: Turn = failure.request.meta["turn"]  # type: ignore[attr-defined]
        return self._check(turn, explain(failure.value or Refused(), turn.visit.site))

    async def _check(self, turn: Turn, answer: Response | WebwatchError) -> AsyncIterator[Output]:
        """Every request ends here, in a recorded outcome."""
        recorded = False
        try:
            if turn.state.pending:  # another crawl stopped half-way
                await self.session.ledger.write(lambda: self.session.ledger.finish([turn.state]))
            if isinstance(answer, WebwatchError):
                raise answer
            async for output in check(self.session, turn, answer):
                recorded |= isinstance(output, Checked) and output.state.id == turn.state.id
                if routed := self._routed(output):
                    yield routed
        except StoreError as error:
            self.session.stop(error)
        except Exception as error:
            if not isinstance(error, WebwatchError):
                logger.debug("The check of %s raised", turn.state.url, exc_info=True)
                error = WebwatchError(f"internal error: {error!r}")
            if recorded:
                turn.visit.note(f"{turn.state.url}: {error}")
            elif routed := self._routed(failed(turn, error)):
                yield routed
        finally:
            self.session.frontier.done(turn)

    @cached_property
    def _custom(self) -> dict[str, "SiteSpider"]:
        """The subclasses in `spiders/`, each for the site of its name."""
        loader = SpiderLoader(self.settings)
        classes = (loader.load(name) for name in loader.list())
        return {own.name: own.from_crawler(self.crawler) for own in classes if issubclass(own, SiteSpider)}
