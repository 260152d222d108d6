"""From what was read to `Row` records, with the site's own selectors and address template laid over it."""

from webwatch import urls
from webwatch.model.reading import Row
from webwatch.pages import scope
from webwatch.pages.elements import text_of
from webwatch.pages.handlers.links import link_of, post_link, token_of
from webwatch.pages.lists.clicks import Click
from webwatch.pages.lists.entries import Entry, read_entry
from webwatch.pages.lists.heads import heads_above
from webwatch.pages.lists.pins import pinned
from webwatch.pages.lists.proof import Candidate, Proof
from webwatch.pages.lists.runs import is_head, title_clicks
from webwatch.pages.lists.siblings import grow
from webwatch.pages.markup import Markup
from webwatch.pages.regions import Region
from webwatch.pages.results import PostList
from webwatch.pages.words import NOTHING


def selected_rows(markup: Markup, clicks: list[Click]) -> list[Candidate]:
    """The rows that the site's `row` selector names, less any that plainly holds heads or a notice."""
    named = scope.matches(markup, markup.site.fields["row"])
    nodes = [node for node in named if markup.regions.is_watched(node) and not is_head(node)]
    if not nodes:
        return []
    branches, heads = grow(clicks), heads_above(nodes[-1])
    linked = [branches[node.mem_id] for node in nodes if node.mem_id in branches]
    links = {row.node.mem_id: click for row, click in zip(linked, title_clicks(linked, heads), strict=True)}
    entries = [read_entry(markup, node, links.get(node.mem_id), heads) for node in nodes]
    entries = [each for each in entries if each.click or each.dated] or [
        each for each in entries if each.node.mem_id != heads.id and not NOTHING.search(each.title)
    ]
    return [Candidate(entries, Proof.HEADS, heads, Region())] if entries else []


def make_rows(markup: Markup, candidate: Candidate, main: Candidate) -> PostList:
    posts = PostList([], [])
    pins = pinned(candidate.entries, candidate.heads, apart=main.is_board and candidate.order < main.order)
    for entry, pin in zip(candidate.entries, pins, strict=True):
        row = _row(markup, entry, pin)
        if row.title:
            posts.rows.append(row)
            posts.nodes.append(entry.node)
    return posts


def _row(markup: Markup, entry: Entry, pin: bool) -> Row:
    fields = markup.site.fields
    chosen = {
        name: entry.node.css_first(fields[name])
        for name in ("title", "link", "date", "category", "pinned")
        if name in fields
    }
    element = entry.click.node if entry.click else entry.node
    if named := chosen.get("link") or chosen.get("title"):
        inner = named.css_first("a, [onclick]")
        element = inner or (named if "link" in chosen else element)
    token = token_of(element) or token_of(entry.node)
    link = post_link(markup, token) or link_of(markup, element)
    if link is None and element.mem_id != entry.node.mem_id:
        link = link_of(markup, entry.node)
    if "__doPostBack" in (element.attrs.get("href") or ""):
        token = ""  # it names the row's place on the page, not the post
    row = Row(
        title=text_of(chosen["title"]) if "title" in chosen else entry.title,
        url=urls.without_session(markup.opens(link)),
        link=link,
        token=token,
        published=entry.published,
        category=text_of(chosen["category"]) if "category" in chosen else entry.category,
        pinned=chosen["pinned"] is not None if "pinned" in chosen else pin,
        text=entry.text,
    )
    if route := _own_route(markup, row.url):
        row.token = token or route
        row.link = post_link(markup, row.token)
    if "date" in chosen:
        stamp = chosen["date"] and chosen["date"].attrs.get("datetime")
        row.published = markup.date(stamp or text_of(chosen["date"]))
    return row


def _own_route(markup: Markup, url: str) -> str:
    """Only the page's scripts open `#/notice/40`: a request would fetch the list again."""
    address, _, route = url.partition("#")
    is_own = route.startswith(("/", "!")) and urls.key(address) == urls.key(markup.source.url)
    return route if is_own and not markup.site.render else ""
