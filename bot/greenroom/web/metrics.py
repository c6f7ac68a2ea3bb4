"""/metrics for Prometheus. All is read from the ledger, so every process tells the same and a restart loses nothing."""

import threading
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping

from fastapi import APIRouter, Depends, Response
from fastapi.security import HTTPBearer
from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.exposition import CONTENT_TYPE_LATEST
from prometheus_client.registry import Collector

from greenroom.domain.cases.lifecycle import GONE, State
from greenroom.domain.mode import Mode
from greenroom.domain.times.periods import DAY
from greenroom.ledger.books import Books, Ledger
from greenroom.runtime.notices import is_an_alert
from greenroom.web.api import guarded

_STEP_COUNTERS = {
    "count": ("handoffs", "Hand-offs, failed ones included."),
    "failures": ("handoff_failures", "Hand-offs that ended in a bad answer."),
    "seconds": ("handoff_seconds", "Time spent in hand-offs."),
    "cost_usd": ("model_cost_usd", "Spent on models whose price is known."),
}


class LedgerMetrics(Collector):
    def __init__(self, ledger: Ledger, worked_on: Collection[str]) -> None:
        """Other kinds of task wait for a service that is not set up, such as Slack, and are no backlog."""
        self._ledger, self._worked_on = ledger, worked_on
        self._lock = threading.Lock()
        self._counted_up_to = 0
        self._totals: dict[str, dict[str, float]] = {field: {} for field in _STEP_COUNTERS}

    def collect(self) -> Iterable[Metric]:
        with self._lock, self._ledger.read() as books:
            return [*_gauges(books, self._worked_on), *self._counters(books)]

    def _counters(self, books: Books) -> Iterator[Metric]:
        """Hand-offs are the largest table, so each scrape adds only the new ones."""
        for total in books.history.step_totals(self._counted_up_to):
            self._counted_up_to = max(self._counted_up_to, total.last_id)
            for field, by_step in self._totals.items():
                by_step[total.step] = by_step.get(total.step, 0) + getattr(total, field)
        for field, (name, meaning) in _STEP_COUNTERS.items():
            counter = CounterMetricFamily(f"greenroom_{name}", meaning, labels=["step"])
            for step, value in self._totals[field].items():
                counter.add_metric([step], value)
            yield counter


def metrics_router(ledger: Ledger, token: str, worked_on: Collection[str]) -> APIRouter:
    router = APIRouter(route_class=guarded(token), dependencies=[Depends(HTTPBearer(auto_error=False))])
    collector = LedgerMetrics(ledger, worked_on)

    @router.get("/metrics")
    def metrics() -> Response:
        """In Prometheus's text format."""
        return Response(generate_latest(collector), media_type=CONTENT_TYPE_LATEST)

    return router


def _gauges(books: Books, worked_on: Collection[str]) -> Iterator[Metric]:
    watch, history = books.alerts, books.history
    counts, mode = books.cases.count_by_state(), books.controls.mode
    states = {str(state): counts.get(state, 0) for state in State if state not in GONE}
    yield _gauge("cases", "Cases in each state.", "state", states)
    due = watch.due_tasks()
    yield _gauge(
        "tasks_due",
        "Work that is due or running.",
        "kind",
        {str(kind): due.get(kind, 0) for kind in worked_on},
    )
    yield _gauge("mode", "1 for the mode in force.", "mode", {str(each): each is mode for each in Mode})
    alerts = {notice.topic: 1 for notice in books.notices.standing() if is_an_alert(notice.topic)}
    yield _gauge("alert", "1 for each alert that stands.", "topic", alerts)
    today = books.now.date()
    checks = {check.name: check.ok for check in watch.checks(today - 2 * DAY, today + DAY)}
    yield _gauge("check_ok", "The latest nightly result for each service.", "service", checks)
    routes = Counter(str(routed.route) for routed in history.routings((books.now - DAY, books.now + DAY)))
    yield _gauge("pitches_last_day", "Pitches routed in the last 24 hours.", "route", routes)
    yield GaugeMetricFamily("greenroom_paused", "1 while no reply may leave.", books.controls.paused)
    if last := history.last_arrival():
        yield GaugeMetricFamily(
            "greenroom_last_mail_timestamp_seconds", "When mail last came.", last.timestamp()
        )


def _gauge(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    gauge = GaugeMetricFamily(f"greenroom_{name}", meaning, labels=[label])
    for key, value in values.items():
        gauge.add_metric([key], value)
    return gauge
