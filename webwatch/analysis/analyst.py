"""Fills in what a change is about."""

from collections.abc import Sequence

from webwatch.config.schema import Config
from webwatch.model.changes import Change
from webwatch.store.protocol import Store


class Analyst:
    def __init__(self, store: Store, config: Config) -> None:
        self.store, self.config = store, config

    def analyse(self, changes: Sequence[Change]) -> None:
        """Fill keywords, summary, subjects and signals in place."""
        from collections import Counter

        from webwatch.language.morphemes import morphemes
        from webwatch.language.text import normalise

        for change in changes:
            found = morphemes(normalise(f"{change.title}\n{change.text[:6000]}"))
            nouns = Counter(m.text for m in found if m.tag in ("NNG", "NNP", "SL") and len(m.text) > 1)
            change.keywords = [word for word, _ in nouns.most_common(10)]

    def remember(self, changes: Sequence[Change]) -> None:
        """Count newly stored changes into what has been collected."""
