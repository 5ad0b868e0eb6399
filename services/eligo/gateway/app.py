"""Putting the gateway together."""

from importlib.metadata import version

from flask import Flask
from flask_smorest import Api

from eligo.gateway import security
from eligo.gateway.api import annotate, catalog, corrections, datasets, jobs, service
from eligo.gateway.api.documents import document_schemas
from eligo.gateway.api.schemas import ErrorSchema
from eligo.gateway.api.waiting import refuse_idle_wait
from eligo.gateway.backend import Backend
from eligo.gateway.errors import handle_error
from eligo.gateway.pages import catalog as catalog_page
from eligo.gateway.pages import (
    clusters,
    corpus,
    disagreements,
    docs,
    downloads,
    evaluation,
    new_job,
    schemes,
    sign_in,
    status,
    trial,
)
from eligo.gateway.pages import jobs as job_pages
from eligo.gateway.pages.browsing import add_template_words
from eligo.gateway.pages.comparing import categories, comparison, concepts, thresholds
from eligo.gateway.pages.review import editor, queue
from eligo.gateway.traffic import stream_in_turns

PAGES = (status, new_job, job_pages, downloads, corpus, trial, editor, queue, catalog_page, docs, sign_in)
LEARNING_PAGES = (clusters, schemes, evaluation, disagreements)
COUNTING_PAGES = (thresholds, categories, concepts, comparison)
API = (annotate, jobs, corrections, datasets, catalog, service)


class _Api(Api):  # type: ignore[misc]
    ERROR_SCHEMA = ErrorSchema

    def _register_error_handlers(self) -> None:
        self._app.register_error_handler(Exception, handle_error)


def create_app(backend: Backend) -> Flask:
    app = Flask(__name__)
    app.extensions["eligo"] = backend
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.url_map.merge_slashes = False
    app.config.update(
        API_TITLE="Eligo",
        API_VERSION=version("eligo"),
        OPENAPI_VERSION="3.0.3",
        OPENAPI_URL_PREFIX="/",
        API_SPEC_OPTIONS={"security": [{}, {"key": []}]},
        MAX_CONTENT_LENGTH=backend.database.settings.limits.body_bytes,
        MAX_FORM_PARTS=20_000,
        MAX_FORM_MEMORY_SIZE=backend.database.settings.limits.body_bytes,
    )
    add_template_words(app)
    app.before_request(security.admit)
    app.before_request(refuse_idle_wait)
    app.after_request(security.add_headers)
    app.after_request(stream_in_turns)
    api = _Api(app)
    api.spec.components.security_scheme("key", {"type": "http", "scheme": "bearer"})
    for name, schema in document_schemas().items():
        api.spec.components.schema(name, schema)
    for routes in API:
        api.register_blueprint(routes.blueprint)
    for page in (*PAGES, *LEARNING_PAGES, *COUNTING_PAGES):
        app.register_blueprint(page.blueprint)
    return app
