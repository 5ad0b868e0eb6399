"""What a heading says: its kind, the section it opens and the arm it is for."""

from enum import Enum, auto
from functools import lru_cache
from typing import Literal

from eligo.core.records import Record
from eligo.documents.criterion import Section
from eligo.documents.splitting import cues
from eligo.documents.splitting.arms import WORD, Arm, names_a_part, read_arm, read_arm_label
from eligo.documents.splitting.words import (
    BOILERPLATE,
    CANCER_SUBHEADINGS,
    HEADING_QUALIFIERS,
    NUMBERED_PARTS,
    PEOPLE,
    ROLES,
    TOPICS,
)

LONGEST_HEADING = 300

_DECORATION = " :：;.+*#_=-–—"
_PLAIN_PREFIX = HEADING_QUALIFIERS | PEOPLE | ROLES | NUMBERED_PARTS | {"and", "or", "for"}
_TOPIC_WORDS = TOPICS | {"and", "or", "of", "to", "criteria", "participant", "patient", "subject", "study"}


class Kind(Enum):
    SECTION = auto()  # "Key exclusion criteria", "PATIENT CHARACTERISTICS"
    ARM = auto()  # "Cohort 2"
    STATEMENT = auto()  # "Patients with any of the following are excluded"
    TOPIC = auto()  # "Hepatic", "Prior Medication"
    STATUS = auto()  # "Allowed", "Excluded within 30 days"
    NOTE = auto()  # "NOTE", "AS PER AMENDMENT 5/5/97"


class Heading(Record, frozen=True):
    """`section` is None for a heading that says nothing of it."""

    label: str
    kind: Kind
    section: Section | None = None
    arm: Arm | None = None


def allows(heading: str) -> bool:
    """Whether a heading leaves its items open to the candidate, neither required nor forbidden: "Allowed"."""
    return bool(cues.ALLOWED.match(heading))


def label_of(text: str) -> str:
    return text.strip(_DECORATION)


def has_colon(text: str) -> bool:
    return text.rstrip(" *_-+.").endswith((":", "："))


def may_name_section(text: str) -> bool:
    return bool(cues.SECTION_HINT.search(text.lower()))


def starts_section(text: str, start: int, end: int) -> Literal["alone", "with text"] | None:
    """Whether a line opens with a section's name, and whether that is all there is on it."""
    found = cues.SECTION_AT_LINE_START.match(text, start, end) or cues.INFORMAL_SECTION.match(text, start, end)
    if not found:
        return None
    return "alone" if found.end() == end else "with text"


def read_section(text: str, *, in_item: bool = False) -> Heading | None:
    """The heading, if `text` names a section and states no criterion.

    In a list item the words before the name must be plain ones, since "Age over 18 Exclusion Criteria:" is both.
    """
    return _read_section(text, in_item) if len(text) <= LONGEST_HEADING else None


@lru_cache(maxsize=1024)
def _read_section(text: str, in_item: bool) -> Heading | None:
    label = label_of(text)
    if found := cues.CANCER_SECTION.fullmatch(label):
        return Heading(label, Kind.SECTION, "inclusion", Arm(found["arm"]) if found["arm"] else None)
    if not in_item and cues.POLICY.match(label) and (has_colon(text) or text.isupper()):
        return Heading(label, Kind.SECTION, "unknown")
    found = cues.SECTION_NAME.search(label)
    if not found:
        return None
    before, after = label[: found.start()], label[found.end() :]
    announced = has_colon(text) or text.isupper()
    if not _can_precede(before, in_item=in_item and not text.isupper()) or not _can_follow(
        after, colon=has_colon(text)
    ):
        return None
    if not (found["criteria"] or found["criteria_first"]) and not _needs_no_criteria(before, after, announced):
        return None
    if not announced and (before or after) and (text.endswith((".", ";")) or (in_item and label[0].islower())):
        return None
    section = next(section for group, section in cues.SECTION_OF_GROUP.items() if found[group])
    if section == "exclusion" and cues.STATES_CRITERION.search(before) and not before.lower().startswith("for "):
        return None
    qualifier = cues.AFTER_QUALIFIER.split(after, maxsplit=1)[0]
    return Heading(label, Kind.SECTION, section, read_arm(qualifier) or read_arm(before))


def read_informal_section(text: str, *, is_named_elsewhere: bool) -> tuple[int, Heading] | None:
    """The heading at the start of `text` and its end, if it is shortened or misspelt: "Excl:", "Exclusive criteria".

    In a trial that says "inclusion" elsewhere, "Include:" goes on from the criterion before it.
    """
    found = cues.INFORMAL_SECTION.match(text)
    if not found or (is_named_elsewhere and not found["criteria"] and found["verb"]):
        return None
    section: Section = "exclusion" if found["exclusion"] else "inclusion"
    return found.end(), Heading(label_of(found[0]), Kind.SECTION, section)


def _can_precede(before: str, *, in_item: bool) -> bool:
    words = WORD.findall(before.lower())
    if len(words) > 12 or cues.NOT_BEFORE_SECTION.search(before):
        return False
    return not in_item or words[:1] == ["for"] or all(word in _PLAIN_PREFIX or len(word) <= 2 for word in words)


def _can_follow(after: str, *, colon: bool) -> bool:
    if ":" in after or cues.NEW_SENTENCE.search(after) or (after[:1] == " " and cues.SECTION_IN_TEXT.search(after)):
        return False
    if colon:
        is_qualifier = after.count(" ") <= 6 or cues.QUALIFIER_START.match(after)
        return bool(is_qualifier) and (not cues.SOME_OF.search(after) or "any" in after.lower())
    return len(after) <= 100 and not cues.NOT_AFTER_SECTION.search(after) and _names_only_an_arm(after)


def _names_only_an_arm(after: str) -> bool:
    """ "Exclusion criteria for donors" and "Exclusion criteria Part B" do; "Exclusion criteria Pregnancy" does not."""
    if not after or after.lower().startswith(("(", " (", " for ", " of ", " in ", " related ", " specific ")):
        return True
    arm = read_arm_label(after)
    return bool(arm or read_subheading(after) or BOILERPLATE.issuperset(WORD.findall(after.lower())))


def _needs_no_criteria(before: str, after: str, announced: bool) -> bool:
    """Without the word "criteria", "inclusion" is as often the day of enrolment: "Fever at inclusion:"."""
    words = WORD.findall(before.lower())
    if not announced:
        return (not after and HEADING_QUALIFIERS.issuperset(words)) or names_a_part(f"{before}{after}".strip())
    is_plain = len(words) <= 3 and not cues.PREPOSITION.search(before)
    is_qualified = bool(cues.QUALIFIER_START.match(after)) and not after.lower().startswith((" in", " of"))
    return is_plain and (not after or is_qualified)


def stated_section(text: str) -> Section | None:
    """The section that a sentence gives to the list it introduces. Two negatives give none."""
    if cues.TURNS_ROUND.search(text):
        return None
    excludes = len(cues.EXCLUDES.findall(text))
    rest = cues.EXCLUDES.sub(" ", text)
    if cues.FORBIDS.search(rest):
        # "Must not meet any exclusion criterion" says the same thing twice; "excluded if they cannot have" does not.
        return None if cues.SHUTS_OUT.search(text) else "exclusion"
    if cues.NEGATION.search(rest):
        return None
    if excludes:
        return "exclusion"
    return "inclusion" if cues.INCLUDES.search(text) else None


def read_status(text: str) -> Heading | None:
    label = label_of(text)
    if len(label) > LONGEST_HEADING:
        return None
    if allows(label):
        return None if cues.CONDITION.search(label) else Heading(label, Kind.STATUS)
    if (found := cues.STATUS.match(label)) and not cues.CONDITION.search(label):
        return Heading(label, Kind.STATUS, "exclusion" if found["excluded"] else "inclusion")
    return None


def read_statement(text: str) -> Heading | None:
    """The heading, if `text` only says that the criteria below admit or exclude."""
    if len(text) > LONGEST_HEADING:
        return None
    label = label_of(text)
    section = stated_section(label)
    plain = label
    if some := cues.SOME_OF.search(label):
        # Any one criterion is enough to exclude. For inclusion, "one of" is logic that needs a parent.
        if section != "exclusion" or some["many"]:
            return None
        plain = cues.SOME_OF.sub("", label)
    if section is None and (cues.NEGATION.search(label) or cues.TURNS_ROUND.search(label)):
        return None
    words = WORD.findall(plain.lower().replace("’", "'"))
    if len(words) < 2 and words != ["criteria"]:
        return None
    content = [word for word in words if word not in BOILERPLATE]
    if not content:
        return Heading(label, Kind.STATEMENT, section)
    if section and ROLES.issuperset(content) and words[0] in ROLES:
        return Heading(label, Kind.STATEMENT, section, read_arm_label(label.split()[0]))
    if section and cues.FOLLOWING_CRITERIA.search(label):
        return Heading(label, Kind.STATEMENT, section)
    return None


def read_subheading(text: str) -> Heading | None:
    """A topic, a note or an arm."""
    if len(text) > LONGEST_HEADING:
        return None
    label = label_of(text)
    if cues.NOTE.fullmatch(label):
        return Heading(label, Kind.NOTE)
    lower = label.lower()
    words = WORD.findall(lower)
    is_topic = 0 < len(words) <= 7 and _TOPIC_WORDS.issuperset(words) and not TOPICS.isdisjoint(words)
    if is_topic or lower in CANCER_SUBHEADINGS or lower == "informed consent":
        return Heading(label, Kind.TOPIC)
    if arm := read_arm_label(label):
        return Heading(label, Kind.ARM, arm=arm)
    return None
