"""The phrases that give a criterion its structure. The longest phrase at a place wins, which disarms false cues."""

from typing import Literal

from eligo.documents.scope import Sex
from eligo.meaning.phrases import Phrases, word_set

CueKind = Literal[
    # Negation of what follows, and of what went before.
    "no", "not", "without", "unable", "stop", "non", "absent",
    # What a sentence says of its subject.
    "allow", "may", "admit", "waive", "bar", "ban", "must", "should", "must_not",
    # Openers of clauses.
    "except", "other_than", "unless", "optional", "example", "definition", "if", "for", "provided", "judgement",
    "items", "but",
    # Outcomes of tests.
    "positive", "negative", "normal", "abnormal", "high", "low",
    # The future, and other people.
    "plan", "during_study", "relative", "partner", "donor", "caregiver", "child",
    "false",
]  # fmt: skip

_BE = "[is|are|was|were|be|will be|shall be|should be|must be|would be|are to be]"
_BE_NOT = "(not|is not|are not|was not|were not|will not be|shall not be|should not be|would not be|cannot be|never)"
_CAN = "(may|can|could|might) [also|still]"
_ENROLLED = "(included|enrolled|recruited|admitted to the study|entered|accepted|considered eligible|randomized)"
_PERMITTED = "(allowed|allowable|permitted|permissible|acceptable|accepted|authorized|authorised)"
_GROUND = """(exclusion|exclusionary|excluded|exclusion criterion|exclusion criteria|reason for exclusion
    |reasons for exclusion|grounds for exclusion|exclusions|reason to exclude|cause for exclusion|disqualifying
    |criterion for exclusion|contraindication to participation|contraindication to enrollment)""".replace("\n", "")
_PEOPLE = """(patients|patient|subjects|subject|participants|participant|those|individuals|persons|people|women|woman
    |men|man|males|male|females|female|wocbp|children|adults|girls|boys)""".replace("\n", "")
_KIN = """(relative|relatives|family member|family members|sibling|siblings|parent|parents|mother|father|brother
    |sister|twin|grandparent|grandparents|grandmother|grandfather|aunt|uncle)""".replace("\n", "")
_TAKING_PART = "(participation|enrollment|enrolment|the patient|the subject|the participant)"
_STUDY = "[the|this] [entire|whole] (study|trial)"
_CARED_FOR = "(patient|patients|person|people|persons|someone|individual|individuals)"
_RANGE = "[the] [institutional|laboratory|local] (normal|reference) (limit|limits|range|ranges|values)"

CUES = Phrases[CueKind](
    {
        "no": "no, none [of], neither, nor, not any, nobody, nothing (to suggest|suggesting)",
        "not": """not, never, (don|doesn|didn|haven|hasn|isn|aren)'t, no longer, denies, deny, denied
            non [-] (confirmed|documented|proven)""",
        "without": """without, w/o, (absence|lack|omission) of, lacking, lacks, in the absence of, free (of|from)
            (absence|lack) or (withdrawal|refusal) of, unaccompanied by, devoid of, naive to, naïve to
            untreated (with|by)""",
        "unable": """unable, inability, incapable, incapacity, unwilling, unwillingness, cannot, can not, can't
            (refuse|refuses|refused|refusal|refusing|decline to|declines|declined), (fail|fails|failed|failure) to
            not (able|willing|capable|prepared|agree|agreeing|consent|consenting), impossibility, could not
            unlikely to""",
        "stop": """(abstain|abstaining|abstinence|refrain|refraining|abstention) from, avoid, avoiding, avoidance of
            stop, discontinue, suspend, forgo, forego, withhold, cease, interrupt, quit, give up, prevent""",
        "non": "non [-]",
        "absent": """absent, [-] free, ruled out, [-] (naive|naïve), (is|are) not present, : (none|no)
            [is|are] not suspected""",
        "allow": f"""{_BE} [also|still] {_PERMITTED}, {_CAN} be ({_PERMITTED[1:-1]}|used|continued|given|taken)
            {_CAN} be (administered|present|transfused), (is|are) (ok|okay|fine|welcome)
            (is|are) not (counted|considered a form of), (do|does) not count
            {_BE_NOT} [considered|regarded|counted|deemed] [as] [a|an] {_GROUND}
            (do|does|will|would|should) not (exclude|preclude|disqualify), need not be excluded, (is|are) exempt
            (do|does|will) not (constitute|represent|count as) [a|an] {_GROUND}, {_BE_NOT} (prohibited|restricted)
            we [will|do] (accept|allow|permit), (protocol|study|trial) (allows|permits), (is|are) not a barrier
            (do|does|will) not (lead to|result in) exclusion
            (is|are) no {_GROUND}, (is|are) not to be excluded, [is|are] exempted, being (an|the) exception
            (do|does|will) not (make|render) [a|the] (patient|subject|participant|patients|subjects) ineligible
            (is|are) (an exception|exceptions|excepted), excepted, no (limit|limits|restriction|restrictions) [on|to]
            {_CAN} (participate|enrol|enroll|enter|take part|continue|qualify), {_CAN} be {_ENROLLED}
            maybe {_ENROLLED}
            {_CAN} (be|become) (eligible|considered), (is|are|remain|will be) (also|still) (eligible|included)""",
        "may": f"""{_CAN} (have|receive|take|use|be on|be receiving|be taking|remain on|undergo)
            (may|might) or (may|might) not""",
        "admit": f"{_BE} eligible, (is|are|will be|were) {_ENROLLED}",
        "waive": f"""{_BE_NOT} (required|necessary|needed|mandatory|a requirement), need not, (is|are) optional
            (do|does) not (need|have) to, (is|are) (preferred|encouraged|recommended)""",
        "bar": f"""{_BE} [also] (excluded|ineligible|disqualified), {_BE_NOT} (eligible|{_ENROLLED[1:]}
            (is|are) [a|an] {_GROUND}, (may|must|can) not be (eligible|{_ENROLLED[1:]}
            (do|does|will) not qualify, do not (enrol|enroll|recruit), disqualifies, excludes {_TAKING_PART}
            (cannot|can not|can't|may not|must not|should not|will not) (participate|enrol|enroll|take part|enter)
            {_CAN} be excluded, (we|will) exclude, we (will|do) not include, exclude, exclusion of""",
        "ban": f"""{_BE_NOT} {_PERMITTED}, {_BE} (prohibited|forbidden|disallowed)
            (must|should|may|shall) not be (used|taken|given|administered), (must|should) be avoided""",
        "must": """must, shall, (is|are|will be) (required|mandatory), required, (has|have) to, mandatory""",
        "should": "should",
        "must_not": "(must|should|shall|may) [have] (not|never), mustn't",
        "except": """except [for], excepting, (with|at) [the] exception [of], excluding, exception, exceptions
            not including, exclusive of, with the exclusion of, save for, but not including, not counting
            excl [.], barring, excludes
            (does|do) not (include|apply to)""",
        "other_than": """other than, apart from, aside from, besides, rather than, instead of
            not (due|related|attributable|attributed|secondary) to, not caused by, unrelated to""",
        "unless": "unless, except (if|when|where|in case|in cases|in the case)",
        "optional": """with (or|and|/) without, w / wo, with or w/o, without or with, regardless [of], irrespective [of]
            whether or not, ±, + / -, independent of, even if, even when, no matter, presence (or|/) absence of
            not taking into account""",
        "example": """such as, e . g [.], eg [.], for (example|instance), (including|includes|include|incl), like
            [including|include|includes|such as] [but] [is|are] not (limited|restricted) to, especially, particularly
            not limited to, in particular, namely, (including|include) without limitation, examples""",
        "definition": """[as] (defined|evidenced|indicated|demonstrated|shown|manifested|characterized) (as|by)
            i . e [.], ie, that is to say, meaning, defined""",
        "if": "if, only if, when, in (case|cases) of, in the (case|presence|event|setting) of, in case, in presence of",
        "for": f"(for|in|among) [all|the|a] [sexually active|fertile|adult|premenopausal] {_PEOPLE}",
        "provided": "provided that, providing that, provided, providing, (as|so) long as, on condition that",
        "judgement": """(that|which) (may|might|could|would|can|will|in the|makes|make|precludes|preclude|prevents)
            (that|which) (interferes|interfere|affects|affect), likely to (interfere|affect|compromise|impact|impair)
            (in|at|per|by|to) [the] (opinion|judgment|judgement|discretion|view) of
            (in|at|per|by) [the] (investigator|investigators|physician|researcher) ['] [s] (opinion|judgment|discretion)
            (judged|deemed|considered) by, (interfering|precluding|preventing|contraindicating)""",
        "items": """(the|these) (following|followings|below), as follows, (listed|defined|described|specified) below
            of following""",
        "but": "but, however, although, though, whereas, yet",
        "positive": "positive, positivity, seropositive, seropositivity, detectable, reactive for",
        "negative": "negative, negativity, seronegative, undetectable, non [-] reactive",
        "normal": f"normal, (within|in) {_RANGE}, wnl, unremarkable",
        "abnormal": f"abnormal, (outside|out of|outside of|beyond) {_RANGE}",
        "high": "elevated, raised, increased, high",
        "low": "low, decreased, reduced",
        "plan": """plan, plans, planned, planning, scheduled, (intend|intends|intending|intended|intention|intent)
            (anticipate|anticipates|anticipated|anticipation|expected|expecting), upcoming, future, about to
            (agree|agrees|agreeing|willing|willingness), (agreement|wish|wishes|wishing|desire|trying) to, awaiting
            will (undergo|receive|require|need|use|start), likely to (require|need)
            due to (have|undergo|receive|start)""",
        "during_study": f"""(during|throughout|for the duration of|during the course of|while on|while in) {_STUDY}
            (during|throughout) [the] (treatment period|participation|follow-up)""",
        "relative": f"""(family|familial|parental|maternal|paternal) [medical] history, [first|second] [-] degree {_KIN}
            (in|of|have|has|having|with) (a|an|any|one|their) [close|immediate|biological] {_KIN}, whose {_KIN}
            in the (family|mother|father)
            {_KIN} (with|who|has|had|diagnosed|affected|suffering), born (to|of|from)
            household (member|members|contact|contacts) (with|who|is|has|that)
            (live|lives|living) with (someone|somebody|anyone|a person|people)
            (caregiver|caregivers|carer|carers|relative|relatives|spouse) (of|for) [a|an] {_CARED_FOR}""",
        "partner": "partner, partners, spouse, spouses, wife, husband, with (a|one|the same) (woman|man)",
        "donor": "donor, donors",
        "caregiver": "caregiver, caregivers, carer, carers",
        "child": """(parent|parents|mother|mothers|father|fathers|caregiver|caregivers) of [a] (child|children|infant)
            (have|has|having|with) (a|an) (child|infant|baby), whose (child|children|infant|baby)""",
        "false": """not only, not necessarily, not otherwise (specified|classified), no matter what, no .
            (cannot|can not|could not) be (excluded|ruled out), not (been|be) ruled out, gram [-] (negative|positive)
            (triple|false) [-] (negative|positive), (negative|positive) (pressure|airway|end|symptoms|impact|effect)
            negative (response|responses|reaction|experience|consequences|attitude|emotions)
            (personal|individual|own) (or|and|/|and/or) (family|familial) history, family (or|and|/) personal history
            non [-] (small|hodgkin|hodgkins|hodgkin's|steroidal|invasive|squamous|nucleoside|st|insulin|alcoholic)
            (high|low) [-] (dose|risk|grade|flow|density|molecular|back|intensity|school|frequency), family planning
            [disease|progression|event|relapse] [-] free (survival|interval), free (t3|t4|testosterone|psa|thyroxine)
            (including|include) (those|patients|subjects) (with|who), as (required|needed), if (applicable|available)
            if (any|necessary|needed|required|appropriate|possible), without (limitation|difficulty|assistance|delay)
            (provided|providing) [written|signed|verbal|their|an] [informed] consent, (flu|influenza) [-] like, - like
            no (donor|donors|synthase), no - go, no (or|to|/) (mild|minimal)
            normal (saline|pressure), not yet specified, not specified, not applicable, (blood|organ) (donor|donors)""",
    }
)

NEGATIONS = frozenset({"no", "not", "without", "unable", "stop", "must_not"})
PREDICATES = frozenset({"allow", "may", "admit", "waive", "bar", "ban", "must", "should", "must_not"})
ALLOWANCES = frozenset({"allow", "may", "admit", "waive"})
# Whatever can be the evidence that an entity is negated.
NEGATING = NEGATIONS | {"non", "absent", "negative", "ban"}
PLANNING = frozenset({"plan", "during_study"})
EXCEPTIONS = frozenset({"except", "other_than", "unless"})
OUTCOMES = frozenset({"positive", "negative", "normal", "abnormal", "high", "low"})

# A full stop after one of these ends no sentence.
ABBREVIATIONS = word_set("e g vs etc dr st no eg ie approx incl fig ver v cf resp sp spp max min cu sq al")
SEXES: dict[str, Sex] = {
    **dict.fromkeys(word_set("female females woman women girl girls wocbp fcbp wcbp mother mothers ladies"), "female"),
    **dict.fromkeys(word_set("male males man men boy boys"), "male"),
}
ADULTS = word_set("adult adults majority")
MINORS = word_set("minor minors child children pediatric paediatric underage")
