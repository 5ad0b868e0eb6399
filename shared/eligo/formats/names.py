"""The names that people give to trials, columns and keys."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from eligo.formats.options import ReadOptions

Columns = Mapping[str, Sequence[str]]
"""For each field, the names that its column may have, the most telling first."""

NCT_ID = re.compile(r"NCT[0-9]{8}", re.IGNORECASE)
_NCT_LINK = re.compile(rf"(?:https?://\S{{1,80}}?)?{NCT_ID.pattern}(?:[?#/]\S*)?", re.IGNORECASE)

# AACT has both `id`, a row number, and `nct_id`.
TRIAL_ID = ("nct id", "nct number", "nct no", "nct", "trial id", "study id", "protocol id", "main id", "eudract number")
OTHER_ID = ("id", "document id", "doc id", "document", "identifier", "trial number", "trial", "protocol", "study")
CRITERIA = (
    "eligibility criteria",
    "criteria",
    "criteria text",
    "eligibility text",
    "inclusion exclusion criteria",
    "inclusion and exclusion criteria",
    "eligibility",
    "text",
    "criterion",
    "criterion text",
    "ietest",
)
# CDISC's table of criteria calls the text IETEST and the section IECAT.
SECTION = (
    *("section", "iecat", "inclusion exclusion", "inclusion or exclusion", "incl excl"),
    *(f"{first} {second}" for first in ("eligibility", "criterion", "criteria") for second in ("type", "section")),
)
REGISTRY_COLUMNS: Columns = {
    "minimum_age": ("minimum age", "min age", "inclusion agemin"),
    "maximum_age": ("maximum age", "max age", "inclusion agemax"),
    "sex": ("sex", "gender", "inclusion gender"),
    "healthy_volunteers": ("healthy volunteers", "accepts healthy volunteers"),
}


def plain_name(name: str) -> str:
    """`#NCT_Id `, `nct id` and `nctId` are one name."""
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name[:200]).casefold()))
    return letters or name.strip()


def find_columns(names: Sequence[str], columns: Columns) -> dict[str, int]:
    """The position among `names` of each field that is there."""
    positions = {plain_name(name): index for index, name in reversed(list(enumerate(names)))}
    found = {
        field: next((positions[name] for name in map(plain_name, aliases) if name in positions), None)
        for field, aliases in columns.items()
    }
    return {field: index for field, index in found.items() if index is not None}


def trial_columns(options: ReadOptions) -> Columns:
    return {
        "id": (options.id_column,) if options.id_column else TRIAL_ID + OTHER_ID,
        "text": (options.text_column,) if options.text_column else CRITERIA,
        "inclusion": ("inclusion criteria", "inclusion", "inclusions"),
        "exclusion": ("exclusion criteria", "exclusion", "exclusions"),
        "section": SECTION,
        # These say the section only where that is what they hold.
        "kind": ("type", "kind", "category", "criterion category", "criteria category"),
        **REGISTRY_COLUMNS,
    }


def lists_ids(text: str) -> bool:
    """Whether a text is only NCT ids, or links to their pages."""
    if not NCT_ID.search(text, 0, 200):
        return False
    return not any(map(str.isalnum, _NCT_LINK.sub("", text)))
