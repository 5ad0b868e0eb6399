"""The names that people give to trials, columns and keys."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from itertools import islice

from eligo.formats.options import ReadOptions

Columns = Mapping[str, Sequence[str]]
"""For each field, the names that its column may have, the most telling first."""

NCT_ID = re.compile(r"NCT[0-9]{8}", re.IGNORECASE)
_NCT_LINK = re.compile(rf"(?:https?://\S{{1,80}}?)?{NCT_ID.pattern}(?:[?#/]\S*)?", re.IGNORECASE)
_OTHER_REGISTRY_ID = re.compile(
    r"\b(?:(?:EUCTR|CTIS)?[0-9]{4}-[0-9]{6}-[0-9]{2}(?:-[0-9A-Z]{2})?|CTRI/[0-9/]{8,20}"
    r"|(?:ISRCTN|ACTRN|DRKS|ChiCTR|IRCT|PACTR|TCTR|KCT|(?:JPRN-)?(?:UMIN|jRCT))[-A-Zs]{0,5}[0-9][0-9N]{5,24})\b"
)
_LIKE_AN_ID = re.compile(
    r"nct(?:id|n[ou]|$)|^nct|eudract|isrctn|(?:trial|study|protocol|regist[a-z]+)(?:id|number|no|code)"
)
OTHER_IDS = (
    "lists trials' ids, not criteria. Only NCT ids are fetched: download the others from ICTRP or their registry."
)

# AACT has both `id`, a row number, and `nct_id`.
TRIAL_ID = ("nct id", "nct number", "nct no", "nct", "trial id", "study id", "protocol id", "main id", "eudract number")
OTHER_ID = ("id", "document id", "doc id", "document", "identifier", "trial number", "trial", "protocol", "study")
ONE_CRITERION = ("criterion", "criterion text", "ietest")
CRITERIA = (
    "eligibility criteria",
    "criteria",
    "criteria text",
    "eligibility text",
    "inclusion exclusion criteria",
    "inclusion and exclusion criteria",
    "eligibility",
    "text",
    *ONE_CRITERION,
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
        "is_inclusion": ("is inclusion", "is inclusion criterion", "inclusion flag"),
        "is_exclusion": ("is exclusion", "is exclusion criterion", "exclusion flag"),
        **REGISTRY_COLUMNS,
    }


def is_one_criterion(name: str) -> bool:
    return plain_name(name) in map(plain_name, ONE_CRITERION)


def speaks_of_an_id(name: str) -> bool:
    """Whether a name that is none of the usual ones is like `StudyNCTid`."""
    return bool(_LIKE_AN_ID.search(plain_name(name)))


def lists_ids(text: str) -> bool:
    """Whether a text is only NCT ids, or links to their pages."""
    return bool(NCT_ID.search(text, 0, 200)) and _is_only_a_header(_NCT_LINK.sub("", text))


def lists_other_ids(text: str) -> bool:
    """Whether a text is only trials' ids, some of them from another registry."""
    if not _OTHER_REGISTRY_ID.search(text, 0, 200):
        return False
    return _is_only_a_header(_OTHER_REGISTRY_ID.sub("", _NCT_LINK.sub("", text)))


def _is_only_a_header(rest: str) -> bool:
    """A column that was copied from a sheet brings its name."""
    name = "".join(islice(filter(str.isalnum, rest), 40)).casefold()
    return not name or name.removesuffix("s") in map(plain_name, TRIAL_ID + OTHER_ID)
