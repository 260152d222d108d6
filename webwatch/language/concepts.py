"""Concepts (Jang 2014, section 4.1): one keyword a page, so that links between pages relate keywords."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from webwatch.config.schema import Language
from webwatch.language.document import OPENING, Document
from webwatch.language.keywords import candidates, keywords
from webwatch.language.text import key
from webwatch.model.language import Relation

_NAVIGATION = re.compile(
    r"\W*(?:(?:이전|다음|처음|마지막|메인|목록|리스트|홈) ?(?:글|페이지|보기|가기|으?로)*"
    r"|(?:next|prev|previous|back|top|home|list)(?: page)?)\W*",
    re.IGNORECASE,
)
"""Such a link says nothing of how two pages relate."""
_MORE = re.compile(r"\W*(?:(?:상세|자세히|본문|더) ?보기|(?:read |view )?more|(?:click )?here)\W*", re.I)
"""Such a link does, but its text says nothing of its target."""


class LinkedPage(NamedTuple):
    title: str
    links: list[tuple[str, str]]
    """The page that each leads to, and its anchor text."""


def relations(pages: Mapping[str, LinkedPage], language: Language) -> list[Relation]:
    """How the keywords of these pages relate, strongest first. A repeated link counts once."""
    pages = {
        name: page._replace(links=[link for link in page.links if not _NAVIGATION.fullmatch(link[1])])
        for name, page in pages.items()
    }
    words = page_keywords(pages, language)
    return _merged(
        (words[source], words[target], 1)
        for source, page in pages.items()
        for target in dict(page.links)
        if source in words and target in words
    )


def page_keywords(pages: Mapping[str, LinkedPage], language: Language) -> dict[str, str]:
    """The term that each page's title and the anchors leading to it agree on most."""
    anchors: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for source, page in pages.items():
        for target, text in page.links:
            if target != source and not _MORE.fullmatch(text):
                anchors[target][text] += 1
    found = {}
    for name, page in pages.items():
        said = "\n".join(text for text, _ in anchors[name].most_common(5))
        found[name] = candidates(Document(page.title, said, language, OPENING))
    # What every title carries, such as the site's name, tells no page from another.
    uses = Counter(term for terms in found.values() for term in terms)
    return {name: keywords(terms, uses, len(pages))[0] for name, terms in found.items() if terms}


def combined(maps: Iterable[Relation]) -> list[Relation]:
    """The relations of several sites as one set."""
    links = []
    for relation in maps:
        links.append((relation.source, relation.target, relation.weight))
        if relation.kind == "equal":
            links.append((relation.target, relation.source, 0))
    return _merged(links)


def _merged(links: Iterable[tuple[str, str, int]]) -> list[Relation]:
    spelt: dict[str, str] = {}
    weights: dict[tuple[str, str], int] = {}
    for source, target, weight in links:
        pair = spelt.setdefault(key(source), source), spelt.setdefault(key(target), target)
        weights[pair] = weights.get(pair, 0) + weight
    found = []
    for (source, target), weight in weights.items():
        if (target, source) not in weights:
            found.append(Relation(source, target, weight, "general"))
        elif source < target:
            found.append(Relation(source, target, weight + weights[target, source], "equal"))
    return sorted(found, key=lambda relation: (-relation.weight, relation.source, relation.target))


def dot(found: Iterable[Relation]) -> str:
    """For Graphviz. An arrow points from the general to the specific, or both ways between equals."""
    lines = [
        f"  {_quoted(it.source)} -> {_quoted(it.target)} [label={it.weight}, weight={it.weight}"
        f"{', dir=both' if it.kind == 'equal' else ''}];"
        for it in found
    ]
    return "\n".join(["digraph concepts {", "  rankdir=LR;", *lines, "}", ""])


def _quoted(word: str) -> str:
    return '"' + word.replace("\\", "\\\\").replace('"', '\\"') + '"'
