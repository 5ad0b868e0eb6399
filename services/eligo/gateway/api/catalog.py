"""`/v1/models`, `/v1/lexicons` and `/v1/schemes`: what train, lexicon and scheme jobs have made."""

from typing import Any

from flask_smorest import Blueprint

from eligo.gateway.api.schemas import PagingSchema, ResourceSchema, page_schema, page_view
from eligo.gateway.backend import caller, database
from eligo.jobs.contract import Shelf
from eligo.jobs.registry import SHELVES
from eligo.store import catalog
from eligo.store.paging import Paging
from eligo.store.views import resource_view

blueprint = Blueprint("catalog", __name__, url_prefix="/v1", description="Models, lexicons and category schemes.")

_PAGE = page_schema(ResourceSchema)


def _add_routes(collection: str, shelf: Shelf) -> None:
    @blueprint.get(f"/{collection}", endpoint=f"list_{collection}")
    @blueprint.doc(summary=f"List {collection}, newest first.")
    @blueprint.arguments(PagingSchema, location="query", as_kwargs=True)
    @blueprint.response(200, _PAGE)
    def list_all(limit: int, offset: int) -> dict[str, Any]:
        paging = Paging(limit, offset)
        return page_view(catalog.list_resources(database(), caller(), shelf, paging), paging, resource_view)

    @blueprint.get(f"/{collection}/<path:id_or_name>", endpoint=f"get_{shelf}")
    @blueprint.doc(summary=f"A {shelf}'s card. A name means your newest of that name.")
    @blueprint.response(200, ResourceSchema)
    def get(id_or_name: str) -> dict[str, Any]:
        return resource_view(catalog.get_resource(database(), caller(), shelf, id_or_name))

    @blueprint.delete(f"/{collection}/<path:id_or_name>", endpoint=f"delete_{shelf}")
    @blueprint.doc(summary=f"Remove a {shelf}. Jobs that were given it are not affected.")
    @blueprint.response(204)
    def delete(id_or_name: str) -> None:
        catalog.delete_resource(database(), caller(), shelf, id_or_name)


for _collection, _shelf in SHELVES.items():
    _add_routes(_collection, _shelf)
