"""The models, lexicons and schemes that jobs have made, for any worker to use."""

from dataclasses import dataclass, fields

from sqlalchemy import Connection, delete, insert, select

from eligo.core.errors import ConflictError, NotFoundError
from eligo.jobs.contract import Resource, Shelf
from eligo.store import artifacts
from eligo.store.access import Caller
from eligo.store.copies import drop_deleted_copies, drop_shared_copy
from eligo.store.database import Database
from eligo.store.paging import Page, Paging, newest_first
from eligo.store.sweeping import sweep_files
from eligo.store.tables import Now, resources


@dataclass(frozen=True, slots=True, kw_only=True)
class OwnedResource(Resource):
    owner: str
    created_at: float


_ALL = select(*(resources.c[field.name] for field in fields(OwnedResource)))


def add_resource(sql: Connection, owner: str, resource: Resource) -> None:
    row = {field.name: getattr(resource, field.name) for field in fields(Resource)}
    sql.execute(insert(resources).values(**row, owner=owner, created_at=Now()))
    artifacts.hold(sql, resource.artifact, resource.id)


def find_resource(sql: Connection, caller: Caller, shelf: Shelf, id_or_name: str) -> OwnedResource:
    """The one with that id, else the caller's newest of that name, else the newest if only one owner has the name."""
    seen = _ALL.where(resources.c.shelf == shelf, caller.sees(resources)).with_for_update(read=True)
    named = seen.where(resources.c.name == id_or_name).order_by(resources.c.created_at.desc())
    for query in (seen.where(resources.c.id == id_or_name), named.where(resources.c.owner == caller.name).limit(1)):
        if row := sql.execute(query).mappings().first():
            return OwnedResource(**row)
    newest: dict[str, OwnedResource] = {}
    for row in sql.execute(named).mappings().all():
        newest.setdefault(row["owner"], OwnedResource(**row))
    if len(newest) > 1:
        choices = ", ".join(f"{resource.id} ({owner})" for owner, resource in newest.items())
        raise ConflictError(f"Several owners have a {shelf} named {id_or_name!r}. Give its id: {choices}.")
    if not newest:
        raise NotFoundError(f"There is no {shelf} {id_or_name!r}.")
    return newest.popitem()[1]


def get_resource(database: Database, caller: Caller, shelf: Shelf, id_or_name: str) -> OwnedResource:
    with database.read() as sql:
        return find_resource(sql, caller, shelf, id_or_name)


def list_resources(database: Database, caller: Caller, shelf: Shelf, paging: Paging) -> Page[OwnedResource]:
    with database.read() as sql:
        query = _ALL.where(resources.c.shelf == shelf, caller.sees(resources))
        return newest_first(sql, resources, query, paging, OwnedResource)


def delete_resource(database: Database, caller: Caller, shelf: Shelf, id_or_name: str) -> None:
    """Jobs that named the resource keep their own hold on its content."""

    def remove(sql: Connection) -> Resource:
        resource = find_resource(sql, caller, shelf, id_or_name)
        sql.execute(delete(resources).filter_by(id=resource.id))
        artifacts.let_go(sql, resource.id)
        return resource

    resource = database.freeing(remove)
    drop_deleted_copies(database)
    drop_shared_copy(database.settings.cache, resource.artifact)
    sweep_files(database, resource.id)
