"""One thing that trials talk about."""

from eligo.core.records import Record

VOCABULARY = "ELIGO"
# The types of thing that a mention of each type of entity may name, the likeliest first.
TYPES = {
    "Condition": ("Condition", "Observation", "Procedure", "Measurement"),
    "Drug": ("Drug", "Procedure"),
    "Procedure": ("Procedure", "Drug", "Device", "Measurement", "Observation"),
    "Measurement": ("Measurement", "Condition", "Procedure", "Observation"),
    "Observation": ("Observation", "Condition", "Procedure", "Measurement"),
    "Device": ("Device", "Procedure", "Drug"),
    "Visit": ("Procedure",),
    "Person": ("Observation", "Condition"),
    None: ("Condition", "Measurement", "Drug", "Procedure", "Observation", "Device"),
}


class Thing(Record, frozen=True, kw_only=True):
    """Its `id` is `ELIGO:` and its name if the table has it, else MeSH's or Mondo's. `type` is an entity type.

    `parents` are ids. `standard_names` find it in an OMOP vocabulary, and `codes` are ICD-10-CM's, each with all below.
    `units` are UCUM codes, the usual one first, in which `credible` bounds what a person could have.
    `levels` are a scale's, in rising order. A `passing` state ends, so that an old record of it says little of today.
    """

    id: str
    name: str
    type: str
    parents: tuple[str, ...] = ()
    spellings: tuple[str, ...] = ()
    standard_names: tuple[str, ...] = ()
    codes: tuple[str, ...] = ()
    specimen: str | None = None
    units: tuple[str, ...] = ()
    molar_mass: float | None = None
    charge: float | None = None
    credible: tuple[float, ...] = ()
    levels: tuple[str, ...] = ()
    passing: bool = False

    def __hash__(self) -> int:
        return hash(self.id)
