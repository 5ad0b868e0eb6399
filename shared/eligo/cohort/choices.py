"""What the trial's text cannot say, and the user chooses. The defaults turn nobody away for lack of data."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal

from msgspec import Meta

from eligo.documents.criterion import DOUBTFUL_BELOW

MOST_DAYS = 36_500
Missing = Literal["pass", "fail"]
Days = Annotated[int, Meta(ge=0, le=MOST_DAYS)]


@dataclass(frozen=True, slots=True, kw_only=True)
class CohortChoices:
    index_concept: Annotated[
        int | None, Meta(description="A concept whose records are the index events, in place of any visit.")
    ] = None
    index_event: Annotated[
        Literal["last", "first", "any"],
        Meta(
            description="Which of a person's index events is tested. `any` takes the first at which every rule holds."
        ),
    ] = "last"
    index_from: Annotated[date | None, Meta(description="The earliest date of an index event.")] = None
    index_to: Annotated[date | None, Meta(description="The latest date of an index event.")] = None
    prior_observation: Annotated[Days, Meta(description="Days of observation needed before the index event.")] = 0
    look_back: Annotated[
        Days | None, Meta(description="Days of history searched where a criterion gives no window; all, if not given.")
    ] = None
    measurement_look_back: Annotated[Days, Meta(description="The same for measurements.")] = 365
    current_look_back: Annotated[Days, Meta(description="The same for what is current: drugs, pregnancy.")] = 90
    values: Annotated[
        Literal["any", "latest"], Meta(description="Whether any value in the window counts, or only the latest.")
    ] = "any"
    missing_measurement: Annotated[Missing, Meta(description="For someone with no value in the window.")] = "pass"
    missing_unit: Annotated[Missing, Meta(description="For a value with no unit that can be compared.")] = "pass"
    missing_range: Annotated[Missing, Meta(description="For a value without the limit of normal needed.")] = "pass"
    approximations: Annotated[
        Literal["widen", "keep"],
        Meta(description="`keep` also applies a rule that may turn away people whom the trial would take."),
    ] = "widen"
    min_confidence: Annotated[
        float, Meta(ge=0, le=1, description="A rule is flagged if the tagger scored one of its entities below this.")
    ] = 0.7
    review_below: Annotated[
        float, Meta(ge=0, le=1, description="A criterion that was read with less confidence goes to chart review.")
    ] = DOUBTFUL_BELOW

    def __post_init__(self) -> None:
        if self.index_from and self.index_to and self.index_from > self.index_to:
            raise ValueError(f"The index dates run backwards, from {self.index_from} to {self.index_to}.")
