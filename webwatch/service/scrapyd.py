"""Crawls on a Scrapyd node, through its JSON API."""

import json
from base64 import b64encode
from collections.abc import Sequence
from http import HTTPStatus
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import unquote, urlencode, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

from webwatch.config.errors import ConfigError
from webwatch.config.schema import ALL_SITES, Cluster
from webwatch.config.secrets import expand
from webwatch.service.launcher import LaunchError, Progress
from webwatch.store import bodies
from webwatch.store.protocol import Store

TIMEOUT = 3.0
START_TIMEOUT = 20.0
"""After a deploy, Scrapyd lists the project's spiders before it answers."""


class Scrapyd:
    def __init__(self, store: Store, cluster: Cluster, address: str) -> None:
        self.name = _without_credentials(address)
        self._store = store
        self._cluster = cluster
        self._address = address
        self._opener = build_opener(ProxyHandler({}))

    def probe(self) -> None:
        if self._cluster.project not in self._call("listprojects").get("projects", ()):
            raise LaunchError(
                f"the project {self._cluster.project} is not deployed there; run scrapyd-deploy"
            )

    def start(self, run: str, sites: Sequence[str], config_text: str) -> None:
        body = bodies.pack_text(config_text)
        bodies.keep(self._store, [body])
        self._call("schedule", spider=ALL_SITES, jobid=run, run=run, site=",".join(sites), config=body.id)

    def poll(self, run: str) -> Progress:
        match self._call("status", job=run).get("currstate"):
            case "pending" | "running":
                return Progress("running")
            case "finished":
                log = f"{self.name}/logs/{self._cluster.project}/{ALL_SITES}/{run}.log"
                return Progress("ended", f"check that the node has this store's MONGO_URI, and see {log}")
        return Progress("unknown")

    def kill(self, run: str) -> None:
        self._call("cancel", job=run, signal="KILL")

    def abandon(self, run: str) -> None:
        """It goes on, and the next service takes over its lease."""

    def _call(self, action: str, **fields: str) -> dict[str, Any]:
        query = urlencode({"project": self._cluster.project} | fields)
        post = action in ("schedule", "cancel")
        timeout = START_TIMEOUT if action == "schedule" else TIMEOUT
        try:
            address = expand(self._address)
            url = f"{_without_credentials(address)}/{action}.json"
            request = Request(url, query.encode()) if post else Request(f"{url}?{query}")
            if credentials := self._credentials(address):
                request.add_unredirected_header("Authorization", f"Basic {credentials}")
            with self._opener.open(request, timeout=timeout) as response:
                answer = dict(json.load(response))
        except HTTPError as error:
            error.close()
            refused = error.code == HTTPStatus.UNAUTHORIZED
            remedy = "username and password under [cluster]" if refused else "that it is Scrapyd 1.5 or later"
            raise LaunchError(f"it answered {error.code}; check {remedy}") from None
        except (OSError, HTTPException, ConfigError) as error:
            raise LaunchError(f"it cannot be reached: {getattr(error, 'reason', error)}") from None
        except (ValueError, TypeError):
            raise LaunchError("its answer is not Scrapyd's; check its address") from None
        if answer.get("status") != "ok":
            raise LaunchError("it refused: " + str(answer.get("message")).strip().rpartition("\n")[2][:300])
        return answer

    def _credentials(self, address: str) -> str:
        """From the node's own address or, failing that, from `[cluster]`."""
        parts = urlsplit(address)
        user = unquote(parts.username or "") or expand(self._cluster.username)
        password = unquote(parts.password or "") or expand(self._cluster.password)
        return b64encode(f"{user}:{password}".encode()).decode() if user else ""


def _without_credentials(address: str) -> str:
    scheme, mark, rest = address.rpartition("://")
    return scheme + mark + rest.rpartition("@")[2].rstrip("/")
