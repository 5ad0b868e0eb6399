"""A reading that the first release stored has no confidence, so it is judged by the words that it passes over."""

from collections.abc import Iterator

from eligo.cohort.trial import Doubt, TrialIndex, extent_of, is_in
from eligo.documents.criterion import Criterion
from eligo.documents.logic import Logic
from eligo.documents.span import Span
from eligo.meaning.phrases import word_set
from eligo.meaning.words import Words

# Leaving these out changes nothing that a record could show.
_HARMLESS = word_set(
    """a an the of in on at to for from with by as is are be been being was were has have had having who that which
    this these those their his her its it they he she s there must should shall will need needs required any all
    both either each following follows below one patient patients subject subjects participant participants person
    persons people individual individuals volunteer volunteers candidate candidates case cases
    history hx medical known documented documentation diagnosed diagnosis diagnoses confirmed confirmation proven
    established presence present presenting evidence suffering suffer suffers suffered experienced affected
    histologically cytologically pathologically histological cytological histologic cytologic histology cytology
    prior previous previously past ever former preexisting pre existing current currently ongoing active
    concurrent concomitant concomitantly receiving received receive receipt taking taken take takes use used using
    uses usage undergone underwent undergoing treated treatment treatments therapy therapies medication medications
    drug drugs agent agents administration exposure level levels value values count concentration score result
    results measured serum plasma age aged ages old years year inclusive included inclusion exclusion excluded
    exclude criteria criterion eligible ineligible enrolled screening baseline enrollment enrolment randomization
    randomisation entry study trial visit time day date institutional local laboratory lab kind form type types
    sex gender sexes genders etc also meet meets meeting including i e ie during period range start last dose
    calculated estimated resting episode episodes occurrence central clinical defined"""
)
# With one of these unread, having the thing may not be what is asked at all.
_HEDGES = word_set(
    """if unless except excepting provided providing when whenever whether otherwise only but however although
    allowed permitted acceptable may might can could regardless irrespective not no non without never free absence
    suspected suspicion possible probable likely potential risk candidate eligible suitable amenable able unable
    willing unwilling agree agrees refuse refuses refusal intend intends intention plan plans planned planning
    scheduled anticipated expected contraindication contraindications contraindicated indication indicated allergy
    allergies allergic hypersensitivity intolerance intolerant naive family symptoms signs test testing negative
    prevent avoid naïve outside while optional vaccine vaccination prophylaxis prevention contact xuln uln lln"""
)
_JOINING = word_set(", ; . and or nor")
_OF_LISTS = word_set("such example eg g")


def unread_doubts(trial: TrialIndex, criterion: Criterion, leaf: Logic, *, needs_record: bool) -> Iterator[Doubt]:
    """If passing `needs_record`, any word that was not read may be the one that asks for something else."""
    tested = list((criterion.logic or leaf).leaves())
    if leaf.op == "sex" and any(not _is_of_person(criterion, own) for own in tested):
        yield Doubt("other", "the criterion may only be addressed to that sex")
    words = Words.of(trial.document.text, criterion.start, criterion.end)
    if unread := _unread(trial, criterion, leaf, words):
        is_hedged = needs_record or not _HEDGES.isdisjoint(words.folded[at] for at in unread)
        quoted = trial.quote(words.span(unread[0], unread[-1] + 1))
        yield Doubt("other" if is_hedged else "more", f"{quoted} was not read")


def _is_of_person(criterion: Criterion, leaf: Logic) -> bool:
    return leaf.op == "sex" or (leaf.value is not None and criterion.values[leaf.value].kind == "age")


def _unread(trial: TrialIndex, criterion: Criterion, leaf: Logic, words: Words) -> list[int]:
    """Words before a list's first thing or after its last may be said of each. Others are said of their own item."""
    if not (place := _place(trial, leaf)):
        return []
    listed = [span for own in (criterion.logic or leaf).leaves() for span in _place(trial, own)]
    first, stop = words.within(min(listed)[0], max(end for _, end in listed))
    own_first, own_stop = words.within(place[0][0], place[-1][1])
    joins = [at for at in range(first, stop) if words.folded[at] in _JOINING]
    item = range(
        max((at for at in joins if at < own_first), default=0),
        min((at for at in joins if at >= own_stop), default=stop),
    )
    read = list(_read(trial, criterion, leaf))
    said = (at for at in range(len(words)) if (at in item or not first <= at < stop) and _says_something(words, at))
    return [at for at in said if not is_in(words.span(at, at + 1), read)]


def _says_something(words: Words, at: int) -> bool:
    word = words.folded[at]
    is_abbreviation = words.written[at].isupper() and words.folded[at - 1] == "("
    return (
        word[:1].isalpha()
        and not is_abbreviation
        and all(word not in some for some in (_HARMLESS, _JOINING, _OF_LISTS))
    )


def _place(trial: TrialIndex, leaf: Logic) -> tuple[Span, ...]:
    entity = trial.entities.get(leaf.entity or "")
    return entity.spans if entity else (leaf.span,) if leaf.span else ()


def _read(trial: TrialIndex, criterion: Criterion, leaf: Logic) -> Iterator[Span]:
    """A qualifier of another thing is not read for this one: "severe asthma or eczema"."""
    c = criterion
    for own in (c.logic or leaf).leaves():
        yield from (*_place(trial, own), *filter(None, [own.span]))
    yield from map(extent_of, (*c.values, *c.windows, *c.durations, *c.counts, *c.doses, *c.results))
    yield from ((part.start, part.end) for part in c.exemptions)
    yield from ((part.start, part.end) for part in c.applies_to)
    yield from (*leaf.qualifiers, *trial.tagged_qualifiers(leaf.entity or ""))
    for entity in (e for e in trial.entities.values() if c.start <= e.start < c.end):
        yield from filter(None, (entity.role_cue, entity.negation_cue))
        if (
            entity.type == "Person"
            or entity.role == "allowed"
            or any(is_in(s, entity.spans) for s in _place(trial, leaf))
        ):
            yield from entity.spans
