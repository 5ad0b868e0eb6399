"""Each job's name, its running time without pauses, and what its form needs to be filled in again."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("title", sa.Text(), nullable=False, server_default=""))
    op.add_column("jobs", sa.Column("seconds", sa.Double(), nullable=False, server_default="0"))
    op.add_column("jobs", sa.Column("running_since", sa.Double()))
    op.add_column("jobs", sa.Column("fault", sa.JSON()))
    op.add_column("jobs", sa.Column("typed", sa.JSON()))
    op.execute("UPDATE jobs SET seconds = finished_at - started_at WHERE finished_at > started_at")
    op.execute("UPDATE jobs SET running_since = started_at WHERE state = 'running'")

    sql = op.get_bind()
    jobs = sa.table("jobs", sa.column("id"), sa.column("title"), sa.column("sources", sa.JSON), sa.column("created_at"))
    titles: dict[str, str] = {}
    for job_id, sources in sql.execute(sa.select(jobs.c.id, jobs.c.sources).order_by(jobs.c.created_at)).all():
        names: list[str] = []
        for source in sources.values():
            names += [titles.get(source["job"], "")] if source["job"] else source["nct_ids"]
            names += [name for name, _ in source["files"] if name != "documents.jsonl"]
        names = [name for name in dict.fromkeys(names) if name]
        title = "".join(name[:80] for name in names[:1]) + (f" and {len(names) - 1:,} more" if names[1:] else "")
        titles[job_id] = "".join(filter(str.isprintable, title))
        sql.execute(jobs.update().where(jobs.c.id == job_id).values(title=titles[job_id]))
