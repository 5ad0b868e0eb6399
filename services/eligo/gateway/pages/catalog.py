"""The models, lexicons and schemes that jobs have made, with their cards."""

from contextlib import suppress

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from eligo.core.errors import NotFoundError
from eligo.gateway.backend import caller, database
from eligo.jobs.registry import SHELVES
from eligo.store.catalog import delete_resource, list_resources
from eligo.store.paging import Paging

blueprint = Blueprint("page_catalog", __name__, url_prefix="/catalog")


@blueprint.get("")
def show() -> str:
    shelves = {name: list_resources(database(), caller(), shelf, Paging(limit=100)) for name, shelf in SHELVES.items()}
    return render_template("catalog.html", shelves=shelves)


@blueprint.post(f"/<any({', '.join(SHELVES)}):collection>/<resource_id>/delete")
def delete(collection: str, resource_id: str) -> ResponseReturnValue:
    with suppress(NotFoundError):  # A second click finds it gone.
        delete_resource(database(), caller(), SHELVES[collection], resource_id)
    return redirect(url_for(".show"), 303)
