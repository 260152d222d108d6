"""Reads a page as a post on a board, as a story, or as an ordinary page."""

from selectolax.lexbor import LexborNode

from webwatch.model.reading import Attachment
from webwatch.pages import scope, words
from webwatch.pages.articles import metadata
from webwatch.pages.articles.board import BoardPost
from webwatch.pages.articles.facts import Facts, find_facts
from webwatch.pages.articles.files import Offer, attachments, chosen_offers, find_offers
from webwatch.pages.articles.furniture import leads_back
from webwatch.pages.articles.heading import Heading, find_heading
from webwatch.pages.articles.layout import Layout
from webwatch.pages.articles.story import find_content, find_story
from webwatch.pages.elements import source_of, text_of
from webwatch.pages.lazy import lazy
from webwatch.pages.markup import Markup
from webwatch.pages.results import Article
from webwatch.pages.text import byte_length

_ABOVE, _BELOW = 4, 14
"""How many lines from its title a post's date may stand."""
_STORY = 300
"""The bytes of prose that make a story."""


class Reader:
    """`hint` is the title that the post should have. `layout` is the part to read, if not the whole page."""

    def __init__(self, markup: Markup, hint: str = "", layout: Layout | None = None) -> None:
        self.markup, self.hint = markup, hint
        self.selected, self.chosen = scope.selected(markup), self._field("post_body")
        self.layout = layout or Layout(markup, self.selected + self.chosen)
        self.lines = self.layout.lines

    @lazy
    def facts(self) -> Facts:
        return find_facts(self.lines, self.markup)

    @lazy
    def heading(self) -> Heading | None:
        return find_heading(self.layout, self.facts, self.markup, self.hint)

    @lazy
    def top(self) -> int:
        """The heading's line, or -1."""
        return self.heading.line if self.heading else -1

    @lazy
    def is_article(self) -> bool:
        return metadata.is_article(self.markup)

    def article(self) -> Article:
        body = self._bounded(self._body)
        article = self._made_of(body, self._title())
        article.published, article.attachments = self._published(), self._attachments(body)
        return article

    def list_page(self) -> Article:
        """A list has no heading, date or files to look for, unless its page declares a date."""
        if self._declared:
            return self.article()
        body = self.layout.lines_in(self.selected) or find_content(self.layout)
        return self._made_of(body, metadata.own_title(self.markup))

    def _made_of(self, body: list[int], title: str) -> Article:
        images = (self.markup.resolve(source_of(image)) for n in body for image in self.lines[n].images)
        return Article(
            title=title,
            text="\n".join(text for n in body if (text := self.lines[n].text)),
            images=list(dict.fromkeys(url for url in images if url and url != self.markup.base)),
            nodes=self.layout.cover(set(body)),
        )

    @lazy
    def is_post(self) -> bool:
        return self.outweighs(0)

    def outweighs(self, rival: int) -> bool:
        """Whether it is a post, and not the list whose titles have `rival` bytes."""
        if self.chosen and (self._field("post_title") or not rival):
            return True
        if not (heading := self.heading):
            return False
        line = self.lines[heading.line]
        if line.is_link and not heading.named and line.box.tag != "h1":
            return False
        noted = [n for n in self.facts.labelled if self._in_head(n)]
        if heading.hinted or (noted and (self._posted or self.facts.counters.intersection(noted))):
            return True
        if (heading.labelled or self._head_date) and (self._has_neighbours if rival else self._is_on_board):
            return True
        if self.is_article:
            dated = bool(self._head_date or self._declared)
        else:
            dated = bool(self._head_date) and heading.named
        return dated and self._size(self._story) > max(_STORY, rival)

    def shows_hint(self) -> bool:
        """Whether its heading is the title of the row that led here, and no link, as that row's was."""
        return bool(self.hint and self.heading and self.heading.hinted and not self.lines[self.top].is_link)

    def own_heading(self) -> set[int]:
        """The `mem_id`s of the elements around the heading, if that is plainly the page's own."""
        if not (self.heading and self.heading.named) or self.lines[self.top].is_link:
            return set()
        return {box.node.mem_id for box in self.lines[self.top].box.outward()}

    @lazy
    def _post(self) -> BoardPost | None:
        """The page as a post on a board, unless it is better read as a story."""
        if not self.heading or not (self.is_post or self.hint):
            return None
        korean = any("가" <= letter <= "힣" for letter in self.heading.text)
        news = self._declared or (self.is_article and not self._is_on_board)
        notice = not news and (korean or self.heading.labelled)
        if self._lists_files or notice or self._size(self._story) < _STORY:
            return BoardPost(self.layout, self.top, self.facts, self._offers)
        return None

    @lazy
    def _story(self) -> list[int]:
        return find_story(self.layout, self.top, self.markup)

    @lazy
    def _body(self) -> list[int]:
        if self._post:
            body = self._post.body()
            if self._is_on_board or body:
                return body
        if self.is_post and self._story:
            return self._story
        content = find_content(self.layout)
        share = 0.3 if self._declared or self.is_article else 0.7
        return self._story if self._size(self._story) > max(_STORY, share * self._size(content)) else content

    def _bounded(self, body: list[int]) -> list[int]:
        """The site's selectors prevail, unless its `select` misses the body of a post."""
        if chosen := self.layout.lines_in(self.chosen):
            return chosen
        selected = self.layout.lines_in(self.selected)
        if selected and self.is_post:
            return sorted(set(selected).intersection(body)) or body
        return selected or body

    def _title(self) -> str:
        if (nodes := self._field("post_title")) and (title := text_of(nodes[0])):
            return title
        if self.heading and (self.heading.named or self.is_post):
            return self.heading.text
        return self.hint or metadata.own_title(self.markup) or (self.heading.text if self.heading else "")

    def _published(self) -> str | None:
        if nodes := self._field("post_date"):
            stated = nodes[0].attrs.sget("datetime") or nodes[0].attrs.sget("content")
            return self.markup.date(stated or text_of(nodes[0]))
        if self.is_post:
            return self._posted or self._declared or self._head_date
        return self._declared

    @lazy
    def _posted(self) -> str | None:
        """The labelled date: by the title or else, on a board, below the body."""
        dates = self.facts.posted
        near = [n for n in dates if self._in_head(n)]
        below = [n for n in dates if n > self.top] if len(dates) == 1 and self._is_on_board else []
        return next((dates[n] for n in near + below), None)

    @lazy
    def _head_date(self) -> str | None:
        """A date without a label, above the first paragraph."""
        for n in (*range(self.top + 1, self.top + _BELOW), *range(self.top, self.top - _ABOVE, -1)):
            if n in self.facts.dates and not self._within_body(n):
                return self.facts.dates[n]
        return None

    def _within_body(self, n: int) -> bool:
        """Whether a line is one of several paragraphs, as the date above a notice's signature is."""
        box = self.lines[n].box
        if box.roles or not box.parent or self.top in box.parent:
            return False
        before = self.lines[max(self.top + 1, box.parent.start) : n]
        return any(line.box.tag == box.tag != "li" and len(line.text) > 25 for line in before)

    @lazy
    def _declared(self) -> str | None:
        return metadata.date(self.markup)

    @lazy
    def _is_on_board(self) -> bool:
        return self._lists_files or any(map(leads_back, self.lines[self.top + 1 :]))

    @lazy
    def _lists_files(self) -> bool:
        return any(offer.listed for offer in self._offers)

    @lazy
    def _has_neighbours(self) -> bool:
        """Whether it names the posts before and after it, as a list's "next" does not."""
        return any(
            "글" in line.text[:8] and words.NEIGHBOUR.match(line.text) for line in self.lines[self.top + 1 :]
        )

    @lazy
    def _offers(self) -> list[Offer]:
        return find_offers(self.layout, max(0, self.top - _ABOVE), len(self.lines), self.top)

    def _attachments(self, body: list[int]) -> list[Attachment]:
        if nodes := self._field("post_attachments"):
            return attachments(chosen_offers(nodes), self.markup)
        if self._post:
            return attachments(self._post.files(), self.markup)
        first, last = (body[0], body[-1]) if body else (0, -1)
        return attachments(find_offers(self.layout, first, last + 2, first - 1), self.markup)

    def _in_head(self, n: int) -> bool:
        return -2 * _ABOVE <= n - self.top <= 2 * _BELOW

    def _size(self, lines: list[int]) -> int:
        return sum(byte_length(self.lines[n].text) for n in lines)

    def _field(self, name: str) -> list[LexborNode]:
        selector = self.markup.site.fields.get(name)
        return scope.matches(self.markup, selector) if selector else []
