"""`/metrics`, for Prometheus. All is read from the store, so it covers crawls on other machines too."""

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
        sites = site_health(store, config, now)
        healths = {str(health): sum(site.health == health for site in sites) for health in Health}
        failures = {site.site: site.failures for site in sites}
        successes = {site.site: site.last_success or 0 for site in sites}
        changes = {kind: queries.count_changes(store, kind=kind) for kind in queries.NEWS}
        waiting = backlog(store, config.alerts)
        alerts = {name: waiting[name].waiting for name in config.alerts}
        up = {node.name: node.up for node in nodes(store, now)}
        streams = {stream.stream: stream.health == "ok" for stream in stream_health(store, config, now)}

        yield _gauge("sites", "Sites in each state of health.", "health", healths)
        yield _gauge("site_failures", "Failed checks in a row.", "site", failures)
        yield _gauge("site_last_success_timestamp_seconds", "When it was last read, or 0.", "site", successes)
        yield _gauge("changes", "Changes in the store.", "kind", changes)
        yield _gauge("alerts_waiting", "Alerts that are not sent yet.", "rule", alerts)
        yield _gauge("node_up", "Whether it takes crawls.", "node", up)
        yield _gauge("stream_up", "Whether it is connected.", "stream", streams)
        is_used = not self.visit.desk.service.config_error
        yield GaugeMetricFamily("webwatch_config_ok", "Whether the file's last edit is in use.", is_used)
        if run := next((run for run in last_runs(store, 20) if run.finished), None):
            length = run.finished - run.started
            yield GaugeMetricFamily("webwatch_last_crawl_timestamp_seconds", "When it ended.", run.finished)
            yield GaugeMetricFamily("webwatch_last_crawl_duration_seconds", "Its length.", length)


def _gauge(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"webwatch_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
