"""Choosing one semantic type for each term, by the rules of `data/rules.toml`."""

from collections.abc import Sequence
from functools import cache

from eligo.documents.criterion import Term, make_term
from eligo.lexicon.index import Sense
from eligo.lexicon.matching import TermMatch
from eligo.lexicon.preference_rules import RULES, ContextRule
from eligo.lexicon.semantic_types import NUMERAL, SYMBOL, UNIT
from eligo.lexicon.words import Word, key_of

_DOSE_UNITS = frozenset(map(key_of, RULES.quantities["dose_units"]))
_VOLUMES = frozenset(map(key_of, RULES.quantities["volumes"]))
# A threshold may stand this many terms after its subject, and only these may come between: "ALT (SGPT) level of > 2".
_REACH = 5
_BETWEEN = frozenset({SYMBOL, "T059", "T080", "T081", "T169", "T034"})
_TIME = "T079"
_CHANGEABLE = frozenset(type_id for rule in RULES.context for type_id in rule.types)


def choose_terms(words: Sequence[Word], matches: Sequence[TermMatch]) -> tuple[Term, ...]:
    """One term for each match."""
    terms = []
    for position, match in enumerate(matches):
        sense = match.senses[0]
        type_id = sense.types[0]
        for rule, chosen in _rules_for(match.senses) if type_id in _CHANGEABLE else ():
            if _applies(rule, words, matches, position):
                sense, type_id = chosen, rule.choose
                break
        start, end = words[match.first].start, words[match.stop - 1].end
        terms.append(make_term(start=start, end=end, semantic_type=type_id, concept=sense.concept or None))
    return tuple(terms)


def _rules_for(senses: tuple[Sense, ...]) -> list[tuple[ContextRule, Sense]]:
    """The rules that could change this term's type, each with the sense that the term would then have."""
    rules = []
    for rule in _rules_from(senses[0].types[0]):
        listed = next((sense for sense in senses if rule.choose in sense.types), None)
        if listed or rule.even_if_unlisted:
            rules.append((rule, listed or senses[0]))
    return rules


@cache
def _rules_from(type_id: str) -> tuple[ContextRule, ...]:
    return tuple(rule for rule in RULES.context if type_id in rule.types)


def _applies(rule: ContextRule, words: Sequence[Word], matches: Sequence[TermMatch], position: int) -> bool:
    """A rule applies if any of its conditions holds, or if it has none."""
    first, stop = matches[position].first, matches[position].stop
    if not (rule.threshold or rule.before or rule.after):
        return True
    if stop < len(words) and words[stop].form in rule.before:
        return True
    if rule.after and any(" ".join(w.form for w in words[max(first - n, 0) : first]) in rule.after for n in (1, 2)):
        return True
    return bool(rule.threshold) and _threshold_after(words, matches, position) in rule.threshold


def _threshold_after(words: Sequence[Word], matches: Sequence[TermMatch], position: int) -> str | None:
    """What kind of number follows a term: "concentration", "dose", "other", or None for none and for a time."""
    own_type = matches[position].senses[0].types[0]
    compared = False
    for index in range(position + 1, min(position + 1 + _REACH, len(matches))):
        type_id = matches[index].senses[0].types[0]
        if type_id == NUMERAL:
            return _kind_of_number(words, matches[index + 1 : index + 3], compared)
        if type_id not in _BETWEEN and type_id != own_type:
            break
        compared = compared or type_id == SYMBOL
    return None


def _kind_of_number(words: Sequence[Word], following: Sequence[TermMatch], compared: bool) -> str | None:
    for match in following:
        type_id = match.senses[0].types[0]
        if type_id == UNIT:
            forms = [word.form for word in words[match.first : match.stop]]
            if not _VOLUMES.isdisjoint(forms[1:]):
                return "concentration"
            return "dose" if forms[0] in _DOSE_UNITS else "other"
        if type_id == _TIME:
            return None
        if type_id != NUMERAL:
            break
    return "other" if compared else None
