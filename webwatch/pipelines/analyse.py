"""Gives each change its keywords, summary and subjects."""

import logging

from webwatch.items import Checked
from webwatch.pipelines.base import Pipeline

logger = logging.getLogger(__name__)


class AnalysePipeline(Pipeline):
    async def process_item(self, item: object) -> object:
        if isinstance(item, Checked):
            try:
                await self.session.ledger.analyses.add([item])
            except Exception as error:  # the change matters more than its keywords
                logger.warning("%s is stored without keywords: %s", item.state.url, error)
        return item
