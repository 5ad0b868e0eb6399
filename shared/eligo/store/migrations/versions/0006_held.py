"""The lead-ins that the review queue holds back until their doubtful items have been seen."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("criteria", sa.Column("held", sa.Boolean(), nullable=False, server_default=sa.false()))
