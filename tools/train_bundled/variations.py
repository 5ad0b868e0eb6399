"""Examples made from short labelled bars, by saying of the same things that they are required, allowed or barred.

Real criteria seldom differ in their sign alone, so a reader learns it poorly from them. The other frames are sentence
patterns that are too rare in the labelled trials.
"""

import random
import re
from collections.abc import Iterator, Sequence

from eligo.meaning.forms.printing import print_form
from eligo.meaning.forms.types import Has, Not, leaves, places
from eligo.tagger.training.form_examples import FormExample
from tools.train_bundled.forms import Row

_SUBJECT = re.compile(
    r"patient|subject|particip|has\b|have\b|is\b|are\b|wom|men\b|male|female|those|indiv|receiv", re.I
)
_CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")
_PEOPLE = "(Patients|Subjects|Participants|Individuals|Those)"
_FINE = "(is|are|will be|) (allowed|permitted|allowed|acceptable|not exclusionary|not an exclusion|not required)"
_WELCOME = """(are eligible|are also eligible|are allowed|may be included|may participate|can be enrolled|may enroll
|are not excluded|will not be excluded|remain eligible|are permitted)"""
_BARRED = "(are not eligible|are ineligible|are excluded|will be excluded|may not participate|cannot be enrolled)"
_BANNED = "(is|are|will be) (not allowed|not permitted|prohibited)"
_MUST_NOT = "(must not|should not|may not|cannot|do not|does not) have"
_TAKING = "(taking|receiving|on|treated with|using|who take|and on)"
_DEFINED = "(is defined as|will be defined as|is defined by|means|refers to|is considered to be)"
_MEN, _WOMEN = "(for|in) (men|males)", "(for|in) (women|females)"
_LAB = 'has("<lab>", value="<sign> <n>")'
_BY_SEX = f'{_LAB} if male else has("<lab>", value="<sign> <n2>")'
_AT_SITE = " or ".join(f'has("<harm{slot}>", only=["<site>"])' for slot in ("", "2", "3"))
_HAVE = "(|||Must have|Must meet|Patients meeting|Presence of|Subjects with|Participants who have)"
_LIST = "(the following|the following|the following criteria|these|the below|the following conditions)(:|:|)"
_ALL, _ANY = "(all|all|ALL|each|every one) of", "(any|one|at least one|one or more|ANY) of"
BOTH, INCLUSION, EXCLUSION = ("inclusion", "exclusion"), ("inclusion",), ("exclusion",)

# The sections, the text and the form. X and Y are labelled things, other slots take `WORDS`, and (a|b) is a choice.
# A ¶ begins a nested item.
FRAMES = (
    (INCLUSION, f"{_HAVE} {_ALL} {_LIST}¶<X>¶<lab> <sign> <n>¶<Y>", f"<X> and {_LAB} and <Y>"),
    (INCLUSION, f"{_HAVE} {_ALL} {_LIST}¶<lab> <sign> <n>¶<X>¶<Y>", f"{_LAB} and <X> and <Y>"),
    (INCLUSION, f"{_HAVE} (both|both|all) of {_LIST}¶<X>¶<Y>", "<X> and <Y>"),
    (
        EXCLUSION,
        f"(||Presence of|Patients with) {_ALL} {_LIST}¶<X>¶<lab> <sign> <n>¶<Y>",
        f"not (<X> and {_LAB} and <Y>)",
    ),
    (EXCLUSION, f"(||Presence of|Patients with) both of {_LIST}¶<X>¶<Y>", "not (<X> and <Y>)"),
    (INCLUSION, f"{_HAVE} {_ANY} {_LIST}¶<X>¶<lab> <sign> <n>¶<Y>", f"<X> or {_LAB} or <Y>"),
    (INCLUSION, f"{_HAVE} (either|one|any) of {_LIST}¶<X>¶<Y>", "<X> or <Y>"),
    (
        EXCLUSION,
        f"(||Presence of|Patients with) {_ANY} {_LIST}¶<X>¶<lab> <sign> <n>¶<Y>",
        f"not (<X> or {_LAB} or <Y>)",
    ),
    (INCLUSION, "(|Patient is|Must be|Tested|Confirmed) negative for <germ>", 'has("<germ>", only=["negative"])'),
    (INCLUSION, "(||Tested) negative for <germ> antibodies", 'has("<germ> antibodies", only=["negative"])'),
    (INCLUSION, "(||Patients must be|Known) <germ>( |-| )negative", 'has("<germ>", only=["negative"])'),
    (EXCLUSION, "(|Patient is|Tested|Known to be) positive for <germ>", 'not has("<germ>", only=["positive"])'),
    (EXCLUSION, "(||Known) <germ>( |-| )negative", 'not has("<germ>", only=["negative"])'),
    (BOTH, f"(|Note:) <X> {_FINE}", "True"),
    (BOTH, f"{_PEOPLE} with <X> {_WELCOME}", "True"),
    (BOTH, f"{_PEOPLE} (may have|can have|may or may not have) <X>", "True"),
    (BOTH, f"{_PEOPLE} with <X> {_BARRED}", "not <X>"),
    (BOTH, f"<X> {_BANNED}", "not <X>"),
    (BOTH, f"({_PEOPLE[1:-1]}|) {_MUST_NOT} <X>", "not <X>"),
    (BOTH, "No <X> (|||is allowed|is permitted)", "not <X>"),
    (INCLUSION, "(Absence of|Free of|Free from|Without|No evidence of|Patients without) <X>", "not <X>"),
    (INCLUSION, "<X>(: absent|: none|: no| must be absent| ruled out| must be excluded)", "not <X>"),
    (INCLUSION, f"{_PEOPLE} (must have|should have|are required to have|with) <X>", "<X>"),
    (INCLUSION, f"Only {_PEOPLE.lower()} with <X> (are eligible|will be included|may enroll)", "<X>"),
    (INCLUSION, "<X> (without|and no|with no|in the absence of) <Y>", "<X> and not <Y>"),
    (EXCLUSION, "<X> (without|with no|in the absence of) <Y>", "not (<X> and not <Y>)"),
    (INCLUSION, "<X> (with or without|regardless of|irrespective of) <Y>", "<X>"),
    (EXCLUSION, "<X> (with or without|regardless of) <Y>", "not <X>"),
    (INCLUSION, f"(No|Must not have) <X>(.|;) <Y> {_FINE}", "not <X>"),
    (INCLUSION, f"(Must have|) <X>(.|;|. Note:) {_PEOPLE} with <Y> {_WELCOME}", "<X>"),
    (EXCLUSION, f"<X>(.|;|. Note:) <Y> {_FINE}", "not <X>"),
    (EXCLUSION, f"<X>(.|;) {_PEOPLE} with <Y> {_WELCOME}", "not <X>"),
    (BOTH, f"<Y> {_FINE}(.|;|, but) <X> {_BANNED}", "not <X>"),
    (
        INCLUSION,
        f"{_PEOPLE} with <X> (are eligible|may enroll) (if they have|provided they have) <Y>",
        "<Y> if <X> else True",
    ),
    (INCLUSION, f"(For|In) {_PEOPLE.lower()} with <X>(:|,) <Y>", "<Y> if <X> else True"),
    (
        INCLUSION,
        "(For|In) <group> (patients|subjects|participants)(:|,| only:) <lab> <sign> <n>",
        f'{_LAB} if has("<group>") else True',
    ),
    (
        INCLUSION,
        "<group> (patients|participants)(:| must have) <lab> <sign> <n>",
        f'{_LAB} if has("<group>") else True',
    ),
    (INCLUSION, f"<X> (without|and no|with no) <Y>(||,) {_TAKING} <drug>", '<X> and not <Y> and has("<drug>")'),
    (
        INCLUSION,
        f"<ill> (without|free of) <ill2> {_TAKING} <drug>",
        'has("<ill>") and not has("<ill2>") and has("<drug>")',
    ),
    (
        INCLUSION,
        "<ill> for at least <n> months(,|) with <ill2>, <ill3>(,|) or <ill4>",
        'has("<ill>", only=["for at least <n> months"]) and (has("<ill2>") or has("<ill3>") or has("<ill4>"))',
    ),
    (EXCLUSION, "<site> <harm>, <harm2>(,|) or <harm3>", f"not ({_AT_SITE})"),
    (BOTH, "(No|No history of|Must not have) <site> <harm>, <harm2>(,|) or <harm3>", f"not ({_AT_SITE})"),
    (EXCLUSION, "(|History of|Known) <site> <harm>, <harm2>(,| or) <harm3>", f"not ({_AT_SITE})"),
    (EXCLUSION, "<ill> at the time of <event>", 'not has("<ill>", only=["at the time of <event>"])'),
    (BOTH, f"(|Note:) <ill> {_DEFINED} (no|absence of|) <ill2> (for|after|within) <n> (months|weeks)(.|)", "True"),
    (BOTH, f"(|Note:) <ill> {_DEFINED} (<X>|<lab> <sign> <n>)(.|)", "True"),
    (INCLUSION, f"<lab> <sign> <n> {_MEN} (and|or|,|;) <sign> <n2> {_WOMEN}", _BY_SEX),
    (INCLUSION, f"<lab> <sign> <n2> {_WOMEN} (and|or|,|;) <sign> <n> {_MEN}", _BY_SEX),
    (
        EXCLUSION,
        f"<ill> or <lab> <sign> <n> {_MEN} (and|or|,) <sign> <n2> {_WOMEN}",
        f'not (has("<ill>") or ({_BY_SEX}))',
    ),
    (
        INCLUSION,
        f"(Age|Aged|Age at entry) <sign> <n> years {_MEN} (and|or|,) <sign> <n2> years {_WOMEN}",
        'age("<sign> <n>") if male else age("<sign> <n2>")',
    ),
)
WORDS = {
    "group": "elderly, obese, cirrhotic, hypertensive, asthmatic, adolescent, transplanted, anemic, smoking, dialysis",
    "lab": "hemoglobin, ferritin, QTc, waist circumference, HDL, uric acid, Karnofsky score, creatinine, BMI, LVEF",
    "drug": "metformin, statins, warfarin, insulin, methotrexate, inhaled steroids, ACE inhibitors, lithium, opioids",
    "ill": """gout, asthma, epilepsy, heart failure, delirium, fever, sepsis, anemia, Crohn's disease, pneumonia, lupus,
        atrial fibrillation, neuropathy, retinopathy, bleeding, dementia, ascites, remission, migraine, nephritis""",
    "site": """renal, hepatic, pulmonary, ocular, spinal, cardiac, gastrointestinal, pelvic, retinal, aortic, brain,
        esophageal, bladder, abdominal, intraocular, intraspinal, cranial, coronary, biliary, cerebellar, thoracic""",
    "harm": """tumor, abscess, hemorrhage, infarction, malformation, stenosis, perforation, fistula, obstruction,
        trauma, surgery, infection, mass, aneurysm, dissection, thrombosis, cyst, injury, vascular malformation,
        neoplasm""",
    "germ": """HIV, hepatitis B, hepatitis C, HBV, HCV, CMV, EBV, syphilis, HTLV, HPV, tuberculosis, influenza,
        SARS-CoV-2, malaria, H. pylori, toxoplasmosis, chlamydia, MRSA, rubella""",
    "event": "screening, enrollment, randomization, inclusion, admission, surgery, consent, study entry",
    "sign": ">, <, >=, <=",
    "n": ", ".join(map(str, range(10, 90))),
}


def variations(examples: Sequence[FormExample], count: int, seed: int) -> Iterator[Row]:
    rng, things = random.Random(seed), list(_things(examples))
    single = [thing for thing in things if thing[1].count("has(") == 1]
    for number in range(count):
        sections, text, form = FRAMES[number % len(FRAMES)]
        text = _CHOICE.sub(lambda choice: rng.choice(choice[1].split("|")), text)
        for kind, listed in WORDS.items():
            for slot, word in zip(("", "2", "3", "4"), rng.sample(listed.split(","), 4), strict=True):
                text, form = (part.replace(f"<{kind}{slot}>", word.strip()) for part in (text, form))
        for slot, (words, test) in zip(("<X>", "<Y>"), rng.sample(single if "<Y>" in text else things, 2), strict=True):
            text, form = text.replace(slot, words), form.replace(slot, f"({test})")
        text = " ".join(text.split()).replace(" ,", ",").replace(" ;", ";").replace("¶", "\n  * ")
        yield Row(f"variation:{number}", rng.choice(sections), text[0].upper() + text[1:], form)


def _things(examples: Sequence[FormExample]) -> Iterator[tuple[str, str]]:
    """The words of each short exclusion that only names what it bars, and the form of having that."""
    for example in examples:
        passage, form = example.passage, example.label.forms[0] if example.label else None
        short = len(passage.text) <= 65 and len(passage.lines) == 1 and not passage.cues
        if short and passage.section == "exclusion" and isinstance(form, Not) and not _SUBJECT.search(passage.text):
            named = all(isinstance(leaf, Has) and not leaf.value for leaf in leaves(form))
            if named and all(place.wanted for place in places(form.form)):
                words = passage.text.rstrip(".;, ")
                yield words if words[:2].isupper() else words[0].lower() + words[1:], print_form(form.form, passage)
