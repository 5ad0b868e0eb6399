"""Arms, parts, cohorts and donors: the people whom some of a trial's criteria are for."""

import re
from collections.abc import Iterable

from eligo.core.records import Record
from eligo.core.regexes import regex
from eligo.documents.splitting import cues
from eligo.documents.splitting.words import (
    AGE_GROUPS,
    BOILERPLATE,
    DANGLING,
    EVERYONE,
    GROUPS,
    NUMBERED_PARTS,
    PEOPLE,
    ROLES,
    SORTS_PEOPLE,
    TOPICS,
    VISITS,
)

WORD = regex(r"[^\W_]+(?:[-'][^\W_]+)*")

_ID = r"(?:\#?[0-9]{1,2}[A-Za-z]?|[A-Z][0-9]{0,2}|[IVX]{1,4}[abAB]?|(?i:one|two|three|four))(?![\w-])"
_PART = rf"(?i:{'|'.join(sorted(NUMBERED_PARTS))})"
_NUMBERED = rf"\b{_PART} {_ID}(?:(?:, | ?[&/+-] ?|,? (?i:and|or|to) )(?:{_PART} )?{_ID}){{0,8}}"
_NUMBERED_PART = regex(_NUMBERED)
_WHO = r"(?i: (?:patients|subjects|participants))?"
_PART_ALONE = regex(rf"{_NUMBERED}{_WHO}(?: ?\([^()]*\))?")
_LEADING = regex(
    rf"""(?:[(\[]|(?i:only\ )?(?i:for|in)\ (?i:(?:patients|subjects|participants)\ in\ )?(?i:the\ )?)?
    (?P<name>(?-x:{_NUMBERED})|(?i:donors?|recipients?|controls|healthy\ (?:volunteers|controls|subjects)))
    (?-x:{_WHO}(?i: only)?(?: \([^()]{{1,60}}\))?(?i: only)?)(?P<close>\ ?[:)\]]|,|\ [-–]\ )""",
    re.VERBOSE,
)
_TRAILING = regex(
    rf"\((?=(?i:for |only |[^()]* only\)))(?i:only )?(?i:for |in )?(?P<name>{_NUMBERED}){_WHO}(?i: only)?\)[.;:]?$"
)
_STAGE = r"(?:dose[- ](?:escalation|expansion|finding)|safety (?:run|lead)-in)(?: (?:phase|part|cohorts?|stage))?"
_OTHER_PART = regex(rf"""{_STAGE}|(?:{"|".join(sorted(GROUPS))}|part) (?:[a-h]|["(]\w{{1,2}}[")])""", re.IGNORECASE)
_SUBJECT = regex(
    rf"""(?:(?P<part>{_NUMBERED}) (?:patients|subjects|participants)"""
    r"|(?:The )?(?P<role>(?i:donors?|caregivers?|(?:healthy )?controls|healthy (?:volunteers|subjects)"
    r"|control (?:subjects|participants|patients)))) (?:must|should|will|may)\b"
)
_LABEL = regex(r"(?:(?i:applicable|regarding) )?(?P<label>[^:.;]{3,70}):")
_ASIDE = regex(r" ?\((?:(?:any|all|must|one|n ?=)\b[^()]*of the[^()]*|n ?=[^()]*)\)", re.IGNORECASE)
_BEFORE = regex(
    r"(?:[\s,:.–—-]|(?:only|specific|applicable|applying|unique|addition(?:al)?|key|main|major|other|for|of|to|in|the)\b)*+",
    re.IGNORECASE,
)
_AFTER = regex(r"(?:[ ,:.–—-]|\b(?:only|specific|the|are|is|were|includes?|as follows|will be)\b){1,8}$", re.IGNORECASE)
_DESCRIPTION = (":", ",", " (", " -")
_LONGEST_NAME = 120
_NAMES_PEOPLE = PEOPLE | AGE_GROUPS | GROUPS | (ROLES - {"control", "relative"})
_NAMES_NO_ARM = BOILERPLATE | TOPICS | VISITS


class Arm(Record, frozen=True):
    """No `name` means everyone. An arm that is not `certain` ("for MRI", "Patients") counts only beside another."""

    name: str | None
    certain: bool = True


ALL_ARMS = Arm(None)


def read_arm(qualifier: str) -> Arm | None:
    """The arm named by what a heading says besides its section: "for the control group", "(Part A)"."""
    name = _bare(_ASIDE.sub("", qualifier))
    if name.startswith("(") and name.endswith(")") and name.count("(") == 1:
        name = _bare(name[1:-1])
    words = WORD.findall(name.lower())
    if not words or len(name) > _LONGEST_NAME:
        return None
    if words[:2] == ["general", "population"]:
        return Arm(name, certain=False)
    if words[0] in EVERYONE and not ROLES.intersection(words[1:2]):
        return ALL_ARMS
    part = _NUMBERED_PART.search(name)
    if part and "not" not in words and (name[part.end() :].startswith(_DESCRIPTION) or ROLES.isdisjoint(words)):
        return Arm(part[0])
    if part or (ROLES | GROUPS).intersection(words) or "healthy" in words:
        return Arm(name, certain=not GROUPS.issuperset(words))
    if PEOPLE.issuperset(words):
        return Arm(name, certain=False)
    if "related" in words or all(word in _NAMES_NO_ARM for word in words):
        return None
    return Arm(name, certain=False)


def _bare(name: str) -> str:
    name = name.strip("<>【】") if name.endswith((">", "】")) else name
    before = _BEFORE.match(name)
    name = _AFTER.sub("", name[before.end() if before else 0 :])
    return name if name.count("(") == name.count(")") else name.strip("() ")


def _unbracketed(label: str) -> str:
    return label[1:-1] if label[:1] + label[-1:] in ("()", "[]") and label.count(label[0]) == 1 else label


def read_people(label: str) -> Arm | None:
    """The arm that a label such as "Patients with psoriasis" names, if its trial proves to have arms."""
    name = _bare(label)
    words = WORD.findall(name.partition("(")[0].lower())
    if not 0 < len(words) <= 7 or words[-1] in DANGLING or words[0] in EVERYONE or cues.DEFINES.search(name):
        return None
    if not SORTS_PEOPLE.isdisjoint(words) or cues.NOT_A_NAME.search(name):
        return None
    return Arm(name) if words[0] in _NAMES_PEOPLE or words[-1] in _NAMES_PEOPLE else None


def read_arm_label(label: str) -> Arm | None:
    """The arm of a line that names one and says nothing else: "Cohort 2", "For healthy controls"."""
    name = _bare(_unbracketed(label))
    words = WORD.findall(name.lower())
    if not words or len(words) > 12 or cues.DEFINES.search(name):
        return None
    head = WORD.findall(name.partition("(")[0].lower()) or words
    if head[0] in EVERYONE and all(word in PEOPLE or word in NUMBERED_PARTS or word in EVERYONE for word in head):
        return ALL_ARMS
    if head[0] in EVERYONE and _NUMBERED_PART.search(name):
        return ALL_ARMS
    if _OTHER_PART.fullmatch(name):
        return Arm(name)
    if head[-1] == "criteria" and len(head) == 3 and head[1] in GROUPS and SORTS_PEOPLE.isdisjoint(head):
        return Arm(name.rpartition(" ")[0], certain=False)
    if _NUMBERED_PART.match(name) or PEOPLE.issuperset(head):
        return read_arm(name)
    if len(head) > 6 or {"with", "of", "age", "blood", "risk"}.intersection(head):
        return None
    is_role = head[-1] in ROLES and (
        head[-1] not in ("control", "cases") or len(head) == 1 or head[0] in ("healthy", "index")
    )
    is_described = head[-1] in PEOPLE and bool({"healthy", "control", "normal", "donor"}.intersection(head))
    if is_role or is_described or head[-1] in GROUPS or _NUMBERED_PART.search(name.partition("(")[0]):
        return read_arm(name)
    return None


def names_a_part(label: str) -> bool:
    """Whether the label is a part's name and no more, which no criterion could be: "Part A", "Arm 2 (placebo)"."""
    return bool(_PART_ALONE.fullmatch(_bare(_unbracketed(label))))


def own_arm(text: str) -> str | None:
    """The arm that a criterion names for itself: "Cohort 2: prior surgery", "Age over 65 (Part B only)"."""
    found = _LEADING.match(text)
    if found and found["close"] == "," and not text.lower().startswith(("for ", "in ")):
        found = None
    # "Part A: 18 to 55 years; Part B: 56 or older" is for both.
    if found and not any(other[0] not in found["name"] for other in _NUMBERED_PART.finditer(text, found.end())):
        return found["name"]
    found = _TRAILING.search(text[-_LONGEST_NAME:]) if ")" in text[-2:] else None
    return found["name"] if found else None


def worded_arm(text: str) -> Arm | None:
    """The arm that a criterion names in its own words: "Donors must be adults", "In the exposed group: fever"."""
    if found := _SUBJECT.match(text):
        return Arm(found["part"] or found["role"])
    if not (found := _LABEL.match(text)):
        return None
    name = _bare(found["label"])
    if _OTHER_PART.fullmatch(name) or _PART_ALONE.fullmatch(name):
        return None if _NUMBERED_PART.search(text, found.end()) else Arm(name)
    words = WORD.findall(name.partition("(")[0].lower())
    is_group = 1 < len(words) <= 5 and words[-1] in ("group", "cohort", "arm") and DANGLING.isdisjoint(words)
    is_people = words in (["patients"], ["children"]) or (len(words) == 1 and words[0] in ROLES - {"control"})
    if not (is_group or is_people or (len(words) == 2 and words[0] == "control")) or not read_people(name):
        return None
    return Arm(name, certain=words[0] in ("control", "healthy"))


def settle(arms: Iterable[Arm]) -> dict[Arm, str | None]:
    """One name for each of a trial's arms, however its headings spell it, and none for a lone uncertain one."""
    names: dict[str, str] = {}
    keys = {}
    for arm in arms:
        if arm.name and arm not in keys:
            keys[arm] = " ".join(word.removesuffix("s") for word in WORD.findall(arm.name.casefold()))
            names.setdefault(keys[arm], arm.name)
    return {arm: names[key] if arm.certain or len(names) > 1 else None for arm, key in keys.items()}
