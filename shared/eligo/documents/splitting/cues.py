"""The phrases that splitting looks for, in text whose white space is folded unless a note says otherwise."""

import re

from eligo.core.regexes import regex
from eligo.documents.criterion import Section
from eligo.documents.splitting.words import CANCER_SUBHEADINGS


def _cue(pattern: str) -> re.Pattern[str]:
    """Letter case and line breaks in the pattern do not count. A space does."""
    return regex(re.sub(r"\n *", "", pattern), re.IGNORECASE)


# Sections. The spellings allow for the usual slips: "inlusion", "exclussion", "criterias".

_INCLUSION = r"i{1,2}n(?:cl|l|c)us{1,2}i?ons?"
_EXCLUSION = r"ex(?:cl|l|c)us{1,2}i?on(?:s|ary)?"
_CRITERIA = r"(?:c[rie]{1,3}t[eiar]{2,6}(?:on|s)?|requirements?)"
_NOT_INCLUSION = rf"non[- ]?(?:{_INCLUSION}|eligibility|selection)|ineligibility"
_AND = r"(?: ?[/\\&,-] ?| and | or | and/or )"

SECTION_NAME = _cue(rf"""
    \b(?P<criteria_first>{_CRITERIA} (?:(?:for|of) (?:(?:the|study|patient|subject) )?)?)?
    (?:(?P<both>{_INCLUSION}(?: {_CRITERIA})?{_AND}(?:{_EXCLUSION}|{_NOT_INCLUSION})|{_EXCLUSION}{_AND}{_INCLUSION})
      |(?P<exclusion>{_NOT_INCLUSION}|{_EXCLUSION})
      |(?P<inclusion>{_INCLUSION}|eligibility|(?:entry|enrol?lment|selection|admission|protocol)(?= {_CRITERIA}))
      |(?P<leaving>(?:withdrawal|drop[- ]?out|discontinuation|elimination|termination|removal|exit)(?= {_CRITERIA}))
    )(?P<criteria> ?{_CRITERIA})?\b
""")
#: Heads an account of policy, which holds criteria of both kinds and much else: "Inclusion of women and minorities".
POLICY = _cue(r"inclusion of [^:.]{1,50}$")
SECTION_OF_GROUP: dict[str, Section] = {
    "both": "unknown",
    "exclusion": "exclusion",
    "inclusion": "inclusion",
    "leaving": "unknown",
}

_CANCER_SECTION = r"""(?:(?:disease|patient|population|participant|(?P<arm>donor|recipient)) characteristics
    |prior[ /]?(?:and )?(?:con)?current therapy|protocol entry criteria)"""
CANCER_SECTION = _cue(_CANCER_SECTION)
CANCER_LAYOUT = regex(
    r"DISEASE\s+CHARACTERISTICS|PATIENT\s+CHARACTERISTICS|PROTOCOL\s+ENTRY\s+CRITERIA"
    r"|(?i:disease\s+characteristics\s*(?::|--))"
)
_SUBHEADING = "|".join(sorted(CANCER_SUBHEADINGS, key=len, reverse=True))
CANCER_HEADING_IN_TEXT = _cue(rf"""
    (?-i:(?=[A-Z-]))(?:--(?-i:[A-Z])[a-z/ ]{{2,40}}(?<! )--|-- ?[a-z/ ]{{2,30}}(?:characteristics|therapy) ?--
    |(?<![^ ])(?=[^:]{{3,45}}:)(?:{_CANCER_SECTION}|(?:{_SUBHEADING})(?:(?:/| and )(?:{_SUBHEADING}))?) ?:)
""")

#: Matches unfolded text.
SECTION_AT_LINE_START = _cue(rf"""
    [*#_ ]{{0,8}}(?:(?:key|main|major|general|additional) )?
    (?:(?:{_NOT_INCLUSION}|{_INCLUSION}|{_EXCLUSION}|eligibility)(?: +{_CRITERIA})?|{_CANCER_SECTION})
    [*_ ]{{0,4}}(?:[:：][*_]{{0,2}}|$|(?=[(]|for ))
""")
#: Shortened, inflected or misspelt: "Excl:", "Include:", "Exclusive criteria", "Exclsuion =". Also in unfolded text.
INFORMAL_SECTION = _cue(rf"""
    [*#_ ]{{0,8}}(?:(?P<exclusion>ex)|in)(?:cl?\.?|(?=[csuio]{{0,5}}l)[clsuio]{{4,7}}ns?
    |clusive|(?P<verb>clud(?:e|ing)))
    (?P<criteria> {_CRITERIA})?[*_ ]{{0,4}}(?:[:：=][*_]{{0,2}}|(?(criteria)$|(?!)))
""")
#: A section's name inside a block: after the last criterion of the section before, or before its own first one.
SECTION_IN_TEXT = _cue(rf"""
    (?=[*kmgaocnie])(?:\*\*)?(?:\b(?:key|main|major|general|additional|other) )?
    (?:(?<![a-z/-])|(?-i:(?<=[a-z])(?=[EI])))
    (?:{_CRITERIA} (?:for|of) )?(?:{_NOT_INCLUSION}|{_INCLUSION}|{_EXCLUSION})(?P<criteria> {_CRITERIA})?
    (?:(?: (?:for|of) [^:.;]{{1,60}}| ?\([^()]{{1,60}}\)| are| were| includes?)?(?:\*\*)? ?(?P<colon>[:：])(?:\*\*)?
      |\.?$|(?P<pause>\.(?= )| [-–](?= ))(?<!ria -)
      |(?= (?:[-•*] |\(?1[.)]))
      |(?-i:(?<=riteria|RITERIA)(?= (?:[A-Z][a-z]|[0-9]\.[0-9]|(?:PHASE|PART|COHORT|ARM)S? ))))
""")
#: An arm's name that is part of the heading after it: "… or gout, Healthy Group Inclusion Criteria".
ARM_BEFORE_SECTION = regex(
    r"(?:^|(?<=[,.;] ))(?:(?:[A-Z][\w-]{0,20} ){1,3}(?i:group|cohort|arm)|(?:Part|Cohort|Arm|Group) [A-Z0-9]{1,2}) \Z"
)
#: Every section's name holds one of these, in lower case. Looking for them first spares most text the patterns above.
_NAMED = r"lus{1,2}i?on|cusion|eligibility"
NAMED_SECTION_HINT = regex(rf"{_NAMED}|selection")
SECTION_HINT = regex(rf"{_NAMED}|crit|characteristics|current therapy|requirement")

NOT_BEFORE_SECTION = _cue(r"""
    [<>=≤≥;]|[a-z]{3}\. |\b(?:no|not|none|any|see|same|there|who|that|if|must|will|should|is|are|has|have|had|meets?
    |meeting|met|fulfil+(?:s|ed|ing)?|satisf\w+|match\w*|fit\w*|fail\w*|violat\w+|following|above|below|note|per
    |(?:with|without|of|to|under|in|on|at|by|from|before|after|during)(?: the| all| an?)? $|^all $)(?!\w)
""")
#: Words before an exclusion heading that read as the last criterion of the section above.
STATES_CRITERION = _cue(r"\b(?:with|without|over|under|years|aged?|able|signed|written|consent|confirmed|diagnos\w+)\b")
NOT_AFTER_SECTION = _cue(r"""
    \b(?:apply|applies|may|might|must|will|could|should|have|has|is|are(?!$| as follows$)
    |(?:were|includes?|included|consists?)(?= [a-z]{3})|met|not|none|nil|above|below
    |listed|defined|described|according|as per|same|see)\b|^ ?#?[0-9]|^ (?:to|at|with)\b
""")
NEW_SENTENCE = regex(r"(?:[a-z]{4}|^)\. [A-Z]")
PREPOSITION = _cue(r"\b(?:at|of|to|for|before|after|during|on|in|since|from|until|upon)\b")
QUALIFIER_START = _cue(r" ?[-–(,.]| (?:for|of|in|related|based|specific|applicable|both|are|were|include|consist)")
#: Ends the words that can name an arm: "Exclusion criteria for donors - participants are ineligible if".
AFTER_QUALIFIER = _cue(r"""
    \b(?:(?:patients|subjects|participants) (?:will|must|are|who meet)|(?:any|all|one or (?:more|both)) of)\b
""")

# Statements, such as "Patients with the following will not be eligible".

_ADMITTED = r"""(?:eligible|included|enrol+ed|entered|admitted|recruited|accepted|qualif(?:y|ied)|suitable
    |participate|take part|enter|enrol+|join)"""
_SPARES = r"\b(?:not|never)(?: be)? (?:excluded?|an exclusion|exclusionary)\b"
_SHUTS_OUT = rf"""\b(?:exclude[sd]?|ineligible|precludes?|disqualif\w+
    |(?:not|cannot|[a-z]{{2,6}}n['’]t)(?: be)?
    (?: considered| deemed| allowed to| permitted to| able to)?(?: be)? {_ADMITTED})\b"""
SHUTS_OUT = _cue(_SHUTS_OUT)
EXCLUDES = _cue(rf"{_SHUTS_OUT}|\b(?:{_EXCLUSION}|{_NOT_INCLUSION})\b")
FORBIDS = _cue(r"\b(?:(?:must|may|should|shall|can) ?not|(?:must|should)n['’]t|none of|(?:must|should) have no)\b")
ADMITS = _cue(rf"\b(?:{_ADMITTED}|{_INCLUSION})\b")
INCLUDES = _cue(rf"\b(?:{_ADMITTED}|{_INCLUSION}|eligibility|must|required)\b")
#: A sentence that names its own section: "Exclusion criteria include pregnancy and dialysis."
NAMES_OWN_SECTION = _cue(rf"""
    (?:the )?(?:[a-z]+ )?(?<!no )(?:(?P<exclusion>{_NOT_INCLUSION}|{_EXCLUSION})|{_INCLUSION})
    (?: {_CRITERIA}(?: (?:for|of|in) [^.:;]{{1,80}}?)?|(?<=s)) (?:are|is|were|will be|(?:will )?include[sd]?|required?
    |consist(?:s|ed)? of)\b(?! (?:not|adapted|based|listed|the same|described|detailed|met)\b)
""")
#: A whole line that needs no colon to head the exclusions.
OPENS_EXCLUSIONS = _cue(r"""
    excluded|not eligible|ineligible|who (?:cannot|can['’]t|can not) (?:take part|participate|join)\??
""")
#: A sentence that is its own verdict: "We will exclude smokers", "Smokers are not eligible".
GIVES_VERDICT = _cue(r"""
    ^(?:we|(?:the|this) (?:study|trial)) (?:will )?(?:exclude|(?P<admits>include|enrol+|recruit))
    |\b(?:are|is|were|will(?: not)? be) (?:excluded|included|(?:not |in)?eligible)
    (?: from (?:the|this) (?:study|trial))?\.?$
""")
#: "Patients will be excluded if they have:"
EXCLUDES_IF = _cue(r"(?:patients?|subjects?|participants?) (?:are|is|will be) (?:excluded|ineligible|not eligible)\b")
NEGATION = _cue(r"\b(?:no|not|none|cannot|never|without)\b|n['’]t\b")
TURNS_ROUND = _cue(rf"\b(?:unless|except|other than)\b|{_SPARES}")
SPARES = _cue(_SPARES)
FOLLOWING_CRITERIA = _cue(rf"\b(?:following|these|of the) (?:{_INCLUSION}|{_EXCLUSION}|eligibility) criteria\b")
SOME_OF = _cue(r"""
    \b(?:(?:at least |any |≥ ?|>= ?)?(?:one|1|(?P<many>two|three|four|five|[2-9]))(?: or more)?|either) of\b
""")
ANY_OF = _cue(r"\b(?:any|either) (?:one )?of\b")

# The layout with "Allowed:" and "Excluded:".

_MANNER = r"(?:(?:strongly|specifically|also|highly) )?"
_SCOPE = r"""(?=$|[,(]| [(<>=≤≥0-9]
    | (?:within|during|for|in|at|on|after|before|prior|with|as|from|only|but|up|more|less|since)\b)"""
_THERAPY = r"(?: (?:(?:prior|concurrent|concomitant) )?(?:medications?|treatments?|therap(?:y|ies)|drugs))?"
ALLOWED = _cue(rf"""
    {_MANNER}(?:allowed|permitted|recommended|encouraged|suggested|optional|acceptable|discouraged){_THERAPY}{_SCOPE}
""")
STATUS = _cue(rf"""
    {_MANNER}(?:(?P<excluded>excluded|prohibited|forbidden|disallowed|avoided|not (?:allowed|permitted|eligible)
    |ineligible|contraindications$)|required|included|eligible){_THERAPY}{_SCOPE}
""")
#: A label that goes on to define something is a criterion.
DEFINES = _cue(r"\b(?:must|following|follows|if|who|not|no|have|defined|required|includes?|i\.e|will|consists?)\b")
#: A label with a verb or a threshold in it states something, and is no name for a group of people.
NOT_A_NAME = _cue(r"""
    [<>≤≥=]|\b(?:is|are|has|had|be|should|may|can|meet\w*|including|such as|e\.g|either|any
    |eligible|excluded|criteria)\b
""")
CONDITION = _cue(r"\b(?:if|unless|except|provided|one of)\b")
NOTE = _cue(r"\[?(?:(?:please )?notes?|n\.?b|amended|(?:as )?per (?:[0-9/]+ )?amendment)(?: [0-9/]+)?")

# Lists.

#: Announces a list even without a colon.
ANNOUNCES_LIST = _cue(r"""
    (?:\b(?:the|these) followings?(?: [a-z-]+){0,3}|^the following [a-z ]{1,30} (?:excluded|included|eligible)
    |\bas follows|\b(?:criteria|conditions) below)
    (?: \([^()]{1,40}\))?[.;,]?$
""")
#: In run-on text, a colon after one of these opens a list; any other colon joins a label to its value.
OPENS_LIST = _cue(r"""
    \b(?:following|follows|except|including|includes?|included|exclude[sd]?|if|provided|either|by|as|of|with|for|to
    |criteria|eligible|ineligible|allowed|required|defined|i\.e|e\.g|are|have|be|subtypes|types|histologies)\b
""")
#: Kinds of criteria that a trial states on their own. A flattened list ends before one, unless it began with that kind.
STANDS_ALONE = _cue(r"""
    ^(?:(?P<negative>no|not)|(?P<age>age[ds]?)|(?P<sex>males?|females?|men|women|adults?)|(?P<remark>any other|note)
       |(?P<duty>willing|unwilling|able|unable|ability|inability|must|agrees?|participation|signed|written
          |(?:the |all )?(?:patients?|subjects?|participants?) (?:must|should|may|will)))\b
    |\b(?:(?P<consent>consent|assent)|(?P<fertility>pregnan|lactat|breast-?feed|contracepti|child-?bearing|fertile)
       |(?P<fitness>life expectancy|performance status|ecog|karnofsky)|(?P<years>years (?:of age|old|or older)\b)
       |(?P<verdict>(?:is|are) (?:allowed|eligible|permitted)\b|(?:allowed|required)$)
       |(?P<extent>(?:measurable|evaluable) disease)|(?P<washout>(?:days|weeks|months) since\b))
""")
MEASURES = _cue(r"[<>≤≥]|\b(?:at least|(?:greater|less|more) than|normal|ULN)\b")
#: A first part that reaches over the semicolons after it: "No history of stroke; seizure; or coma".
REACHES_ON = _cue(r"\b(?:no|not|without|any|following|including|such as|except|if|unless|either|history of|e\.g)\b")
CONNECTIVE = _cue(r"[(\[*_ -]{0,4}(?:and ?/ ?or|or|and|plus)[)\]*_:,. -]{0,4}")

# Texts that hold no criteria.

_NOTHING = r"""(?:n/?a|none|nil|null|tbd|tba|unknown|pending|to be (?:determined|added|announced|provided|confirmed)
    |not (?:yet )?(?:applicable|available|provided|specified|stated|given|listed|identified|reported))"""
_ELIGIBILITY = r"(?:(?:eligibility|inclusion|exclusion|inclusion(?:/| and | or )exclusion|entry) )?"
PLACEHOLDER = _cue(rf"""
    \W*(?:{_NOTHING}|none (?:provided|given|listed|specified)\b.*
    |(?:there (?:is|are) )?no (?:specific )?{_ELIGIBILITY}(?:criteria|information|data)(?: (?:is|are|was|were))?
      (?: (?:available|provided|given|listed|specified|entered))?(?: for this (?:study|trial))?
    |(?:for [a-z ]{{1,40}}, )?(?:please )?(?:contact|call|refer to|see) \W?(?:the |a |your )?
      (?:site|study|trial|sponsor|principal|investigator|protocol|specific|individual|detailed|brief|description
      |above|below|summary|clinical|research|coordinator|us\b|local)[^.;:]*
    |(?:this |the |protocol-specific )?{_ELIGIBILITY}(?:criteria|information)(?: (?:is|are|currently)){{0,2}}
      (?: {_NOTHING}| unavailable| (?:noted|listed|described|given) (?:in|above|below)\b)[^.;:]*
    )\W*
""")
