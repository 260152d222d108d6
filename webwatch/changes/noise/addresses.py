"""When two addresses of a link or image name the same thing, and which images are no content."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from webwatch import urls
from webwatch.changes.noise import times
from webwatch.pages.elements import is_hidden
from webwatch.pages.filenames import OFFICE
from webwatch.pages.lazy import regex
from webwatch.pages.page import Page
from webwatch.pages.tree.leaves import Reference

MIN_SHARED = 3
"""A parameter that changes in this many links at once belongs to the visit, and not to what they name."""

_ADVERTISER = regex(
    r"//[^/]*(?:doubleclick|googlesyndication|googleadservices|adservice|amazon-adsystem|adnxs|criteo|taboola"
    r"|outbrain|adform|smartadserver|adserver)\b|//ads?\.|/(?:adclick|ad_click|adserver|pagead|bannerhit)\b"
)
_BEACON = regex(
    r"googletagmanager|google-analytics|facebook\.com/tr\b|scorecardresearch|captcha|securimage|gravatar\.com"
    r"|/(?:pixel|beacon|counter|spacer|blank|1x1)\.(?:gif|png|php|cgi)|statcounter|histats|flagcounter"
)
_BANNER = regex(r"banner|(?<![a-z])(?:bnr|slides?|promos?|ads?|sponsors?)(?![a-z])")
_SLOTS = (("300", "250"), ("336", "280"), ("160", "600"), ("300", "600"), ("120", "600"))
_PICTURE = regex(r"\.(?:jpe?g|png|gif|webp|avif|svg)$")
_RANDOM_ID = regex(r"(?=[a-f-]*\d)(?=[\d-]*[a-f])[0-9a-f-]{12,}")
_SPECK = regex(r"(?<![\w-])(?:width|height) ?: ?[01]px")
_TOGGLE = regex(r"javascript:.*(?:toggle|show|hide|expand|collapse|tab|getElementById|#)")
_TOOL = regex(r"/(?:[\w-]*(?:log|sign)[_-]?(?:in|out)|authorize|sharer?|intent/\w+|print)(?:\.\w+|/)?\?")
_BADGE = regex(
    r"(?:^|/)(?:(?:ico|icon|btn|bul|bbs|img|i)[_-]?)?(?:new|hot|notice|pin)(?:[_-]?(?:ico|icon|\d))?"
    r"\.(?:gif|png|svg)"
)
_BADGE_NAME = regex(
    r"(?:new|hot|새 ?글|새 ?게시[물글]|신규|인기글?|공지(?:글|사항)?|notice)(?: ?아이콘| icon)?"
)
_PASSING = regex(
    r"_+|_?(?:cb|ts|dc|nc|rnd|rand(?:om)?|cache\w*|nocache|bust\w*|timestamp|dummy|refresh)|dpl|widgetid"
    # of a visit
    r"|\w*(?:nonce|token|csrf|xsrf)\w*|\w*sess(?:ion)?_?(?:id|key)?|p_auth|form_key|oscsid|execution"
    # of a signature
    r"|sig(?:nature)?|hmac|expires?|policy|key-pair-id|x-(?:amz|goog)-.*|awsaccesskeyid|itok|chash|_nc_\w+|o[he]"
    # of where a reader came from, and goes back to
    r"|ref|ref_?(?:src|url)|referr?er|(?:wt|pk|mtm|mc|at|ns)[_.]\w+|_g[al]|_hs\w+|spm|trk|cmpid|icid|igshid"
    r"|srsltid|(?:tracking|query|impression|click)_?id|(?:return|redirect|ret|back)_?(?:url|uri|to)?"
)
_LIST_STATE = regex(r"\w*(?:page_?(?:no|num|index)|offset)|[cn]page|(?:search|sch|srch)_?\w+")
_RENDITION = regex(r"w|h|q|width|height|quality|size|resize|fit|crop|format|fm|auto|dpr|s|ssl")
_VERSION = regex(r"v|ver|version|rev|t|r|time|hash|build|m|d|")
_MOMENT = regex(r"1\d{9}(?:\d{3})?|20\d{10,15}|0\.\d{6,}")
_OPAQUE = regex(r"(?=.*\d)(?=.*[a-z])[\w+/=-]{24,}", re.IGNORECASE)
_FILE = regex(rf"\.(?:{OFFICE}|pptx?|zip|txt|csv|odt)\b|down|file|attach|atch|첨부|다운")
_MIRROR = regex(r"www|cdn|im|static|media|files?|dl|[a-z]\d")
_ASSET = regex(r"/(?:assets?|static|_next|_nuxt|build|dist|themes?|packs|skin)/")
_FINGERPRINT = regex(r"(?<=[/._-])(?:(?=[a-f]*\d)[0-9a-f]{7,}|(?:v|version)\d[\d.]*)(?=[/.])")
_SCALED = regex(
    r"[-_/](?:\d{2,4}x\d{2,4}|w(?:idth)?[_/]?\d{3,4})(?=[-_./])|@\dx|\.(?:jpe?g|png|webp|avif|gif)\b"
)


class Sifted(NamedTuple):
    """The links and images that one version of an object has and the other lacks."""

    went: list[Reference]
    came: list[Reference]
    excuse: str = ""
    """Why others, whose addresses differ too, are left out."""


class _Relink(NamedTuple):
    """One link or image in both versions, under two addresses."""

    old: Reference
    new: Reference
    before: str
    after: str
    moved: set[tuple[str, str]] | None


def ornament(reference: Reference) -> str:
    """Why an image or a link is no content."""
    node = reference.node
    if reference.kind == "link":
        return "a trap for robots" if node.first_child is None and is_hidden(node) else ""
    address, get = reference.address.lower(), node.attributes.get
    speck = get("width") in ("0", "1") or get("height") in ("0", "1") or _SPECK.search(get("style") or "")
    if speck or _BEACON.search(address):
        return "a tracking image"
    return "a badge" if _BADGE.search(address) or _BADGE_NAME.fullmatch(reference.name.lower()) else ""


def advertises(reference: Reference) -> bool:
    return bool(_ADVERTISER.search(reference.address)) or "sponsored" in reference.node.attrs.sget("rel")


def is_banner(references: Sequence[Reference]) -> bool:
    """A picture that leads to a page, and is filed or shaped as banners are."""
    if [reference.kind for reference in references] != ["link", "image"]:
        return False
    link, image = references
    target = link.address.lower()
    if _FILE.search(target) or _PICTURE.search(target):
        return False
    return bool(_BANNER.search(image.address.lower())) or _is_banner_shaped(image)


def _is_banner_shaped(image: Reference) -> bool:
    width, height = (image.node.attrs.sget(side).removesuffix("px")[:5] for side in ("width", "height"))
    if not (width.isdecimal() and height.isdecimal()):
        return False
    return int(width) >= 4 * int(height) or (width, height) in _SLOTS


def sift(objects: Sequence[tuple[list[Reference], list[Reference]]], old: Page, new: Page) -> list[Sifted]:
    """For the references of each object's two versions, those that may lead to something else."""
    differing = [(_lacking(before, after), _lacking(after, before)) for before, after in objects]
    relinks = [_relinks(went, came, old, new) for went, came in differing]
    shared = Counter(parameter for some in relinks for relink in some for parameter in relink.moved or ())
    found = []
    for (went, came), some in zip(differing, relinks, strict=True):
        if not some:
            found.append(Sifted(went, came))
            continue
        excuses = [_excuse(relink, shared, new) for relink in some]
        real = [relink for relink, excuse in zip(some, excuses, strict=True) if not excuse]
        found.append(Sifted([relink.old for relink in real], [relink.new for relink in real], excuses[0]))
    return found


def _lacking(references: list[Reference], others: list[Reference]) -> list[Reference]:
    """Those that the others lack, each once."""
    known = set(map(_identity, others))
    return list({key: each for each in references if (key := _identity(each)) not in known}.values())


def _identity(reference: Reference) -> tuple[str, str]:
    return reference.address, reference.name if reference.kind == "image" else ""


def _relinks(went: list[Reference], came: list[Reference], old: Page, new: Page) -> list[_Relink]:
    """Empty unless each that came can stand for one that went."""
    if [reference.kind for reference in went] != [reference.kind for reference in came]:
        return []
    found = []
    for was, now in zip(went, came, strict=True):
        before, after = _address(was, old), _address(now, new)
        found.append(_Relink(was, now, before, after, _moved(before, after, image=now.kind == "image")))
    return found


def _address(reference: Reference, page: Page) -> str:
    return urls.key(url) if (url := page.resolve(reference.address)) else unquote(reference.address)


def _excuse(relink: _Relink, shared: Counter[tuple[str, str]], page: Page) -> str:
    """Why another address is noise. `shared` counts the links in which each parameter moved."""
    image, moved = relink.new.kind == "image", relink.moved
    if image and relink.old.name != relink.new.name:
        return ""
    if relink.before == relink.after:
        return "another spelling of the same address"
    if moved == set():
        return "a token, cache-buster or mirror in an address"
    if image or _FILE.search(f"{relink.after} {relink.new.name}".lower()):
        return ""
    if not moved:
        return "a random id in a script link" if _is_same_call(relink) else ""
    if all(shared[parameter] >= MIN_SHARED for parameter in moved):
        return "a parameter that changed in every link"
    if _TOOL.search(relink.after.lower()):
        return "a parameter of a link to sign in, share or print"
    if all(times.is_now(value, page) for _, value in moved):
        return "today's date in an address"
    return ""


def _is_same_call(relink: _Relink) -> bool:
    toggles = _TOGGLE.match(relink.after)
    return bool(toggles) and _RANDOM_ID.sub("", relink.before) == _RANDOM_ID.sub("", relink.after)


def same_file(old: str, new: str) -> bool:
    return old == new or _moved(urls.key(old), urls.key(new), image=False) == set()


def _moved(old_key: str, new_key: str, *, image: bool) -> set[tuple[str, str]] | None:
    """The parameters that differ and are not known to be incidental. None if more than the query differs."""
    if not (old_key.startswith("http://") and new_key.startswith("http://")):
        return None
    try:
        old, new = urlsplit(old_key), urlsplit(new_key)
    except ValueError:
        return None
    path = _picture_path if image else _path
    if path(old.path) != path(new.path) or old.fragment != new.fragment:
        return None
    if _host(old.netloc) != _host(new.netloc) and not (image and len(new.path) > 8):
        return None
    before, after = _parameters(old.query), _parameters(new.query)
    static = image and bool(_PICTURE.search(new.path.lower()))
    redirects = any(value.startswith("http") and before.get(name) == value for name, value in after.items())
    moved = set()
    for name in before.keys() | after.keys():
        was, now = before.get(name, ""), after.get(name, "")
        if was == now or _is_incidental(name, was, now) or (name == "page" and len(after) > 1):
            continue
        if static and _is_rendition(name, now):
            continue
        signs_or_scales = _OPAQUE.fullmatch(now) or _RENDITION.fullmatch(name)
        if redirects and signs_or_scales and not now.startswith("http"):
            continue  # it is about the address that another parameter gives
        moved.add((name, "" if _OPAQUE.fullmatch(now) else now))
    return moved


def _parameters(query: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for name, value in parse_qsl(query, keep_blank_values=True, encoding="latin-1"):
        if not value and re.search(r"\d", name):  # a value with no name: ?20260302
            name, value = "", name
        found[name.lower()] = found.get(name.lower(), "") + value
    return found


def _is_incidental(name: str, was: str, now: str) -> bool:
    if _PASSING.fullmatch(name) or _LIST_STATE.fullmatch(name):
        return True
    if name in ("sid", "s"):
        return all(re.fullmatch(r"[0-9a-f]{32}|", value) for value in (was, now))
    return bool(_VERSION.fullmatch(name)) and all(_MOMENT.fullmatch(value) for value in (was, now) if value)


def _is_rendition(name: str, value: str) -> bool:
    """Whether a parameter of a picture's file only gives its version or its size."""
    if _VERSION.fullmatch(name) or _RENDITION.fullmatch(name):
        return True
    return value.isdecimal() and not name.endswith(("id", "idx", "no", "seq", "sn", "file"))


def _host(host: str) -> str:
    """Numbered mirrors are one host."""
    first, _, rest = host.removeprefix("www.").partition(".")
    if "." in rest and not first.isdigit() and _MIRROR.match(first):
        first = re.sub(r"[0-9]+", "", first)
    return f"{first}.{rest}".removeprefix("www.")


def _path(path: str) -> str:
    """Without the session that ASP.NET keeps there."""
    return re.sub(r"/\(S\(\w+\)\)", "", path).rstrip("/")


def _picture_path(path: str) -> str:
    return _path(_SCALED.sub("", _FINGERPRINT.sub("", path) if _ASSET.search(path) else path))
