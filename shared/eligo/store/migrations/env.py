"""Alembic runs this with the connection that `Database.migrate` hands it."""

from alembic import context

from eligo.store.tables import is_described, metadata

given = context.config.attributes
context.configure(
    connection=given["connection"],
    version_table_schema=given.get("schema"),
    target_metadata=metadata,
    include_name=is_described,
    render_as_batch=True,
)
with context.begin_transaction():
    context.run_migrations()
