"""What the spider hands to the pipelines."""

from dataclasses import dataclass, field

from webwatch.crawl.visit import Visit
from webwatch.model.base import Body
from webwatch.model.state import PageState


@dataclass(repr=False)
class Checked:
    """One page or post after its check. What changed, if anything, is `state.pending`."""

    visit: Visit
    state: PageState
    bodies: list[Body] = field(default_factory=list)
