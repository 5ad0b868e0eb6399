"""Celery's configuration. Celery only carries a step's id to a free worker: the ledger does the remembering."""

from typing import Any

from celery import Celery
from kombu.transport import TRANSPORT_ALIASES

from eligo.broker.tls import verifying
from eligo.core.errors import InputError
from eligo.core.settings import Settings

RUN_STEP = "eligo.run_step"
_REDIS_SCHEMES = ("redis://", "rediss://", "redis+socket://")

TRANSPORT_ALIASES["files"] = "eligo.broker.files:Transport"


def celery_app(settings: Settings, *, slots: int = 1) -> Celery:
    app = Celery("eligo", set_as_current=False)
    app.conf.update(
        accept_content=["json"],
        task_ignore_result=True,
        # A late acknowledgement would start a long step again after Redis's visibility timeout. Leases do its job.
        task_acks_late=False,
        worker_prefetch_multiplier=1,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        # In kB. Annotating stays far below this; a child that has trained is replaced, to give the memory back.
        worker_max_memory_per_child=900_000,
        worker_lost_wait=1,
        worker_pool_start_method="fork",
        # A child loads the lexicon before it answers, and the first to do so builds its index.
        worker_proc_alive_timeout=1800,
        **_broker(settings, slots),
    )
    return app


def _broker(settings: Settings, slots: int) -> dict[str, Any]:
    if not settings.broker_url:
        return {
            "broker_url": "files://",
            "broker_transport_options": {"folder": str(settings.data / "broker"), "slots": slots},
            "worker_enable_remote_control": False,
        }
    if not settings.broker_url.startswith(_REDIS_SCHEMES):
        raise InputError(f"ELIGO_BROKER_URL must begin with {', '.join(_REDIS_SCHEMES)}, or be unset.")
    return {"broker_url": verifying(settings.broker_url), "worker_disable_prefetch": True}
