"""Commits each change, and passes on the record that feeds export."""

from scrapy.exceptions import DropItem

from webwatch.items import Checked
from webwatch.pipelines.base import Pipeline


class StorePipeline(Pipeline):
    async def process_item(self, item: object) -> object:
        if not isinstance(item, Checked):
            return item
        session, visit, change = self.session, item.visit, item.state.pending
        try:
            stored = await session.save(item)
            if change is None or change.id not in stored:
                raise DropItem("it is a duplicate, or completes an earlier record")
            visit.changed |= change.kind != "baseline"
            return session.report(change)
        except DropItem:
            raise
        except Exception as error:
            session.stop(error)
            raise DropItem("the store failed") from None
        finally:
            visit.unstored -= 1
            visit.end_if_idle()
