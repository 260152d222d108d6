"""`/metrics`, for Prometheus. All is read from the store, so it covers crawls on other machines too."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.metrics_core import GaugeMetricFamily, Metric

from webwatch.alerts.backlog import backlog
from webwatch.report.health import Health, last_runs, site_health
from webwatch.schedule.status import nodes
from webwatch.store import queries
from webwatch.streams.health import stream_health
from webwatch.web.visit import Current, Visit

router = APIRouter(tags=["Feeds"])


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def metrics(visit: Current) -> Response:
    """Health, changes, waiting alerts and nodes, in Prometheus's text format."""
    return Response(generate_latest(_Reading(visit)), media_type=CONTENT_TYPE_PLAIN_0_0_4)


@dataclass
class _Reading:
    visit: Visit

    def collect(self) -> Iterator[Metric]:
        store, config, now = self.visit.store, self.visit.config, self.visit.now
        sites, waiting = site_health(store, config, now), backlog(store)
        healths = Counter(site.health for site in sites)
        finished = [run for run in last_runs(store, 20) if run.finished][:1]
        yield _gauge(
            "sites", "Sites in each state of health.", "health", {str(it): healths[it] for it in Health}
        )
        yield _gauge(
            "site_failures", "Failed checks in a row.", "site", {it.site: it.failures for it in sites}
        )
        yield _gauge(
            "site_last_success_timestamp_seconds",
            "When the site was last read, or 0.",
            "site",
            {it.site: it.last_success or 0 for it in sites},
        )
        counts = {kind: queries.count_changes(store, kind=kind) for kind in queries.NEWS}
        yield _gauge("changes", "Changes in the store.", "kind", counts)
        alerts = {name: waiting[name].waiting if name in waiting else 0 for name in config.alerts}
        yield _gauge("alerts_waiting", "Alerts that are not sent yet.", "rule", alerts)
        yield _gauge(
            "node_up", "Whether it takes crawls.", "node", {it.name: it.up for it in nodes(store, now)}
        )
        streams = {it.stream: it.health == "ok" for it in stream_health(store, config, now)}
        yield _gauge("stream_up", "Whether it is connected.", "stream", streams)
        yield GaugeMetricFamily(
            "webwatch_config_ok",
            "Whether the file's last edit is in use.",
            not self.visit.desk.service.config_error,
        )
        for run in finished:
            yield GaugeMetricFamily("webwatch_last_crawl_timestamp_seconds", "When it ended.", run.finished)
            yield GaugeMetricFamily(
                "webwatch_last_crawl_duration_seconds", "Its length.", run.finished - run.started
            )


def _gauge(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"webwatch_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
