"""The word lists that splitting consults. They are lower case unless their note says otherwise."""


def _words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


#: No criterion ends with one of these.
DANGLING = _words("""
    a an the of to in on at by for from with without within than as per via into during after before between since
    under over and or nor and/or but if unless except including include includes is are was were be been has have had
    must should may will no not any either both that which who whose when where whether such least other following
    vs versus plus minus x < > = <= >= ≤ ≥ + & - /
""")

#: A capital after one of these goes on with the same phrase: "stage Ta", "prior Cremophor".
MODIFIERS = _words("""
    see all stage stages class grade type phase group arm part protocol day week visit prior previous concurrent active
    proven confirmed documented diagnosed known suspected primary recurrent relapsed refractory requiring containing
    receiving using elevated abnormal rising degrees mm vitamin hepatitis oral intravenous low-grade high-grade
    intermediate-grade advanced metastatic classic classical severe
""")

#: A full stop after one of these ends no sentence.
ABBREVIATIONS = _words("""
    e.g i.e eg ie vs cf viz approx ca incl excl esp resp dr drs mr mrs ms prof st mt fig ref vol art sec ver n.b u.s
    u.k al
""")

#: With a capital, these open a criterion and are rarely part of a name.
OPENERS = _words("""
    no not at must may any all the if in for see patient patients subject subjects participant participants women men
    female females male males children adults individuals those persons have has having are is age aged able unable
    ability inability willing unwilling willingness refusal history presence absence evidence diagnosis use known prior
    previous previously concurrent concomitant current currently recent ongoing planned active acute chronic severe
    significant serious uncontrolled unstable stable symptomatic asymptomatic adequate adequately normal abnormal
    elevated negative positive documented confirmed suspected signed written pregnant pregnancy fertile effective other
    more less greater histologically cytologically pathologically clinically bidimensionally measurable evaluable
    recovered received receiving failed eligible ineligible participation treatment allergy hypersensitivity
    contraindication contraindications life absolute platelet platelets hemoglobin haemoglobin bilirubin creatinine
    albumin alkaline granulocyte neutrophil serum total
""")

#: Words that have a capital wherever they stand.
NAMES = _words("""
    new american european international national world western eastern southwest southwestern french german italian
    english spanish chinese japanese african asian caucasian hispanic united memorial university hospital institute
    center department association society working revised gynecologic ann binet rai breslow clark dukes durie gleason
    karnofsky lansky zubrod child cockcroft bence epstein philadelphia ph hodgkin non-hodgkin kaposi ewing wilms burkitt
    gilbert paget crohn fanconi waldenstrom sezary richter down cushing graves alzheimer parkinson lyme pancoast whipple
    hickman doppler holter coombs pap cremophor montanide herceptin taxol polysorbate pneumocystis mycobacterium candida
    aspergillus escherichia helicobacter toxoplasma hg gy sr sm hb ta tis tx nx mx ia ib ic st january february march
    april june july august september october november december day week phase protocol arm regimen grade class type
    group formulation classification scale index merkel langerhans hurthle sertoli leydig barrett bowen castleman
    hashimoto raynaud sjogren addison wilson lynch fuhrman mayo
""")

#: Abbreviations, as written, that often open a criterion in the cancer layout.
OPENING_ABBREVIATIONS = _words("""
    WBC ANC AGC AST ALT SGOT SGPT LDH GGT BUN GFR PT PTT aPTT INR LVEF DLCO FEV FEV1 FEV_1 FVC EKG ECG ECOG HIV PSA CNS
    CEA AFP HLA CD4 BMI HBsAg HTLV NYHA INSS
""")

#: Words that often close a criterion in the cancer layout.
CLOSERS = _words("""
    normal uln specified allowed required eligible ineligible characteristics recovered nursing contraception negative
    test entry study weeks months years days over
""")

#: What follows the name of a test when the name opens a criterion.
PREDICATES = _words("no at less greater more within normal negative positive below above under over must < > ≤ ≥ <= >=")

PEOPLE = _words("""
    patient patients subject subjects participant participants individual individuals person persons people candidate
    candidates population populations
""")

#: People whom a trial enrols beside its patients, by criteria of their own.
ROLES = _words("""
    donor donors recipient recipients control controls volunteer volunteers caregiver caregivers carer carers partner
    partners parent parents mother mothers sibling siblings relative relatives proband probands staff provider providers
    clinician clinicians physician physicians nurses surgeons workers cases
""")

#: People whose age alone can set them apart as an arm.
AGE_GROUPS = _words("adult adults child children adolescents infants neonates newborns teens youth students")

#: A label with one of these sorts the people of one arm, or defines a term: "Female patients", "Blood group".
SORTS_PEOPLE = _words("""
    female females male males women men childbearing child-bearing potential age blood risk ethnic racial oncology
    cooperative working study support prognostic performance muscle drug diagnostic
""")

#: A title with one of these is about some of the candidates.
SOME_PEOPLE = (
    PEOPLE
    | ROLES
    | _words("female females male males women men childbearing child-bearing adults children adolescents infants")
)

#: Parts of a trial. These can be named by what stands before them: "control group".
GROUPS = _words("arm arms cohort cohorts group groups stratum strata substudy sub-study subgroup")

#: Parts of a trial, when a number or letter follows: "Part A".
NUMBERED_PARTS = GROUPS | _words("part parts phase phases step steps study aim panel module period regimen population")

#: In a heading, these say that its criteria hold for everyone.
EVERYONE = _words("all both each every general common overall")

#: Criteria "for the first dose" are for everyone, at one point of the trial.
VISITS = _words("first second subsequent next dose doses vaccination vaccinations visit visits")

#: What a heading can say about its criteria without narrowing whom they are for.
HEADING_QUALIFIERS = _words("""
    key main major primary principal secondary additional other further specific general common overall basic core
    ones summary abbreviated selected important protocol study trial the list of
""")

#: What the subheadings of a list are about. None of these names something a candidate could have or lack.
TOPICS = _words("""
    age sex gender weight function performance status life expectancy menopausal hormone hormonal receptor hematopoietic
    hematologic hematological haematological hematology hepatic renal cardiovascular cardiac pulmonary respiratory
    neurologic neurological neurology immunologic gastrointestinal metabolic endocrine psychiatric ophthalmic ocular
    dermatologic biologic biological therapy therapies treatment treatments medication medications prior previous
    current concurrent concomitant co-existing coexisting condition conditions medical history disease characteristics
    risk behavior laboratory lab values parameters findings abnormalities abnormal tests diagnostic assessments clinical
    angiographic safety concerns demographics demographic type contraceptive barrier requirements reproductive
    experience related disease-related considerations exceptions target lifestyle miscellaneous administrative
    screening baseline other others general additional specific exclusions
""")

#: Subheadings of the cancer layout, which are found even in the middle of a paragraph.
CANCER_SUBHEADINGS = (
    *("age", "patient age", "sex", "menopausal status", "hormone receptor status", "hormonal receptor status"),
    *("performance status", "life expectancy", "hematopoietic", "hematologic", "hepatic", "renal", "cardiovascular"),
    *("cardiac", "pulmonary", "neurologic", "neurological", "neurology", "immunologic", "gastrointestinal"),
    *("metabolic", "ophthalmic", "psychiatric", "biologic therapy", "biological therapy", "biologic", "chemotherapy"),
    *("endocrine therapy", "endocrine", "hormonal therapy", "radiotherapy", "radiation therapy", "surgery", "other"),
)

#: A line made of these alone introduces criteria and states none: "Patients must meet all of the following:".
BOILERPLATE = (
    PEOPLE
    | HEADING_QUALIFIERS
    | _words("""
    you your child they he she we it volunteer volunteers a an this these those that who which whom with for from in
    into to on at of if as by and or any all each every none no not cannot only also then must may can should shall will
    would need needs be is are was were been being have has having had meet meets meeting met fulfil fulfill fulfills
    fulfils fulfilling fulfilled satisfy satisfies satisfying satisfied apply applies applicable present presents
    presenting presence exhibit demonstrate following followings follows below listed criteria criterion conditions
    condition symptoms diseases characteristics requirements reasons prior clinical laboratory findings eligible
    ineligible eligibility inclusion exclusion included include includes excluded exclude excludes enrolled enroll enrol
    enrollment enrolment entry enter entered participate participation participating part take join qualify qualified
    considered order research program potential prospective time screening baseline randomization randomized suitable
    open recruited selected preclude precludes required can't won't mustn't shouldn't aren't
""")
)

_OF_STUDY = r"(?:(?:study|trial|protocol|clinical|overall) )?"
#: A pattern for the parts of a protocol that repeat its criteria in short.
SUMMARY_TITLES = rf"""{_OF_STUDY}(?:synopsis|summary|schema|abstract)|(?:table of )?contents|appendices
    |(?:appendix|annex|attachment)(?: .*)?|{_OF_STUDY}amendments?(?: summary.*| history)?|summary of changes
    """.replace("\n    ", "")
#: A pattern for the titles of a protocol's other chapters, and of a register's other fields.
# Of a protocol's chapters, those whose titles head no group of criteria.
TELLING_TITLES = (
    r"(?:(?:study|trial|primary|secondary|main) )*(?:end ?point(?:s|\(s\))?|outcome measures?|(?<=ary )outcomes?)"
    r"|(?:expected|possible|potential) (?:adverse \w+|side[- ]effects)|statistic(?:s|al .*)|references|bibliography"
)
CHAPTER_TITLES = rf"""introduction|background|rationale|references|bibliography|abbreviations|sponsors?
    |protocol information|population of trial subjects|(?:contacts? and )?locations|funding|publications?(?: policy)?
    |{_OF_STUDY}(?:(?:primary|secondary|exploratory|main) )?
    (?:objectives?|aims?|end ?point(?:s|\(s\))?|outcomes|outcome measures?|(?<=ary )outcome|design|hypothes[ie]s)
    |(?:study|trial) (?:population|interventions?|treatments?|drugs?|procedures|assessments|visits|plan|schedule)
    (?:\(s\))?|(?:selection|recruitment|withdrawal) of \w+(?: \w+)?|treatment (?:plan|of \w+)|interventions
    |investigational (?:medicinal )?(?:products?|plan)|lifestyle (?:considerations|restrictions)|screen failures?
    |discontinuation of .*|(?:participant|subject|patient) withdrawal|schedule of \w+|randomi[sz]ation|blinding
    |(?:(?:expected|known|possible|potential|serious) )?(?:adverse (?:events?|reactions|effects)|side[- ]effects)
    (?: reporting)?|safety (?:reporting|assessments|monitoring)|assessment of (?:safety|efficacy)|pharmacovigilance
    |statistic(?:s|al \w+(?: plan)?)|sample size(?: \w+)?|data (?:management|collection|analysis|handling)
    |ethic(?:s|al \w+)|methods|dos(?:ing|age) and administration|registration procedures
    """.replace("\n    ", "")
