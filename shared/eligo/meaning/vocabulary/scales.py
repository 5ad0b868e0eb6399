"""Ordinal scales."""

from eligo.meaning.phrases import Phrases, word_set

SCALES = Phrases[str](
    {
        "stage": "stage, stages, staged, staging, stadium",
        "grade": "grade, grades, graded, grade (group|groups)",
        "class": "class, classes, classification, category, categories",
        "performance status": "performance [status|score|scale], ps",
        "ECOG": "ecog, eastern (cooperative|co-operative|collaborative) oncology group, zubrod, swog",
        "NYHA": "nyha, new york heart association",
        "ASA": "asa, american society of (anesthesiologists|anesthesiology|anaesthesiologists)",
        "Child-Pugh": "(child|childs|child's) [-] [turcotte] [-] pugh, child's, ctp",
        "BCLC": "bclc",
        "CCS": "ccs, canadian cardiovascular society",
        "GOLD": "gold",
        "Killip": "killip",
        "Dukes": "dukes, dukes', duke's",
        "Binet": "binet",
        "Fitzpatrick": "fitzpatrick [skin] (type|types|phototype|phototypes), phototype, phototypes",
    }
)
# A scale's name says more than one of these.
GENERIC_SCALES = frozenset({"stage", "grade", "class", "performance status"})
LETTERED_SCALES = word_set("Child-Pugh BCLC Dukes Binet GOLD stage class grade")
# A letter before the number of a stage names its scale: "stage F2-F3".
PREFIXES = {"f": "fibrosis"}
HIGHEST_LEVEL = 10

# These may stand between a scale, a comparison and a level.
SCALE_FILLERS = word_set(
    """score scores status scale of is must be should a an the ( ) [ ] : - / , functional physical level clinical
    pathologic pathological nci ctcae ctc who figo ajcc tnm toxicity rating to between from"""
)
ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4, "v": 5, "vi": 6, "ⅰ": 1, "ⅱ": 2, "ⅲ": 3, "ⅳ": 4, "ⅴ": 5}
NUMERALS = ("0", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X")
