"""What the review queue sorts by, the history of reviews, and each trial's cohort."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("criteria", sa.Column("rule", sa.Text(), nullable=False, server_default=""))
    op.add_column("criteria", sa.Column("confidence", sa.Double(), nullable=False, server_default="-1"))
    op.add_column("criteria", sa.Column("accepted", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.create_index("criteria_to_review", "criteria", ["job", "accepted", "confidence", "trial", "criterion"])
    op.create_table(
        "reviews",
        sa.Column("job", sa.Text(), sa.ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("number", sa.Integer(), primary_key=True),
        sa.Column("trial", sa.Integer(), nullable=False),
        sa.Column("start", sa.Integer(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("old", sa.JSON(), nullable=False),
        sa.Column("new", sa.JSON(), nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("made_at", sa.Double(), nullable=False),
        sa.Column("undone_by", sa.Text()),
    )
    op.create_table(
        "trial_cohorts",
        sa.Column("job", sa.Text(), sa.ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("trial", sa.Integer(), primary_key=True),
        sa.Column("cohort", sa.Text(), nullable=False),
        sa.Column("vocabulary", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
    )
