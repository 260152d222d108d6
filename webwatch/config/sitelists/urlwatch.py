"""urlwatch's jobs file: one YAML document for each job."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

import yaml

from webwatch.config.errors import quoted
from webwatch.config.sitelists.entry import Entry, ListError, Note

_SELECTORS = {
    "css": "{}",
    "element-by-id": '[id="{}"]',
    "element-by-class": '[class="{}"]',
    "element-by-tag": "{}",
}
_ALWAYS_DONE = {
    "html2text",
    "pdf2text",
    "beautify",
    "strip",
    "striplines",
    "format-json",
    "pretty-xml",
    "sort",
}


def entries(text: str) -> Iterator[Entry | Note]:
    try:
        documents = list(yaml.safe_load_all(text))
    except yaml.MarkedYAMLError as error:
        line = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise ListError(f"not valid YAML{line}: {error.problem}") from None
    except (yaml.YAMLError, RecursionError, ValueError):
        raise ListError("not valid YAML: it holds a control code, or a value that cannot be read") from None
    jobs = (job for document in documents for job in _listed(document))
    for number, job in enumerate(jobs, 1):
        job = dict(job) if isinstance(job, dict) else {}
        name = _scalar(job.pop("name", ""))
        place = f"job {number}" + (f" ({quoted(name)})" if name else "")
        if not _scalar(job.get("url") or job.get("navigate")):
            yield Note(place, "skipped: it " + ("runs a command" if "command" in job else "has no url"))
        elif job.pop("enabled", True) is False:
            yield Note(place, "skipped: it is disabled")
        else:
            table, left = _site(job)
            yield Entry(place, table | {"name": name})
            if left:
                yield Note(place, "not carried over: " + ", ".join(left))


def _site(job: dict[Any, Any]) -> tuple[dict[str, Any], list[str]]:
    """The site's keys, and the names of the settings that have none."""
    table: dict[str, Any] = {"url": _scalar(job.get("url") or job.get("navigate"))}
    left = []
    for key, value in job.items():
        match key:
            case "navigate":
                table["render"] = True
            case "filter":
                left += [
                    f"the filter {name}"
                    for name, option in _filters(value)
                    if not _apply(table, name, option)
                ]
            case "headers" | "cookies" if isinstance(value, dict):
                table[key] = _scalars(value)
            case "data":
                table["body"] = urlencode(_scalars(value)) if isinstance(value, dict) else _scalar(value)
            case "method" if _scalar(value).upper() == "POST":
                table.setdefault("body", "")
            case "ssl_no_verify" if value:
                table["tls"] = "unverified"
            case "http_proxy" | "https_proxy" if table["url"].startswith(key.replace("_proxy", ":")):
                table["proxy"] = value
            case "encoding" | "timeout":
                table[key] = value
            case "url" | "kind" | "ssl_no_verify" | "http_proxy" | "https_proxy":
                pass
            case _ if (key, _scalar(value).upper()) != ("method", "GET"):
                left.append(str(key))
    return table, left


def _filters(value: Any) -> Iterator[tuple[str, Any]]:
    """Each filter and its options, from a list or from the older `css:#main,html2text`."""
    for step in value.split(",") if isinstance(value, str) else _listed(value):
        if isinstance(step, dict):
            yield from ((str(name), option) for name, option in step.items())
        else:
            name, _, option = _scalar(step).partition(":")
            yield name.strip(), option


def _apply(table: dict[str, Any], name: str, option: Any) -> bool:
    """Turn a filter into keys, and say whether all of it was carried over."""
    if name not in _SELECTORS:
        return name in _ALWAYS_DONE
    options = option if isinstance(option, dict) else {"selector": option}
    selector = _scalar(options.get("selector") or next(iter(options.values()), ""))
    selector = _SELECTORS[name].format(selector)
    table["select"] = f":is({table['select']}) :is({selector})" if "select" in table else selector
    if exclude := _scalar(options.get("exclude")):
        table.setdefault("ignore", []).append(exclude)
    return not options.keys() & {"maxitems", "skip", "namespaces"}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _scalar(value: Any) -> str:
    return "" if value is None or isinstance(value, list | dict) else str(value)


def _scalars(table: dict[Any, Any]) -> dict[str, str]:
    return {str(key): _scalar(value) for key, value in table.items()}
