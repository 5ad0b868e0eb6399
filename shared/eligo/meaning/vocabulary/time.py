"""The words around a length of time that say whether it is an age, a window, a duration or a washout."""

from eligo.documents.quantities import Direction
from eligo.meaning.phrases import Phrases, word_set

AGE_WORDS = word_set("age ages aged")
AGE_TAILS = Phrases[bool]({True: "[-] (old|olds), (of|in) age, of old, age, aged"})
AGE_COMPARISONS = word_set("older younger elder")
# An age "at onset" or a "bone age" is not how old the candidate is now.
OTHER_AGES = word_set("gestational gestation postmenstrual menstrual conceptional bone mental developmental ga")
AGE_AT = word_set("onset diagnosis diagnosed began started menarche menopause developed occurring first")
PEOPLE = word_set(
    """patient patients subject subjects participant participants volunteer volunteers person persons people individual
    individuals adult adults man men woman women male males female females child children infant infants adolescent
    adolescents boy boys girl girls minor minors elderly outpatient outpatients inpatient inpatients those sex sexes
    gender genders anyone worker workers resident residents you they neonates newborns student students veterans"""
)
BEFORE_AGE = word_set(", ( : - are is be who must should of a an the and both either being were was")
SECTIONS = word_set("inclusion exclusion criteria")
# The age of a partner is not the candidate's, nor is that of someone whom the candidate has or cares for.
PARTNERS = word_set("partner partners spouse spouses husband wife")
YOUNG = word_set("child children infant infants baby babies son sons daughter daughters toddler toddlers")
OWNING = word_set("have has having with whose breastfeeding nursing")
CARING = word_set(
    """parent parents mother mothers father fathers caregiver caregivers carer carers guardian guardians exposure
    exposed"""
)
BEFORE_DEPENDANT = word_set("a an one two at least or more young small healthy biological own son sons living")

DIRECTIONS = Phrases[Direction](
    {
        "before": """[immediately|directly|period] (before|preceding|prior|previous) [to], ago, earlier, previously, pre
            ahead of""",
        "after": "[immediately|period] (after|following|post), later, status [-] post",
        "around": """(before|prior to|preceding) (or|and|/) (after|following)
            (after|following) (or|and|/) (before|prior to|preceding), [on] either side of""",
    }
)
# These tie a time to an event without saying on which side.
TIES = Phrases[str](
    {
        "of": "of",
        "from": "from, form, off",
        "elapsed": "[must|should] [have|has] (elapsed|passed|lapsed) [between|from|after|since]",
        "since": "since, from the last",
    }
)
FUTURE = word_set("next coming following subsequent upcoming first initial ensuing nearest")
# A window after one of these looks ahead, unless it says otherwise.
EXPECTING = word_set("expected expect anticipated likely imminent probable scheduled predicted")
# So does one after a plan, unless the past is named too: "prior or planned surgery".
PLANNING = Phrases[bool](
    {
        True: """plan, plans, planned, planning, scheduled, intend, intends, intending, intention, intent to, anticipate
            anticipates, anticipated, upcoming, awaiting, (about|wish|wishes|wishing|desire|trying) to
            will (undergo|receive|require|need|use|start), due to (have|undergo|receive|start)"""
    }
)
PAST_TOO = word_set("prior previous recent history past received receipt taken had undergone")
# So does one in "able to start within 7 days of randomization".
STARTING = word_set("start begin commence initiate")

REFERENCES = Phrases[str](
    {
        "screening": "[study|trial] screening, screen, prescreening",
        "baseline": "[study|trial] baseline, day (0|1), (visit|v) 1, first visit, cycle 1, c1d1",
        "enrollment": """enrollment, enrolment, enrolling, entry, entering, inclusion, registration, recruitment
            selection, [the] (study|trial) [start|initiation|participation|enrollment|enrolment|entry|inclusion]
            (start|beginning|initiation) of [the|this] (study|trial), participation, participating""",
        "randomization": "[study] (randomization|randomisation), (randomized|randomised)",
        "consent": "consent, consenting, icf",
        "first_dose": """(first|1st|initial) [study|trial] (dose|dosing|administration|vaccination|infusion|injection)
            dosing, (study|trial|protocol|investigational) (drug|drugs|treatment|therapy|medication|product|vaccine)
            (study|trial) (intervention|vaccination|agent), (treatment|therapy) (start|initiation), drug administration
            (start|starting|initiation|initiating|beginning) [of] [the] [study] (treatment|therapy)""",
        "last_dose": """(last|final) [study] (dose|administration|vaccination|infusion|injection|treatment)
            (end|completion|discontinuation) of [the] [study] (treatment|therapy)""",
        "study_end": """(end|completion) of [the] (study|trial), (study|trial) (end|completion)
            (last|final) [study] visit""",
    }
)
REFERENCE_ENDS = word_set(
    """, ; . : ( ) [ ] and or but unless except with without who which that is are was were will must should may can if
    for in as by during until through throughout while whichever other including such provided due allowed permitted
    has have had on at no not despite"""
)
# Time runs on from these, so "within 7 days of" them is after.
ONSETS = word_set("onset symptom symptoms diagnosis admission hospitalization birth injury intubation discharge")
MOMENTS = ONSETS | word_set("date test")

LIFE_EXPECTANCY = word_set("expectancy expectation survival survive prognosis lifespan expectance")
# A time beside one of these is how long something lasts, and no age.
SPANS = LIFE_EXPECTANCY | word_set("for history duration experience smoking smoked since")
STOPPING = word_set(
    """discontinued discontinue discontinuation stopped stop stopping ceased off washout wash withdrawn completed
    completion finished ended terminated recovered withheld held"""
)
# Having gone without something for a time is a washout, unless the time is that of something kept up: "no stable dose".
LACKING = Phrases[bool](
    {
        True: """no, without, free, (not|never) [have] [been] (had|received|taken|used|smoked|experienced|undergone)
            not [have] been treated, not (require|requiring|receive|receiving|taking|using)"""
    }
)
KEEPING = word_set("stable remission controlled persisting present lasting continuous plan planned")
EARLIER = word_set("prior previous last any other")
TREATMENTS = word_set(
    "therapy chemotherapy radiotherapy immunotherapy radiation treatment surgery dose injection cycle"
)
LASTING = word_set(
    "beginning starting for lasting lasted duration until till through additional plus and to x than from"
)
# These lead to the day on which a window opens: "from 6 months before".
OPENING = word_set("from starting beginning and")
HAPPENING = word_set("occurred occurring presented presenting performed obtained collected started began")
FORESEEING = word_set("plan plans planned planning expected anticipated scheduled intend intends")
EVENTS = word_set(
    """recent recently onset history surgery operation infarction mi stroke tia trauma injury test tested pcr positive
    sample swab diagnosis diagnosed vaccination vaccine transplant transplantation since last bleeding hemorrhage
    haemorrhage interval between time dating dates new
    started began acute event delivery postpartum previous prior participation"""
)
STATES = word_set("duration lasting lasted stay expected anticipated course length total old follow")
ONGOING = word_set(
    """symptom symptoms symptomatic pain fever cough diarrhea hospitalized hospitalised hospitalization admitted
    ventilation ventilated intubated icu treatment treated therapy use relationship disease illness dysfunction ed of"""
)
UNDERTAKING = word_set("must agree agrees willing")
KEPT_UP = UNDERTAKING | word_set("contraception contraceptive continue abstain refrain use follow")
# "Old" said of one of these is how long ago it was made.
DATED = word_set("test tests result results scan scans ct mri pcr biopsy sample specimen imaging swab tissue ecg")
# A length before any other noun only names it: "6-minute walk", "24 hour urine".
LENGTH_NOUNS = word_set(
    "history period duration course courses washout wash interval window time timeframe minimum old supply trial"
)
RECURRING = word_set("every q each per /")
# A time after one of these is a measurement: "bleeding time > 10 minutes".
TIMED = word_set("time latency ielt elt pt ptt aptt interval qt qtc stiffness sleep")
GESTATION = word_set("gestation gestational pregnancy pregnant amenorrhea ga ega postmenstrual born preterm premature")
