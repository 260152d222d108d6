"""When two addresses of a link or image name the same thing, and which images are no content."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from webwatch import urls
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
    r"googletagmanager|google-analytics|facebook\.com/tr\b|scorecardresearch|captcha|gravatar\.com"
    r"|/(?:pixel|beacon|counter|spacer|blank|1x1)\.(?:gif|png|php|cgi)|statcounter|histats|flagcounter"
)
_BANNER = regex(r"banner|(?<![a-z])(?:bnr|slides?|promos?|ads?|sponsors?)(?![a-z])")
_SLOTS = (("300", "250"), ("336", "280"), ("160", "600"), ("300", "600"), ("120", "600"))
_PICTURE = regex(r"\.(?:jpe?g|png|gif|webp|avif|svg)$")
_RANDOM_ID = regex(r"(?=[a-f-]*\d)(?=[\d-]*[a-f])[0-9a-f-]{12,}")
_BADGE = regex(
    r"(?:^|/)(?:(?:ico|icon|btn|bul|bbs|img|i)[_-]?)?(?:new|hot|notice|pin)(?:[_-]?(?:ico|icon|\d))?\.(?:gif"
    r"|png|svg)"
)
_BADGE_NAME = regex(
    r"(?:new|hot|새 ?글|새 ?게시[물글]|신규|인기글?|공지(?:글|사항)?|notice)(?: ?아이콘| icon)?"
)
_PASSING = regex(
    r"_+|_?(?:cb|ts|dc|nc|rnd|rand(?:om)?|cache\w*|nocache|bust\w*|timestamp|dummy|refresh)"
    r"|\w*(?:nonce|token|csrf|xsrf)\w*"
    r"|sig(?:nature)?|hmac|expires?|policy|key-pair-id|x-(?:amz|goog)-.*|awsaccesskeyid|itok|chash|_nc_\w+"
    r"|o[he]"
    r"|ref|ref_?(?:src|url)|referr?er|(?:wt|pk|mtm|mc|at|ns)[_.]\w+|_g[al]|_hs\w+|spm|trk|cmpid|icid|igshid"
    r"|(?:return|redirect|ret|back)_?(?:url|uri|to)?|\w*sess(?:ion)?_?(?:id|key)?|p_auth"
)
_LIST_STATE = regex(r"\w*(?:page_?(?:no|num|index)|offset)|[cn]page|(?:search|sch|srch)_?\w+")
_RENDITION = regex(r"w|h|q|width|height|quality|size|resize|fit|crop|format|fm|auto|dpr|s|ssl")
_VERSION = regex(r"v|ver|version|rev|t|r|time|hash|build|m|d|")
_MOMENT = regex(r"1\d{9}(?:\d{3})?|20\d{10,15}|0\.\d{6,}")
_OPAQUE = regex(r"(?=.*\d)(?=.*[a-z])[\w+/=-]{24,}", re.IGNORECASE)
_FILE = regex(r"\.(?:pdf|hwpx?|docx?|xlsx?|pptx?|zip|txt|csv|odt)\b|down|file|attach|atch|첨부|다운")
_ASSET = regex(r"/(?:assets?|static|_next|_nuxt|build|dist|themes?|packs|skin)/")
_FINGERPRINT = regex(r"(?<=[/._-])(?:(?=[a-f]*\d)[0-9a-f]{7,}|(?:v|version)\d[\d.]*)(?=[/.])")
_SCALED = regex(
    r"[-_/](?:\d{2,4}x\d{2,4}|w(?:idth)?[_/]?\d{3,4})(?=[-_./])|@\dx|\.(?:jpe?g|png|webp|avif|gif)\b"
)


class Relink(NamedTuple):
    """One link or image in both versions, under two addresses."""

    old: Reference
    new: Reference
    before: str
    after: str


def ornament(reference: Reference) -> str:
    """Why an image is no content."""
    if reference.kind == "link":
        return ""
    address, get = reference.address.lower(), reference.node.attributes.get
    if get("width") in ("0", "1") or get("height") in ("0", "1") or _BEACON.search(address):
        return "a tracking image"
    return "a badge" if _BADGE.search(address) or _BADGE_NAME.fullmatch(reference.name.lower()) else ""


def advertises(reference: Reference) -> bool:
    return bool(_ADVERTISER.search(reference.address)) or "sponsored" in reference.node.attrs.sget("rel")


def is_banner(references: Sequence[Reference]) -> bool:
    """A picture that leads to a page, and is filed or shaped as banners are."""
    if [reference.kind for reference in references] != ["link", "image"]:
        return False
    link, image = references
    width, height = (image.node.attrs.sget(side).removesuffix("px")[:5] for side in ("width", "height"))
    shaped = (
        width.isdecimal()
        and height.isdecimal()
        and (int(width) >= 4 * int(height) or (width, height) in _SLOTS)
    )
    filed = _BANNER.search(image.address.lower())
    return (
        bool(shaped or filed)
        and not _FILE.search(link.address.lower())
        and not _PICTURE.search(link.address.lower())
    )


def relink(old: Reference, new: Reference, old_page: Page, new_page: Page) -> Relink:
    return Relink(old, new, _address(old, old_page), _address(new, new_page))


def _address(reference: Reference, page: Page) -> str:
    return urls.key(url) if (url := page.resolve(reference.address)) else unquote(reference.address)


def reasons(relinks: Sequence[Relink]) -> list[str]:
    """For each, why it is noise. Empty where it may lead to something else."""
    moved = [_moved(relink.before, relink.after, relink.new.kind == "image") for relink in relinks]
    shared = Counter(name for names in moved for name in names or ())
    found = []
    for relink, names in zip(relinks, moved, strict=True):
        is_file = relink.new.kind == "image" or _FILE.search(f"{relink.after} {relink.new.name}".lower())
        if relink.before == relink.after:
            found.append("another spelling of the same address")
        elif names is not None and not names:
            found.append("a token, cache-buster or mirror in an address")
        elif not is_file and _is_same_call(relink):
            found.append("a random id in a script link")
        elif names and not is_file and all(shared[name] >= MIN_SHARED for name in names):
            found.append("a parameter that changed in every link")
        else:
            found.append("")
    return found


def _is_same_call(relink: Relink) -> bool:
    toggles = re.match(
        r"javascript:.*(?:toggle|show|hide|expand|collapse|tab|getElementById|#)", relink.after
    )
    return bool(toggles) and _RANDOM_ID.sub("", relink.before) == _RANDOM_ID.sub("", relink.after)


def same_file(old: str, new: str) -> bool:
    return old == new or _moved(urls.key(old), urls.key(new), image=False) == set()


def _moved(old_key: str, new_key: str, image: bool) -> set[tuple[str, str]] | None:
    """The parameters that differ and are not known to be incidental. None if more than the query differs."""
    if not (old_key.startswith("http://") and new_key.startswith("http://")):
        return None
    try:
        old, new = urlsplit(old_key), urlsplit(new_key)
    except ValueError:
        return None
    if _path(old.path, image) != _path(new.path, image) or old.fragment != new.fragment:
        return None
    if _host(old.netloc) != _host(new.netloc) and not (image and len(new.path) > 8):
        return None
    before, after = _parameters(old.query), _parameters(new.query)
    static = image and bool(_PICTURE.search(new.path.lower()))
    redirects = any(value.startswith("http") and before.get(name) == value for name, value in after.items())
    moved = set()
    for name in before.keys() | after.keys():
        was, now = before.get(name, ""), after.get(name, "")
        signs = (
            redirects
            and not now.startswith("http")
            and (_OPAQUE.fullmatch(now) or _RENDITION.fullmatch(name))
        )
        if was != now and not signs and not _is_incidental(name, was, now, static, len(after) > 1):
            moved.add((name, "" if _OPAQUE.fullmatch(now) else now))
    return moved


def _parameters(query: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for name, value in parse_qsl(query, keep_blank_values=True, encoding="latin-1"):
        name, value = ("", name) if not value and re.search(r"\d", name) else (name.lower(), value)
        found[name] = found.get(name, "") + value
    return found


def _is_incidental(name: str, was: str, now: str, static: bool, accompanied: bool) -> bool:
    if _PASSING.fullmatch(name) or _LIST_STATE.fullmatch(name) or (name == "page" and accompanied):
        return True
    if static and (_VERSION.fullmatch(name) or _RENDITION.fullmatch(name)):
        return True
    if static and now.isdecimal() and not name.endswith(("id", "idx", "no", "seq", "sn")):
        return True
    if name in ("sid", "s"):
        return all(re.fullmatch(r"[0-9a-f]{32}|", value) for value in (was, now))
    return bool(_VERSION.fullmatch(name)) and all(
        not value or _MOMENT.fullmatch(value) for value in (was, now)
    )


def _host(host: str) -> str:
    """Numbered mirrors are one host."""
    first, _, rest = host.removeprefix("www.").partition(".")
    mirror = (
        "." in rest and not first.isdigit() and re.match(r"www|cdn|im|static|media|files?|dl|[a-z]\d", first)
    )
    return f"{re.sub(r'[0-9]+', '', first) if mirror else first}.{rest}".removeprefix("www.")


def _path(path: str, image: bool) -> str:
    if image:
        path = _SCALED.sub("", _FINGERPRINT.sub("", path) if _ASSET.search(path) else path)
    return re.sub(r"/\(S\(\w+\)\)", "", path).rstrip("/")
