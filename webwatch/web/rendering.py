"""The templates, and what they can call. All that they print is masked and escaped."""

import re
from typing import Any
from urllib.parse import quote, unquote, urlencode
from zlib import crc32

from jinja2 import Environment, PackageLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup, escape
from rapidfuzz.distance import Prefix

from webwatch.model.changes import Edit
from webwatch.pages.tree import Branch
from webwatch.report.diff import shortened, spans

HUES = 8
GIST = 1000
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def address(path: str, /, *steps: str, **query: Any) -> str:
    """One of our own addresses. Empty parameters are left out."""
    parameters = urlencode({key: value for key, value in query.items() if value}, doseq=True)
    return "/".join([path, *(quote(step, "") for step in steps)]) + (f"?{parameters}" if parameters else "")


@pass_context
def _printed(context: Context, value: Any) -> Any:
    """What is already `Markup` passes: our own addresses, and what a form gives back to whoever typed it."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return _UNPRINTABLE.sub(" ", context["mask"](value))
    return value


@pass_context
def _is_link(context: Context, url: str) -> bool:
    return bool(re.match(r"https?://", url, re.IGNORECASE)) and context["mask"](url) == url


def selectors(branch: Branch) -> set[str]:
    """Of all that lies within it."""
    return {found for child in branch.children for found in (child.selector, *selectors(child))}


@pass_context
def _clipped(context: Context, edit: Edit) -> Edit:
    """From shortly before the first difference, and short enough to compare many on one page."""
    before, after = map(context["mask"], (edit.before, edit.after))
    start = max(0, Prefix.similarity(before, after) - GIST // 4)
    return Edit(before[start : start + GIST], after[start : start + GIST])


TEMPLATES = Environment(
    loader=PackageLoader("webwatch.web"),
    autoescape=True,
    finalize=_printed,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    extensions=["jinja2.ext.do"],
)
TEMPLATES.globals["url"] = lambda *path, **query: escape(address(*path, **query))
TEMPLATES.tests["link"] = _is_link
TEMPLATES.filters |= {
    "clipped": _clipped,
    "selectors": selectors,
    "spans": spans,
    "shortened": shortened,
    "hue": lambda name: crc32(name.encode(errors="replace")) % HUES,
    "readable": lambda url: re.sub(
        r"^https?://(www\.)?", "", url if "\ufffd" in unquote(url) else unquote(url)
    ),
}
