"""The concepts that people chose for good. They are on the vocabulary's card, of which each later job takes a copy."""

from sqlalchemy import select, update

from eligo.core.errors import InputError
from eligo.lexicon.omop.overrides import Accepted
from eligo.store.access import Caller
from eligo.store.database import Database
from eligo.store.tables import resources, storable


def accept_concepts(database: Database, caller: Caller, vocabulary_id: str, choice: Accepted) -> None:
    """It takes the place of an earlier choice for the same words and type."""
    own = select(resources.c.card).where(resources.c.id == vocabulary_id, caller.sees(resources)).with_for_update()
    new = {"text": storable(choice.text), "type": choice.type, "concept_ids": choice.concept_ids, "by": caller.name}
    with database.write() as sql:
        if (card := sql.scalar(own)) is None:
            raise InputError("The vocabulary has been deleted, so it cannot keep a concept for later trials.")
        rows = {(row["text"].casefold(), row["type"]): row for row in [*card.get("accepted", ()), new]}
        sql.execute(update(resources).filter_by(id=vocabulary_id).values(card=card | {"accepted": [*rows.values()]}))
