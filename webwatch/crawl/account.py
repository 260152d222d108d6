"""Ends a crawl and accounts for it: progress on a terminal, then what was checked, changed and failed."""

import logging
import sys
from collections.abc import Iterator
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import create_looping_call

from webwatch.config.load import location
from webwatch.crawl.session import Session
from webwatch.wording import counted, plain

NO_SITES = "There are no sites in {}. Add one with: webwatch add URL"
MAX_TROUBLES = 20

logger = logging.getLogger(__name__)


class Account:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler: Any = crawler
        self.ticker = create_looping_call(self._progress)
        crawler.signals.connect(self.opened, signals.spider_opened)
        crawler.signals.connect(self.closed, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def opened(self) -> None:
        if sys.stderr.isatty():
            self.ticker.start(0.2, now=False)

    def _progress(self) -> None:
        if session := getattr(self.crawler.spider, "session", None):
            checked = session.run.checked + sum(visit.checked for visit in session.open)
            news = session.kinds.total() - session.kinds["baseline"]
            line = f"{session.ended}/{session.run.sites} sites, {counted(checked, 'page')}"
            print(f"\r\033[KChecking: {line}, {counted(news, 'change')}", end="", file=sys.stderr, flush=True)

    async def closed(self, reason: str) -> None:
        spider = self.crawler.spider
        session: Session | None = getattr(spider, "session", None)
        if session:
            await session.close(reason)
        if self.ticker.running:
            self.ticker.stop()
            print("\r\033[K", end="", file=sys.stderr)
        error = session.run.error if session else spider.error
        lines = list(account(session)) if session else []
        if error:
            lines += f"Error: {error}".splitlines()
            self.crawler.stats.set_value("finish_reason_error", True)
        elif not session:
            lines.append(NO_SITES.format(location()))
        text = "\n".join(map(plain, lines))
        print(text, file=sys.stderr)
        if self.crawler.settings["LOG_FILE"]:
            logger.log(logging.ERROR if error else logging.WARNING, "%s", text)


def account(session: Session) -> Iterator[str]:
    run, kinds = session.run, session.kinds
    for change in session.news:
        yield f"{change.kind:<8}{change.site}  {change.title[:100]}"
    if run.changes > len(session.news):
        yield f"        and {run.changes - len(session.news):,} more"
    troubles = [f"failed  {site.id}  {site.error}" for site in session.troubled if site.error]
    troubles += [f"note    {site.id}  {note}" for site in session.troubled for note in site.notes]
    yield from troubles[:MAX_TROUBLES]
    if len(troubles) > MAX_TROUBLES:
        yield f"        and {len(troubles) - MAX_TROUBLES:,} more: see `webwatch status`"
    found = [f"{kinds[kind]:,} {kind}" for kind in ("new", "updated", "removed") if kinds[kind]]
    if kinds["baseline"]:
        found.append(f"{kinds['baseline']:,} stored as the baseline")
    found = found or ["nothing changed"]
    if run.failed:
        found.append(f"{run.failed:,} failed")
    work = f"{counted(run.checked, 'page')} on {counted(session.ended + len(session.open), 'site')}"
    yield f"Checked {work} in {run.finished - run.started:.1f} s: {', '.join(found)}."
    if run.changes:
        yield "Read them with: webwatch changes"
