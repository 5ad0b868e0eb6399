"""Number words, comparisons, and the words that show what a number is a number of."""

from typing import Literal

from eligo.documents.quantities import Limit
from eligo.meaning.phrases import Phrases, word_set

Comparison = Literal["<", "≤", ">", "≥", "=", "between", "within", "past"]

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS: dict[str, float] = {
    **{word: float(number) for number, word in enumerate(_SMALL.split())},
    **{word: 10.0 * number for number, word in enumerate(_TENS.split(), 2)},
}
FRACTIONS = {"half": 1 / 2, "½": 1 / 2, "⅓": 1 / 3, "⅔": 2 / 3, "¼": 1 / 4, "¾": 3 / 4}
DENOMINATORS = {"half": 2, "third": 3, "thirds": 3, "quarter": 4, "quarters": 4, "fourth": 4, "fourths": 4}
AND_A_HALF = Phrases[bool]({True: "(and|&) (a|one) [-] half"})
TIMES_WORDS: dict[str, float] = {"once": 1.0, "twice": 2.0, "thrice": 3.0}
MULTIPLES: dict[str, float] = {"double": 2.0, "triple": 3.0}
MAGNITUDES = {"hundred": 1e2, "thousand": 1e3, "k": 1e3, "thou": 1e3, "lakh": 1e5, "million": 1e6, "billion": 1e9}

SIGNS = {"-": -1, "minus": -1, "negative": -1, "+": 1, "plus": 1, "positive": 1}
PLUS_OR_MINUS = Phrases[bool]({True: "±, + [/|or] -, plus [/|or|-] minus"})
# These run below zero, so a dash before one of their numbers is a sign and not punctuation.
SIGNED = Phrases[bool](
    {
        True: """(t|z) [-] (score|scores), sds, rass, richmond, base excess, mean deviation, spherical, sphere, cylinder
            cylindrical, refraction, refractive, myopia, myopic, hyperopia, astigmatism, anisometropia"""
    }
)

_MORE = """(more|greater|higher|larger|longer|older|bigger|worse|better|heavier|taller|superior|geater|grater
    |faster|deeper|wider|thicker|farther)""".replace("\n", "")
_LESS = "(less|lower|fewer|smaller|shorter|younger|lesser|inferior|young|slower|thinner|narrower|lighter)"
_OVER = "above|over|exceed|exceeds|exceeding|surpassing|beyond|in excess of|>"
_UNDER = "below|under|<"
_EQUAL = "(equal|equals|=) [to|too|than]"
_NOT = "(no|not|neither|doesn't|don't)"

COMPARISONS = Phrases[Comparison](
    {
        "=": "=, (equal|equals) [to], exactly",
        ">": f"{_MORE} (than|then|that|tham|to), ({_OVER}), (more|greater|older|higher), upwards of, after [the] age",
        "<": f"""{_LESS} (than|then|that|tham|to), ({_UNDER}), (less|younger), (before|prior to) [the] age
            not yet, but not including, not [yet] reached [the] age""",
        "≥": f"""≥, > [/|or] =, = [/|or] >, > _, ≥ =, > or {_EQUAL}, at [the] least [equal to], atleast
            at [a] minimum [of]
            (minimum|minimal|min) [of], {_MORE} [than] (or|/) {_EQUAL}, {_EQUAL} (or|and|/) {_MORE} [than|to]
            (above|over) or {_EQUAL}, {_EQUAL} or ({_OVER}), (at|of|on) or (above|over), {_MORE} {_EQUAL}
            (no|not|neither) [be] {_LESS} than, {_NOT} [be|fall|drop|go] ({_UNDER}), not (≤|< =) than
            (no|not) (earlier|sooner) than, at or after, lower age limit [of|is], reached [the] age""",
        "≤": f"""≤, < [/|or] =, = [/|or] <, < _, ≤ =, < or {_EQUAL}, at [the] most [equal to], up [-] to, upto
            (maximum|maximal|max) [of], {_LESS} [than] (or|/) {_EQUAL}, {_EQUAL} (or|and|/) {_LESS} [than|to]
            (below|under) or {_EQUAL}, {_EQUAL} or ({_UNDER}), (at|of|on) or (below|under), {_LESS} {_EQUAL}
            (no|not|neither) [be] {_MORE} than, {_NOT} [to|be|rise|go] ({_OVER}), (no|not) later than
            (cannot|can't) exceed, not (exceed|exceeding) more than, at or before, upper age limit [of|is]""",
        "between": """between, (from|ranging|ranged) [from|between], (in|within) [the|a] range [of|from|between]""",
        "within": "within, with in, withing, whithin, witin",
        "past": """[in|within|during|over|from] [the] (past|last|previous|preceding|prior|recent|next|coming)
            (in|within|during) (the|their) (first|initial|following|subsequent|upcoming|immediate past), within first
            (in|within|during|over) the (ensuing|nearest), past -""",
    }
)

MIRRORED: dict[Comparison | None, Comparison] = {"<": ">", "≤": "≥", ">": "<", "≥": "≤"}
EXTREMES: dict[str, Comparison] = {"minimum": "≥", "minimal": "≥", "maximum": "≤", "maximal": "≤", "excess": ">"}

# These follow their number: "18 or older".
TRAILING_COMPARISONS = Phrases[Comparison](
    {
        "≥": f"""(or|and|&) {_MORE}, (or|and|&) (above|over|up|upward|upwards|beyond|elder|>), +, plus, onwards
            (minimum|min|at least|at minimum)""",
        "≤": f"(or|and|&) {_LESS}, (or|and|&) (below|under|<), (maximum|max|at most)",
    }
)
# "Worse" points up, and so does "better" except on an ordinal scale. One of them points down for these measures.
HIGH_IS_GOOD = word_set(
    """karnofsky kps lansky mmse moca mental cognitive lvef ef ejection fev fvc dlco gfr egfr clearance glasgow gcs
    saturation spo sao barthel acuity bcva vision iq apgar"""
)
LOW_IS_GOOD = word_set("logmar nihss rankin mrs edss pain")

BELOW = Phrases[bool]({True: "below, under, (less|lower) than"})
RANGE_SIGNS = Phrases[bool]({True: "-, - -, ~, to, - to -, through, thru, till, until, up to, and up to"})

_OWN = "[the|their] [institutional|institution's|local|laboratory|laboratory's|lab|site|age-adjusted|central]"
_NORM = "(normal|norm|reference|normality)"
LIMITS = Phrases[Limit](
    {
        "ULN": """uln, xuln, xunl, xiuln, timesuln, ulns, iuln, unl, ulrr, uls
            upper (limit|limits|range|level|bound|value)
            upper (normal|reference) [limit|limits|range|value|level], (normal|reference) upper (limit|limits)
            (top|high|maximum) normal, (superior|maximum) (limit|limits), (limit|limits) of normal""",
        "LLN": """lln, xlln, illn, lnl, lower (limit|limits|range|level|bound)
            lower (normal|reference) [limit|limits|range|value|level], (normal|reference) lower (limit|limits)""",
    }
)
LIMIT_TAILS = Phrases[bool]({True: f"(of|for) {_OWN} {_NORM} [range|value|values]"})
# "2 x normal" leaves the limit unsaid.
NORMAL = Phrases[bool]({True: "(normal|norm|norms) [range|value|values|limit|limits|level], control, n"})
TIMES = word_set("x * times time fold folds")
# Before one of these, a number of "times" is a factor of something that is not given: "1.5 x baseline".
FACTOR_OF = word_set("baseline the that their higher greater above")
BEFORE_LIMIT = word_set(
    """the their of - ( ' s institutional institution institutions local laboratory lab site central age adjusted
    specific above over than higher greater that hospital testing respective"""
)

# These may stand between a comparison and its number: "over the age of 18".
FILLERS = word_set("the a an age ages aged of to approximately about around : total average period score ( ~ than")

# A number after one of these names a thing: "type 2", "visit 1".
NAMING = word_set(
    """type types version v ver visit visits day days week weeks month cycle cycles phase phases part parts cohort
    cohorts group groups arm arms step section sections appendix table figure item items question questions q no #
    number criterion criteria chapter article page protocol amendment study period periods exon exons chromosome
    trisomy factor covid cov sars recist ctcae dsm icd edition note annex paragraph stratum strata aim dose
    january february march april may june july august september october november december jan feb mar apr jun jul aug
    sep sept oct nov dec axis interleukin il hiv hpv pde aims objective objectives"""
)
MONTHS = word_set(
    """january february march april june july august september october november december jan feb mar apr jun jul aug
    sep sept oct nov dec th st nd rd"""
)
# A number after one of these is a value, even without a comparison: "score of 3".
SCORING = word_set("score scores scored scoring scale index rating rated status ps kps karnofsky gleason bmi ratio")
SCALE_NOUNS = word_set("scale nrs vas range ranging")
LINKING = word_set("of is are be was : = ( ) must should a an the total value values level levels between from")

COUNTED = word_set(
    """line lines regimen regimens course courses cycle cycles dose doses episode episodes event events attack attacks
    lesion lesions site sites time times occasion occasions attempt attempts exacerbation exacerbations relapse relapses
    therapy therapies treatment treatments drug drugs agent agents medication medications symptom symptoms sign signs
    factor factors criterion criteria visit visits admission admissions hospitalization hospitalizations seizure
    seizures stool stools node nodes metastasis metastases test tests sample samples measurement measurements reading
    readings injection injections transfusion transfusions surgery surgeries operations procedures partner partners
    organ organs joint joints teeth tooth vessel vessels pregnancies births children falls infections vaccinations
    method methods form forms comorbidity comorbidities session sessions patients subjects participants people"""
)
# A number before one of these counts nothing.
FUNCTION_WORDS = word_set(
    """and or but at on in for with without by as to from if unless is are was were will must should may can within
    during after before despite while when who which that the a an according based using per measured confirmed
    obtained assessed determined calculated documented required allowed due except since out inclusive included
    points point score unit units no not"""
)
# A number after one of these counts what follows it.
COUNTING = word_set(
    """have has had having received receiving receive with on to of failed failure taking take takes use using used
    after least in and or undergone experienced meet meets meeting for by than"""
)
