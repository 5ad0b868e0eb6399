"""What a model file says of itself: its labels, and how its scores become answers."""

from dataclasses import dataclass, field

from eligo.meaning.reading.confidence import Trust

# Format 2 added the heads for forms, and their calibration.
FORMAT = 2

# Chia's annotators marked these stretches and left them unannotated.
CHIA_SET_ASIDE = (
    "Non-query-able",
    "Post-eligibility",
    "Informed_consent",
    "Pregnancy_considerations",
    "Competing_trial",
    "Non-representable",
)
# Relations that hold between all the members of a group, whichever pairs the corpus wrote down.
GROUPING_RELATIONS = frozenset({"OR"})


@dataclass(frozen=True, slots=True, kw_only=True)
class Labels:
    entity_types: tuple[str, ...] = ()
    relation_types: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    forms: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class ScoreThresholds:
    """The least score that is reported. Training chooses them on the dev trials."""

    # A mention that touches no better one.
    entity: float = 0.3
    # One that shares words with a better one, as a reference point does with its temporal.
    nested: float = 0.45
    # A discontinuous one that shares words with a better one, as the two halves of an ellipsis do.
    gapped: float = 0.35
    # One that competes with a better one: another type for the same words, or other edges for the same type.
    rival: float = 0.6
    # A relation's score is the chance that it holds and that both of its mentions are right.
    relation: float = 0.22


@dataclass(frozen=True, slots=True, kw_only=True)
class Calibration:
    """How the evidence for a category becomes a probability. Training fits it on the dev trials."""

    # The weights of the network and of the n-gram model in the log odds of the main category.
    network: float = 1.0
    ngrams: float = 0.0
    # The log odds that a category applies: weights of its own logit and of its log odds as the main one, and a bias.
    applies: tuple[float, float, float] = (1.0, 0.0, 0.0)


@dataclass(frozen=True, slots=True, kw_only=True)
class Spec:
    format: int = FORMAT
    labels: Labels
    window_pieces: int
    thresholds: ScoreThresholds = ScoreThresholds()
    calibration: Calibration = Calibration()
    trust: Trust = field(default_factory=Trust)
