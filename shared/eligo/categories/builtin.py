"""The 27 categories in six groups of Luo, Yetisgen-Yildiz and Weng (J Biomed Inform 44, 2011, Table 1)."""

from collections.abc import Mapping

from eligo.core.records import Record

# The label of a line that is no criterion, such as a heading. It belongs to no group.
NONE = "none"


class BuiltinCategory(Record, frozen=True):
    id: str
    name: str
    group: str
    # The share of criteria, from 0 to 1, that the paper found.
    paper_share: float


_TABLE_1 = {
    "Health Status": (
        ("disease", "Disease, Symptom and Sign", 29.21),
        ("pregnancy", "Pregnancy-related Activity", 5.17),
        ("neoplasm", "Neoplasm Status", 3.67),
        ("stage", "Disease Stage", 2.20),
        ("allergy", "Allergy", 2.15),
        ("organ", "Organ or Tissue Status", 0.73),
        ("life_expectancy", "Life Expectancy", 0.59),
    ),
    "Treatment or Health Care": (
        ("drug", "Pharmaceutical Substance or Drug", 12.84),
        ("therapy", "Therapy or Surgery", 7.61),
        ("device", "Device", 0.29),
    ),
    "Diagnostic or Lab Test": (
        ("lab", "Diagnostic or Lab Results", 14.63),
        ("receptor", "Receptor Status", 0.22),
    ),
    "Demographics": (
        ("age", "Age", 5.91),
        ("special", "Special Patient Characteristic", 1.18),
        ("literacy", "Literacy", 0.65),
        ("gender", "Gender", 0.41),
        ("address", "Address", 0.35),
        ("ethnicity", "Ethnicity", 0.29),
    ),
    "Ethical Consideration": (
        ("consent", "Consent", 2.76),
        ("other_studies", "Enrollment in Other Studies", 2.38),
        ("capacity", "Capacity", 1.50),
        ("preference", "Patient Preference", 1.38),
        ("compliance", "Compliance with Protocol", 0.50),
    ),
    "Lifestyle Choice": (
        ("addiction", "Addictive Behavior", 2.09),
        ("bedtime", "Bedtime", 0.47),
        ("exercise", "Exercise", 0.44),
        ("diet", "Diet", 0.38),
    ),
}

CATEGORIES: Mapping[str, BuiltinCategory] = {
    category: BuiltinCategory(category, name, group, round(percent / 100, 4))
    for group, members in _TABLE_1.items()
    for category, name, percent in members
}
GROUP_OF: Mapping[str, str] = {category.id: category.group for category in CATEGORIES.values()}
