"""Health, readiness and metrics."""

from collections.abc import Iterator
from typing import Any

from flask import Response, abort
from flask_smorest import Blueprint
from marshmallow import Schema, fields
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from eligo.broker.tls import CERTIFICATE_ADVICE
from eligo.gateway.backend import backend, caller, database
from eligo.store import activity

blueprint = Blueprint("service", __name__, description="For probes and monitoring.")


class HealthSchema(Schema):
    status = fields.String(required=True)


class ReadinessSchema(HealthSchema):
    workers = fields.Integer(required=True)


@blueprint.get("/healthz")
@blueprint.response(200, HealthSchema)
def healthz() -> dict[str, str]:
    """The gateway is running."""
    return {"status": "ok"}


@blueprint.get("/readyz")
@blueprint.response(200, ReadinessSchema)
def readyz() -> dict[str, Any]:
    """The database and the broker answer and a worker has loaded its models; else 503."""
    workers = activity.live_workers(database())
    if backend().publisher.length("interactive") is None:
        cause = CERTIFICATE_ADVICE if backend().publisher.untrusted else "The broker cannot be reached."
        abort(503, f"{cause} Jobs are accepted, and run when it is back.")
    if not workers:
        abort(503, "No worker is ready. Jobs are accepted, and run when one is.")
    return {"status": "ok", "workers": len(workers)}


class _Ledger(Collector):
    def collect(self) -> Iterator[Metric]:
        workers = activity.live_workers(database())
        loads = activity.queue_loads(database(), workers, caller())
        for name, field, meaning in _QUEUE_GAUGES:
            gauge = GaugeMetricFamily(name, meaning, labels=["queue"])
            for load in loads:
                gauge.add_metric([load.name], getattr(load, field))
            yield gauge
        jobs = GaugeMetricFamily("eligo_jobs", "Jobs in the ledger.", labels=["kind", "state"])
        for labels, count in activity.job_counts(database(), caller()).items():
            jobs.add_metric(labels, count)
        yield jobs
        yield GaugeMetricFamily("eligo_worker_slots", "Processes that run steps.", sum(w.slots for w in workers))


_QUEUE_GAUGES = (
    ("eligo_queue_backlog", "waiting", "Steps waiting in the ledger, not only the window that is in the broker."),
    ("eligo_queue_running", "running", "Steps being run."),
    ("eligo_queue_workers", "workers", "Live workers that serve the queue."),
)


@blueprint.get("/metrics")
@blueprint.doc(responses={"200": {"description": "Prometheus text.", "content": {"text/plain": {}}}})
def metrics() -> Response:
    """Backlog, running steps and workers for each queue, and jobs by state. A key counts the jobs that it sees."""
    registry = CollectorRegistry()
    registry.register(_Ledger())
    return Response(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)
